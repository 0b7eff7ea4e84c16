"""How a table moves on, with no I/O: the same steps serve live play and replay after a crash."""

from collections.abc import Sequence

import trio

from realtime.games.actions import Action
from realtime.games.events import SPECTATORS, VIEW_CHANGED, Event, event
from realtime.runtime.clock import iso
from realtime.runtime.wire import encode_json
from realtime.tables.stream import Secret, Update
from realtime.tables.table import Author, LastAction, Move, Prompt, Table


def apply_move(table: Table, move: Move, action: Action) -> list[Event]:
    prompt = table.prompts.pop(move.seat, None)
    table.active_at = move.at
    if move.author is Author.TIME_OUT:
        return table.game.time_out(move.seat, action)
    if move.author is Author.PLAYER:
        occupant = table.occupant(move.seat)
        occupant.active_at = move.at
        if prompt is not None:
            occupant.last_action = LastAction(prompt.turn, move.action, move.seq)
    return table.game.apply(move.seat, action)


def next_update(
    table: Table, events: Sequence[Event | Secret], due: Sequence[int], now: float, of_hand: bool
) -> Update:
    """Number a change, fix who may see each event, and prompt the seats that are newly `due`."""
    table.seq += 1
    addressed = [
        item.json if isinstance(item, Event) and item.to is None else _address(table, item)
        for item in events
    ]
    before, table.prompts = table.prompts, {}
    opened = {}
    for seat in due:
        legal = table.game.legal(seat)
        old = before.get(seat)
        if old is not None and old.legal == legal:
            table.prompts[seat] = old
            continue
        table.turn += 1
        prompt = table.prompts[seat] = Prompt(table.turn, legal, now)
        if old is None:
            start_clock(table, prompt, now)
        else:
            prompt.opened_at, prompt.deadline, prompt.due = old.opened_at, old.deadline, old.due
        occupant = table.occupant(seat)
        if not occupant.bot and not occupant.leaving:
            opened[occupant.id] = encode_json(show_prompt(prompt))
    return Update(table.seq, addressed, opened, of_hand)


def start_clock(table: Table, prompt: Prompt, now: float) -> None:
    seconds = table.game.turn_seconds()
    if seconds is not None:
        prompt.deadline, prompt.due = now + seconds, trio.current_time() + seconds


def show_prompt(prompt: Prompt) -> dict[str, object]:
    deadline = None if prompt.deadline is None else iso(prompt.deadline)
    return {"turn": prompt.turn, "legal": prompt.legal, "deadline": deadline}


def _address(table: Table, item: Event | Secret) -> bytes | Secret:
    """Seats change hands, so an audience is kept as the players who hold them now."""
    if isinstance(item, Secret):
        return item
    if item is VIEW_CHANGED:
        return event(item.type, {"tableId": table.id}).json
    if item.to == SPECTATORS:
        return Secret(item.json, [occupant.id for _, occupant in table.humans()], except_=True)
    assert item.to is not None
    occupant = table.seats[item.to]
    return Secret(item.json, [occupant.id] if occupant else [])
