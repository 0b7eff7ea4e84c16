"""Play that goes beyond a window: whole games, and one game's late hands."""

from functools import partial

from bench.comparison import WARM_SECONDS, Plan
from bench.driver import drive
from bench.processes import BenchError
from bench.servers import TABLESIDE, fresh_server
from bench.window import FLAT_OUT, Window

MOVES_PER_HAND = 56
LATE_HAND = 50
FEW_TABLES = 4
ENDLESS = {"targetScore": 10_000, "losingScore": None}


def whole_games(name: str, plan: Plan) -> Window:
    """From the first sign-in until the last game has ended."""
    with fresh_server(name, plan.serve_options) as server, drive(server, name) as driver:
        driver.open_tables(FEW_TABLES)
        driver.measure(FLAT_OUT, WARM_SECONDS)
        return driver.window(FLAT_OUT, partial(driver.ask, "playGames", count=plan.games))


def bytes_by_hand(plan: Plan) -> dict[int, float]:
    """Tableside's bytes a move in the first hand of a game, and in a late one."""
    with fresh_server(TABLESIDE, plan.serve_options) as server, drive(server, TABLESIDE) as driver:

        def play(hands: int) -> float:
            work = partial(driver.ask, "playMoves", count=hands * MOVES_PER_HAND)
            window = driver.window(FLAT_OUT, work)
            if window.games:
                raise BenchError(f"A game ended before hand {LATE_HAND}.")
            return window.bytes_per_move

        driver.ask("open", options=[{"settings": ENDLESS}] * FEW_TABLES)
        first = play(1)
        play(LATE_HAND - 2)
        return {1: first, LATE_HAND: play(1)}
