"""What somebody is shown of a table: the game's view for their seat, and around it the people."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import msgspec
from msgspec import Meta

from realtime.games.game import View
from realtime.runtime.instants import iso
from realtime.table import access, clocks, evening
from realtime.table.formats.base import Stakes
from realtime.table.state import (
    BOT_PREFIX,
    Attendance,
    Bank,
    Controller,
    DepartureReason,
    JoinPolicy,
    Prompt,
    SeatName,
    Status,
    Table,
    Visibility,
)

Instant = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
# OpenAPI finds this by its title, and puts there the views of the games that a server offers.
TableView = Annotated[View, Meta(title="TableView")]


ChipSource = Literal["wallet", "table"]
CHIPS_OF_BANK: Mapping[Bank, ChipSource] = {"wallets": "wallet", "own": "table"}


class Names(dict[str, str]):
    """What each player at a table is called there, by id."""

    # Those of them who sign in with a bot's key.
    keyed_bots: Collection[str] = ()


class Person(msgspec.Struct, rename="camel", gc=False):
    player_id: str
    username: str


class Seated(Person, gc=False):
    """A bot is the server's own if its id starts with `bot:`, and otherwise somebody's program."""

    is_bot: bool


Seats = dict[str, Seated | None] | list[Seated | None]
SeatIds = dict[str, str | None] | list[str | None]


class ShownPrompt(TypedDict):
    """A decision. Send back `turn` and an entry of `legal`.

    In place of an entry's `min` and `max`, send an `amount` between them. In place of `choose` and
    `from`, send `cards`: that many of those.
    """

    turn: int
    legal: list[dict[str, Any]]
    deadline: Instant | None


class DueSeat(TypedDict):
    seat: SeatName
    deadline: Instant | None


class Departure(TypedDict):
    """Somebody who goes when this hand or match is over."""

    seat: SeatName
    reason: DepartureReason


class CommonDetails(TypedDict):
    hostPlayerId: str
    controller: Controller
    competitionId: str | None
    status: Status
    finished: bool
    winners: Annotated[list[SeatName] | None, Meta(description="Null until the game is finished.")]
    visibility: Visibility
    joinPolicy: JoinPolicy
    spectating: bool
    settings: dict[str, Any]
    hands: int
    away: list[SeatName]
    standIns: Annotated[list[SeatName], Meta(description="Seats that the server moves for.")]
    hostAway: bool
    ending: Annotated[bool, Meta(description="The table ends when this hand or match is over.")]
    departures: list[Departure]
    autoStart: bool
    awaitsStart: bool
    paused: bool
    playAgain: Annotated[list[SeatName], Meta(description="Seats that want another game.")]
    chips: ChipSource | None
    nextSettings: Annotated[dict[str, Any], Meta(description="Changes for the next hand.")]


class OwnDetails(TypedDict):
    spectatorOnly: bool
    mayAddBots: bool
    mayCallClock: bool
    mayStart: bool
    mayResume: bool
    timeBank: Annotated[int | None, Meta(description="Seconds left in the viewer's time bank.")]
    onLeaving: Stakes | None


class TableDetails(CommonDetails, OwnDetails):
    toAct: list[DueSeat]


class Frame(TypedDict):
    """What every table adds to its game's view."""

    tableId: str
    gameType: str
    name: str | None
    seq: int
    mySeat: SeatName | None
    observers: list[Person]
    isHost: bool
    hostSeat: SeatName | None
    table: TableDetails


class WaitingView(Frame):
    """A table whose seats are not yet full."""

    status: Literal["waiting"]
    seats: Seats


class InPlay(Frame):
    status: NotRequired[Annotated[Literal["spectating"], Meta(description="For a spectator.")]]
    seats: NotRequired[Annotated[Seats, Meta(description="For a spectator.")]]
    gameId: NotRequired[Annotated[str | None, Meta(description="For a player.")]]
    players: NotRequired[Annotated[SeatIds, Meta(description="For a player.")]]
    playerNames: NotRequired[Annotated[Seats, Meta(description="For a player.")]]
    prompt: NotRequired[Annotated[ShownPrompt, Meta(description="For a player who is due.")]]


# The table's keys, which take the place of any that a game has too.
_SPECTATORS_KEYS = (*Frame.__annotations__, "status", "seats")
_PLAYERS_KEYS = (*Frame.__annotations__, "gameId", "players", "playerNames")


class Views:
    """A table's views at one moment, in parts. What viewers have in common is built once.

    The parts hold all but `seq` and whose turn it is. They are shared, so do not change them.
    """

    def __init__(self, table: Table, names: Callable[[], Names], *, join_link_is_out: bool) -> None:
        self.table = table
        self._names = names
        self._join_link_is_out = join_link_is_out
        self._of_game: dict[int | None, View] = {}

    def whole(self, viewer: str) -> View:
        table, seat = self.table, self.table.seat_of(viewer)
        (common, for_role), own = self.frame(seat), self.own(viewer, seat)
        details = {**common["table"], **own["table"], "toAct": show_due(table)}
        view = {
            **self.of_game(seat),
            **common,
            **for_role,
            **own,
            "seq": table.seq,
            "table": details,
        }
        if seat in table.prompts:
            view["prompt"] = show_prompt(table.prompts[seat])
        return view

    def frame(self, seat: int | None) -> tuple[View, View]:
        """What no plain move changes: for everybody, and for players or spectators."""
        common, for_players, for_spectators = self._frames
        return common, for_spectators if seat is None else for_players

    def own(self, viewer: str, seat: int | None) -> View:
        return _own_part(self.table, viewer, seat, self._join_link_is_out)

    def of_game(self, seat: int | None) -> View:
        if seat not in self._of_game:
            view = {} if self.table.status == "waiting" else {**self.table.game.view(seat)}
            for key in _SPECTATORS_KEYS if seat is None else _PLAYERS_KEYS:
                view.pop(key, None)
            self._of_game[seat] = view
        return self._of_game[seat]

    @cached_property
    def _frames(self) -> tuple[View, View, View]:
        table, names = self.table, self._names()
        common, seats = _common_part(table, names), show_seats(table, names)
        if table.status == "waiting":
            waiting = {"status": "waiting", "seats": seats}
            return common, waiting, waiting
        ids = table.by_seat(table.seat_ids())
        for_players = {"gameId": table.format.game_id, "players": ids, "playerNames": seats}
        return common, for_players, {"status": "spectating", "seats": seats}


def show_seats(table: Table, names: Names) -> Seats:
    return table.by_seat([show_occupant(player_id, names) for player_id in table.seat_ids()])


def show_chips(table: Table) -> ChipSource | None:
    return None if table.ledger is None else CHIPS_OF_BANK[table.bank]


def show_occupant(player_id: str | None, names: Names) -> Seated | None:
    if player_id is None:
        return None
    if player_id.startswith(BOT_PREFIX):
        return Seated(player_id, "Bot", True)
    return Seated(player_id, names[player_id], player_id in names.keyed_bots)


def show_prompt(prompt: Prompt) -> ShownPrompt:
    return {"turn": prompt.turn, "legal": prompt.legal, "deadline": show_deadline(prompt)}


def show_deadline(prompt: Prompt) -> Instant | None:
    return None if prompt.deadline is None else iso(prompt.deadline)


def show_due(table: Table) -> list[DueSeat]:
    due = table.prompts.items()
    return [{"seat": table.seat_name(seat), "deadline": show_deadline(p)} for seat, p in due]


def _common_part(table: Table, names: Names) -> View:
    host_seat = table.seat_of(table.host_id)
    return {
        "tableId": table.id,
        "gameType": table.game_type,
        "name": table.name,
        "observers": [Person(observer, names[observer]) for observer in table.observers],
        "hostSeat": None if host_seat is None else table.seat_name(host_seat),
        "table": _common_details(table),
    }


def _own_part(table: Table, viewer: str, seat: int | None, join_link_is_out: bool) -> View:
    callable_seats = [] if seat is None else clocks.seats_to_call_clock_on(table)
    is_startable = table.format.obstacle_to_start(table) is None
    details: OwnDetails = {
        "spectatorOnly": viewer in table.spectators_only,
        "mayAddBots": access.may_act_as_host(table, viewer, join_link_is_out=join_link_is_out),
        "mayCallClock": callable_seats not in ([], [seat]),
        "mayStart": is_startable
        and evening.may_start(table, viewer, join_link_is_out=join_link_is_out),
        "mayResume": evening.may_resume(table, viewer),
        "timeBank": int(table.time_bank_of(seat))
        if seat is not None and table.time_bank_seconds
        else None,
        "onLeaving": None if seat is None else table.format.stakes(table, seat),
    }
    return {
        "mySeat": None if seat is None else table.seat_name(seat),
        "isHost": access.is_host(table, viewer),
        "table": details,
    }


def _common_details(table: Table) -> CommonDetails:
    outcome, name = table.game.outcome() if table.finished else None, table.seat_name
    away = [(other, human) for other, human in table.humans() if table.is_away(human.id)]
    return CommonDetails(
        hostPlayerId=table.host_id,
        controller=table.controller,
        competitionId=table.competition_id,
        status=table.status,
        finished=outcome is not None,
        winners=[name(winner) for winner in outcome.winners] if outcome else None,
        visibility=table.visibility,
        joinPolicy=table.join_policy,
        spectating=table.spectating,
        settings=table.game.settings.public(),
        hands=table.hands,
        away=[name(other) for other, _ in away],
        standIns=[name(s) for s, h in away if table.attendance(h.id) is Attendance.STOOD_IN_FOR],
        hostAway=table.is_away(table.host_id),
        autoStart=table.auto_start,
        awaitsStart=table.format.awaits_start(table),
        paused=table.pause is not None,
        playAgain=[
            name(s) for s, h in table.humans() if h.id in table.format.wanting_another_game()
        ],
        chips=show_chips(table),
        nextSettings=table.format.pending_settings(),
        ending=table.pending_ending is not None,
        departures=[
            Departure(seat=name(other), reason=occupant.departure)
            for other, occupant in enumerate(table.seats)
            if occupant and occupant.departure
        ],
    )
