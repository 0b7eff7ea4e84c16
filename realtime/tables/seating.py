"""Taking, changing and giving up seats."""

from functools import partial

from realtime.games.events import Event, event
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.tables.access import Access
from realtime.tables.cashier import Cashier
from realtime.tables.directory import Directory
from realtime.tables.faults import command
from realtime.tables.links import Link, Links
from realtime.tables.observing import check_observer_slot
from realtime.tables.referee import Referee
from realtime.tables.room import Room
from realtime.tables.table import Occupant, Table
from realtime.tables.views import BOT_PREFIX

ADMITTED_PER_TABLE = 200
AGENTS_PER_HOST = 100


def seat_named(table: Table, name: object) -> int:
    names = table.game.seat_names()
    for seat, known in enumerate(names):
        if known == name and not isinstance(name, bool):
            return seat
    raise Refusal(400, "INVALID_SEAT", f"seat must be one of: {', '.join(map(str, names))}.")


def check_free(table: Table, seat: int) -> None:
    if table.seats[seat] is not None:
        raise Refusal(409, "SEAT_TAKEN", "That seat is taken.")


def free_seat(table: Table) -> int:
    if None not in table.seats:
        raise Refusal(409, "TABLE_FULL", "Every seat is taken.")
    return table.seats.index(None)


def _check_waiting(table: Table) -> None:
    if table.chips:
        message = "At this table you sit down with POST /api/deposit, and get up by leaving."
        raise Refusal(409, "PLAYED_FOR_CHIPS", message)
    if table.status != "waiting":
        raise Refusal(409, "IN_PLAY", "The game has already started.")


def _held_seat(table: Table, player_id: str) -> int:
    seat = table.seat_of(player_id)
    if seat is None:
        raise Refusal(409, "NOT_SEATED", "That takes a seat at this table.")
    return seat


def seat_event(table: Table, type: str, seat: int, **more: object) -> Event:
    return event(type, {"seat": table.seat_name(seat), **more})


def make_host(table: Table, seat: int) -> Event:
    table.host_id = table.occupant(seat).id
    payload = {"newHostPlayerId": table.host_id, "newHostSeat": table.seat_name(seat)}
    return event("HOST_CHANGED", payload)


class Seating:
    def __init__(
        self,
        runtime: Runtime,
        directory: Directory,
        access: Access,
        links: Links,
        room: Room,
        cashier: Cashier,
        referee: Referee,
    ) -> None:
        self._runtime = runtime
        self._directory = directory
        self._access = access
        self._links = links
        self._room = room
        self._cashier = cashier
        self._referee = referee
        self.recover = referee.recover

    @command
    def sit(self, table: Table, player_id: str, seat: int, link: Link | None = None) -> None:
        if player_id in table.spectators_only:
            raise Refusal(403, "SPECTATOR_ONLY", "You came by a spectator link, and cannot sit.")
        _check_waiting(table)
        held = table.seat_of(player_id)
        if held == seat:
            if link:
                self._links.remove(link)
            return
        if held is not None:
            raise Refusal(409, "ALREADY_SEATED", "You already have a seat at this table.")
        check_free(table, seat)
        if not link and not self._access.may_sit(table, player_id):
            raise Refusal(403, "FORBIDDEN", f"This table is {table.join_policy}.")
        self.place(table, player_id, seat, link)
        self._seat_filled(table, seat)

    def place(self, table: Table, player_id: str, seat: int, link: Link | None) -> None:
        """Put a player who may sit in a free seat, and spend their link and their invite."""
        self._directory.check_room_for(player_id, table.id)
        watching = table.is_watched_by(player_id)
        table.seats[seat] = Occupant(player_id, self._runtime.clock.now(), has_connected=watching)
        table.drop_observer(player_id)
        self._directory.signed_off.discard(player_id)
        for spent in filter(None, (link, self._links.invite_for(player_id, table.id))):
            table.effects.append(partial(self._links.remove, spent))
            if player_id not in table.admitted:
                table.admitted = [*table.admitted, player_id][-ADMITTED_PER_TABLE:]

    @command
    def add_bot(self, table: Table, seat: int, level: str) -> None:
        if level not in table.game.bots:
            raise Refusal(400, "INVALID_LEVEL", f"level must be {' or '.join(table.game.bots)}.")
        if not table.chips:
            _check_waiting(table)
        occupant = table.seats[seat]
        if occupant and occupant.bot and not table.chips:
            occupant.bot = level
            self._referee.save(table)
            return
        check_free(table, seat)
        if table.chips and self._runtime.config.rate_limits:
            self._check_room_for_agent(table.host_id)
        table.seats[seat] = self._bot(table, seat, level)
        if table.chips:
            funded = self._cashier.fund_agent(table, table.chips, seat)
            self._referee.publish(table, [seat_event(table, "SEAT_TAKEN", seat), *funded])
        else:
            self._seat_filled(table, seat)

    @command
    def change_seat(self, table: Table, player_id: str, seat: int, *, by_host: bool) -> None:
        _check_waiting(table)
        held = _held_seat(table, player_id)
        if held == seat:
            return
        check_free(table, seat)
        occupant = table.occupant(held)
        # A bot's id names its seat.
        table.seats[seat] = self._bot(table, seat, occupant.bot) if occupant.bot else occupant
        table.seats[held] = None
        named = {"playerId": player_id} if by_host else {}
        self._referee.publish(
            table,
            [
                seat_event(table, "SEAT_VACATED", held, **named),
                seat_event(table, "SEAT_TAKEN", seat, **named),
            ],
        )

    @command
    def stand(self, table: Table, player_id: str) -> int:
        _check_waiting(table)
        seat = _held_seat(table, player_id)
        if len(list(table.humans())) == 1:
            message = "The host cannot stand up while nobody else is seated."
            raise Refusal(409, "HOST_MUST_SIT", message)
        check_observer_slot(table)
        table.seats[seat] = None
        table.observers[player_id] = self._runtime.clock.now()
        joined = event("OBSERVER_JOINED", {"playerId": player_id})
        vacated = seat_event(table, "SEAT_VACATED", seat)
        self._referee.publish(table, [vacated, joined, *self._pass_host(table)])
        return seat

    @command
    def leave(self, table: Table, player_id: str) -> None:
        if not table.holds(player_id):
            raise Refusal(409, "NOT_AT_TABLE", "You are neither seated nor observing here.")
        self._room.dismiss(table, player_id, "left")
        seat = table.seat_of(player_id)
        if seat is None:
            notice = [event("OBSERVER_LEFT", {"playerId": player_id})]
        else:
            # With chips, the seat is announced as free when it is paid off.
            notice = [] if table.chips else [seat_event(table, "SEAT_VACATED", seat)]
        self._remove(table, player_id, notice)

    @command
    def kick(self, table: Table, player_id: str) -> None:
        if player_id == table.host_id:
            raise Refusal(400, "INVALID_PLAYER", "You cannot kick yourself. Leave instead.")
        if not table.holds(player_id):
            raise Refusal(400, "INVALID_PLAYER", "That player is not at this table.")
        seat = table.seat_of(player_id)
        name = None if seat is None else table.seat_name(seat)
        table.admitted = [other for other in table.admitted if other != player_id]
        if invite := self._links.invite_for(player_id, table.id):
            table.effects.append(partial(self._links.remove, invite))
        notice = event("PLAYER_KICKED", {"playerId": player_id, "seat": name})
        self._remove(table, player_id, [notice], last_for=player_id)
        self._runtime.hub.tell(player_id, "KICKED_FROM_TABLE", {"tableId": table.id})

    def _check_room_for_agent(self, host_id: str) -> None:
        """Agents play for as long as anybody watches, so each is a standing cost."""
        hosted = (t for t in self._directory.of(host_id) if t.chips and t.host_id == host_id)
        agents = sum(1 for table in hosted for seated in table.seats if seated and seated.bot)
        if agents >= AGENTS_PER_HOST:
            message = f"You host the limit of {AGENTS_PER_HOST} agents. Kick one, or end a table."
            raise Refusal(429, "LIMIT_REACHED", message)

    def _seat_filled(self, table: Table, seat: int) -> None:
        if None in table.seats:
            self._referee.publish(table, [seat_event(table, "SEAT_TAKEN", seat)])
        else:
            self._referee.start_game(table)

    def _remove(
        self, table: Table, player_id: str, events: list[Event], last_for: str | None = None
    ) -> None:
        seat = table.seat_of(player_id)
        if seat is None:
            table.drop_observer(player_id)
        elif table.chips:
            occupant = table.occupant(seat)
            occupant.leaving, occupant.active_at = True, self._runtime.clock.now()
            events += table.chips.leave(seat)
        else:
            table.seats[seat] = self._bot(table, seat, "basic") if table.game_id else None
            if not any(table.humans()):
                self._referee.end(table, events, self._runtime.clock.now())
                return
            events += self._pass_host(table)
        of_hand = table.chips is not None and player_id in (table.dealt_to or ())
        self._referee.publish(table, events, of_hand=of_hand, last_for=last_for)

    def _pass_host(self, table: Table) -> list[Event]:
        if table.seat_of(table.host_id) is not None:
            return []
        return [make_host(table, next(table.humans())[0])]

    def _bot(self, table: Table, seat: int, level: str) -> Occupant:
        return Occupant(f"{BOT_PREFIX}{table.seat_name(seat)}", self._runtime.clock.now(), level)
