"""`tableside bot`: put one bot file in one seat."""

import logging
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
import trio

from realtime.client import Act, BadBot, ClientError, Server, Session, leave, load_bot, play
from realtime.client.seating import Invitation, take_seat
from realtime.client.session import PATIENCE_SECONDS
from realtime.commands.interrupts import EXIT_INTERRUPTED, until_interrupted
from realtime.commands.options import Amount, HttpUrl
from realtime.players.player import MAX_NAME_LENGTH

# A wrong address should fail soon, and a server that is just starting should not.
FIRST_CONTACT_SECONDS = 3.0


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--join", "where", required=True, help="A join link, or a table's id.")
@click.option("--url", type=HttpUrl(), help="The server's address, if not the link's.")
@click.option("--seat", help="A seat's name or number. The first free one if not given.")
@click.option("--name", help="The name that others see. The file's if not given.")
@click.option("--buy-in", type=click.IntRange(1), help="Chips to bring, where there are chips.")
@click.option("--hands", type=click.IntRange(1), help="Leave after this many hands.")
@click.option(
    "--token",
    envvar="TABLESIDE_TOKEN",
    show_envvar=True,
    help="Play as this Bearer token's player, and not as a new guest.",
)
@click.option(
    "--patience",
    type=Amount(0),
    default=PATIENCE_SECONDS,
    show_default=True,
    help="Seconds to wait for a server that has gone away.",
)
def bot(file: Path, where: str, url: str | None, name: str | None, **options: Any) -> None:
    """Play one seat with FILE, which defines act(view, prompt)."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("realtime.client").setLevel(logging.INFO)
    try:
        act = load_bot(file)
        invitation = Invitation.parse(where)
        address = url or invitation.url
        if address is None:
            raise click.UsageError("Give the server's address with --url.")
        address = HttpUrl().convert(address, None, None)
        # A command line may hold bytes that are not UTF-8.
        name = click.format_filename(name or file.stem[:MAX_NAME_LENGTH])
        run = partial(_run, address, where, act, name, **options)
        sys.exit(trio.run(_exit_status, run))
    except (BadBot, ClientError) as error:
        raise click.ClickException(str(error)) from None


async def _exit_status(run: Callable[[], Awaitable[None]]) -> int:
    with until_interrupted() as scope:
        await run()
    return EXIT_INTERRUPTED if scope.cancelled_caught else 0


async def _run(
    url: str,
    where: str,
    act: Act,
    name: str,
    *,
    seat: str | None,
    buy_in: int | None,
    hands: int | None,
    token: str | None,
    patience: float,
) -> None:
    async with Server(url) as server:
        at_first = min(patience, FIRST_CONTACT_SECONDS)
        if token:
            session = await Session.bearer(server, token.strip(), at_first)
        else:
            session = await Session.guest(server, name, at_first)
        session.patience = patience
        place = await take_seat(session, where, seat, buy_in)
        click.echo(f"Seated at {place.seat}, at table {place.table_id}.")
        finished = False
        try:
            view = await play(server, session, place, act, hands)
            finished = bool(view) and view["table"]["finished"]
        finally:
            # After a whole game the seat stays ours, so that the result keeps its name.
            if not finished:
                await leave(session, place.table_id)
        click.echo("The game is over." if finished else "The bot has stopped playing.")
