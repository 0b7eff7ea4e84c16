"""What a table's lean clients hold, and the steps that bring each of them up to date.

A view is kept as the encoded parts that `Views` gives, and a change sends the difference in each.
A game with a shorthand retells its own part instead, so most moves build no view at all.
"""

from collections.abc import Callable, Iterable
from typing import Any, cast

import msgspec
from zstandard import decompress

from realtime.games.events import Event
from realtime.games.game import View
from realtime.games.shorthand import Shorthand
from realtime.games.shorthand.phrases import DUE, DUE_BY, NEW_PROMPT, NO_PROMPT
from realtime.runtime.wire import encode_json
from realtime.table.change import Change
from realtime.table.difference import Differences
from realtime.table.events import TableEvent, ViewChanged
from realtime.table.formats.match import Match
from realtime.table.state import Prompt, Table
from realtime.table.step import address
from realtime.table.stream import Secret, pack
from realtime.table.view import Views, show_deadline, show_due, show_prompt

_TABLE_EVENTS = frozenset(kind.type for kind in TableEvent.__subclasses__())
# A lean client can see that its view has changed, and need not be told.
_TOLD_TABLE_EVENTS = _TABLE_EVENTS - {ViewChanged.type}
_READ_AGAIN = b'{"type":"%b"' % ViewChanged.type.encode()
_DROP_PROMPT = b"[%d]" % NO_PROMPT


# Each with its audience, for `by_viewer`. An item may be several steps, with commas between.
Steps = list[bytes | Secret]


class _Held(msgspec.Struct, array_like=True, gc=False):
    # The seat and the game's id. With another of either, a view has other keys, and is sent whole.
    role: tuple[int | None, str | None]
    frame: list[bytes]
    play: list[bytes]


_encode_held = msgspec.msgpack.Encoder().encode
_decode_held = msgspec.msgpack.Decoder(dict[str, _Held]).decode


class Mirror:
    __slots__ = ("_is_retold", "_kept", "_seat_names", "_turns", "_views_of")

    def __init__(self, table: Table, views_of: Callable[[Table], Views]) -> None:
        self._views_of = views_of
        # As clients have them in their shorthand. A game that starts with fewer players has others.
        self._seat_names = table.game.seat_names()
        self._kept: dict[str, _Held] | bytes = {}
        self._turns = {seat: (p.turn, p.deadline) for seat, p in table.prompts.items()}
        # With chips, a game changes in more ways than by deals and moves.
        self._is_retold = table.game.shorthand is not None and isinstance(table.format, Match)

    def shorthand(self, table: Table) -> dict[str, Any]:
        return (table.game.shorthand or Shorthand()).for_clients(self._seat_names)

    def add(self, views: Views, viewer: str) -> None:
        """The viewer has been sent the table as it is now."""
        held = self._held() | self._hold(views, [viewer], {})
        # A table's players come one just after another, so packing waits for the last.
        self._kept = held
        if all(human.id in held for _, human in views.table.humans()):
            self._keep(held)

    def keep_only(self, viewers: Iterable[str]) -> None:
        held = self._held()
        self._keep({viewer: held[viewer] for viewer in viewers})

    def advance(self, table: Table, change: Change) -> Steps | None:
        """The steps of a change that has just been made, or None if there is nothing to tell."""
        if change.ending:
            return _plain_events(change)
        was_played = self._is_retold and (change.move is not None or change.dealt)
        steps = _retell(table, change) if was_played else None
        is_plain_move = change.timer is None
        if steps is None or not is_plain_move:
            steps = self._compare(table, change, steps, was_played=was_played)
        self._follow_turns(table, steps)
        if change.update is not None:
            return steps
        # A client counts each message as a change, and this one has no number.
        return [*steps, encode_json(("set", ("seq",), table.seq))] if steps else None

    def _compare(
        self, table: Table, change: Change, retold: Steps | None, *, was_played: bool
    ) -> Steps:
        if change.update is None and not change.needs_snapshot:
            return []
        views, differences, before = self._views_of(table), Differences(), self._held()
        after = self._hold(views, before, before if change.timer is None else {})
        if after != before:
            self._keep(after)
        afresh = {viewer for viewer, new in after.items() if new.role != before[viewer].role}
        if was_played and (afresh or retold is None):
            afresh, retold = set(before), None
        steps = _plain_events(change) if retold is None else retold
        for viewer, new in after.items():
            if viewer in afresh:
                edits = [encode_json(("set", (), views.whole(viewer)))]
            else:
                old = before[viewer]
                pairs = zip(old.frame + old.play, new.frame + new.play, strict=True)
                edits = [edit for pair in pairs for edit in differences.between(*pair)]
            if edits:
                steps.append(Secret(b",".join(edits), [viewer]))
        return steps

    def _hold(
        self, views: Views, viewers: Iterable[str], same_frames: dict[str, _Held]
    ) -> dict[str, _Held]:
        table, held = views.table, {}
        # By identity, so that a part which viewers share is encoded once.
        encoded: dict[int, tuple[View, bytes]] = {}

        def text(part: View) -> bytes:
            if id(part) not in encoded:
                encoded[id(part)] = part, encode_json(part)
            return encoded[id(part)][1]

        for viewer in viewers:
            seat, same = table.seat_of(viewer), same_frames.get(viewer)
            frame = same.frame if same else list(map(text, views.frame(seat)))
            play = [encode_json(views.own(viewer, seat))]
            if not self._is_retold:
                play.append(text(views.of_game(seat)))
            held[viewer] = _Held((seat, table.format.game_id), frame, play)
        return held

    def _held(self) -> dict[str, _Held]:
        kept = self._kept
        return _decode_held(decompress(kept)) if isinstance(kept, bytes) else kept

    def _keep(self, held: dict[str, _Held]) -> None:
        # A game that is retold needs these only now and then, and they pack well.
        self._kept = pack(_encode_held(held)) if self._is_retold else held

    def _follow_turns(self, table: Table, steps: Steps) -> None:
        before, turns, for_players = self._turns, {}, []
        for seat, prompt in table.prompts.items():
            turns[seat] = prompt.turn, prompt.deadline
            occupant = table.occupant(seat)
            if turns[seat] != before.get(seat) and not occupant.bot and not occupant.leaving:
                for_players.append(Secret(_prompt_steps(table, seat, prompt), [occupant.id]))
        if turns == before:
            return
        self._turns = turns
        for seat in before:
            if seat not in turns and (former := table.seats[seat]):
                for_players.append(Secret(_DROP_PROMPT, [former.id]))
        steps += self._due_step(table), *for_players

    def _due_step(self, table: Table) -> bytes:
        if len(table.prompts) != 1 or table.game.seat_names() != self._seat_names:
            return encode_json(("set", ("table", "toAct"), show_due(table)))
        [(seat, prompt)] = table.prompts.items()
        if prompt.deadline is None:
            return b"[%d,%d]" % (DUE, seat)
        return encode_json((DUE_BY, seat, show_deadline(prompt)))


def _plain_events(change: Change) -> Steps:
    events = change.update.events if change.update else ()
    return [e for e in events if isinstance(e, Secret) or not e.startswith(_READ_AGAIN)]


def _retell(table: Table, change: Change) -> Steps | None:
    """The table's own events, and then the game's as it retells them."""
    # Only chat comes already addressed.
    events = cast("list[Event]", change.events)
    of_game = [event for event in events if event.type not in _TABLE_EVENTS]
    if change.move is None or change.action is None:
        retold = table.game.retell_deal(of_game)
    else:
        retold = table.game.retell_move(change.move.seat, change.action, of_game)
    if retold is None:
        return None
    if len(of_game) < len(events):
        retold = [event for event in events if event.type in _TOLD_TABLE_EVENTS] + retold
    return address(table, retold)


def _prompt_steps(table: Table, seat: int, prompt: Prompt) -> bytes:
    legal = table.game.retell_legal(seat, prompt.legal)
    if legal is None:
        return encode_json(("set", ("prompt",), show_prompt(prompt)))
    return encode_json((NEW_PROMPT, prompt.turn, show_deadline(prompt))) + b"," + legal.json
