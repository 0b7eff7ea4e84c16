"""Creating a table."""

import re
from collections.abc import Iterator

import msgspec

from realtime.games.game import Game
from realtime.runtime.clock import MINUTE
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.tables.access import policies_for
from realtime.tables.directory import Directory
from realtime.tables.history import History
from realtime.tables.referee import Referee
from realtime.tables.seating import Seating
from realtime.tables.stream import Stream
from realtime.tables.table import JoinPolicy, Table, Visibility

MAX_NAME_CHARACTERS = 50
CREATION_RATE = (300, 5 * MINUTE)
TABLE_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
# These stand where a table's id would in a path.
RESERVED_IDS = ("join-link", "spectator-link")


class TableOptions(msgspec.Struct, rename="camel", kw_only=True):
    name: str | None = None
    visibility: Visibility | None = None
    join_policy: JoinPolicy | None = None
    spectating: bool | None = None


def option_faults(options: TableOptions) -> Iterator[tuple[str, str]]:
    """Each field that is wrong, and why."""
    if len((options.name or "").strip()) > MAX_NAME_CHARACTERS:
        yield "name", f"A table's name has at most {MAX_NAME_CHARACTERS} characters."
    visibility = options.visibility or "public"
    allowed = policies_for(visibility)
    if options.join_policy not in (None, *allowed):
        yield "joinPolicy", f"A {visibility} table's joinPolicy must be {' or '.join(allowed)}."


class Opening:
    def __init__(
        self,
        runtime: Runtime,
        directory: Directory,
        history: History,
        seating: Seating,
        referee: Referee,
    ) -> None:
        self._runtime = runtime
        self._directory = directory
        self._history = history
        self._seating = seating
        self._referee = referee
        self._rate = runtime.rate_limit(*CREATION_RATE, "new tables")

    def create(
        self, host_id: str, game: Game, options: TableOptions, table_id: str | None = None
    ) -> Table:
        """The host takes the first seat, unless that would take chips."""
        visibility = options.visibility or "public"
        if table_id is not None and self._is_taken(table_id):
            raise Refusal(409, "TABLE_EXISTS", "A table has, or lately had, this id.")
        self._directory.check_room_for_table()
        self._directory.check_room_for(host_id)
        self._rate.spend(host_id)
        now = self._runtime.clock.now()
        table = Table(
            id=table_id or self._runtime.new_id(),
            game_type=game.name,
            host_id=host_id,
            visibility=visibility,
            spectating=options.spectating is not False,
            chosen_id=table_id is not None,
            name=(options.name or "").strip() or None,
            join_policy=options.join_policy or policies_for(visibility)[0],
            created_at=now,
            active_at=now,
            seats=[None for _ in game.seat_names()],
            game=game,
            stream=Stream(0),
        )
        if not table.chips:
            self._seating.place(table, host_id, 0, None)
        self._referee.save(table)
        return table

    def _is_taken(self, table_id: str) -> bool:
        in_use = table_id in self._directory.by_id or table_id in self._directory.set_aside
        return in_use or self._history.holds_id(table_id)
