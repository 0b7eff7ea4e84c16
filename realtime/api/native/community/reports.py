"""Reporting a player, and reading the reports."""

from realtime.api.native.admin.auth import Operator
from realtime.api.native.admin.tables import Slice
from realtime.api.native.community.shapes import Words, for_the_operator
from realtime.api.native.players.auth import Human
from realtime.api.routing import Message, Routes, Shape
from realtime.community.acts import ActLog
from realtime.community.reports import Report, Reports
from realtime.directory.people import People
from realtime.players.names import tidy
from realtime.players.registry import Players
from realtime.runtime.instants import iso
from realtime.runtime.wire import Request
from realtime.table.view import Instant, Person

routes = Routes("Reports")
operator_routes = for_the_operator()


class NewReport(Shape):
    """`line` is the text of a chat line. It picks the part of the server's record to quote."""

    player_id: str
    reason: Words = ""
    line: Words | None = None


class FiledReport(Shape):
    report_id: str
    lines_quoted: int


class ReportSearch(Slice):
    closed: bool = False


class QuotedLine(Shape):
    at: Instant
    player_id: str
    username: str
    table_id: str
    text: str


class ShownReport(Shape):
    report_id: str
    at: Instant
    closed_at: Instant | None
    reporter: Person
    player: Person
    reason: str
    chat: list[QuotedLine]


class ShownReports(Shape):
    reports: list[ShownReport]
    total: int


@routes.post("/api/reports", status=201, refusals=(400, 404, 429, 503))
def report_player(
    reporter: Human, players: Players, reports: Reports, request: Request, body: NewReport
) -> FiledReport:
    """Tell the operator about a player. The server adds the chat that the caller heard."""
    player = players.roster.require(body.player_id)
    line = body.line and body.line.strip()
    report = reports.file(reporter.id, request.address, player.id, tidy(body.reason), line)
    return FiledReport(report.id, len(report.chat))


@operator_routes.get("/api/admin/reports")
def list_reports(
    operator: Operator, reports: Reports, people: People, query: ReportSearch
) -> ShownReports:
    """The open reports, or the closed ones, latest first."""
    found = list(reversed((reports.closed if query.closed else reports.open).values()))
    return ShownReports([_show(report, people) for report in query.of(found)], len(found))


@operator_routes.post("/api/admin/reports/<report_id>/close", refusals=(409,))
def close_report(operator: Operator, reports: Reports, log: ActLog, report_id: str) -> Message:
    """Mark a report as dealt with."""
    report = reports.close(report_id)
    log.add("close-report", report.player_id, report.id)
    return Message("The report is closed.")


def _show(report: Report, people: People) -> ShownReport:
    names = people.names([report.player_id, report.reporter_id])
    return ShownReport(
        report_id=report.id,
        at=iso(report.at),
        closed_at=None if report.closed_at is None else iso(report.closed_at),
        reporter=Person(report.reporter_id, names[report.reporter_id]),
        player=Person(report.player_id, names[report.player_id]),
        reason=report.reason,
        chat=[
            QuotedLine(
                iso(line.at), line.player_id, names[line.player_id], line.table_id, line.text
            )
            for line in report.chat
        ],
    )
