"""`tableside reset-password`: let a player back in, on a server that sends no mail."""

import sqlite3
import time
import uuid
from contextlib import closing
from pathlib import Path

import click
import httpx
import msgspec

from realtime.commands.admin.remote import Remote, locate
from realtime.commands.options import SiteUrl, place_options
from realtime.players.digest import token_digest
from realtime.players.emails import normal_email
from realtime.players.mail import reset_link
from realtime.players.names import fold
from realtime.players.player import Account, Player
from realtime.players.resets import RESET_RECORDS, Reset
from realtime.players.roster import PLAYER_RECORDS
from realtime.runtime.backup import file_of
from realtime.runtime.operator_token import last_start
from realtime.runtime.place import Place
from realtime.runtime.refusal import OperatorError
from realtime.runtime.store import Changes, Row, Store


@click.command("reset-password")
@click.argument("player")
@place_options
@click.option(
    "--url",
    envvar="APP_URL",
    type=SiteUrl(),
    show_envvar=True,
    help="The server's address, if not the one that it last started at.",
)
@click.option(
    "--set",
    "set_now",
    is_flag=True,
    help="Ask for the new password and set it, in place of a link. The server must be running.",
)
def reset_password(player: str, place: Place, url: str | None, set_now: bool) -> None:
    """Print a link that sets a new password for PLAYER, an email address or a username.

    The link works once, for an hour. With a database, the server must be running.
    """
    try:
        with file_of(place) as file, closing(Store(file)) as store:
            found, account = _find(store, player)
            url = url or _last_url(place)
            is_folder = isinstance(place, Path)
            token = _issue(store, found) if is_folder else _ask_server(place, url, found)
    except (OSError, sqlite3.Error) as error:
        raise OperatorError(f"Cannot use the data in {place}: {error}.") from error
    name = found.name
    if set_now:
        prompt = f"New password for {name}"
        _redeem(url, token, click.prompt(prompt, hide_input=True, confirmation_prompt=True))
        click.echo(f"{name} has a new password, and is signed out everywhere.")
    else:
        click.echo(f"Give this link to {name} <{account.email}>:", err=True)
        click.echo(reset_link(url, token))


def _find(store: Store, typed: str) -> tuple[Player, Account]:
    decode = msgspec.msgpack.Decoder(Player).decode
    email, name = normal_email(typed), fold(typed)
    namesakes = []
    for _, body in store.items(PLAYER_RECORDS):
        player = decode(body)
        # An address wins, since anybody may choose a name that looks like another's address.
        if player.account and player.account.email == email:
            return player, player.account
        if player.account and fold(player.name) == name:
            namesakes.append((player, player.account))
    if not namesakes:
        raise OperatorError(
            f"No account has the email address or username {typed!r}. Guests have no password."
        )
    # Format 1 let names differ by letter case alone.
    found = [each for each in namesakes if each[0].name == typed.strip()] or namesakes
    if len(found) > 1:
        choices = ", ".join(f"{player.name} <{account.email}>" for player, account in found)
        raise OperatorError(f"{typed!r} could be any of {choices}. Give the email address.")
    return found[0]


def _last_url(place: Place) -> str:
    try:
        return last_start(place).url
    except OperatorError:
        raise OperatorError(
            f"There is no note of the server's address in {place}. Give that with --url."
        ) from None


def _issue(store: Store, player: Player) -> str:
    """SQLite orders this write among the server's, which reads such records from disk."""
    token, reset = str(uuid.uuid4()), Reset.of(player, time.time())
    row = Row(msgspec.msgpack.encode(reset), reset.expires)
    store.write(Changes(batch=0, records={(RESET_RECORDS, token_digest(token)): row}))
    return token


def _ask_server(place: Place, url: str, player: Player) -> str:
    """Only the process that holds the lease may write to a database."""
    server = Remote(locate(place, url))
    return str(server.call("POST", "admin", "players", player.id, "password-reset")["token"])


def _redeem(url: str, token: str, password: str) -> None:
    body = {"token": token, "newPassword": password}
    try:
        answer = httpx.post(f"{url}/api/auth/reset-password", json=body, timeout=30)
    except httpx.HTTPError as error:
        raise OperatorError(f"Cannot reach the server at {url} (--url): {error}.") from error
    if answer.status_code != 200:
        raise OperatorError(f"The server answered {answer.status_code}: {answer.text[:200]}")
