"""Opening a table that no person hosts, and seating people there."""

from realtime.competitions.rules.orders import SeatingReason
from realtime.engine.engine import Engine
from realtime.games.game import Game
from realtime.runtime.context import Runtime
from realtime.runtime.wire import ServerMessage
from realtime.table.deletion import LetGo
from realtime.table.formats.controlled import Controlled, Place, TakeAway, TakePlaces
from realtime.table.reports import Result
from realtime.table.state import NO_HOST, Table
from realtime.table.stream import Stream


class SentToTable(ServerMessage, omit_defaults=False):
    """Go to this table. With no `competitionId`, the queue has found a game."""

    type = "SEATED"
    competition_id: str | None
    table_id: str
    reason: SeatingReason


class Decided(ServerMessage, omit_defaults=False):
    """A game of a competition or the queue is over. If it was rated, `rating` is the new one."""

    type = "GAME_DECIDED"
    competition_id: str | None
    table_id: str
    result: Result
    by_forfeit: bool
    rating: int | None = None
    change: int | None = None


class ControlledTables:
    def __init__(self, runtime: Runtime, engine: Engine) -> None:
        self._runtime = runtime
        self._engine = engine

    def new(
        self,
        table_id: str,
        name: str,
        address: str,
        game: Game,
        format: Controlled,
        competition_id: str | None,
    ) -> Table:
        """It is served from its first command on. Whoever knows its id may watch."""
        return Table(
            id=table_id,
            game_type=game.name,
            host_id=NO_HOST,
            controller="competition" if competition_id else "queue",
            competition_id=competition_id,
            bank="own",
            address=address,
            visibility="private",
            join_policy="invite-only",
            spectating=True,
            chosen_id=False,
            name=name,
            created_at=self._runtime.clock.now(),
            active_at=self._engine.uptime.now(),
            seats=[None for _ in game.seat_names()],
            format=format,
            game=game,
            stream=Stream(0),
        )

    def seat(self, table: Table, places: list[Place], reason: SeatingReason) -> None:
        """They give up any seat that they still have at the controller's last table."""
        engine, entrants = self._engine, [place.entrant_id for place in places if place.entrant_id]
        controller = table.controller, table.competition_id
        for entrant_id in entrants:
            for old in engine.index.of(entrant_id):
                if old.finished and (old.controller, old.competition_id) == controller:
                    engine.attempt(old.id, TakeAway(entrant_id))
        engine.execute(table, TakePlaces(places))
        for entrant_id in entrants:
            if engine.people.is_gone(entrant_id) and not table.format.may_be_left:
                engine.attempt(table.id, LetGo(entrant_id))
            self._runtime.hub.tell(entrant_id, SentToTable(table.competition_id, table.id, reason))
