"""Each player's rating at each game, from the queue's games, and the leaderboards."""

from bisect import bisect_left, insort
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

import msgspec

from realtime.players.roster import Roster
from realtime.runtime.context import Runtime
from realtime.runtime.instants import DAY
from realtime.runtime.records import Records
from realtime.table.reports import Result

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

FIRST_RATING, FIRST_DEVIATION = 1500.0, 250.0
PROVISIONAL_GAMES = 10
# Anybody can make new players and have them lose. Beating those lifts nobody higher than this.
HIGHEST_FROM_PROVISIONAL = 1600.0
HISTORY_POINTS = 100
_AMONG_OWN = " among own"
# A lower number is a better finish. A side that forfeits comes last, whoever else did.
_FINISH: Mapping[Result, int] = {"won": 0, "drew": 0, "lost": 1, "forfeited": 2, "spared": 2}


class Rating(msgspec.Struct, array_like=True, frozen=True, gc=False):
    mean: float = FIRST_RATING
    deviation: float = FIRST_DEVIATION
    games: int = 0
    # Of those games, the ones that a forfeit decided. They take no time, and so prove nothing.
    walkovers: int = 0

    @property
    def is_provisional(self) -> bool:
        return self.games - self.walkovers < PROVISIONAL_GAMES


def own_ladder(game_type: str) -> str:
    """Games among one owner's bots are rated apart, since the owner can decide them."""
    return game_type + _AMONG_OWN


def game_of(ladder: str) -> str:
    return ladder.removesuffix(_AMONG_OWN)


@cache
def _model() -> "PlackettLuce":
    """On Elo's scale: 200 points ahead wins about three games in four."""
    # Imported at the first rated game, so that it adds nothing to start-up.
    from openskill.models import PlackettLuce

    return PlackettLuce(mu=FIRST_RATING, sigma=FIRST_DEVIATION, beta=125.0, tau=5.0)


def rate(
    before: Mapping[str, Rating], sides: Sequence[Mapping[str, Result]], *, is_public: bool = True
) -> dict[str, Rating]:
    """The new rating of everybody who is not spared."""
    model, after = _model(), {}
    teams = [[model.rating(before[id].mean, before[id].deviation) for id in side] for side in sides]
    finishes = [max(_FINISH[result] for result in side.values()) for side in sides]
    is_walkover = any("forfeited" in side.values() for side in sides)
    for index, side in enumerate(sides):
        rivals = (before[id] for other in sides if other is not side for id in other)
        is_capped = is_public and any(rival.is_provisional for rival in rivals)
        ranks = [float(finish) for finish in finishes]
        ranks[index] += "forfeited" in side.values()
        for id, new in zip(side, model.rate(teams, ranks=ranks)[index], strict=True):
            if side[id] == "spared":
                continue
            old, mean, deviation = before[id], new.mu, new.sigma
            # Above the cap such a game cannot lower a rating either, or it could only cost.
            is_above = max(old.mean, mean) > HIGHEST_FROM_PROVISIONAL
            if is_capped and is_above and side[id] != "forfeited":
                mean, deviation = max(old.mean, HIGHEST_FROM_PROVISIONAL), old.deviation
            after[id] = Rating(mean, deviation, old.games + 1, old.walkovers + is_walkover)
    return after


class Ratings:
    """A *ladder* is a game's name, or its `own_ladder`."""

    def __init__(self, runtime: Runtime, roster: Roster) -> None:
        self._clock = runtime.clock
        self._roster = roster
        self._stored = Records(runtime.journal, "rating", Rating)
        self._history = Records(runtime.journal, "rating_history", list[tuple[float, int]])
        self._last = Records(runtime.journal, "last_rating", Rating)
        self._by_ladder: dict[str, dict[str, Rating]] = {}
        # By ladder, and whether it lists bots. Best first.
        self._boards: dict[tuple[str, bool], list[tuple[float, str]]] = {}
        for key, rating in sorted(self._stored.items(), key=lambda item: -item[1].mean):
            player_id, ladder = key.split(" ", 1)
            self._list(player_id, ladder, rating)

    def __len__(self) -> int:
        return sum(map(len, self._by_ladder.values()))

    def of(self, player_id: str, ladder: str) -> Rating:
        rating = self._by_ladder.get(ladder, {}).get(player_id)
        if rating is None and player_id not in self._roster:
            rating = self._last.get(f"{player_id} {ladder}")
        return rating or Rating()

    def ladders_of(self, player_id: str) -> list[str]:
        return sorted(ladder for ladder, rated in self._by_ladder.items() if player_id in rated)

    def history(self, player_id: str, ladder: str) -> list[tuple[float, int]]:
        return self._history.get(f"{player_id} {ladder}") or []

    def leaders(self, game_type: str, count: int, *, bots: bool) -> list[str]:
        """Of those whose ratings are not provisional."""
        return [player_id for _, player_id in self._boards.get((game_type, bots), [])[:count]]

    def own_leaders(self, game_type: str, owner_id: str) -> list[str]:
        rated = self._by_ladder.get(own_ladder(game_type), {})
        ids = (bot.id for bot in self._roster.bots_of(owner_id) if bot.id in rated)
        return sorted(ids, key=lambda id: -rated[id].mean)

    def set(self, player_id: str, ladder: str, rating: Rating) -> None:
        self._unlist(player_id, ladder)
        self._list(player_id, ladder, rating)
        key, point = f"{player_id} {ladder}", (self._clock.now(), round(rating.mean))
        self._stored.put(key, rating)
        self._history.put(key, [*self.history(player_id, ladder), point][-HISTORY_POINTS:])

    def forget(self, player_id: str) -> None:
        """A game that they have left may go on, and must be rated as if they had only left."""
        for ladder in self.ladders_of(player_id):
            last = self._by_ladder[ladder][player_id]
            self._last.put(f"{player_id} {ladder}", last, self._clock.now() + DAY)
            self._unlist(player_id, ladder)
            self._stored.delete(f"{player_id} {ladder}")
            self._history.delete(f"{player_id} {ladder}")

    def _list(self, player_id: str, ladder: str, rating: Rating) -> None:
        self._by_ladder.setdefault(ladder, {})[player_id] = rating
        if not rating.is_provisional and (player := self._roster.find(player_id)):
            insort(self._boards.setdefault((ladder, player.is_bot), []), (-rating.mean, player_id))

    def _unlist(self, player_id: str, ladder: str) -> None:
        if old := self._by_ladder.get(ladder, {}).pop(player_id, None):
            # The roster no longer says what a player who has been removed was.
            for bots in (False, True):
                board, entry = self._boards.get((ladder, bots), []), (-old.mean, player_id)
                place = bisect_left(board, entry)
                if board[place : place + 1] == [entry]:
                    del board[place]
