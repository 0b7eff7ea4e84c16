"""Deals and moves: a player's own, a bot's, and those made when time runs out."""

from collections.abc import Sequence

import msgspec

from realtime.games.actions import Action, match_action, random_action, repeats
from realtime.games.game import Bot
from realtime.runtime.refusal import Refusal
from realtime.table import clocks, presence
from realtime.table.change import Change, Command, PlayerCommand
from realtime.table.effects import RecordPlayer, ReportIllegalBot, Search
from realtime.table.events import ClockCalled, TimeBankStarted
from realtime.table.state import Author, LastAction, Move, Table

# A time-out that comes this late means that the server itself stood still.
FROZEN_SECONDS = 5.0
TIME_BANK_SECONDS_PER_HAND = 2

_encode = msgspec.msgpack.Encoder().encode
_PLAYER, _TIME_OUT = Author.PLAYER, Author.TIME_OUT


class Deal(Command):
    def apply(self, table: Table, change: Change) -> None:
        seats = table.format.players_to_deal(table)
        table.dealt_to = [id if seat in seats else None for seat, id in enumerate(table.seat_ids())]
        for seat, human in table.humans():
            human.time_bank_used = max(human.time_bank_used - TIME_BANK_SECONDS_PER_HAND, 0)
            if seat in seats and not human.has_played:
                human.has_played = True
                change.effects.append(RecordPlayer(human.id))
        for player_id in filter(None, table.dealt_to if table.ledger else ()):
            table.account(player_id).hands += 1
        change.events += table.game.deal(change.rng)
        change.of_hand = change.dealt = True


class Act(PlayerCommand):
    """Answer a prompt. Repeating the last accepted answer makes no move."""

    is_stored = False
    turn: int
    # Or its place in the prompt's list.
    action: Action | int

    def apply(self, table: Table, change: Change) -> None:
        seat = table.require_seat(self.player_id)
        prompt = table.prompts.get(seat)
        if prompt is None or prompt.turn != self.turn:
            last = table.occupant(seat).last_action
            is_last_turn = last is not None and last.turn == self.turn
            if last and is_last_turn and self._repeats(last):
                return
            _check_not_paused(table)
            message = f"Turn {self.turn} is not a decision that is open to you."
            raise Refusal(409, "STALE_TURN", message)
        if isinstance(self.action, int):
            _make_own_move(table, change, seat, _entry_at(self.action, prompt.legal))
        elif (matched := match_action(self.action, prompt.legal)) is not None:
            _make_own_move(table, change, seat, matched)
        else:
            raise Refusal(400, "ILLEGAL_ACTION", str(table.game.objection(seat, self.action)))

    def _repeats(self, last: LastAction) -> bool:
        accepted = msgspec.msgpack.decode(last.action)
        return not isinstance(self.action, int) and repeats(self.action, accepted)

    def accepted_seq(self, table: Table, change: Change) -> int:
        """The `seq` of the change that made this move, now or earlier."""
        if change.move:
            return change.move.seq
        last = table.occupant(table.require_seat(self.player_id)).last_action
        assert last is not None
        return last.seq


class ActNow(PlayerCommand):
    """Act without naming a turn. The wrong time is 409, and the wrong action 400."""

    is_stored = False
    action: Action

    def apply(self, table: Table, change: Change) -> None:
        seat = table.require_seat(self.player_id)
        if table.status == "waiting":
            raise Refusal(409, "NO_GAME", "The game has not started.")
        _check_not_paused(table)
        matched = match_action(self.action, table.game.legal(seat))
        if matched is None:
            objection = table.game.objection(seat, self.action)
            raise Refusal(409 if objection.untimely else 400, "ILLEGAL_ACTION", str(objection))
        _make_own_move(table, change, seat, matched)


class ServerMove(Command):
    """Move for a bot, a leaver or somebody who is away, if such a seat is still due."""

    is_stored = False
    # The turn that a search has just ended for, and what it found, if anything.
    searched_turn: int | None = None
    found: Action | None = None

    def apply(self, table: Table, change: Change) -> None:
        for prompt in table.prompts.values():
            prompt.bot_is_searching &= prompt.turn != self.searched_turn
        seat = clocks.server_seat(table)
        if seat is None or table.prompts[seat].bot_is_searching:
            return
        prompt, game, bot = table.prompts[seat], table.game, _bot_for(table, seat)
        was_searched = prompt.turn == self.searched_turn
        if bot is None:
            action = game.default_action(seat, change.rng)
        elif was_searched and self.found:
            action = self.found
        elif was_searched or bot.search is None or len(prompt.legal) == 1:
            action = bot.choose(game.view(seat), prompt.legal, change.rng)
        else:
            prompt.bot_is_searching, seed = True, change.rng.getrandbits(64)
            search = Search(prompt.turn, bot.search, game.view(seat), prompt.legal, seed)
            change.effects.append(search)
            return
        _move_for(table, change, seat, action, Author.SERVER)


class TimeOut(Command):
    is_stored = False

    def apply(self, table: Table, change: Change) -> None:
        for seat, prompt in table.prompts.items():
            if prompt.due is None or prompt.paused or change.now < prompt.due:
                continue
            if change.now > prompt.due + FROZEN_SECONDS:
                # `step` wakes a paused clock, and leaves it some time to run.
                prompt.paused = True
                continue
            if _may_use_time_bank(table, seat):
                prompt.on_time_bank, prompt.due = True, None
                change.announce(TimeBankStarted(table.seat_name(seat)))
                continue
            action = table.game.default_action(seat, change.rng)
            _move_for(table, change, seat, action, _TIME_OUT)
            return


class CallClock(PlayerCommand):
    def apply(self, table: Table, change: Change) -> None:
        own_seat = table.require_seat(self.player_id)
        seats = [seat for seat in clocks.seats_to_call_clock_on(table) if seat != own_seat]
        if not seats:
            message = "The clock is for a player who is away or slow, where turns have no timer."
            raise Refusal(409, "NOBODY_TO_CALL", message)
        for seat in seats:
            if table.prompts[seat].is_slow:
                table.occupant(seat).is_on_clock = True
                change.announce(ClockCalled(table.seat_name(seat)))
            else:
                table.presence[table.occupant(seat).id].clock_called = True


class Replay(Command):
    """A stored move, made again after a crash."""

    is_stored = False
    move: Move
    action: Action

    def apply(self, table: Table, change: Change) -> None:
        _apply(table, change, self.move, self.action)


def _entry_at(index: int, legal: Sequence[Action]) -> Action:
    if not 0 <= index < len(legal):
        message = f"The actions in your prompt are numbered from 0 to {len(legal) - 1}."
        raise Refusal(400, "ILLEGAL_ACTION", message)
    entry = legal[index]
    if "min" in entry or "choose" in entry:
        message = "That action needs an amount or cards. Send it whole, not its number."
        raise Refusal(400, "ILLEGAL_ACTION", message)
    return entry


def _check_not_paused(table: Table) -> None:
    if table.pause and table.format.pause_stops_turns:
        raise Refusal(409, "PAUSED", "The host has paused the game.")


def _may_use_time_bank(table: Table, seat: int) -> bool:
    if table.hurried or table.prompts[seat].on_time_bank or table.game.turn_seconds() is None:
        return False
    return table.time_bank_of(seat) >= 1 and table.is_present(table.occupant(seat).id)


def _bot_for(table: Table, seat: int) -> Bot | None:
    occupant, game = table.occupant(seat), table.game
    if occupant.leaving or not (occupant.bot or table.format.bot_stands_in):
        return None
    return game.bots.get(occupant.bot or game.stand_in, game.bots["basic"])


def _make_own_move(table: Table, change: Change, seat: int, action: Action) -> None:
    if table.occupant(seat).missed_play:
        presence.deal_back_in(table, change, seat)
    _make_move(table, change, seat, action, _PLAYER)


def _move_for(table: Table, change: Change, seat: int, action: Action, author: Author) -> None:
    presence.note_moved_for(table, change, seat)
    legal = table.prompts[seat].legal
    matched = match_action(action, legal)
    if matched is None:
        change.effects.append(ReportIllegalBot())
        matched = random_action(legal, change.rng)
    _make_move(table, change, seat, matched, author)


def _make_move(table: Table, change: Change, seat: int, action: Action, author: Author) -> None:
    move = Move(table.id, table.seq + 1, seat, _encode(action), author, change.now)
    _apply(table, change, move, action)


def _apply(table: Table, change: Change, move: Move, action: Action) -> None:
    prompt, occupant = table.prompts.pop(move.seat, None), table.occupant(move.seat)
    table.active_at, change.of_hand = move.at, True
    change.move, change.action = move, action
    if prompt is not None and prompt.is_slow:
        # No plain move: the offer to call the clock ends, and the next turn needs a timer.
        change.needs_snapshot = True
    if prompt is not None and prompt.on_time_bank:
        unused = max((prompt.due or 0) - change.now, 0)
        occupant.time_bank_used, change.needs_snapshot = table.time_bank_seconds - unused, True
    if move.author is _TIME_OUT:
        occupant.missed_play = True
        change.events += table.format.time_out(table, move.seat, action)
        return
    if move.author is _PLAYER:
        occupant.active_at = move.at
        if prompt is not None:
            occupant.last_action = LastAction(prompt.turn, move.action, move.seq)
    change.events += table.game.apply(move.seat, action)
