"""Players' reports of other players."""

from collections import Counter

import msgspec

from realtime.community.recent_chat import Line, RecentChat
from realtime.players.player import Origin, Player
from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.expiry import Deadlines
from realtime.runtime.instants import DAY, HOUR
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal

REPORTS_PER_PLAYER = (10, HOUR)
MAX_OPEN, OPEN_PER_ADDRESS = 1000, 50
CLOSED_KEPT = 500
KEPT_SECONDS = 90 * DAY
# Of the reported player: in all, and after the line that the report points at.
LINES_QUOTED, LINES_AFTER = 20, 5
REPORTERS_LINES_QUOTED = 10


class Report(msgspec.Struct, kw_only=True):
    id: str
    at: float
    reporter_id: str
    # The reporter's, whose share the report is in while it is open.
    address: str
    player_id: str
    reason: str
    chat: list[Line]
    closed_at: float | None = None
    # Of a reported guest who has been deleted, while the report is open.
    origin: Origin | None = None


class Reports:
    def __init__(self, runtime: Runtime, chat: RecentChat) -> None:
        self._runtime = runtime
        self._chat = chat
        self._records = Records(runtime.journal, "player_report", Report)
        self._rate = runtime.rate_limit(*REPORTS_PER_PLAYER, "reports")
        self._room = runtime.pool("open reports", share=OPEN_PER_ADDRESS, total=MAX_OPEN)
        self.reaper: Deadlines[str] = Deadlines(runtime.clock.now, self._drop)
        # Both oldest first.
        self.open: dict[str, Report] = {}
        self.closed: dict[str, Report] = {}
        self.open_about: Counter[str] = Counter()
        stored = [report for _, report in self._records.items()]
        for report in sorted(stored, key=lambda report: report.closed_at or report.at):
            self._hold(report)

    def file(
        self, reporter_id: str, address: str, player_id: str, reason: str, line: str | None
    ) -> Report:
        """`line` only says where to look in the server's record. A repeat adds nothing."""
        if player_id == reporter_id:
            raise Refusal(400, "INVALID_PLAYER", "You cannot report yourself.")
        chat = self._quote(reporter_id, player_id, line)
        if not (reason or chat):
            message = "Say what is wrong: the server has no chat of theirs that you have seen."
            raise Refusal(400, "INVALID_BODY", message)
        said = (reporter_id, player_id, reason, chat)
        for earlier in self.open.values():
            if (earlier.reporter_id, earlier.player_id, earlier.reason, earlier.chat) == said:
                return earlier
        self._room.check(address)
        self._rate.spend(reporter_id)
        report = Report(
            id=self._runtime.new_id(),
            at=self._runtime.clock.now(),
            reporter_id=reporter_id,
            address=address,
            player_id=player_id,
            reason=reason,
            chat=chat,
        )
        self._hold(report)
        self._records.put(report.id, report)
        return report

    def close(self, typed_id: str) -> Report:
        report_id = as_uuid(typed_id) or ""
        if report_id in self.closed:
            raise Refusal(409, "REPORT_CLOSED", "That report is closed already.")
        if report_id not in self.open:
            raise Refusal(404, "REPORT_NOT_FOUND", "There is no such report.")
        report = self._release(report_id)
        report.closed_at, report.address, report.origin = self._runtime.clock.now(), "", None
        self._hold(report)
        self._records.put(report.id, report)
        if len(self.closed) > CLOSED_KEPT:
            self._drop(next(iter(self.closed)))
        return report

    def note_deleted(self, player: Player) -> None:
        """Or a reported guest could sign out, and leave the operator no address to ban."""
        for report in self._open_reports_about(player.id):
            report.origin = player.origin
            self._records.put(report.id, report)

    def deleted_guest(self, player_id: str) -> Player | None:
        """As much of a deleted guest as an open report has kept."""
        origins = [report.origin for report in self._open_reports_about(player_id) if report.origin]
        return Player(player_id, "The former guest", origin=origins[0]) if origins else None

    def by(self, reporter_id: str) -> list[Report]:
        every = (*self.closed.values(), *self.open.values())
        return [report for report in every if report.reporter_id == reporter_id]

    def _open_reports_about(self, player_id: str) -> list[Report]:
        if player_id not in self.open_about:
            return []
        return [report for report in self.open.values() if report.player_id == player_id]

    def _quote(self, reporter_id: str, player_id: str, pointed_at: str | None) -> list[Line]:
        """What the reporter heard the player say, with the reporter's own side of it."""
        heard = [line for line in self._chat.of(player_id) if reporter_id in line.hearers]
        places = [place for place, line in enumerate(heard) if line.text == pointed_at]
        end = places[-1] + 1 + LINES_AFTER if places else len(heard)
        theirs = heard[:end][-LINES_QUOTED:]
        tables = {line.table_id for line in theirs}
        own = [
            line
            for line in self._chat.of(reporter_id)
            if line.table_id in tables and (end >= len(heard) or line.at <= theirs[-1].at)
        ]
        quoted = sorted([*own[-REPORTERS_LINES_QUOTED:], *theirs], key=lambda line: line.at)
        return [msgspec.structs.replace(line, hearers=()) for line in quoted]

    def _hold(self, report: Report) -> None:
        self.reaper.set(report.id, report.at + KEPT_SECONDS)
        if report.closed_at is None:
            self.open[report.id] = report
            self.open_about[report.player_id] += 1
            self._room.add(report.address)
        else:
            self.closed[report.id] = report

    def _release(self, report_id: str) -> Report:
        self.reaper.cancel(report_id)
        if report_id in self.closed:
            return self.closed.pop(report_id)
        report = self.open.pop(report_id)
        self.open_about -= Counter([report.player_id])
        self._room.remove(report.address)
        return report

    def _drop(self, report_id: str) -> None:
        self._release(report_id)
        self._records.delete(report_id)
