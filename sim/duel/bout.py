"""Plays the games of a duel, and holds both bots to the rules."""

import random
import reprlib
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from random import Random

import msgspec

from realtime.games.actions import Action, match_action
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.games.sample import sample_game
from sim.duel.plan import Plan, scored_in_chips
from sim.duel.players import Player

MAX_MOVES_PER_GAME = 100_000


class Fault(Exception):
    """What stopped a duel. `side` is the bot to blame, or None for the game itself."""

    def __init__(self, side: int | None, message: str, broke_rules: bool = False) -> None:
        super().__init__(side, message, broke_rules)
        self.side, self.message, self.broke_rules = side, message, broke_rules


@dataclass
class PairResult:
    """The first bot's score in each game of a pair, and what each bot spent."""

    number: int
    scores: list[float] = field(default_factory=list)
    moves: list[int] = field(default_factory=lambda: [0, 0])
    cpu_seconds: list[float] = field(default_factory=lambda: [0.0, 0.0])


def describe(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{error!r} at {Path(frame.filename).name}:{frame.lineno}"


class Bout:
    """`thinking` is told which side has been asked to move, and None once it has answered."""

    def __init__(
        self,
        plan: Plan,
        kind: type[Game],
        players: Sequence[Player],
        thinking: Callable[[int | None], None],
    ) -> None:
        self._plan = plan
        self._kind = kind
        self._players = players
        self._thinking = thinking
        self._fresh_game = msgspec.msgpack.encode(sample_game(kind, plan.settings))

    def play_pair(self, number: int) -> PairResult:
        result = PairResult(number)
        for swap in range(min(2, self._plan.games - 2 * number)):
            game = msgspec.msgpack.decode(self._fresh_game, type=self._kind)
            if isinstance(game, ChipGame):
                result.scores.append(self._play_for_chips(game, swap, result))
            else:
                self._play(game, swap, result)
                result.scores.append(_share_of_winners(game, swap))
        return result

    def _play_for_chips(self, game: ChipGame, swap: int, result: PairResult) -> float:
        """One pot, heads-up, from the largest stacks allowed."""
        for seat in (0, 1):
            game.buy_in(seat, game.buy_in_range(seat)[1])
        self._play(game, swap, result)
        # Half the difference, so that the rake counts against neither.
        gain = (game.chips_of(swap) - game.chips_of(1 - swap)) / 2
        if scored_in_chips(self._kind):
            return 100 * gain / game.stake_unit()
        return 0.5 if gain == 0 else float(gain > 0)

    def _play(self, game: Game, swap: int, result: PairResult) -> None:
        """The first bot has the even seats, or with `swap` the odd ones."""
        seed = f"{self._plan.seed}:{result.number}"
        rng = Random(f"{seed}:bots:{swap}")
        # A user's bot is likely to draw from here.
        random.seed(rng.random())
        hands = count()
        game.deal(Random(f"{seed}:{next(hands)}"))
        for turn in range(1, MAX_MOVES_PER_GAME):
            if due := game.to_act():
                seat = due[0]
                game.apply(seat, self._ask(game, seat, (seat + swap) % 2, turn, rng, result))
            elif _is_over(game):
                return
            else:
                game.deal(Random(f"{seed}:{next(hands)}"))
        raise Fault(None, f"was not over after {MAX_MOVES_PER_GAME:,} moves", broke_rules=True)

    def _ask(
        self, game: Game, seat: int, side: int, turn: int, rng: Random, result: PairResult
    ) -> Action:
        legal = game.legal(seat)
        view = game.view(seat) | {"gameType": game.name, "mySeat": game.seat_names()[seat]}
        self._thinking(side)
        started = time.process_time()
        try:
            action = self._players[side](view, legal, turn, rng)
        except (Exception, SystemExit) as error:
            raise Fault(side, f"raised {describe(error)}") from error
        result.cpu_seconds[side] += time.process_time() - started
        result.moves[side] += 1
        self._thinking(None)
        return _legal_form(game, seat, side, action, legal)


def _legal_form(game: Game, seat: int, side: int, action: object, legal: list[Action]) -> Action:
    try:
        sent = msgspec.json.decode(msgspec.json.encode(action), type=Action)
    except (TypeError, ValueError, RecursionError, msgspec.MsgspecError):
        reason = "An action is a dict of JSON values."
    else:
        if (matched := match_action(sent, legal)) is not None:
            return matched
        reason = str(game.objection(seat, sent))
    raise Fault(side, f"played {reprlib.repr(action)}. {reason}", broke_rules=True)


def _is_over(game: Game) -> bool:
    return not game.mid_match() if isinstance(game, ChipGame) else game.outcome() is not None


def _share_of_winners(game: Game, swap: int) -> float:
    outcome = game.outcome()
    if outcome is None or not outcome.winners:
        return 0.5
    return sum(seat % 2 == swap for seat in outcome.winners) / len(outcome.winners)
