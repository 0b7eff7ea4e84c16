"""Small contests of every kind, one after another, for `sim replay`."""

from random import Random

import trio

from realtime.runtime.instants import MINUTE
from sim.competing.contests import CONTESTS
from sim.crowd.parties import recording_failure
from sim.crowd.stage import Stage
from sim.invariants.secrecy import Json
from sim.scripts import Repertoire, Script

LONGEST_REST_MINUTES = 10
_MATCH_GAMES = ("arena", "spades")


def contests_of(games: Repertoire) -> list[tuple[str, list[Script]]]:
    """Each format that these games allow, with those that it can play."""
    poker = [script for script in games.scripts if script.name == "poker"]
    matches = [script for script in games.scripts if script.name in _MATCH_GAMES]
    return [(k, s) for k in CONTESTS if (s := poker if k == "freezeout" else matches)]


async def competing_parties(
    stage: Stage, games: Repertoire, count: int, only_format: str | None = None
) -> None:
    """The parties take the formats in turn, as far as the run's games allow."""
    kinds = [(kind, scripts) for kind, scripts in contests_of(games) if only_format in (kind, None)]
    async with trio.open_nursery() as nursery:
        for number in range(count if kinds else 0):
            nursery.start_soon(_party, stage, *kinds[number % len(kinds)])


async def _party(stage: Stage, kind: str, scripts: list[Script]) -> None:
    async with recording_failure(stage):
        while not stage.last_round:
            script = stage.rng.choice(scripts)
            await CONTESTS[kind](stage, script, *_draw(kind, script, stage.rng)).play()
            await trio.sleep(stage.rng.uniform(0, LONGEST_REST_MINUTES * MINUTE))


def _draw(kind: str, script: Script, rng: Random) -> tuple[int, Json]:
    """How many play, and with which options."""
    if kind == "freezeout":
        return rng.randint(2, 10), {
            "settings": {"maxPlayers": rng.choice((2, 3, 3, 4))},
            "buyIn": rng.choice((0, 7, 100)),
            "durationMinutes": rng.uniform(1, 6),
            "lateEntryMinutes": 2,
        }
    players = rng.randint(2, 5) if script.chips else rng.randint(4, 6)
    if kind != "round-robin":
        return players, {}
    options: Json = {"rounds": rng.choice((None, 1, 2))}
    if not script.chips:
        options["partners"] = rng.choice(("fixed", "changing"))
    return players, options
