"""Reading players' reports, and the log of the operator's acts."""

import click

from realtime.commands.admin.remote import Remote, Row, limit_option, with_remote
from realtime.commands.admin.terminal import say, say_table, when


@click.command()
@click.option("--closed", is_flag=True, help="List the closed ones instead.")
@limit_option
@with_remote
def reports(remote: Remote, closed: bool, limit: int) -> None:
    """Read players' open reports, with the chat that they quote."""
    for report in remote.rows("reports", limit, closed=closed):
        say(f"Report {report['reportId']}, {when(report['at'])}")
        say(f"  About:  {_person(report['player'])}")
        say(f"  From:   {_person(report['reporter'])}")
        if report["reason"]:
            say(f"  Reason: {report['reason']}")
        for line in report["chat"]:
            mark = ">" if line["playerId"] == report["player"]["playerId"] else " "
            say(f"  {mark} {line['at'][11:19]} {line['username']}: {line['text']}")
        say("")


@click.command("close-report")
@click.argument("report_id")
@with_remote
def close_report(remote: Remote, report_id: str) -> None:
    """Mark a report as dealt with."""
    remote.act("POST", "reports", report_id, "close")


@click.command()
@limit_option
@with_remote
def log(remote: Remote, limit: int) -> None:
    """List the operator's acts, latest first."""
    rows = (
        (when(act["at"]), act["act"], _person(act["player"]), act["detail"])
        for act in remote.rows("log", limit, key="acts")
    )
    say_table(("When", "Act", "Player", "Detail"), rows)


COMMANDS = [reports, close_report, log]


def _person(person: Row | None) -> str:
    return f"{person['playerId']} {person['username']}" if person else ""
