"""Checks that a deal sends nobody a secret, by dealing again: a chance likeness does not last."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

from realtime.games.conformance.moments import Moment, Secrets, shown
from realtime.games.conformance.promises import Nonconforming, restored, viewers
from realtime.games.game import Game

_DEALS = 120
_BEYOND_CHANCE = 1e-9


class Redeals:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._cleared: set[tuple[int | None, str]] = set()

    def deal(self, game: Game, seed: float) -> Moment:
        return Moment(restored(game), lambda copy: copy.deal(Random(seed)), self._secrets)

    def check(self, game: Game, real: Moment) -> None:
        """`real` is what came of dealing `game`."""
        deal = cache(lambda seed: self.deal(game, seed))
        for viewer in viewers(game):
            for path, value in real.lookalikes(viewer).items():
                if (viewer, path) in self._cleared:
                    continue
                # Among many dice, some die is always alike. So each secret is also tried alone.
                alike = [at for at, secret in enumerate(real.secrets(viewer)) if secret == value]
                for which in (slice(None), *(slice(at, at + 1) for at in alike)):
                    deals = (deal(seed) for seed in range(_DEALS))
                    if _always_alike(
                        (one.sent(viewer)[path], one.secrets(viewer)[which])
                        for one in deals
                        if path in one.sent(viewer)
                    ):
                        raise Nonconforming(shown(viewer, value, path))
                self._cleared.add((viewer, path))


def _always_alike(deals: Iterator[tuple[bytes, Sequence[bytes]]]) -> bool:
    """Whether each value is among its own deal's secrets, for longer than chance explains.

    How often a value is among the secrets of the deal before shows what chance can do.
    """
    by_chance = 0
    earlier: Sequence[bytes] | None = None
    for count, (value, secrets) in enumerate(deals, 1):
        if value not in secrets:
            return False
        by_chance += earlier is None or value in earlier
        earlier = secrets
        if count >= _DEALS // 4 and (by_chance / count) ** count < _BEYOND_CHANCE:
            return True
    return False
