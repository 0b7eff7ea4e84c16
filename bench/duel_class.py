"""`python -m bench.duel_class`: what ranking 30 bots costs, and whether the order is right.

Each bot is the example for its game, made to play a known share of its moves at random.
"""

import contextlib
import json
import subprocess
import tempfile
import time
from itertools import combinations
from pathlib import Path
from typing import Any

import click
import psutil

from sim.launching import python_command

BOTS = 30
_EXAMPLES = Path(__file__).parent.parent / "examples"
_BOT = """
{random_bot}
careless = act
{example}
careful = act

def act(view, prompt):
    return (careless if random.random() < {share} else careful)(view, prompt)
"""


def write_class(folder: Path, game: str) -> None:
    """A lower number is a better bot."""
    random_bot, example = ((_EXAMPLES / f"{name}_bot.py").read_text() for name in ("random", game))
    for number in range(BOTS):
        source = _BOT.format(random_bot=random_bot, example=example, share=number / BOTS)
        (folder / f"bot{number:02}.py").write_text(source)


def _run(arguments: list[str]) -> tuple[dict[str, Any], float]:
    """The report, and the CPU seconds of every process, which `wait` alone would not count."""
    with tempfile.TemporaryFile() as output:
        command = python_command("realtime", "sim", "duel", *arguments, "--json")
        duel, cpu_seconds = subprocess.Popen(command, stdout=output), 0.0
        while duel.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                top = psutil.Process(duel.pid)
                spent = sum(sum(p.cpu_times()[:4]) for p in [top, *top.children(recursive=True)])
                cpu_seconds = max(cpu_seconds, spent)
            time.sleep(0.5)
        output.seek(0)
        return json.load(output), cpu_seconds


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("game", type=click.Choice(["spades", "poker"]))
@click.argument("options", nargs=-1)
def main(game: str, options: tuple[str, ...]) -> None:
    """OPTIONS go to `sim duel`."""
    with tempfile.TemporaryDirectory() as folder:
        write_class(Path(folder), game)
        started = time.monotonic()
        report, cpu_seconds = _run([folder, f"--game={game}", "--seed=1", *options])
    names = [entry["name"] for entry in report["standings"]]
    pairs = list(combinations(names, 2))
    click.echo(
        f"{len(names)} bots, {report['games']:,} games, {report['moves']:,} moves: "
        f"{time.monotonic() - started:.0f} s, and {cpu_seconds:.0f} s of CPU. "
        f"{sum(above < below for above, below in pairs)} of {len(pairs)} pairs are in order."
    )


if __name__ == "__main__":
    main()
