"""What somebody is shown of a competition."""

from typing import Any, Literal

import msgspec

from realtime.competitions.rules import structure
from realtime.competitions.rules.competition import Competition, FormatName, Rank, Status
from realtime.competitions.rules.freezeout import Freezeout
from realtime.competitions.rules.league import League
from realtime.competitions.rules.round_robin import RoundRobin
from realtime.competitions.rules.structure import Level
from realtime.engine.engine import Engine
from realtime.games.settings import DECK_SEED
from realtime.runtime.instants import iso
from realtime.table.state import BOT_PREFIX, Visibility
from realtime.table.view import Instant, Names, Person, Seated


class _Shown(msgspec.Struct, rename="camel"):
    pass


class Standing(Seated, gc=False):
    """`place` is null before the start, and may change until the end. Equals share one."""

    place: int | None
    table_id: str | None
    out: bool
    partner_id: str | None
    chips: int | None = None
    prize: int | None = None
    points: float | None = None
    played: int | None = None
    won: int | None = None
    drawn: int | None = None
    lost: int | None = None


class CompetitionTable(_Shown):
    table_id: str
    name: str
    status: Literal["waiting", "playing"]
    players: int
    seats: int


class FreezeoutDetails(_Shown, kw_only=True):
    """`level` may run past `levels`: the blinds then double each time."""

    starting_chips: int
    duration_minutes: float
    levels: list[Level]
    level: int | None = None
    current: Level | None = None
    next: Level | None = None
    seconds_left: float | None = None
    late_entry_seconds_left: float | None
    remaining: int
    average_stack: int
    prizes: list[int]
    hand_for_hand: bool


class RoundRobinDetails(_Shown):
    round: int
    rounds: int | None
    partners: Literal["fixed", "changing"] | None
    next_round_in_seconds: float | None
    byes: list[str]


class LeagueDetails(_Shown):
    months: list[str]
    month: str | None


class CompetitionSummary(_Shown):
    competition_id: str
    format: FormatName
    game_type: str
    name: str
    visibility: Visibility
    status: Status
    organiser: Person
    entrants: int
    max_entrants: int
    buy_in: int
    starts_at: Instant | None
    entry_open: bool


class SharedCompetition(CompetitionSummary):
    """What is the same for every viewer."""

    settings: dict[str, Any]
    standings: list[Standing]
    tables: list[CompetitionTable]
    freezeout: FreezeoutDetails | None
    round_robin: RoundRobinDetails | None
    league: LeagueDetails | None
    pause_seconds_left: float


class CompetitionView(SharedCompetition):
    is_organiser: bool
    me: Standing | None
    my_table_id: str | None


class CompetitionViews:
    def __init__(self, engine: Engine) -> None:
        self._people = engine.people
        self._tables = engine.index.by_id

    def summary(self, competition: Competition) -> CompetitionSummary:
        has_room = len(competition.entrants) < competition.max_entrants
        return CompetitionSummary(
            competition_id=competition.id,
            format=competition.format,
            game_type=competition.game_type,
            name=competition.name,
            visibility=competition.visibility,
            status=competition.status,
            organiser=self._people.person(competition.organiser_id),
            entrants=len(competition.entrants),
            max_entrants=competition.max_entrants,
            buy_in=competition.buy_in,
            starts_at=None if competition.starts_at is None else iso(competition.starts_at),
            entry_open=competition.takes_entries() and has_room,
        )

    def shared(self, competition: Competition, rows: int, tables: int) -> SharedCompetition:
        standings = self.standings(competition, competition.standings()[:rows])
        return SharedCompetition(**self._common(competition, standings, tables, None))

    def whole(
        self, competition: Competition, viewer: str, rows: int | None, month: str | None = None
    ) -> CompetitionView:
        ranks = competition.standings(month)
        own = [rank for rank in ranks if rank.entrant_id == viewer]
        standings = self.standings(competition, ranks[:rows] + own)
        me = standings.pop() if own else None
        return CompetitionView(
            **self._common(competition, standings, None, month),
            is_organiser=viewer == competition.organiser_id,
            me=me,
            my_table_id=me.table_id if me else None,
        )

    def standings(self, competition: Competition, ranks: list[Rank]) -> list[Standing]:
        shown = {rank.entrant_id for rank in ranks}
        names = self._people.names(filter(shown.__contains__, competition.entrants))
        return [self._standing(competition, rank, names) for rank in ranks]

    def _standing(self, competition: Competition, rank: Rank, names: Names) -> Standing:
        entrant_id, tally = rank.entrant_id, rank.tally
        entrant, is_ours = competition.entrants[entrant_id], entrant_id.startswith(BOT_PREFIX)
        table = self._tables.get(entrant.table_id or "")
        # The order that seats them may be yet to be carried out.
        is_there = table is not None and table.seat_of(entrant_id) is not None
        row = Standing(
            entrant_id,
            f"Bot {int(entrant_id.removeprefix(BOT_PREFIX)) + 1}" if is_ours else names[entrant_id],
            is_ours or entrant_id in names.keyed_bots,
            place=None if competition.status == "open" else rank.place,
            table_id=entrant.table_id if is_there else None,
            out=entrant.is_out,
            partner_id=entrant.partner_id,
        )
        if tally is None:
            row.chips, row.prize = entrant.chips, rank.prize
        else:
            row.points, row.played = tally.points, tally.played
            row.won, row.drawn, row.lost = tally.won, tally.drawn, tally.lost
        return row

    def _common(
        self,
        competition: Competition,
        standings: list[Standing],
        most_tables: int | None,
        month: str | None,
    ) -> dict[str, Any]:
        is_league = isinstance(competition, League)
        tables = [
            CompetitionTable(
                table_id=table_id,
                name=f"Table {seating.number}",
                status="waiting" if is_league and not seating.is_playing else "playing",
                players=seating.players,
                seats=len(seating.seats),
            )
            for table_id, seating in list(competition.tables.items())[:most_tables]
            if table_id in self._tables
        ]
        return msgspec.structs.asdict(self.summary(competition)) | {
            "settings": {k: v for k, v in competition.settings.items() if k != DECK_SEED},
            "standings": standings,
            "tables": tables,
            "freezeout": _freezeout(competition) if isinstance(competition, Freezeout) else None,
            "round_robin": _rounds(competition) if isinstance(competition, RoundRobin) else None,
            "league": LeagueDetails(months=list(competition.months), month=month)
            if isinstance(competition, League)
            else None,
            "pause_seconds_left": round(competition.pause_seconds_left, 1),
        }


def _freezeout(freezeout: Freezeout) -> FreezeoutDetails:
    levels, chips = freezeout.levels(), freezeout.starting_chips * len(freezeout.entrants)
    late_seconds = round(freezeout.late_entry_seconds, 1) if freezeout.takes_entries() else None
    details = FreezeoutDetails(
        starting_chips=freezeout.starting_chips,
        duration_minutes=freezeout.duration_minutes,
        levels=levels,
        late_entry_seconds_left=late_seconds,
        remaining=freezeout.remaining,
        average_stack=chips // max(freezeout.remaining, 1),
        prizes=freezeout.prizes(),
        hand_for_hand=freezeout.is_hand_for_hand(),
    )
    if freezeout.status in ("running", "paused"):
        details.level, details.current = freezeout.level, freezeout.current_level()
        details.next = structure.level_at(levels, freezeout.level + 1)
        details.seconds_left = round(freezeout.seconds_left_of_level(), 1)
    return details


def _rounds(round_robin: RoundRobin) -> RoundRobinDetails:
    is_between_rounds = round_robin.status in ("running", "paused") and not round_robin.tables
    details = RoundRobinDetails(
        round=round_robin.round,
        rounds=round_robin.planned_rounds(),
        partners=None,
        next_round_in_seconds=round_robin.seconds_to_next_round if is_between_rounds else None,
        byes=round_robin.byes,
    )
    if len(round_robin.sides[0]) == 2:
        details.partners = "changing" if round_robin.partners_change else "fixed"
    return details
