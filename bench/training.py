"""Steps a second of our environments, beside PettingZoo's and RLCard's no-limit hold'em.

    pip install ".[rl]" rlcard pygame-ce
    python -m bench.training [--seconds N] [--json]

A step is one observation and one random legal action. The reset and each player's last observation
are timed too, and are not steps. The environments take turns in short rounds, and are timed by
this process's CPU time.
"""

import json
import statistics
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import version
from random import Random
from typing import Any

import click

ROUNDS = 5
PEERS = ("PettingZoo", "RLCard")

# Plays one episode, and returns its number of steps.
Episode = Callable[[], int]


def _pettingzoo_episode(env: Any, rng: Random) -> int:
    env.reset()
    steps = 0
    for _ in env.agent_iter():
        seen, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.step(None)
        else:
            env.step(rng.choice(seen["action_mask"].nonzero()[0].tolist()))
            steps += 1
    return steps


def _rlcard_episode(env: Any, rng: Random) -> int:
    state, _ = env.reset()
    steps = 0
    while not env.is_over():
        state, _ = env.step(rng.choice(list(state["legal_actions"])))
        steps += 1
    # As its own `run` does, and as PettingZoo's loop does.
    for player in range(env.num_players):
        env.get_state(player)
    env.get_payoffs()
    return steps


def contenders() -> dict[tuple[str, str], Episode]:
    """By game, and by whose it is."""
    try:
        from realtime.env import make

        rlcard = import_module("rlcard")
        holdem = import_module("pettingzoo.classic.rlcard_envs.texas_holdem_no_limit")
    except ImportError as error:
        advice = 'In a clone, run: pip install ".[rl]" rlcard pygame-ce'
        raise click.ClickException(f"This needs packages that are missing. {advice}") from error
    rng = Random(1)

    def seeded(env: Any) -> Episode:
        env.reset(seed=1)
        return partial(_pettingzoo_episode, env, rng)

    found = {}
    for players in (2, 6):
        game = f"Hold'em, {players} players"
        found[game, "Tableside"] = seeded(make("poker", maxPlayers=players))
        # With none of its wrappers, which is its quickest.
        found[game, "PettingZoo"] = seeded(holdem.raw_env(num_players=players))
        env = rlcard.make("no-limit-holdem", config={"game_num_players": players, "seed": 1})
        found[game, "RLCard"] = partial(_rlcard_episode, env, rng)
    found["Spades", "Tableside"] = seeded(make("spades"))
    found["Arena, 4 players", "Tableside"] = seeded(make("arena"))
    return found


def _rates(episode: Episode, seconds: float) -> tuple[float, float]:
    steps = episodes = 0
    started = time.process_time()
    while (spent := time.process_time() - started) < seconds:
        steps += episode()
        episodes += 1
    return steps / spent, episodes / spent


def measure(seconds: float) -> dict[str, dict[str, dict[str, int]]]:
    with warnings.catch_warnings(action="ignore"):
        found = contenders()
    each = seconds / ROUNDS / len(found)
    rounds = [{key: _rates(play, each) for key, play in found.items()} for _ in range(ROUNDS)]
    results: dict[str, dict[str, dict[str, int]]] = {}
    for game, whose in found:
        steps, episodes = zip(*(rates[game, whose] for rates in rounds), strict=True)
        results.setdefault(game, {})[whose] = {
            "stepsPerSecond": round(statistics.median(steps)),
            "episodesPerSecond": round(statistics.median(episodes)),
        }
    return results


@click.command()
@click.option("--seconds", type=click.FloatRange(1, 600), default=20, help="Of CPU, in all.")
@click.option("--json", "as_json", is_flag=True)
def main(seconds: float, as_json: bool) -> None:
    """Print each environment's median over the rounds."""
    results = measure(seconds)
    if as_json:
        click.echo(json.dumps(results, indent=2))
        return
    click.echo(", ".join(f"{name} {version(name)}" for name in PEERS))
    click.echo(f"{'':32}{'steps/s':>9}{'episodes/s':>12}{'our steps/s over its':>22}")
    for game, by_whose in results.items():
        for whose, figures in by_whose.items():
            steps, episodes = figures.values()
            ratio = f"{by_whose['Tableside']['stepsPerSecond'] / steps:.1f}" * (whose in PEERS)
            click.echo(f"{game:20}{whose:12}{steps:9,}{episodes:12,}{ratio:>22}")


if __name__ == "__main__":
    main()
