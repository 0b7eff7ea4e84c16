"""Each player's rating at each game, from the queue's games, and the leaderboards."""

from bisect import bisect_left, insort
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

import msgspec

from realtime.runtime.context import Runtime
from realtime.runtime.records import Records
from realtime.table.reports import Result

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

FIRST_RATING, FIRST_DEVIATION = 1500.0, 250.0
PROVISIONAL_GAMES = 10
HISTORY_POINTS = 100
# A lower number is a better finish. A side that forfeits comes last, whoever else did.
_FINISH: Mapping[Result, int] = {"won": 0, "drew": 0, "lost": 1, "forfeited": 2, "spared": 2}


class Rating(msgspec.Struct, array_like=True, frozen=True, gc=False):
    mean: float = FIRST_RATING
    deviation: float = FIRST_DEVIATION
    games: int = 0


@cache
def _model() -> "PlackettLuce":
    """On Elo's scale: 200 points ahead wins about three games in four."""
    # Imported at the first rated game, so that it adds nothing to start-up.
    from openskill.models import PlackettLuce

    return PlackettLuce(mu=FIRST_RATING, sigma=FIRST_DEVIATION, beta=125.0, tau=5.0)


def rate(before: Mapping[str, Rating], sides: Sequence[Mapping[str, Result]]) -> dict[str, Rating]:
    """The new rating of everybody who is not spared."""
    model, after = _model(), {}
    teams = [[model.rating(before[id].mean, before[id].deviation) for id in side] for side in sides]
    finishes = [max(_FINISH[result] for result in side.values()) for side in sides]
    for index, side in enumerate(sides):
        ranks = [float(finish) for finish in finishes]
        ranks[index] += "forfeited" in side.values()
        for id, new in zip(side, model.rate(teams, ranks=ranks)[index], strict=True):
            if side[id] != "spared":
                after[id] = Rating(new.mu, new.sigma, before[id].games + 1)
    return after


class Ratings:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._stored = Records(runtime.journal, "rating", Rating)
        self._history = Records(runtime.journal, "rating_history", list[tuple[float, int]])
        self._by_game: dict[str, dict[str, Rating]] = {}
        for key, rating in self._stored.items():
            player_id, game_type = key.split(" ", 1)
            self._by_game.setdefault(game_type, {})[player_id] = rating
        self._best_first = {
            game_type: sorted((-rating.mean, id) for id, rating in ratings.items())
            for game_type, ratings in self._by_game.items()
        }

    def __len__(self) -> int:
        return sum(map(len, self._by_game.values()))

    def of(self, player_id: str, game_type: str) -> Rating:
        return self._by_game.get(game_type, {}).get(player_id) or Rating()

    def games_of(self, player_id: str) -> list[str]:
        return sorted(game for game, ratings in self._by_game.items() if player_id in ratings)

    def history(self, player_id: str, game_type: str) -> list[tuple[float, int]]:
        return self._history.get(f"{player_id} {game_type}") or []

    def leaders(self, game_type: str, count: int) -> list[str]:
        return [player_id for _, player_id in self._best_first.get(game_type, [])[:count]]

    def set(self, player_id: str, game_type: str, rating: Rating) -> None:
        self._unlist(player_id, game_type)
        self._by_game.setdefault(game_type, {})[player_id] = rating
        insort(self._best_first.setdefault(game_type, []), (-rating.mean, player_id))
        key, point = f"{player_id} {game_type}", (self._clock.now(), round(rating.mean))
        self._stored.put(key, rating)
        self._history.put(key, [*self.history(player_id, game_type), point][-HISTORY_POINTS:])

    def forget(self, player_id: str) -> None:
        for game_type in self.games_of(player_id):
            self._unlist(player_id, game_type)
            self._stored.delete(f"{player_id} {game_type}")
            self._history.delete(f"{player_id} {game_type}")

    def _unlist(self, player_id: str, game_type: str) -> None:
        if old := self._by_game.get(game_type, {}).pop(player_id, None):
            listed = self._best_first[game_type]
            del listed[bisect_left(listed, (-old.mean, player_id))]
