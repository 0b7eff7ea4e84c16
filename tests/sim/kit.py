import json
import subprocess
import time
from pathlib import Path

import psutil

from sim.launching import python_command

HEARTS = str(Path(__file__).parents[2] / "examples" / "hearts.py")
EVERY_GAME = [f"--game={game}" for game in ("spades", "poker", "arena", "tabletop", HEARTS)]
# The machine that runs the tests may be slow.
ANY_STALL = "--fail-if=longestStallMs>100000"


def figures_in(result):
    """What `--fail-if` would call each of the numbers that are a mode's own."""
    names = {name for name, value in result.items() if isinstance(value, int | float)}
    names |= {f"{n}.{part}" for n, value in result.items() if type(value) is dict for part in value}
    return names - {"ok", "seed", "moves", "games", "errors"}


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def printing_game(folder):
    """A plug-in with chips, which prints more than a pipe holds."""
    file = folder / "holdem.py"
    file.write_text(
        "from typing import ClassVar\n"
        "from realtime.games import poker\n"
        "print('loaded ' * 20_000)\n"
        "class Holdem(poker.Poker, kw_only=True):\n"
        "    name: ClassVar[str] = 'holdem'\n"
        "    def deal(self, rng):\n"
        "        print('dealing')\n"
        "        return super().deal(rng)\n"
    )
    return str(file)


def sim_command(*arguments):
    return python_command("realtime", "sim", *arguments)


def run_sim(*arguments, **options):
    """The JSON result of a run that must pass."""
    command = sim_command(*arguments, "--json")
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    result = json.loads(done.stdout)
    assert (result["ok"], result["errors"], result["violations"]) == (True, 0, [])
    return result
