"""One seat's decision, in numbers. Training and a bot at a server both go through this."""

from collections.abc import Mapping, Sequence
from functools import cache
from struct import Struct
from struct import error as StructError
from typing import Any, Final, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import NDArray

from realtime.games.actions import Action
from realtime.games.catalogue import BadPlugin
from realtime.games.encoding import Encoding
from realtime.games.game import Game, View

_FLOAT: Final = np.dtype(np.float32)
_FLAG: Final = np.dtype(np.int8)


@cache
def _floats(count: int) -> Struct:
    return Struct(f"{count}f")


class Observation(TypedDict):
    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]


def encoding_of(kind: type[Game]) -> Encoding:
    if kind.encoding is None:
        raise BadPlugin(
            f"{kind.name} has no `encoding`. docs/writing-a-game.md says how to add one."
        )
    return kind.encoding


class Decision:
    """It is given no game, so it knows no more than the seat does."""

    def __init__(self, encoding: Encoding, view: View, legal: Sequence[Action]) -> None:
        self._encoding = encoding
        self._view = view
        self._picked: list[Any] = []
        self._offered: Mapping[int, Action] = {}
        if legal:
            self._offer(legal)

    def observation(self) -> Observation:
        encoding = self._encoding
        size = encoding.observation_size
        values = encoding.observe(self._view, self._picked)
        try:
            # Several times quicker than NumPy's own reading of a list.
            packed = _floats(size).pack(*values)
        except StructError as error:
            raise BadPlugin(f"An encoding's observe must give {size} numbers: {error}.") from None
        mask = bytearray(encoding.action_count)
        for number in self._offered:
            mask[number] = 1
        return {
            "observation": np.frombuffer(bytearray(packed), _FLOAT),
            "action_mask": np.frombuffer(mask, _FLAG),
        }

    def take(self, number: SupportsIndex) -> Action | None:
        """The action that `number` completes, or None while there are more cards to pick."""
        try:
            action = self._offered[number.__index__()]
        except (KeyError, AttributeError, TypeError):
            allowed = sorted(self._offered)
            raise ValueError(f"The action mask allows {allowed}, and not {number!r}.") from None
        if "choose" not in action:
            return action
        rest = dict(action)
        self._picked.append(rest.pop("card"))
        left = list(rest.pop("from"))
        left.remove(self._picked[-1])
        if rest.pop("choose") == len(self._picked):
            return rest | {"cards": self._picked}
        self._offer([rest | {"choose": action["choose"], "from": left}])
        return None

    def _offer(self, legal: Sequence[Action]) -> None:
        entries: list[Action] = []
        for entry in legal:
            if "choose" in entry:
                entries += ({**entry, "card": card} for card in entry["from"])
            else:
                entries.append(entry)
        self._offered = offered = self._encoding.number(self._view, entries)
        count = self._encoding.action_count
        if not offered or min(offered) < 0 or max(offered) >= count:
            wanted = f"one or more actions, numbered from 0 to {count - 1}"
            raise BadPlugin(f"An encoding's number must give {wanted}, not {sorted(offered)}.")
