"""A cash game: people come and go with chips, and hands follow one another while two can play."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import msgspec

from realtime.games.actions import Action
from realtime.games.events import Event
from realtime.runtime.instants import DAY, HOUR
from realtime.runtime.refusal import Refusal
from realtime.table.change import AT_ONCE, Change, Command, Timer
from realtime.table.effects import CollectRake
from realtime.table.events import GameStarted, SeatTaken, SeatVacated, SettingsChanged
from realtime.table.formats.base import Format, Stakes
from realtime.table.formats.idling import IDLE_PLAYER_SECONDS, idle_people
from realtime.table.formats.stacks import (
    broke_agents,
    chip_game,
    is_mid_play,
    pay_out,
    range_for_seat,
    stake_agent,
)
from realtime.table.leaving import Remove
from realtime.table.ledger import Ledger
from realtime.table.play import Deal
from realtime.table.seats import check_free
from realtime.table.state import DepartureReason, Ending, Status, Table, without

EMPTY_SECONDS = 30 * DAY
# For this long, a leaver may come back only with what they took away.
RETURN_SECONDS = HOUR
LEAVERS_REMEMBERED = 1000
# Somebody who polls the table's state counts as watching it for this long.
LOOK_SECONDS = 60.0
# The longest that a deal waits for screens to show the last result.
SCREEN_WAIT_SECONDS = 10.0
SOLO_SCREEN_WAIT_SECONDS = 60.0
# Stakes rise unasked only for somebody whose stack would pay for this many rounds of them.
ROUNDS_AFFORDED = 5


class Takings(msgspec.Struct, array_like=True, gc=False):
    chips: int
    at: float


class Cash(Format):
    bot_stands_in: ClassVar[bool] = False
    pause_stops_turns: ClassVar[bool] = False

    has_started: bool = True
    # Changes that wait for the hand to end, by their names on the wire.
    next_settings: dict[str, Any] = {}
    settings_changed_by: str | None = None
    were_stakes_lowered: bool = False
    # Between one hand and the next.
    pause_seconds: float = 0.0
    # What each recent leaver took away, oldest first.
    takings: dict[str, Takings] = {}
    hand_ended_at: float = -math.inf
    looked_at: float = -math.inf
    # Players whose screens have yet to show the last hand's result.
    screens_behind: list[str] = []
    agents_need_chips: bool = False

    def status(self) -> Status:
        return "active"

    def is_under_way(self, table: Table) -> bool:
        return bool(table.dealt_to or (self.has_started and chip_game(table).next_players()))

    def opened(self, table: Table, change: Change) -> None:
        self.has_started, table.ledger = table.auto_start, Ledger()

    def reopened(self, table: Table, now: float) -> None:
        self.hand_ended_at = self.looked_at = -math.inf
        self.screens_behind = []

    def seats_people(self, table: Table) -> bool:
        return not chip_game(table).hosted_only()

    def check_seats_may_change(self) -> None:
        message = "At this table you sit down with chips, and get up by leaving."
        raise Refusal(409, "PLAYED_FOR_CHIPS", message)

    def rearrange(self, table: Table, change: Change, order: Sequence[int]) -> None:
        # Later, a move could take the host past the blinds.
        if table.hands or table.dealt_to:
            raise Refusal(409, "IN_PLAY", "Seats can be changed only before the first hand.")
        stacks, game = self.chips_by_seat(table), chip_game(table)
        for bot, chips in zip(table.seats, stacks, strict=True):
            if bot and bot.bot:
                table.account(bot.id).bought_in -= chips
        table.reorder_seats(order)
        table.game = game = type(game)(settings=game.settings)
        for seat, occupant in enumerate(table.seats):
            if occupant:
                game.buy_in(seat, stacks[order[seat]])
                game.set_sitting_out(seat, occupant.chose_to_sit_out or occupant.missed_play)
                # A bot's id, and so its account, goes with its seat.
                table.account(occupant.id).bought_in += game.chips_of(seat) if occupant.bot else 0
        assert table.ledger is not None
        table.ledger.drop_unused()

    def awaits_start(self, table: Table) -> bool:
        return not self.has_started

    def obstacle_to_start(self, table: Table) -> str | None:
        if self.has_started:
            return "Play has already started."
        return None if chip_game(table).next_players() else "Play needs two players with chips."

    def start(self, table: Table, change: Change) -> None:
        self.has_started = True
        change.announce(GameStarted())

    def pending_settings(self) -> dict[str, Any]:
        return self.next_settings

    def seat_bot(self, table: Table, change: Change, seat: int, level: str) -> None:
        check_free(table, seat)
        least, most = range_for_seat(table, seat)
        if least > most:
            raise Refusal(409, "TABLE_FULL", "This table has had all the chips that it can count.")
        table.seats[seat] = table.new_bot(seat, level, change.now)
        self.seat_taken(table, change, seat)
        stake_agent(table, change, seat)
        change.events += chip_game(table).post_blind(seat)

    def seat_taken(self, table: Table, change: Change, seat: int) -> None:
        change.announce(SeatTaken(seat))

    def give_up_seat(
        self, table: Table, change: Change, seat: int, reason: DepartureReason | None
    ) -> None:
        occupant = table.occupant(seat)
        occupant.leaving, occupant.departure, occupant.active_at = True, None, change.now
        change.of_hand = occupant.id in (table.dealt_to or ())
        if not occupant.bot:
            self.takings.pop(occupant.id, None)
            self.takings[occupant.id] = Takings(0, change.now)
        change.events += chip_game(table).leave(seat)

    def recent_takings(self, player_id: str, now: float) -> int | None:
        """What a player took away, if they left within the hour."""
        takings = self.takings.get(player_id)
        return takings.chips if takings and now < takings.at + RETURN_SECONDS else None

    def has_stake(self, table: Table, seat: int) -> bool:
        game = chip_game(table)
        dealt_in = table.dealt_to is not None and table.dealt_to[seat] == table.occupant(seat).id
        return dealt_in or game.chips_of(seat) > game.stack(seat)

    def awaits_payout(self, table: Table, seat: int) -> bool:
        game = chip_game(table)
        # In a match of several hands, a leaver forfeits the stake and is owed only their stack.
        return not game.mid_match() or game.stack(seat) > 0

    def stakes(self, table: Table, seat: int) -> Stakes:
        game = chip_game(table)
        return Stakes(game.stack(seat), game.chips_of(seat) - game.stack(seat))

    def chips_by_seat(self, table: Table) -> list[int]:
        game = chip_game(table)
        return [game.chips_of(seat) if taken else 0 for seat, taken in enumerate(table.seats)]

    def set_sitting_out(self, table: Table, change: Change, seat: int, sitting_out: bool) -> None:
        change.events += chip_game(table).set_sitting_out(seat, sitting_out)

    def note_look(self, now: float) -> None:
        self.looked_at = now

    def note_ready(self, player_id: str) -> None:
        self.screens_behind = without(self.screens_behind, player_id)

    def players_to_deal(self, table: Table) -> Sequence[int]:
        return chip_game(table).next_players()

    def time_out(self, table: Table, seat: int, action: Action) -> list[Event]:
        return table.game.time_out(seat, action)

    def settle(self, table: Table, change: Change) -> list[int]:
        game, vacated = chip_game(table), []
        if rake := game.take_rake():
            assert table.ledger is not None
            table.ledger.rake += rake
            change.effects.append(CollectRake(rake))
        for payout in game.take_payouts():
            owner = table.occupant(payout.seat)
            pay_out(table, change, owner, payout.chips, is_last=payout.vacates)
            if owner.leaving and not owner.bot:
                self._note_takings(owner.id, payout.chips, change.now)
            if payout.vacates:
                vacated.append(payout.seat)
                change.announce(SeatVacated(payout.seat))
        return vacated

    def hand_ended(self, table: Table, change: Change) -> None:
        self.hand_ended_at = change.now
        self.screens_behind = [h.id for _, h in table.humans() if table.connected.get(h.id)]
        self.agents_need_chips = any(True for _ in broke_agents(table))
        for _, human in table.humans():
            human.is_on_clock &= chip_game(table).mid_match()

    def table_ended(self, table: Table, change: Change, ending: Ending) -> None:
        for occupant, chips in zip(table.seats, self.chips_by_seat(table), strict=True):
            if occupant is not None:
                pay_out(table, change, occupant, chips, is_last=True)

    def idle_seconds(self, table: Table) -> float:
        return EMPTY_SECONDS

    def timers(self, table: Table, now: float) -> Iterator[Timer]:
        if self.next_settings and not is_mid_play(table):
            yield Timer(AT_ONCE, ApplySettings())
        if self.agents_need_chips:
            yield Timer(AT_ONCE, RestakeAgents())
        if not table.dealt_to and self._is_worth_dealing(table, now):
            yield Timer(self._deal_at(table), Deal())
        for player_id, idle_at in idle_people(table):
            yield Timer(idle_at, Remove(player_id, None))

    def prolong_pause(self, now: float) -> None:
        self.hand_ended_at = now

    def _note_takings(self, player_id: str, chips: int, now: float) -> None:
        earlier = self.takings.pop(player_id, None)
        recent = [item for item in self.takings.items() if now < item[1].at + RETURN_SECONDS]
        self.takings = dict(recent[-LEAVERS_REMEMBERED:])
        self.takings[player_id] = Takings(chips + (earlier.chips if earlier else 0), now)

    def _is_worth_dealing(self, table: Table, now: float) -> bool:
        """Bots alone would play for ever, so a deal takes a person who plays or watches."""
        game = chip_game(table)
        seats = game.next_players()
        if not seats or not self.has_started or (table.pause and not game.mid_match()):
            return False
        if table.connected or now < self.looked_at + LOOK_SECONDS:
            return True
        dealt_in = [human for seat, human in table.humans() if seat in seats]
        if game.mid_match():
            return any(not h.leaving or now < h.active_at + IDLE_PLAYER_SECONDS for h in dealt_in)
        return any(table.is_present(human.id) for human in dealt_in)

    def _deal_at(self, table: Table) -> float:
        wait = self.pause_seconds
        if self.screens_behind:
            has_company = sum(1 for _ in table.humans()) > 1
            wait = max(wait, SCREEN_WAIT_SECONDS if has_company else SOLO_SCREEN_WAIT_SECONDS)
        return max(self.hand_ended_at + wait, 0)


class RestakeAgents(Command):
    """Between hands, the house stakes again any agent that can no longer play."""

    def apply(self, table: Table, change: Change) -> None:
        cash_format(table).agents_need_chips = False
        for seat in broke_agents(table):
            stake_agent(table, change, seat)


class ApplySettings(Command):
    def apply(self, table: Table, change: Change) -> None:
        cash, game = cash_format(table), chip_game(table)
        changes, cash.next_settings = cash.next_settings, {}
        before = msgspec.to_builtins(game.settings)
        game.settings = msgspec.convert(before | changes, game.settings_type())
        change.announce(SettingsChanged(changes, pending=False))
        stakes = {name: (before | changes).get(name) or 0 for name in game.changeable_settings}
        if any(stakes[name] > (before.get(name) or 0) for name in changes):
            for seat, human in table.humans():
                if human.id != cash.settings_changed_by and _must_agree(table, seat, stakes):
                    human.chose_to_sit_out = True
                    cash.set_sitting_out(table, change, seat, True)
        cash.were_stakes_lowered |= any(stakes[n] < (before.get(n) or 0) for n in changes)


def _must_agree(table: Table, seat: int, stakes: dict[str, int]) -> bool:
    """Friends expect the blinds to climb a step at a time. Anything else could be a trap."""
    is_stranger = table.occupant(seat).sat_while_public or table.visibility == "public"
    is_steep = sum(stakes.values()) * ROUNDS_AFFORDED > chip_game(table).chips_of(seat)
    # Or a host could raise the blinds for the others' turns to pay, and lower them for their own.
    return is_stranger or is_steep or cash_format(table).were_stakes_lowered


def cash_format(table: Table) -> Cash:
    if not isinstance(table.format, Cash):
        raise Refusal(409, "NOT_PLAYED_FOR_CHIPS", "This table's game has no chips.")
    return table.format
