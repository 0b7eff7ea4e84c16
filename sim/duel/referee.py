"""Plays one leg in a worker, and holds its bots to the rules."""

from array import array
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from itertools import count
from random import Random

import msgspec

from realtime.games.actions import Action, match_action
from realtime.games.catalogue import find_game
from realtime.games.chip_game import ChipGame
from realtime.games.events import Event
from realtime.games.game import Game, built_in_bots
from realtime.games.sample import sample_game
from sim.apart.inside import NO_ACTION, describe, played
from sim.duel.plan import Entrant, Plan, scored_in_chips
from sim.duel.players import BuiltInPlayer, FilePlayer, Player
from sim.duel.saving import Recorder
from sim.duel.schedule import Leg
from sim.spread.inside import shipped

MAX_MOVES_PER_GAME = 100_000

_game_named = cache(find_game)


class Fault(Exception):
    """What ended a leg. `seat` is that of the bot to blame, or None for the game itself."""

    def __init__(self, seat: int | None, cause: str, broke_rules: bool = False) -> None:
        super().__init__(seat, cause, broke_rules)
        self.seat, self.cause, self.broke_rules = seat, cause, broke_rules


@dataclass(frozen=True)
class Job:
    plan: Plan
    leg: Leg
    seated: tuple[Entrant, ...]


@dataclass
class LegResult:
    # For each bot in the leg, its score in each deal.
    scores: dict[int, "array[float]"]
    # These two are by seat.
    moves: list[int]
    cpu_seconds: list[float]
    hands: bytes = b""


def play_leg(job: Job) -> LegResult | Fault:
    try:
        with ExitStack() as processes:
            return _Referee(job, processes).play()
    except Fault as fault:
        return fault
    except Exception as error:
        return Fault(None, f"raised {describe(error)}")


class _Referee:
    def __init__(self, job: Job, processes: ExitStack) -> None:
        self._plan, self._leg = job.plan, job.leg
        self._kind = _game_named(shipped(job.plan.game))
        self._players = [self._seat(*seated, processes) for seated in enumerate(job.seated)]
        self._recorder = Recorder(job.plan.save_as, [entrant.name for entrant in job.seated])
        seats = job.plan.seats
        self._result = LegResult(
            {bot: array("d") for bot in job.leg.lineup}, [0] * seats, [0.0] * seats
        )

    def _seat(self, seat: int, entrant: Entrant, processes: ExitStack) -> Player:
        if entrant.built_in:
            return BuiltInPlayer(self._plan, built_in_bots(self._kind)[entrant.source], seat)
        # A process for each seat, or a bot that partners itself would see both hands.
        player = processes.enter_context(closing(FilePlayer(self._plan)))
        seed = Random(f"{self._plan.seed}:load").getrandbits(48)
        if fault := player.load(entrant.source, seed).fault:
            raise Fault(seat, fault)
        return player

    def play(self) -> LegResult:
        fresh_game = msgspec.msgpack.encode(sample_game(self._kind, self._plan.settings))
        seats_of = {
            bot: [seat for seat, seated in enumerate(self._leg.lineup) if seated == bot]
            for bot in self._result.scores
        }
        for deal in self._leg.deals:
            game = msgspec.msgpack.decode(fresh_game, type=self._kind)
            if isinstance(game, ChipGame):
                for seat in range(self._plan.seats):
                    game.buy_in(seat, game.buy_in_range(seat)[1])
            self._play_game(game, deal)
            for bot, seats in seats_of.items():
                self._result.scores[bot].append(self._score(game, seats))
        self._result.hands = self._recorder.packed()
        return self._result

    def _play_game(self, game: Game, deal: int) -> None:
        seed = f"{self._plan.seed}:{deal}"
        rng = Random(f"{seed}:bots:{self._leg.number}")
        files_seed = int(rng.random() * 2**48)
        for seat, player in enumerate(self._players):
            player.begin_game(rng, files_seed + seat)
        turns = iter(range(1, MAX_MOVES_PER_GAME))
        for hand in count():
            events: list[Event] = list(game.deal(Random(f"{seed}:{hand}")))
            for turn in turns:
                if not (due := game.to_act()):
                    break
                events += game.apply(due[0], self._ask(game, due[0], turn))
            else:
                raise Fault(None, f"was not over after {MAX_MOVES_PER_GAME:,} moves", True)
            self._recorder.add(game, deal, hand, events)
            if _is_over(game):
                return

    def _ask(self, game: Game, seat: int, turn: int) -> Action:
        legal = game.legal(seat)
        view = game.view(seat) | {"gameType": game.name, "mySeat": game.seat_names()[seat]}
        answer = self._players[seat].answer(view, legal, turn)
        if answer.fault:
            raise Fault(seat, answer.fault, answer.broke_rules)
        self._result.moves[seat] += 1
        self._result.cpu_seconds[seat] += answer.cpu_seconds
        if not isinstance(answer.action, dict):
            raise Fault(seat, played(answer.action, NO_ACTION), broke_rules=True)
        if (action := match_action(answer.action, legal)) is None:
            objection = str(game.objection(seat, answer.action))
            raise Fault(seat, played(answer.action, objection), broke_rules=True)
        return action

    def _score(self, game: Game, seats: Sequence[int]) -> float:
        """Big blinds per 100 hands for each of these seats, or their share of the win."""
        everybody = range(self._plan.seats)
        if not isinstance(game, ChipGame):
            outcome = game.outcome()
            if outcome is None or not outcome.winners:
                return 0.5
            winners = outcome.winners
        else:
            chips = [game.chips_of(seat) for seat in everybody]
            if scored_in_chips(self._kind):
                # Against the table's mean, so that the rake counts against nobody.
                gain = sum(chips[seat] for seat in seats) / len(seats) - sum(chips) / len(chips)
                return 100 * gain / game.stake_unit()
            winners = [seat for seat in everybody if chips[seat] == max(chips)]
        return sum(seat in seats for seat in winners) / len(winners)


def _is_over(game: Game) -> bool:
    return not game.mid_match() if isinstance(game, ChipGame) else game.outcome() is not None
