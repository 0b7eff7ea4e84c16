"""Whoever sits in one seat: a built-in bot, or a user's file."""

import os
import time
from collections.abc import Sequence
from random import Random
from typing import Protocol

from realtime.games.actions import Action
from realtime.games.game import Strategy, View
from sim.apart.inside import describe
from sim.apart.messages import Answer, Ask, Load
from sim.apart.process import BotProcess
from sim.duel.plan import Plan
from sim.spread.inside import blame, shipped


class Player(Protocol):
    def begin_game(self, rng: Random, seed: int) -> None:
        """Built-in bots share `rng`. A file is given only `seed`, which says nothing of a deal."""

    def answer(self, view: View, legal: Sequence[Action], turn: int) -> Answer: ...


class BuiltInPlayer:
    """It is part of the game, so it runs in the referee's process."""

    def __init__(self, plan: Plan, strategy: Strategy, seat: int) -> None:
        self._plan, self._strategy, self._seat = plan, strategy, seat

    def begin_game(self, rng: Random, seed: int) -> None:
        self._rng = rng

    def answer(self, view: View, legal: Sequence[Action], turn: int) -> Answer:
        blame(self._seat, self._plan.move_seconds)
        started = time.process_time()
        try:
            action = self._strategy(view, legal, self._rng)
        except (Exception, SystemExit) as error:
            return Answer(fault=f"raised {describe(error)}")
        finally:
            blame(None)
        return Answer(action, time.process_time() - started)


class FilePlayer:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._process = BotProcess(plan.may_print)
        self._seed: int | None = None

    def load(self, path: str, seed: int) -> Answer:
        load = Load(os.fsencode(shipped(path)), seed)
        answer = self._process.request(load, self._plan.load_seconds)
        if answer.fault and not answer.fault.startswith("did not start"):
            answer.fault = f"did not start. It {answer.fault}"
        return answer

    def begin_game(self, rng: Random, seed: int) -> None:
        self._seed = seed

    def answer(self, view: View, legal: Sequence[Action], turn: int) -> Answer:
        ask = Ask(view, {"turn": turn, "legal": legal, "deadline": None}, self._seed)
        self._seed = None
        return self._process.request(ask, self._plan.move_seconds)

    def close(self) -> None:
        self._process.close()
