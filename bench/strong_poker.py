"""`python -m bench.strong_poker`: the strong poker bot against four rivals, through `sim duel`."""

import json
import subprocess
import sys
from pathlib import Path

import click

from sim.launching import python_command

LEAST_BIG_BLINDS_PER_100 = 15
MOST_CPU_MS = 50
_HERE = Path(__file__).parent
# The hands heads-up and six-handed: more where the margin is thinner.
RIVALS = {
    "basic": (20_000, 7_200),
    str(_HERE.parent / "examples" / "poker_bot.py"): (8_000, 21_000),
    str(_HERE / "poker_rivals" / "always_call.py"): (2_000, 1_200),
    str(_HERE / "poker_rivals" / "always_raise.py"): (1_000, 3_000),
}


@click.command()
@click.option("--seed", default=2027, show_default=True)
@click.option("--times", type=click.IntRange(1, 50), default=1, help="Multiplies the hands.")
@click.option("--workers", type=click.IntRange(1, 64), default=1)
def main(seed: int, times: int, workers: int) -> None:
    """Exits with 1 unless `strong` wins 15 big blinds per 100 hands from each, beyond doubt."""
    click.echo("| Rival | Seats | Hands | Big blinds per 100 | 95% interval | CPU a move |")
    click.echo("|---|---|---|---|---|---|")
    passed = True
    for rival, sizes in RIVALS.items():
        for seats, hands in zip((2, 6), sizes, strict=True):
            options = f"--game=poker --seats={seats} --games={hands * times} --seed={seed} --json"
            bots = "strong", *[rival] * (seats - 1)
            command = python_command(
                "realtime", "sim", "duel", *bots, *options.split(), f"--workers={workers}"
            )
            report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
            if report["forfeits"] or not report["ok"]:
                raise click.ClickException(str(report["forfeits"] or report["problem"]))
            rate, (low, high) = report["winRate"], report["interval"]
            cpu_ms = report["bots"][0]["cpuMsPerMove"]
            passed &= rate >= LEAST_BIG_BLINDS_PER_100 and low > 0 and cpu_ms < MOST_CPU_MS
            click.echo(
                f"| `{Path(rival).name}` | {seats} | {report['games']:,} | {rate:+.0f} "
                f"| {low:+.0f} to {high:+.0f} | {cpu_ms:.2f} ms |"
            )
    click.echo("Passed." if passed else "FAILED: a margin is too thin, or a move too slow.")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
