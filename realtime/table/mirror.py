"""What a table's lean clients hold, and the steps that bring each of them up to date.

A view is kept as the encoded parts that `Views` gives, and a change sends the difference in each.
A game with a shorthand retells its own part instead, so a plain move builds no view at all.
"""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from realtime.games.events import Event
from realtime.games.shorthand import Shorthand
from realtime.games.shorthand.phrases import NEW_PROMPT, NO_PROMPT, ONE_SEAT_DUE
from realtime.runtime.wire import encode_json
from realtime.table.change import Change
from realtime.table.difference import Differences
from realtime.table.events import TableEvent, ViewChanged
from realtime.table.formats.match import Match
from realtime.table.state import Prompt, Table
from realtime.table.step import address
from realtime.table.stream import Secret, visible
from realtime.table.view import Views, show_deadline, show_due, show_prompt

_TABLE_EVENTS = frozenset(kind.type for kind in TableEvent.__subclasses__())
# It says that the view has changed, which a lean client can see.
_READ_AGAIN = b'{"type":"%b"' % ViewChanged.type.encode()
_DROP_PROMPT = b"[%d]" % NO_PROMPT


class _Held(msgspec.Struct, gc=False):
    seat: int | None
    # With another seat or another game, a view has other keys, and is sent whole.
    game_id: str | None
    parts: tuple[bytes, ...]


def shorthand_for(table: Table) -> dict[str, Any]:
    return (table.game.shorthand or Shorthand()).for_clients(table.game.seat_names())


class Mirror:
    __slots__ = ("_held", "_is_retold", "_turns", "_views_of")

    def __init__(self, table: Table, views_of: Callable[[Table], Views]) -> None:
        self._views_of = views_of
        self._held: dict[str, _Held] = {}
        self._turns = _turns_of(table)
        # With chips, a game changes in more ways than by deals and moves.
        self._is_retold = table.game.shorthand is not None and isinstance(table.format, Match)

    def add(self, table: Table, viewer: str) -> None:
        """The viewer has been sent the table as it is now."""
        new = self._hold(self._views_of(table), [viewer])[viewer]
        known = {part: part for held in self._held.values() for part in held.parts}
        new.parts = tuple([known.get(part, part) for part in new.parts])
        self._held[viewer] = new

    def keep_only(self, viewers: Iterable[str]) -> None:
        self._held = {viewer: self._held[viewer] for viewer in viewers}

    def advance(self, table: Table, change: Change) -> dict[str, list[bytes]]:
        """The steps of a change that has just been made, for each viewer who is to hear of it."""
        if change.ending:
            return {viewer: _plain_events(change, viewer) for viewer in self._held}
        was_played = self._is_retold and (change.move is not None or change.dealt)
        retold = _retell(table, change) if was_played else None
        if retold is None:
            steps = {viewer: _plain_events(change, viewer) for viewer in self._held}
        else:
            steps = {viewer: visible(retold, viewer) for viewer in self._held}
        is_plain_move = change.timer is None
        if not (retold and is_plain_move) and (change.update or change.needs_snapshot):
            self._compare(table, change, steps, all_afresh=was_played and retold is None)
        self._follow_turns(table, steps)
        if change.update is None:
            # A client counts each message as a change, and this one has no number.
            same_seq = encode_json(("set", ("seq",), table.seq))
            return {viewer: [*own, same_seq] for viewer, own in steps.items() if own}
        return steps

    def _compare(
        self, table: Table, change: Change, steps: dict[str, list[bytes]], *, all_afresh: bool
    ) -> None:
        views, differences, before = self._views_of(table), Differences(), self._held
        self._held = self._hold(views, before)
        for viewer, new in self._held.items():
            old = before[viewer]
            if all_afresh or (old.seat, old.game_id) != (new.seat, new.game_id):
                whole = encode_json(("set", (), views.whole(viewer)))
                steps[viewer] = [*_plain_events(change, viewer), whole]
            else:
                for old_part, new_part in zip(old.parts, new.parts, strict=True):
                    steps[viewer] += differences.between(old_part, new_part)

    def _hold(self, views: Views, viewers: Iterable[str]) -> dict[str, _Held]:
        table, held = views.table, {}
        # By identity, so that a part which viewers share is encoded once and kept once.
        encoded: dict[int, tuple[object, bytes]] = {}
        for viewer in viewers:
            parts = views.parts(viewer, with_game=not self._is_retold)
            for part in parts:
                if id(part) not in encoded:
                    encoded[id(part)] = part, bytes(memoryview(encode_json(part)))
            texts = tuple([encoded[id(part)][1] for part in parts])
            held[viewer] = _Held(table.seat_of(viewer), table.format.game_id, texts)
        return held

    def _follow_turns(self, table: Table, steps: dict[str, list[bytes]]) -> None:
        before, self._turns = self._turns, _turns_of(table)
        if before == self._turns:
            return
        due = _due_step(table)
        for viewer, held in self._held.items():
            own, seat = steps[viewer], held.seat
            own.append(due)
            if seat in self._turns:
                if self._turns[seat] != before.get(seat):
                    own += _prompt_steps(table, seat, table.prompts[seat])
            elif seat in before:
                own.append(_DROP_PROMPT)


def _turns_of(table: Table) -> dict[int, tuple[int, float | None]]:
    return {seat: (prompt.turn, prompt.deadline) for seat, prompt in table.prompts.items()}


def _plain_events(change: Change, viewer: str) -> list[bytes]:
    events = visible(change.update.events, viewer) if change.update else ()
    return [event for event in events if not event.startswith(_READ_AGAIN)]


def _retell(table: Table, change: Change) -> list[bytes | Secret] | None:
    """The table's own events, and then the game's as it retells them."""
    kept: list[Event | Secret] = []
    of_game: list[Event] = []
    for event in change.events:
        if isinstance(event, Event) and event.type not in _TABLE_EVENTS:
            of_game.append(event)
        elif isinstance(event, Secret) or event.type != ViewChanged.type:
            kept.append(event)
    if change.move is None or change.action is None:
        retold = table.game.retell_deal(of_game)
    else:
        retold = table.game.retell_move(change.move.seat, change.action, of_game)
    return None if retold is None else address(table, [*kept, *retold])


def _due_step(table: Table) -> bytes:
    if len(table.prompts) != 1:
        return encode_json(("set", ("table", "toAct"), show_due(table)))
    [(seat, prompt)] = table.prompts.items()
    return encode_json((ONE_SEAT_DUE, seat, show_deadline(prompt)))


def _prompt_steps(table: Table, seat: int, prompt: Prompt) -> list[bytes]:
    legal = table.game.retell_legal(seat, prompt.legal)
    if legal is None:
        return [encode_json(("set", ("prompt",), show_prompt(prompt)))]
    return [encode_json((NEW_PROMPT, prompt.turn, show_deadline(prompt))), legal.json]
