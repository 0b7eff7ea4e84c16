"""What somebody is shown of a table: the game's view for their seat, and around it the people."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NotRequired, TypedDict, cast

import msgspec
from msgspec import Meta

from realtime.games.game import View
from realtime.runtime.instants import iso
from realtime.table import access, clocks
from realtime.table.formats.base import Stakes
from realtime.table.state import (
    BOT_PREFIX,
    Attendance,
    DepartureReason,
    JoinPolicy,
    Prompt,
    SeatName,
    Status,
    Table,
    Visibility,
)

Instant = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
# What each person at a table is called there, by id.
Names = Mapping[str, str]


class Person(msgspec.Struct, rename="camel", gc=False):
    player_id: str
    username: str


class Seated(Person, gc=False):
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


class TableDetails(TypedDict):
    hostPlayerId: str
    status: Status
    finished: bool
    winners: Annotated[list[SeatName] | None, Meta(description="Null until the game is finished.")]
    visibility: Visibility
    joinPolicy: JoinPolicy
    spectating: bool
    spectatorOnly: bool
    settings: dict[str, Any]
    hands: int
    toAct: list[DueSeat]
    away: list[SeatName]
    standIns: Annotated[list[SeatName], Meta(description="Seats that the server moves for.")]
    hostAway: bool
    mayAddBots: bool
    mayCallClock: bool
    ending: Annotated[bool, Meta(description="The table ends when this hand or match is over.")]
    departures: list[Departure]
    onLeaving: Stakes | None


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


def show_table(table: Table, viewer: str, names: Names, *, join_link_is_out: bool) -> View:
    seat, host_seat = table.seat_of(viewer), table.seat_of(table.host_id)
    frame = Frame(
        tableId=table.id,
        gameType=table.game_type,
        name=table.name,
        seq=table.seq,
        mySeat=None if seat is None else table.seat_name(seat),
        observers=[Person(observer, names[observer]) for observer in table.observers],
        isHost=access.is_host(table, viewer),
        hostSeat=None if host_seat is None else table.seat_name(host_seat),
        table=_details(table, viewer, seat, join_link_is_out),
    )
    if table.status == "waiting":
        return dict(WaitingView(**frame, status="waiting", seats=show_seats(table, names)))
    return {**table.game.view(seat), **_in_play(table, frame, seat, names)}


def show_seats(table: Table, names: Names) -> Seats:
    return table.by_seat([show_occupant(player_id, names) for player_id in table.seat_ids()])


def show_occupant(player_id: str | None, names: Names) -> Seated | None:
    if player_id is None:
        return None
    is_bot = player_id.startswith(BOT_PREFIX)
    return Seated(player_id, "Bot" if is_bot else names[player_id], is_bot)


def show_prompt(prompt: Prompt) -> ShownPrompt:
    deadline = None if prompt.deadline is None else iso(prompt.deadline)
    return {"turn": prompt.turn, "legal": prompt.legal, "deadline": deadline}


def _in_play(table: Table, frame: Frame, seat: int | None, names: Names) -> InPlay:
    shown = cast(InPlay, frame)
    if seat is None:
        shown["status"], shown["seats"] = "spectating", show_seats(table, names)
        return shown
    shown["gameId"], shown["players"] = table.format.game_id, table.by_seat(table.seat_ids())
    shown["playerNames"] = show_seats(table, names)
    if seat in table.prompts:
        shown["prompt"] = show_prompt(table.prompts[seat])
    return shown


def _details(table: Table, viewer: str, seat: int | None, join_link_is_out: bool) -> TableDetails:
    outcome, name = table.game.outcome() if table.finished else None, table.seat_name
    away = [(other, human) for other, human in table.humans() if table.is_away(human.id)]
    callable_seats = clocks.seats_to_call_clock_on(table) if away and seat is not None else []
    return TableDetails(
        hostPlayerId=table.host_id,
        status=table.status,
        finished=outcome is not None,
        winners=[name(winner) for winner in outcome.winners] if outcome else None,
        visibility=table.visibility,
        joinPolicy=table.join_policy,
        spectating=table.spectating,
        spectatorOnly=viewer in table.spectators_only,
        settings=table.game.settings.public(),
        hands=table.hands,
        toAct=[
            DueSeat(seat=name(due), deadline=show_prompt(prompt)["deadline"])
            for due, prompt in table.prompts.items()
        ],
        away=[name(other) for other, _ in away],
        standIns=[name(s) for s, h in away if table.attendance(h.id) is Attendance.STOOD_IN_FOR],
        hostAway=table.is_away(table.host_id),
        mayAddBots=access.may_add_bots(table, viewer, join_link_is_out=join_link_is_out),
        mayCallClock=any(other != seat for other in callable_seats),
        ending=table.pending_ending is not None,
        departures=[
            Departure(seat=name(other), reason=occupant.departure)
            for other, occupant in enumerate(table.seats)
            if occupant and occupant.departure
        ],
        onLeaving=None if seat is None else table.format.stakes(table, seat),
    )
