"""`tableside bot`: run one bot file, in one seat or, with a key, for as long as it is wanted."""

import logging
import math
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
import trio
from click.core import ParameterSource

from realtime.client import (
    Act,
    BadBot,
    ClientError,
    Forgiving,
    Plans,
    Refused,
    Server,
    Session,
    leave,
    load_bot,
    play,
    stay,
    take_seat,
)
from realtime.client.addresses import Address
from realtime.client.deciding import MOVE_SECONDS
from realtime.client.expiring import leaving_in_time, seconds_left
from realtime.client.retrying import is_outage
from realtime.client.session import PATIENCE_SECONDS
from realtime.commands.interrupts import EXIT_INTERRUPTED, until_interrupted
from realtime.commands.options import Amount, HttpUrl
from realtime.players.player import MAX_NAME_LENGTH

# A wrong address should fail soon, and a server that is just starting should not.
FIRST_CONTACT_SECONDS = 3.0
# Each takes a socket, and a player has 20.
MOST_TABLES = 16


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--join", multiple=True, metavar="TABLE", help="A table's link, address or id.")
@click.option("--queue", metavar="GAME", help="Play rated games of this until stopped.")
@click.option(
    "--tables",
    "queue_tables",
    type=click.IntRange(1),
    default=1,
    help="How many of the queue's games to play at once.",
)
@click.option("--enter", multiple=True, metavar="LINK", help="A competition's link or id.")
@click.option("--url", type=HttpUrl(), help="The server's address, if not the link's.")
@click.option(
    "--key",
    envvar="TABLESIDE_KEY",
    show_envvar=True,
    help="Play as this key's bot, and not as a new guest. --queue and --enter need one.",
)
@click.option(
    "--token",
    envvar="TABLESIDE_TOKEN",
    show_envvar=True,
    help="Play as this Bearer token's player, and not as a new guest.",
)
@click.option("--seat", help="A seat's name or number. The first free one if not given.")
@click.option("--name", help="A guest's name. The file's if not given.")
@click.option("--buy-in", type=click.IntRange(1), help="Chips to bring, where there are chips.")
@click.option("--hands", type=click.IntRange(1), help="Leave a table after this many hands.")
@click.option(
    "--move-seconds",
    type=Amount(0, min_open=True),
    default=MOVE_SECONDS,
    show_default=True,
    help="With a key: how long act may take before a plain move is played for it.",
)
@click.option(
    "--patience",
    type=Amount(0),
    help=f"Seconds to wait for a server that has gone: {PATIENCE_SECONDS:g}, or with a key no end.",
)
def bot(
    file: Path,
    url: str | None,
    key: str | None,
    token: str | None,
    name: str | None,
    move_seconds: float,
    patience: float | None,
    **options: Any,
) -> None:
    """Play with FILE, which defines act(view, prompt)."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("realtime.client").setLevel(logging.INFO)
    plans = Plans(**options)
    key, token = _credential(key, token)
    _check(plans, has_key=bool(key), name=name)
    if patience is None:
        patience = math.inf if key else PATIENCE_SECONDS
    try:
        act, url = load_bot(file), _server_of(plans, url)
        if key:
            run = partial(_stay, url, key, Forgiving(act, move_seconds), plans, patience)
        else:
            # A command line may hold bytes that are not UTF-8.
            name = click.format_filename(name or file.stem[:MAX_NAME_LENGTH])
            run = partial(_play_one_seat, url, token, name, act, plans, patience)
        sys.exit(trio.run(_exit_status, run))
    except (BadBot, ClientError) as error:
        raise click.ClickException(str(error)) from None


def _credential(key: str | None, token: str | None) -> tuple[str | None, str | None]:
    """One at most. The command line goes before the environment."""
    source = click.get_current_context().get_parameter_source
    if key and token:
        if source("key") is source("token"):
            raise click.UsageError("Give a key or a token, but not both.")
        key, token = (key, None) if source("key") is ParameterSource.COMMANDLINE else (None, token)
    return key and _as_pasted(key), token and _as_pasted(token)


def _as_pasted(secret: str) -> str:
    return secret.replace("\ufeff", "").strip()


def _check(plans: Plans, *, has_key: bool, name: str | None) -> None:
    problem = None
    if not (plans.join or plans.queue or plans.enter):
        problem = "Say where to play, with --join, --queue or --enter."
    elif not has_key and (plans.queue or plans.enter or len(plans.join) > 1):
        problem = "Anything but one --join needs --key. Make a key on your profile page."
    elif has_key and name:
        problem = "A bot with a key has the name that the key was made with. Leave --name out."
    elif plans.queue_tables > 1 and not plans.queue:
        problem = "--tables needs --queue."
    elif not plans.join and (plans.seat or plans.buy_in or plans.hands):
        problem = "--seat, --buy-in and --hands need --join."
    elif len(plans.join) + len(plans.enter) + bool(plans.queue) * plans.queue_tables > MOST_TABLES:
        problem = f"A bot plays at most {MOST_TABLES} tables at once."
    if problem:
        raise click.UsageError(problem)


def _server_of(plans: Plans, given: str | None) -> str:
    addresses = [*map(Address.of_table, plans.join), *map(Address.of_competition, plans.enter)]
    named = {given} if given else {address.url for address in addresses if address.url}
    urls = {HttpUrl().convert(url, None, None) for url in named}
    if len(urls) != 1:
        why = "These links name different servers. " if urls else ""
        raise click.UsageError(f"{why}Give the server's address with --url.")
    return urls.pop()


async def _exit_status(run: Callable[[], Awaitable[None]]) -> int:
    with until_interrupted() as scope:
        await run()
    return EXIT_INTERRUPTED if scope.cancelled_caught else 0


async def _sign_in(sign_in: Callable[[float], Awaitable[Session]], patience: float) -> Session:
    try:
        session = await sign_in(min(patience, FIRST_CONTACT_SECONDS))
    except Refused as error:
        if not is_outage(error):
            raise
        # Something answers, such as a standby or a proxy, so the address is right.
        click.echo(f"{error}. Trying again.", err=True)
        session = await sign_in(patience)
    session.patience = patience
    return session


async def _stay(url: str, key: str, bot: Forgiving, plans: Plans, patience: float) -> None:
    async with Server(url) as server:
        session = await _sign_in(partial(Session.bearer, server, key), patience)
        if not (await session.get("/api/auth/me")).get("isBot"):
            raise ClientError("That is a person's token, and not a bot's key. Use --token for it.")
        await stay(server, session, bot.decide, plans)


async def _play_one_seat(
    url: str, token: str | None, name: str, act: Act, plans: Plans, patience: float
) -> None:
    async with Server(url) as server:
        if token:
            session = await _sign_in(partial(Session.bearer, server, token), patience)
        else:
            session = await _sign_in(partial(Session.guest, server, name), patience)
        place = await take_seat(session, plans.join[0], plans.seat, plans.buy_in)
        click.echo(f"Seated at {place.seat}, at table {place.table_id}.")
        # With no chips at stake, leaving early would only lose a game that may yet be finished.
        seconds = seconds_left(token) if token and place.buy_in else math.inf
        finished = False
        try:
            async with leaving_in_time(session, place.table_id, seconds):
                view = await play(server, session, place, act, plans.hands)
                finished = bool(view) and view["table"]["finished"]
        finally:
            # After a whole game the seat stays ours, so that the result keeps its name.
            if not finished:
                await leave(session, place.table_id)
        click.echo("The game is over." if finished else "The bot has stopped playing.")
