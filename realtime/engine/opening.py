"""Creating a table."""

from collections.abc import Iterator
from typing import Annotated

import msgspec

from realtime.engine.engine import Engine
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.players.names import tidy
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.opening import Open, usual_format
from realtime.table.state import JoinPolicy, Table, Visibility
from realtime.table.stream import Stream
from realtime.table.view import ChipSource

MAX_NAME_CHARACTERS = 50
MAX_TIME_BANK_SECONDS = 600


class TableOptions(msgspec.Struct, rename="camel", kw_only=True):
    name: str | None = None
    visibility: Visibility | None = None
    join_policy: JoinPolicy | None = None
    spectating: bool | None = None
    auto_start: bool | None = None
    chips: ChipSource | None = None
    time_bank_sec: Annotated[int, msgspec.Meta(ge=0, le=MAX_TIME_BANK_SECONDS)] | None = None


def option_faults(options: TableOptions) -> Iterator[tuple[str, str]]:
    """Each field that is wrong, and why."""
    if len(tidy(options.name or "")) > MAX_NAME_CHARACTERS:
        yield "name", f"A table's name has at most {MAX_NAME_CHARACTERS} characters."
    if fault := access.policy_fault(options.visibility or "public", options.join_policy):
        yield "joinPolicy", fault
    if options.chips == "table" and options.visibility != "private":
        yield "chips", "Only a private table can have chips of its own."


class Opening:
    def __init__(self, runtime: Runtime, engine: Engine, players: Players) -> None:
        self._players = players
        self._runtime = runtime
        self._engine = engine

    def create(
        self,
        host_id: str,
        address: str,
        game: Game,
        options: TableOptions,
        table_id: str | None = None,
    ) -> Table:
        """The host takes the first seat, unless that would take chips."""
        runtime, index = self._runtime, self._engine.index
        if table_id is not None and self._is_taken(table_id):
            raise Refusal(409, "TABLE_EXISTS", "A table has, or lately had, this id.")
        if options.chips and not isinstance(game, ChipGame):
            raise Refusal(400, "INVALID_BODY", f"{game.name} is not played for chips.")
        index.tables.check(address)
        index.check_room_for(host_id)
        visibility = options.visibility or "public"
        table = Table(
            id=table_id or runtime.new_id(),
            game_type=game.name,
            host_id=host_id,
            address=address,
            visibility=visibility,
            spectating=options.spectating is not False,
            chosen_id=table_id is not None,
            name=self._players.title_from(host_id, options.name),
            join_policy=options.join_policy or access.policies_for(visibility)[0],
            auto_start=options.auto_start is not False,
            bank="own" if options.chips == "table" else "wallets",
            time_bank_seconds=options.time_bank_sec or 0,
            created_at=runtime.clock.now(),
            active_at=self._engine.uptime.now(),
            seats=[None for _ in game.seat_names()],
            format=usual_format(game, runtime.config.hand_pause_seconds),
            game=game,
            stream=Stream(0),
        )
        self._engine.execute(table, Open())
        return table

    def _is_taken(self, table_id: str) -> bool:
        index = self._engine.index
        in_use = table_id in index.by_id or table_id in index.set_aside
        return in_use or self._engine.history.holds_id(table_id)
