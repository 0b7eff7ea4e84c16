"""The server's own record of what each player has lately said, for reports to quote."""

import msgspec

from realtime.runtime.context import Runtime
from realtime.runtime.instants import DAY
from realtime.runtime.records import Records

LINES_KEPT = 100
KEPT_SECONDS = DAY


class Line(msgspec.Struct, frozen=True, array_like=True):
    at: float
    player_id: str
    table_id: str
    text: str
    hearers: tuple[str, ...] = ()


class RecentChat:
    """Kept on disk only, by speaker: nobody can talk another's words out of the record."""

    def __init__(self, runtime: Runtime) -> None:
        self._now = runtime.clock.now
        self._counts = Records(runtime.journal, "chat_count", int)
        self._lines = Records(runtime.journal, "chat_line", Line)

    def add(
        self, player_id: str, address: str, table_id: str, text: str, hearers: list[str]
    ) -> None:
        now, count = self._now(), self._counts.get(player_id) or 0
        line = Line(now, player_id, table_id, text, tuple(hearers))
        self._lines.put(_key(player_id, count), line, now + KEPT_SECONDS, address)
        self._counts.put(player_id, count + 1, now + KEPT_SECONDS)

    def of(self, player_id: str) -> list[Line]:
        """Oldest first."""
        since = self._now() - KEPT_SECONDS
        lines = map(self._lines.get, self._keys(player_id))
        return [line for line in lines if line and line.at > since]

    def forget(self, player_id: str) -> None:
        if keys := self._keys(player_id):
            self._counts.delete(player_id)
            for key in keys:
                self._lines.delete(key)

    def _keys(self, player_id: str) -> list[str]:
        count = self._counts.get(player_id) or 0
        return [_key(player_id, number) for number in range(max(count - LINES_KEPT, 0), count)]


def _key(player_id: str, number: int) -> str:
    return f"{player_id} {number % LINES_KEPT}"
