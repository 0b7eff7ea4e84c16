"""The one way in which a table changes."""

from collections.abc import Iterable, Sequence
from random import Random

import msgspec

from realtime.games.events import PLAYERS, SPECTATORS, VIEW_CHANGED, Event, event
from realtime.runtime.wire import encode_json
from realtime.table import clocks, presence
from realtime.table.change import Change, Command, PlayerCommand
from realtime.table.effects import PastHand
from realtime.table.events import ViewChanged
from realtime.table.leaving import has_rival_with_stake
from realtime.table.state import Prompt, Table
from realtime.table.stream import Secret, Update
from realtime.table.timers import next_timer
from realtime.table.view import show_prompt


def step(table: Table, command: Command, now: float, wall_time: float, rng: Random) -> Change:
    """Apply a command to the table in place, or raise `Refusal` having changed nothing."""
    change = Change(now, wall_time, rng)
    command.apply(table, change)
    if change.ending:
        change.update = _number(table, change, {})
        return change
    if isinstance(command, PlayerCommand) and command.player_id not in table.connected:
        presence.note_command(table, change, command.player_id)
    due = table.game.to_act() if table.dealt_to else ()
    if change.move and due and not change.needs_snapshot:
        change.update = _number(table, change, _prompt(table, change, due))
        # A snapshot with each full page keeps the replay at start-up short.
        change.needs_snapshot = table.stream.add(change.update)
    else:
        change.needs_snapshot |= command.is_stored
        _follow_through(table, change, due)
        # What the server notices by itself, such as an absence, keeps no table alive.
        if change.of_hand or (change.update and command.is_stored):
            table.active_at = now
        change.timer = next_timer(table, now)
    change.turn_due = clocks.next_time_out(table)
    if (seat := clocks.server_seat(table)) is not None:
        change.server_is_due, change.bot_is_searching = True, table.prompts[seat].bot_is_searching
    return change


def _follow_through(table: Table, change: Change, due: Sequence[int]) -> None:
    """After anything but a plain move: pay, prompt, and close a hand that has ended."""
    hand_has_ended = bool(table.dealt_to) and not due
    summary = table.game.hand_summary() if hand_has_ended else {}
    may_owe_chips = change.needs_snapshot or change.of_hand
    vacated = table.format.settle(table, change) if may_owe_chips else []
    kick_waits = any(human.departure == "kicked" for _, human in table.humans())
    table.hurried = (kick_waits or bool(table.pending_ending)) and has_rival_with_stake(table)
    is_stopped = table.pause is not None and table.format.pause_stops_turns
    prompts = _prompt(table, change, () if is_stopped else due)
    if change.events or change.of_hand or (prompts and not change.starts_afresh):
        change.needs_snapshot = True
        change.update = _number(table, change, prompts)
        table.stream.add(change.update)
    # Seats are freed last, because an event for a seat goes to whoever holds it.
    for seat in vacated:
        table.seats[seat] = None
    if hand_has_ended:
        _close_hand(table, change, msgspec.json.encode(summary))
    presence.follow_people(table, change.now)
    if change.needs_snapshot:
        table.was_watched = bool(table.connected)


def _prompt(table: Table, change: Change, due: Sequence[int]) -> dict[str, bytes]:
    """Prompt the seats that are `due`. Returns, by player, each prompt that is new or changed."""
    before, table.prompts = table.prompts, {}
    to_send = {}
    for seat in due:
        legal, old = table.game.legal(seat), before.get(seat)
        prompt = old
        if prompt is None or prompt.legal != legal:
            table.turn += 1
            prompt = Prompt(table.turn, legal, change.now)
            if old is not None:
                # Another seat's move has changed the choices, which earns no more time.
                prompt.opened_at, prompt.paused = old.opened_at, old.paused
                prompt.due, prompt.deadline = old.due, old.deadline
                prompt.on_time_bank, prompt.is_slow = old.on_time_bank, old.is_slow
        table.prompts[seat] = prompt
        clock_moved = clocks.set_clock(table, change, seat, prompt)
        occupant = table.occupant(seat)
        if (prompt is not old or clock_moved) and not occupant.bot and not occupant.leaving:
            to_send[occupant.id] = encode_json(show_prompt(prompt))
    return to_send


def _number(table: Table, change: Change, prompts: dict[str, bytes]) -> Update:
    table.seq += 1
    events = address(table, change.events)
    return Update(table.seq, events, prompts, change.of_hand and bool(table.dealt_to))


def address(table: Table, events: Iterable[Event | Secret]) -> list[bytes | Secret]:
    """Seats change hands, so an audience is kept as the players who hold them now."""
    addressed: list[bytes | Secret] = []
    for item in events:
        if isinstance(item, Secret):
            addressed.append(item)
        elif item.to is None:
            addressed.append(item.json)
        elif item is VIEW_CHANGED:
            addressed.append(event(ViewChanged.type, ViewChanged(table.id)).json)
        elif item.to in (PLAYERS, SPECTATORS):
            players = [occupant.id for occupant in table.seats if occupant and not occupant.bot]
            addressed.append(Secret(item.json, players, except_=item.to == SPECTATORS))
        else:
            occupant = table.seats[item.to]
            addressed.append(Secret(item.json, [occupant.id] if occupant else []))
    return addressed


def _close_hand(table: Table, change: Change, summary: bytes) -> None:
    table.hands += 1
    hand = PastHand(
        number=table.hands,
        ended_at=change.wall_time,
        game_id=table.format.game_id,
        seat_names=list(table.game.seat_names()),
        players=table.dealt_to or [],
        summary=summary,
        pages=table.stream.end_hand(),
        nets=table.format.nets(table),
    )
    change.effects.append(hand)
    table.dealt_to = None
    table.format.hand_ended(table, change)
