"""`tableside sim duel`: its options and its report."""

import json
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Any

import click
import msgspec

from realtime.commands.options import Amount
from realtime.games.catalogue import BadPlugin
from realtime.games.game import Game
from realtime.games.sample import sample_game
from realtime.games.validation import InvalidSettings, setting_names, unknown_setting
from sim.duel.bout import Fault, PairResult
from sim.duel.estimates import mean_of, share_of
from sim.duel.plan import Plan, find_game, scored_in_chips
from sim.duel.players import built_in_bots
from sim.duel.workers import play_pairs
from sim.options import SETTINGS, json_option, seed_option

MAX_GAMES = 1_000_000
MAX_WORKERS = 64


@click.command(context_settings=SETTINGS)
@click.argument("bot_a")
@click.argument("bot_b")
@click.option("--game", default="spades", help="A game's name, or a plug-in FILE.py.")
@click.option("--settings", default="{}", help="Table settings to change, as a JSON object.")
@click.option("--games", type=click.IntRange(1, MAX_GAMES), default=200, help="Hands, for poker.")
@click.option("--workers", type=click.IntRange(1, MAX_WORKERS), default=1, help="Processes to use.")
@click.option(
    "--move-seconds",
    type=Amount(0, min_open=True),
    default=5.0,
    help="How long a bot may take over one move.",
)
@seed_option
@json_option
def duel(
    bot_a: str,
    bot_b: str,
    game: str,
    settings: str,
    games: int,
    workers: int,
    move_seconds: float,
    seed: int,
    as_json: bool,
) -> None:
    """Play BOT_A against BOT_B, each deal twice with the seats swapped.

    A bot is a built-in name (random, basic; for Spades also strong and strong:rules) or a FILE.py
    that defines act(view, prompt). Exits with 1 if a bot raises, stalls or plays illegally.
    """
    try:
        changes = msgspec.json.decode(settings, type=dict[str, Any])
        # A plug-in may print.
        with redirect_stdout(sys.stderr):
            kind = find_game(game)
            sample_game(kind, changes)
    except BadPlugin as error:
        raise click.BadParameter(str(error), param_hint="--game") from None
    except (msgspec.DecodeError, InvalidSettings) as error:
        raise click.BadParameter(str(error), param_hint="--settings") from None
    known = setting_names(kind.settings_type())
    for name in changes:
        if name not in known:
            click.echo(f"Warning: ignored by {kind.name}. {unknown_setting(name, known)}", err=True)
    bots = _find_bot(kind, bot_a), _find_bot(kind, bot_b)
    plan = Plan(game, changes, bots, games, seed, move_seconds)
    report = _report(plan, kind, *_run(plan, workers))
    click.echo(json.dumps(report) if as_json else _as_text(report))
    if not report["ok"]:
        sys.exit(1)


def _find_bot(kind: type[Game], name: str) -> str:
    names = built_in_bots(kind)
    for known in names:
        if known.lower() == name.lower():
            return known
    if Path(name).is_file():
        return name
    raise click.UsageError(f"{name!r} is no file, and no bot of {kind.name}: {', '.join(names)}.")


def _run(plan: Plan, workers: int) -> tuple[list[PairResult], Fault | None]:
    results = []
    hidden = not sys.stderr.isatty()
    with (
        closing(play_pairs(plan, workers)) as pairs,
        click.progressbar(pairs, plan.pairs, file=sys.stderr, hidden=hidden) as progress,
    ):
        try:
            for result in progress:
                results.append(result)
        except Fault as fault:
            return results, fault
    return results, None


def _report(
    plan: Plan, kind: type[Game], results: list[PairResult], fault: Fault | None
) -> dict[str, Any]:
    scores = [result.scores for result in results]
    in_chips = scored_in_chips(kind)
    value, interval = (None, None) if fault else (mean_of if in_chips else share_of)(scores)
    bots = []
    for side, name in enumerate(plan.bots):
        moves = sum(result.moves[side] for result in results)
        seconds = sum(result.cpu_seconds[side] for result in results)
        cpu_ms = round(1000 * seconds / moves, 3) if moves else None
        bots.append({"name": name, "moves": moves, "cpuMsPerMove": cpu_ms})
    problem = None
    if fault:
        culprit = f"The game {kind.name}" if fault.side is None else plan.bots[fault.side]
        problem = f"{culprit} {fault.message}"
    broken = {"invariant": "only legal moves are played", "detail": problem}
    return {
        "ok": fault is None,
        "seed": plan.seed,
        "game": kind.name,
        "games": sum(map(len, scores)),
        "moves": sum(sum(result.moves) for result in results),
        "errors": int(fault is not None and not fault.broke_rules),
        "violations": [broken] if fault and fault.broke_rules else [],
        "problem": problem,
        "winRate": value,
        "interval": interval,
        "unit": "bb/100" if in_chips else "share",
        "bots": bots,
    }


def _as_text(report: dict[str, Any]) -> str:
    if not report["ok"]:
        return f"{report['problem']}\nRepeat this with --seed {report['seed']}."
    first, second = (bot["name"] for bot in report["bots"])
    in_chips = report["unit"] != "share"
    style = "{:+.1f}" if in_chips else "{:.1%}"
    line = f"{first} against {second}: {style.format(report['winRate'])} "
    line += "big blinds per 100 hands" if in_chips else "of games won"
    if report["interval"]:
        line += " (95% interval {} to {})".format(*map(style.format, report["interval"]))
    lines = [line, f"{report['games']:,} games of {report['game']}, seed {report['seed']}"]
    lines += [
        f"{bot['name']}: {bot['moves']:,} moves, {bot['cpuMsPerMove'] or 0} ms of CPU each"
        for bot in report["bots"]
    ]
    return "\n".join(lines)
