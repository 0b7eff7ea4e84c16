"""Checks that changing what a viewer may not know changes nothing that the viewer is sent.

A twin is the same moment with one thing different: a value in the state, or the mover's choice. If
that swaps some of a viewer's secrets for others, the viewer must not be able to tell the two apart.
Nothing here knows the game, so new values are borrowed from the same field at other moments.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

import msgspec

from realtime.games.actions import Action, random_action
from realtime.games.conformance.moments import (
    Change,
    Moment,
    Secrets,
    imagined,
    parts,
    shown,
    spelling,
    who,
)
from realtime.games.conformance.promises import Nonconforming, restored, viewers
from realtime.games.conformance.redeals import Redeals
from realtime.games.game import Game
from realtime.games.stored import store_game

_TWINS = 4
# Where something equal to a secret is sent, every place in the state is altered, the first few
# times. Otherwise a few places are, and ever more rarely, so that a long game is checked quickly.
_THOROUGH_LOOKS = 3
_PLACES_SAMPLED = 4
_MOMENTS_SAMPLED_IN_FULL = 60


class _Place(NamedTuple):
    """Where a plain value stands in a state. `field` is its path without the positions."""

    field: str
    holder: Any
    key: Any


class _Twin(NamedTuple):
    moment: Moment | None
    # The plain values that were taken out, and those put in their place.
    old: set[bytes]
    new: set[bytes]


class _Swap(NamedTuple):
    """A twin in which some of a viewer's secrets are `gone`, with as many others instead."""

    sent: dict[str, bytes]
    hidden: Counter[bytes]
    gone: Counter[bytes]
    # False if what differs may only decide which things are secret, as a turn or a phase does.
    is_the_secret_itself: bool


class SecretsCheck:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._redeals = Redeals(secrets)
        self._rng = Random(0)
        self._values: defaultdict[str, dict[Any, None]] = defaultdict(dict)
        self._moments = 0
        self._looks: Counter[tuple[str, int | None, str]] = Counter()
        self._has_swapped = False
        self._first_lookalike: str | None = None

    def check_change(self, game: Game, change: Change, *, dealing: bool) -> None:
        """Try a change on altered copies of `game`, and then alter its result."""
        after = Moment(restored(game), change, self._secrets)
        self._learn_values(after.game)
        if dealing:
            self._redeals.check(game, after)
            for _ in range(_TWINS):
                self._learn_values(self._redeals.deal(game, self._rng.random()).game)
        else:
            self._alter_state(game, change, after)
        self._alter_state(after.game, _no_change, Moment(after.game, _no_change, self._secrets))

    def check_choice(self, game: Game, seat: int, action: Action) -> None:
        """Try other actions in place of this one, which may be a secret, like a sealed bid."""
        real = Moment(restored(game), _taking(seat, action), self._secrets)
        if not (self._is_suspect("choice", real) or self._is_sampled()):
            return
        drawn = [random_action(game.legal(seat), self._rng) for _ in range(3 * _TWINS)]
        others = {spelling(one): one for one in drawn if one != action}
        state, chosen = store_game(game), _plain_values(action)
        twins = []
        for other in list(others.values())[:_TWINS]:
            moment = imagined(type(game), state, _taking(seat, other), self._secrets)
            twins.append(
                _Twin(moment, chosen - _plain_values(other), _plain_values(other) - chosen)
            )
        self._compare(real, twins, moved=True)

    def finish(self) -> None:
        """If no secret could be altered, all that is left to go by is that values are equal."""
        if self._first_lookalike and not self._has_swapped:
            raise Nonconforming(f"{self._first_lookalike}.")

    def _learn_values(self, game: Game) -> None:
        for field, holder, key in _places(msgspec.msgpack.decode(store_game(game))):
            self._values[field][holder[key]] = None

    def _is_suspect(self, trial: str, real: Moment) -> bool:
        """Whether something equal to a secret is sent in a place that has had few such trials."""
        found = []
        for viewer in viewers(real.game):
            for path, value in real.lookalikes(viewer).items():
                self._first_lookalike = self._first_lookalike or shown(viewer, value, path)
                found.append((trial, viewer, path))
        self._looks.update(found)
        return any(self._looks[look] <= _THOROUGH_LOOKS for look in found)

    def _is_sampled(self) -> bool:
        self._moments += 1
        return self._rng.random() * self._moments < _MOMENTS_SAMPLED_IN_FULL

    def _alter_state(self, game: Game, change: Change, real: Moment) -> None:
        moved = change is not _no_change
        is_suspect = self._is_suspect("move" if moved else "rest", real)
        if not (is_suspect or self._is_sampled()):
            return
        state = msgspec.msgpack.decode(store_game(game))
        places = [place for place in _places(state) if len(self._values[place.field]) > 1]
        if not is_suspect:
            places = self._rng.sample(places, min(len(places), _PLACES_SAMPLED))
        for field, holder, key in places:
            old, twins = holder[key], []
            others = [value for value in self._values[field] if value != old]
            for new in self._rng.sample(others, min(len(others), _TWINS)):
                holder[key] = new
                moment = imagined(type(game), msgspec.msgpack.encode(state), change, self._secrets)
                twins.append(_Twin(moment, {spelling(old)}, {spelling(new)}))
                if moment and all(
                    moment.secrets(one) == real.secrets(one) for one in viewers(game)
                ):
                    twins = []
                    break
            holder[key] = old
            self._compare(real, twins, moved=moved)

    def _compare(self, real: Moment, twins: Sequence[_Twin], *, moved: bool) -> None:
        # One twin can agree with a secret by chance, so two must if there are two.
        needed = min(2, len(twins))
        for viewer in viewers(real.game) if twins else ():
            swaps = [swap for twin in twins if (swap := _swap(real, twin, viewer))]
            if len(swaps) < needed:
                continue
            self._has_swapped = True
            for path, value in real.lookalikes(viewer).items():
                if _follows_secret(path, value, swaps, needed):
                    raise Nonconforming(shown(viewer, value, path))
            # A hand's result may rest on cards that are never shown.
            if real.ends_hand or not all(swap.is_the_secret_itself for swap in swaps):
                continue
            for swap in swaps:
                if where := _giveaway(real.sent(viewer), swap.sent, moved=moved):
                    raise Nonconforming(
                        f"{who(viewer)} is sent {where}, which changes with a secret"
                    )


def _swap(real: Moment, twin: _Twin, viewer: int | None) -> _Swap | None:
    if twin.moment is None:
        return None
    before, hidden = real.hidden(viewer), twin.moment.hidden(viewer)
    gone, come = before - hidden, hidden - before
    if gone and gone.total() == come.total():
        is_itself = twin.old <= _values_within(gone) and twin.new <= _values_within(come)
        # A view may fail on an impossible state.
        with suppress(Exception):
            return _Swap(twin.moment.sent(viewer), hidden, gone, is_itself)
    return None


def _follows_secret(path: str, value: bytes, swaps: Sequence[_Swap], needed: int) -> bool:
    """Whether `path`, which holds `value`, holds another secret each time that one is replaced."""
    instead = [swap.sent.get(path) for swap in swaps]
    return len(set(instead)) >= needed and all(
        value in swap.gone and other != value and other in swap.hidden
        for swap, other in zip(swaps, instead, strict=True)
    )


def _giveaway(real: dict[str, bytes], twin: dict[str, bytes], *, moved: bool) -> str | None:
    """The deepest path that differs. A move may put news of a secret in the view: that is play."""
    differing = [path for path in real | twin if real.get(path) != twin.get(path)]
    if moved and ("view" in differing or "legal" in differing):
        return None
    return max(differing, key=len, default=None)


def _places(state: Any, field: str = "") -> Iterator[_Place]:
    for key, value in state.items() if isinstance(state, dict) else enumerate(state):
        inner = f"{field}.{key}" if isinstance(key, str) else f"{field}[]"
        if isinstance(value, dict | list):
            yield from _places(value, inner)
        elif isinstance(value, str | int | float):
            yield _Place(inner, state, key)


def _plain_values(value: Any) -> set[bytes]:
    return {spelling(part) for _, part in parts(value) if not isinstance(part, dict | list | tuple)}


def _values_within(secrets: Counter[bytes]) -> set[bytes]:
    return _plain_values([msgspec.json.decode(secret) for secret in secrets])


def _taking(seat: int, action: Action) -> Change:
    return lambda game: game.apply(seat, action)


def _no_change(game: Game) -> list[Any]:
    return []
