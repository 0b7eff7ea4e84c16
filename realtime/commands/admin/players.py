"""Finding, muting, renaming and banning players."""

import click

from realtime.commands.admin.remote import Remote, Row, limit_option, with_remote
from realtime.commands.admin.terminal import as_text, say_table
from realtime.runtime.refusal import OperatorError

NAMESAKES_LISTED = 20

_player = click.argument("player")
_reason = click.option("--reason", default="", help="Why. The player is shown this.")


@click.command()
@click.argument("search", default="")
@click.option("--sanctioned", is_flag=True, help="Only those who are muted, renamed or banned.")
@limit_option
@with_remote
def players(remote: Remote, search: str, sanctioned: bool, limit: int) -> None:
    """Find players, or list those who are online.

    SEARCH is an id, a guest's network address, or part of a name or an email address.
    """
    _list(list(remote.rows("players", limit, search=search, sanctioned=sanctioned)))


@click.command()
@_player
@_reason
@with_remote
def mute(remote: Remote, player: str, reason: str) -> None:
    """Stop a player from chatting, and from naming anything.

    PLAYER is an id, a whole name or an email address.
    """
    remote.act("POST", "players", id_of(remote, player), "mute", reason=reason)


@click.command()
@_player
@with_remote
def unmute(remote: Remote, player: str) -> None:
    """Lift a mute."""
    remote.act("DELETE", "players", id_of(remote, player), "mute")


@click.command()
@_player
@_reason
@click.option(
    "--address/--no-address",
    default=None,
    help="Whether to ban a guest's network address too. Default: unless it may be a proxy's.",
)
@with_remote
def ban(remote: Remote, player: str, reason: str, address: bool | None) -> None:
    """Shut a player and their bots out.

    PLAYER is an id, a whole name or an email address.
    """
    remote.act("POST", "players", id_of(remote, player), "ban", reason=reason, address=address)


@click.command()
@_player
@with_remote
def unban(remote: Remote, player: str) -> None:
    """Lift a ban, with that of its address."""
    remote.act("DELETE", "players", id_of(remote, player), "ban")


@click.command()
@_player
@click.argument("name")
@with_remote
def rename(remote: Remote, player: str, name: str) -> None:
    """Give a player a name that they cannot change.

    PLAYER is an id, a whole name or an email address.
    """
    remote.act("POST", "players", id_of(remote, player), "name", username=name)


@click.command("restore-name")
@_player
@with_remote
def restore_name(remote: Remote, player: str) -> None:
    """Give a renamed player their own name back."""
    remote.act("DELETE", "players", id_of(remote, player), "name")


COMMANDS = [players, mute, unmute, ban, unban, rename, restore_name]


def id_of(remote: Remote, typed: str) -> str:
    """Never a guess: guests may share a name, and a name may look like another's address."""
    if not typed.strip():
        raise OperatorError("Name a player by id, name or email address.")
    found = remote.call("GET", "admin", "players", search=typed, exact=True, limit=NAMESAKES_LISTED)
    if found["total"] == 1:
        return str(found["players"][0]["playerId"])
    if not found["total"]:
        raise OperatorError(f'No player is "{as_text(typed)}". `tableside admin players` searches.')
    _list(found["players"])
    raise OperatorError(f'"{as_text(typed)}" could be any of {found["total"]:,}. Give the id.')


def _list(found: list[Row]) -> None:
    rows = (
        (row["playerId"], row["kind"], row["username"], _contact(row), ", ".join(_facts(row)))
        for row in found
    )
    say_table(("Id", "Kind", "Name", "Address", "Notes"), rows)


def _contact(row: Row) -> str:
    return str(row["email"] or row["address"] or (row["ban"] and row["ban"]["address"]) or "")


def _facts(row: Row) -> list[str]:
    ban = row["ban"]
    facts = {
        "online": row["online"],
        f"tables: {row['tables']}": row["tables"],
        f"open reports: {row['openReports']}": row["openReports"],
        f"owner: {row['ownerId']}": row["ownerId"],
        "invited": row["invited"],
        "muted": row["mute"],
        "banned with the address" if ban and ban["address"] else "banned": ban,
        f"was {row['formerName']}": row["formerName"],
    }
    return [fact for fact, is_so in facts.items() if is_so]
