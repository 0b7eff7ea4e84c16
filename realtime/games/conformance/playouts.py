"""Plays a game at random, as a table would drive it, with every check at every step."""

from collections.abc import Callable
from random import Random
from typing import Any, Generic, TypeVar

from realtime.games.actions import random_action
from realtime.games.chip_game import ChipGame
from realtime.games.conformance.moments import Secrets
from realtime.games.conformance.promises import (
    Nonconforming,
    as_sent,
    check_change,
    check_moment,
    never_raising,
    require,
    require_plain,
    restored,
)
from realtime.games.conformance.retelling import Retelling
from realtime.games.conformance.secrecy import check_hands_are_private
from realtime.games.conformance.shapes import Shapes
from realtime.games.conformance.twins import SecretsCheck
from realtime.games.events import VIEW_CHANGED, Event
from realtime.games.game import Game
from realtime.games.sample import sample_game
from realtime.games.stored import store_game

_SomeGame = TypeVar("_SomeGame", bound=Game)

_SHUFFLES_COMPARED = 12
_TIME_OUT_RATE = 0.05
# At a table with chips: how long people play, and how often one comes, goes or tops up instead.
_STEPS_WITH_CHIPS = 200
_COMING_AND_GOING_RATE = 0.15


def check_game(
    kind: type[Game],
    settings: dict[str, Any] | None = None,
    *,
    secrets: Secrets | None = None,
    games: int = 3,
    seed: int = 0,
    max_changes: int = 20_000,
) -> int:
    """Raise `Nonconforming` at the first broken promise, or return how many changes were checked.

    `settings` are as a client would send them. `secrets(game, viewer)` lists the JSON values that
    a viewer may not know now: changing them must change nothing that the viewer is sent. Without
    it, the only check of secrecy is that nobody is shown another seat's whole hand at the deal.
    """
    require(2 <= len(sample_game(kind, settings).seat_names()) <= 9, "A game has 2 to 9 seats")
    require({"basic", kind.stand_in} <= set(kind.bots), 'bots must hold "basic" and the stand_in')
    require(type(kind.version) is int and kind.version >= 1, "version is a whole number from 1")
    changes, secrecy = 0, SecretsCheck(secrets) if secrets else None
    for number in range(seed, seed + games):
        game, rng = sample_game(kind, settings), Random(number)
        driver: type[_Playout[Any]] = _ChipPlayout if isinstance(game, ChipGame) else _Playout
        playout = driver(game, rng, secrecy, max_changes)
        try:
            with never_raising("The game"):
                playout.run()
        except Nonconforming as broken:
            where = f"{kind.name}, seed {number}, change {playout.changes}"
            raise Nonconforming(f"{broken} ({where}).") from broken.__cause__
        changes += playout.changes
    if secrecy:
        secrecy.finish()
    else:
        shuffles = range(seed, seed + _SHUFFLES_COMPARED)
        check_hands_are_private([_first_deal(sample_game(kind, settings), n) for n in shuffles])
    return changes


def _first_deal(game: Game, seed: int) -> tuple[Game, list[Event]]:
    if isinstance(game, ChipGame):
        for seat in range(len(game.seat_names())):
            game.buy_in(seat, game.buy_in_range(seat)[1])
    return game, game.deal(Random(seed))


def _own(events: list[Event]) -> list[Event]:
    return [event for event in events if event is not VIEW_CHANGED]


def _note_return(game: ChipGame, seat: int) -> list[Event]:
    game.note_return(seat)
    return []


class _Playout(Generic[_SomeGame]):
    def __init__(
        self, game: _SomeGame, rng: Random, secrecy: SecretsCheck | None, limit: int
    ) -> None:
        self.changes = 0
        self._game = game
        self._rng = rng
        self._secrecy = secrecy
        self._limit = limit
        self._retelling = Retelling(game) if game.shorthand else None
        with never_raising("Reading the declared types"):
            self._shapes = Shapes(type(game))

    def run(self) -> None:
        game = self._game
        require(not game.to_act(), "Nobody may be due to act before the first deal")
        seats = range(len(game.seat_names()))
        teams = [game.team(seat) for seat in seats]
        require(all(isinstance(team, int) for team in teams), "team must return a number")
        outcome = None
        while outcome is None:
            self._deal()
            while game.to_act():
                self._move()
            outcome = game.outcome()
        require(all(seat in seats for seat in outcome.winners), "Winners must be seat numbers")
        won = {game.team(seat) for seat in outcome.winners}
        lost = {game.team(seat) for seat in seats if seat not in outcome.winners}
        require(not won & lost, "Seats of one team must win or lose together")
        require_plain(dict(outcome.details), "outcome.details")

    def _deal(self) -> None:
        seed = self._rng.random()
        events = self._change(lambda game: game.deal(Random(seed)), dealing=True)
        if self._retelling:
            self._retelling.check(events, self._game.retell_deal(_own(events)), None)

    def _move(self) -> None:
        game, rng = self._game, self._rng
        seat = rng.choice(game.to_act())
        legal = game.legal(seat)
        if rng.random() < _TIME_OUT_RATE:
            action = as_sent(game.default_action(seat, rng), legal, "The default action")
            events = self._change(lambda game: game.time_out(seat, action))
        else:
            action = as_sent(random_action(legal, rng), legal, "The action")
            before = restored(game)
            events = self._change(lambda game: game.apply(seat, action))
            if self._secrecy:
                self._secrecy.check_choice(before, seat, action)
        if self._retelling:
            self._retelling.check(events, game.retell_move(seat, action, _own(events)), seat)

    def _change(
        self, change: Callable[[_SomeGame], list[Event]], *, dealing: bool = False
    ) -> list[Event]:
        game = self._game
        self.changes += 1
        require(self.changes <= self._limit, "Random play did not end the game")
        in_hand = dealing or bool(game.to_act())
        before = restored(game)
        events = check_change(game, change)
        summary = game.hand_summary() if in_hand and not game.to_act() else {}
        require_plain(summary, "hand_summary")
        check_moment(game, self._rng)
        if self._secrecy:
            self._secrecy.check_change(before, change, dealing=dealing)
        self._shapes.check(game, events)
        return events


class _ChipPlayout(_Playout[ChipGame]):
    def run(self) -> None:
        game, rng = self._game, self._rng
        require(game.shorthand is None, "A game with chips cannot have a shorthand")
        self._seats = range(len(game.seat_names()))
        self._seated: set[int] = set()
        self._leaving: set[int] = set()
        self._owed = 0
        for _ in range(_STEPS_WITH_CHIPS):
            if rng.random() < _COMING_AND_GOING_RATE or not self._play_on():
                self._come_or_go(rng.choice(self._seats))
        for seat in self._seats:
            self._leave(seat)
        while self._seated:
            require(self._play_on(), "A seat that was left is never paid out")
        require(not self._owed, f"{self._owed} chips stayed behind when everybody had left")

    def _play_on(self) -> bool:
        if self._game.to_act():
            self._move()
        elif self._game.next_players():
            self._deal()
        else:
            return False
        return True

    def _come_or_go(self, seat: int) -> None:
        game, rng = self._game, self._rng
        least, most = game.buy_in_range(seat)
        draw = rng.random() if seat in self._seated else 1.0
        if seat in self._leaving:
            return
        if draw < 0.2:
            self._leave(seat)
        elif draw < 0.6:
            self._change(lambda game: game.set_sitting_out(seat, draw < 0.3))
        elif draw < 0.7:
            self._post_blind(seat)
        elif least <= most:
            self._buy_in(seat, rng.randint(least, most))

    def _buy_in(self, seat: int, amount: int) -> None:
        is_new = seat not in self._seated
        self._seated.add(seat)
        self._owed += amount
        self._change(lambda game: game.buy_in(seat, amount))
        if is_new and self._rng.random() < 0.5:
            self._change(lambda game: _note_return(game, seat))
        if is_new and self._rng.random() < 0.5:
            self._post_blind(seat)

    def _post_blind(self, seat: int) -> None:
        self._change(lambda game: game.post_blind(seat))
        before = store_game(self._game)
        repeated = self._game.post_blind(seat) or store_game(self._game) != before
        require(not repeated, "A second post_blind must do nothing: it may be a double tap")

    def _leave(self, seat: int) -> None:
        if seat in self._seated - self._leaving:
            self._leaving.add(seat)
            self._change(lambda game: game.leave(seat))

    def _change(
        self, change: Callable[[ChipGame], list[Event]], *, dealing: bool = False
    ) -> list[Event]:
        events = super()._change(change, dealing=dealing)
        game = self._game
        payouts, rake = game.take_payouts(), game.take_rake()
        self._owed -= rake + sum(payout.chips for payout in payouts)
        vacated = {payout.seat for payout in payouts if payout.vacates}
        self._seated -= vacated
        self._leaving -= vacated
        held = [game.chips_of(seat) for seat in self._seats]
        amounts = [rake, *held, *(payout.chips for payout in payouts)]
        require(min(amounts) >= 0, "A count of chips is negative")
        require(sum(held) == self._owed, f"The seats hold {sum(held)} chips, not {self._owed}")
        return events
