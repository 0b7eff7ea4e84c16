import json
import subprocess
from pathlib import Path

from sim.server_process import python_command

HEARTS = str(Path(__file__).parents[2] / "examples" / "hearts.py")
EVERY_GAME = [f"--game={game}" for game in ("spades", "poker", "arena", "tabletop", HEARTS)]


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
