"""What is played from one reset to the next: a whole game or, for chips, one pot."""

from random import Random

from realtime.games.chip_game import ChipGame
from realtime.games.game import Game, View
from realtime.games.stored import load_game, store_game


class Start:
    """A game before its first deal, with every seat staked. Reading it back beats staking anew."""

    def __init__(self, sample: Game) -> None:
        game = type(sample)(settings=sample.settings)
        self.seat_names = game.seat_names()
        self.stakes: list[int] = []
        if isinstance(game, ChipGame):
            for seat in range(len(self.seat_names)):
                self.stakes.append(game.buy_in_range(seat)[1])
                game.buy_in(seat, self.stakes[seat])
        self._packed = store_game(game)
        self._kind = type(game)

    def new_game(self) -> Game:
        return load_game(self._kind, self._packed, self._kind.version)


class Episode:
    def __init__(self, start: Start, rng: Random) -> None:
        self.game = start.new_game()
        self._rng = rng
        self._seat_names, self._stakes = start.seat_names, start.stakes
        self.game.deal(rng)

    def next_seat(self) -> int | None:
        """Deals if a hand has ended. Of seats that act at once, the first. None at the end."""
        game = self.game
        while not (due := game.to_act()):
            if not game.mid_match() if isinstance(game, ChipGame) else game.outcome():
                return None
            game.deal(self._rng)
        return due[0]

    def view(self, seat: int) -> View:
        """With the two keys that a bot can count on a table to add."""
        view: View = self.game.view(seat)
        view["gameType"], view["mySeat"] = self.game.name, self._seat_names[seat]
        return view

    def reward(self, seat: int) -> float:
        """Chips won, in stakes. Without chips, 1 for a win, -1 for a loss and 0 for a draw."""
        game = self.game
        if isinstance(game, ChipGame):
            return (game.chips_of(seat) - self._stakes[seat]) / game.stake_unit()
        outcome = game.outcome()
        if outcome is None or len(outcome.winners) in (0, len(self._seat_names)):
            return 0.0
        return 1.0 if seat in outcome.winners else -1.0
