"""Listing and ending tables, tabletops and competitions."""

import click

from realtime.commands.admin.remote import Remote, limit_option, with_remote
from realtime.commands.admin.terminal import say, say_table


@click.command()
@click.argument("search", default="")
@limit_option
@with_remote
def tables(remote: Remote, search: str, limit: int) -> None:
    """List tables, or find one by its id, its name or a player's."""
    rows = (
        (row["tableId"], row["gameType"], row["status"], row["host"]["username"], row["name"] or "")
        for row in remote.rows("tables", limit, search=search)
    )
    say_table(("Id", "Game", "Status", "Host", "Name"), rows)


@click.command("end-table")
@click.argument("table_id")
@with_remote
def end_table(remote: Remote, table_id: str) -> None:
    """End a table. Its chips go back."""
    remote.act("POST", "tables", table_id, "terminate")


@click.command()
@limit_option
@with_remote
def tabletops(remote: Remote, limit: int) -> None:
    """List the tabletops that are in use."""
    rows = ((row["lobby"], row["sockets"], row["url"]) for row in remote.rows("lobbies", limit))
    say_table(("Lobby", "Sockets", "Link"), rows)


@click.command("end-tabletop")
@click.argument("lobby")
@with_remote
def end_tabletop(remote: Remote, lobby: str) -> None:
    """End a tabletop. LOBBY is the name in its link."""
    remote.act("POST", "lobbies", lobby, "terminate")


@click.command()
@with_remote
def competitions(remote: Remote) -> None:
    """List the competitions that are not over."""
    rows = [
        (row["competitionId"], row["format"], row["status"], row["entrants"], row["name"])
        for row in remote.call("GET", "admin", "competitions")["competitions"]
    ]
    say_table(("Id", "Format", "Status", "Entrants", "Name"), rows)
    if not rows:
        say("There are none.", err=True)


@click.command("end-competition")
@click.argument("competition_id")
@with_remote
def end_competition(remote: Remote, competition_id: str) -> None:
    """Cancel a competition. Its buy-ins go back."""
    remote.act("POST", "competitions", competition_id, "cancel")


COMMANDS = [tables, end_table, tabletops, end_tabletop, competitions, end_competition]
