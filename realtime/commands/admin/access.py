"""The notice, closing the server, and invitations."""

import click

from realtime.commands.admin.players import id_of
from realtime.commands.admin.remote import Remote, Row, limit_option, with_remote
from realtime.commands.admin.terminal import say, say_table, when


@click.command()
@with_remote
def status(remote: Remote) -> None:
    """Say what is closed, which notice is up, and how many reports are open."""
    reports = remote.call("GET", "admin", "reports", limit=1)
    state = remote.call("GET", "community")
    up = state["notice"]
    say(f"Closed to the uninvited: {state['closed']}")
    say(f"Notice until {when(up['until'])}: {up['text']}" if up else "Notice: none")
    say(f"Open reports: {reports['total']:,}")


@click.command()
@click.argument("text")
@click.option("--minutes", type=int, default=60, show_default=True, help="How long it stays up.")
@with_remote
def notice(remote: Remote, text: str, minutes: int) -> None:
    """Show everybody a notice."""
    remote.act("POST", "notice", text=text, minutes=minutes)


@click.command("clear-notice")
@with_remote
def clear_notice(remote: Remote) -> None:
    """Take the notice down."""
    remote.act("DELETE", "notice")


@click.command()
@click.argument(
    "what", type=click.Choice(["sign-ups", "newcomers", "server"], case_sensitive=False)
)
@with_remote
def close(remote: Remote, what: str) -> None:
    """Close sign-ups, or more, to all but the invited.

    \b
    sign-ups   no new accounts or bots; guests can still come
    newcomers  no new guests either; those who are here can stay
    server     everybody who is not invited is shut out at once
    """
    remote.act("POST", "access", closed=what)


@click.command("open")
@with_remote
def open_server(remote: Remote) -> None:
    """Open the server to everybody again."""
    remote.act("POST", "access", closed="nothing")


@click.command()
@click.argument("player", required=False)
@click.option("--note", default="", help="Whom it is for. Only you see this.")
@click.option("--uses", type=int, help="How many may use the link.  [default: 1]")
@click.option("--days", type=int, help="How long the link works.  [default: 7]")
@with_remote
def invite(remote: Remote, player: str | None, note: str, **link: int | None) -> None:
    """Print an invitation's link, or invite a PLAYER who is here already."""
    terms = {name: value for name, value in link.items() if value is not None}
    if player is None:
        say(remote.call("POST", "admin", "invitations", body={"note": note, **terms})["url"])
    elif terms:
        raise click.UsageError("--uses and --days are for a link, so name no player with them.")
    else:
        remote.act("POST", "players", id_of(remote, player), "invite", note=note)


@click.command()
@limit_option
@with_remote
def invitations(remote: Remote, limit: int) -> None:
    """List the invitations, and who holds each."""
    rows = (
        (
            row["invitationId"],
            row["usesLeft"],
            when(row["expiresAt"]) if row["usesLeft"] else "",
            row["note"],
            _holders(row),
        )
        for row in remote.rows("invitations", limit)
    )
    say_table(("Id", "Uses left", "Until", "Note", "Players"), rows)


@click.command()
@click.argument("invitation_id")
@with_remote
def withdraw(remote: Remote, invitation_id: str) -> None:
    """Withdraw an invitation, from those who have used it too."""
    remote.act("DELETE", "invitations", invitation_id)


COMMANDS = [status, notice, clear_notice, close, open_server, invite, invitations, withdraw]


def _holders(row: Row) -> str:
    names = ", ".join(player["username"] for player in row["players"])
    more = row["used"] - len(row["players"])
    return f"{names} and {more:,} more" if more else names
