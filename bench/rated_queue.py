"""How well ratings find players' strength, and what a long queue costs another table.

    python -m bench.rated_queue [--players N] [--waiting N] [--seed N]

It prints one JSON object. The method is in docs/competitions.md.
"""

import json
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

import click
import trio

from realtime.competitions.ratings import Rating, rate
from realtime.competitions.rules.matching import Line, Party
from realtime.config import Config
from realtime.core import Core
from realtime.engine.opening import Opening, TableOptions
from realtime.games.poker.game import Poker
from realtime.games.sample import sample_game
from realtime.runtime.collector import collect_forever, take_over_collector
from realtime.runtime.pacing import Pacer
from realtime.server import open_server
from realtime.table.access import Visitor
from realtime.table.chips import BuyIn
from realtime.table.play import Act

GAMES_EACH = 50
STRENGTH_DEVIATION = 200
PHASE_SECONDS = 5
MOVE_SECONDS = 0.01
ASKING_AT_ONCE = 50


def correlation_with_strength(players: int, rng: Random) -> float:
    """Spearman's, once the queue's own matching has given everybody their games."""
    strength = {str(number): rng.gauss(0, STRENGTH_DEVIATION) for number in range(players)}
    ratings = dict.fromkeys(strength, Rating())
    for _ in range(GAMES_EACH):
        for one, other in _matches(ratings, rng):
            chance = 1 / (1 + 10 ** ((strength[other] - strength[one]) / 400))
            winner, loser = (one, other) if rng.random() < chance else (other, one)
            ratings |= rate(ratings, [{winner: "won"}, {loser: "lost"}])
    means = {id: rating.mean for id, rating in ratings.items()}
    return statistics.correlation(_ranks(strength), _ranks(means))


def _matches(ratings: dict[str, Rating], rng: Random) -> list[tuple[str, str]]:
    """All come in a random order, and those who are left over wait ever longer."""
    line, matches = Line([[0], [1]]), []
    waiting: dict[Party, None] = {}

    def seek(party: Party, waited: float) -> None:
        if party in waiting and (found := line.find_game(party, waited, lambda a, b: False)):
            matches.append((found[0].players[0], found[1].players[0]))
            for each in found:
                line.remove(each)
                del waiting[each]

    for id in rng.sample(list(ratings), len(ratings)):
        party = Party(ratings[id].mean, (id,))
        waiting[party] = None
        line.add(party)
        seek(party, 0)
    for waited in range(2, 600, 2):
        for party in list(waiting):
            seek(party, waited)
    return matches


def _ranks(values: dict[str, float]) -> list[int]:
    rank = {id: n for n, id in enumerate(sorted(values, key=values.__getitem__))}
    return [rank[id] for id in values]


class _OtherTable:
    """Two people who check and call. A move is timed from when it is due until it is on disk."""

    def __init__(self, core: Core) -> None:
        self._core, engine = core, core.tables.engine
        ids = [core.players.guests.admit(None, "")[0].id for _ in range(2)]
        options = TableOptions(visibility="private", chips="table")
        game = sample_game(Poker)
        self._table = Opening(core.runtime, engine, core.players).create(ids[0], "", game, options)
        self._ids = ids

    async def slowest_move_ms(self, is_busy: Callable[[], bool] = lambda: False) -> float:
        table, engine, slowest = self._table, self._core.tables.engine, 0.0
        until = trio.current_time() + PHASE_SECONDS
        while (due := trio.current_time() + MOVE_SECONDS) < until or is_busy():
            await trio.sleep_until(due)
            for id in self._ids:
                if table.format.chips_by_player(table).get(id, 0) < 50:
                    engine.execute(table, BuyIn(id, Visitor(id, invite="-"), 100, None, None))
            for seat, prompt in list(table.prompts.items()):
                engine.execute(table, Act(table.occupant(seat).id, prompt.turn, prompt.legal[1]))
            await self._core.runtime.journal.committed()
            slowest = max(slowest, trio.current_time() - due)
        return round(1000 * slowest, 1)


async def cost_of_queue(waiting: int, folder: Path) -> dict[str, float]:
    config = Config(port=0, data_dir=folder, rate_limits=False, hand_pause_seconds=0)
    async with open_server(config) as server, trio.open_nursery() as nursery:
        core, queue, pacer = server.core, server.core.competitions.queue, Pacer()
        nursery.start_soon(collect_forever, lambda: 0)
        ids: list[str] = []
        for number in range(waiting):
            ids.append(core.players.guests.admit(None, "")[0].id)
            # Too far apart to be matched, so that all of them stay and search.
            queue.ratings.set(ids[-1], "arena", Rating(10_000.0 * number))
            await pacer.step()
        await core.runtime.journal.committed()
        table = _OtherTable(core)
        figures = {"slowestMoveWithNoQueueMs": await table.slowest_move_ms()}

        async def all_join(game_type: str) -> None:
            for number, id in enumerate(ids, 1):
                queue.join(id, "", game_type, None)
                await pacer.step()
                if number % ASKING_AT_ONCE == 0:
                    # A request is answered only once it is on disk.
                    await core.runtime.journal.committed()

        nursery.start_soon(all_join, "arena")
        figures["slowestMoveWhileWaitingMs"] = await table.slowest_move_ms(
            lambda: ids[-1] not in queue.tickets
        )
        figures["waiting"] = len(queue.tickets)
        # At Spades they are all new, so any four make a game.
        nursery.start_soon(all_join, "spades")
        figures["slowestMoveWhileMatchingMs"] = await table.slowest_move_ms(
            lambda: len(queue.lines["arena"].people) > 0 or len(queue.lines["spades"].people) >= 4
        )
        figures["tablesOpened"] = len(core.tables.engine.index.by_id) - 1
        nursery.cancel_scope.cancel()
    return figures


@click.command(context_settings={"show_default": True})
@click.option("--players", type=click.IntRange(10, 10_000), default=1000)
@click.option("--waiting", type=click.IntRange(4, 20_000), default=10_000)
@click.option("--seed", type=int, default=1)
def main(players: int, waiting: int, seed: int) -> None:
    """Measure the rated queue."""
    correlation = round(correlation_with_strength(players, Random(seed)), 3)
    take_over_collector()
    with tempfile.TemporaryDirectory(prefix="tableside-") as folder:
        cost = trio.run(cost_of_queue, waiting, Path(folder))
    click.echo(json.dumps({"players": players, "correlation": correlation, **cost}, indent=2))


if __name__ == "__main__":
    main()
