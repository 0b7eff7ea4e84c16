"""Arena bots of known strength."""

from collections.abc import Callable
from random import Random
from typing import Any

import trio

from realtime.client.deciding import Forgiving, View
from realtime.games.actions import Action
from realtime.games.arena.bot import bid_by_rank

# The share of its moves that each grade of bot plays well. It throws the others away.
GRADES = (1.0, 0.8, 0.65, 0.5, 0.25)
MISTAKE_CHANCE = 0.005
# All bots move on one beat, within the 30 s of a turn, which makes a day cheap enough to simulate.
BEAT_SECONDS = 25


class Pupil(Forgiving):
    def __init__(self, grade: float, rng: Random) -> None:
        super().__init__(self._choose)
        self.grade = grade
        self.moves = 0
        self._rng = rng

    async def decide(self, view: View) -> Action:
        await trio.sleep_until((trio.current_time() // BEAT_SECONDS + 1) * BEAT_SECONDS)
        self.moves += 1
        return await super().decide(view)

    async def run(self, ask: Callable[[], Action | BaseException]) -> Action | BaseException:
        """A simulated clock would run on while a thread worked."""
        return ask()

    def _choose(self, view: View, prompt: dict[str, Any]) -> dict[str, Any]:
        rng, legal = self._rng, prompt["legal"]
        if rng.random() < MISTAKE_CHANCE:
            if rng.random() < 0.5:
                raise RuntimeError("A planted mistake.")
            return {"type": "bid", "card": 99}
        if rng.random() < self.grade:
            return dict(bid_by_rank(view, legal, rng))
        return dict(legal[0] if view["prize"] > 4 else legal[-1])
