"""`tableside sim duel`: its options, and the checks on them."""

import json
import os
import sys
from contextlib import closing, redirect_stdout
from math import ceil
from pathlib import Path
from typing import Any

import click
import msgspec

from realtime.commands.options import Amount
from realtime.games.catalogue import BadPlugin, find_game
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.games.sample import sample_game
from realtime.games.validation import InvalidSettings, setting_names, unknown_setting
from sim.duel.contest import Contest
from sim.duel.entrants import find_entrants, told_apart
from sim.duel.page import as_page
from sim.duel.plan import Plan, scored_in_chips
from sim.duel.report import report_of
from sim.duel.saving import Spool
from sim.duel.schedule import games_in_all
from sim.duel.text import as_text
from sim.options import SETTINGS, json_option, seed_option, spread_options
from sim.report.terminal import live_progress
from sim.spread import open_spread

MAX_GAMES = 1_000_000
MAX_GAMES_IN_ALL = 20_000_000
GAMES_FOR_TWO = 200
# What each bot of a class plays by default, against all the others together.
GAMES_EACH = 400
HANDS_EACH = 12_000

_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


def _output_path(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    """Better to hear of a wrong path now than after a long run."""
    if path is not None and not path.parent.is_dir():
        raise click.BadParameter(f"There is no folder {path.parent}.")
    if path is not None and path.suffix.lower() == ".py":
        raise click.BadParameter(f"{path} would be written over. Is its own file name missing?")
    return path


@click.command(context_settings=SETTINGS)
@click.argument("bots", nargs=-1, required=True)
@click.option("--game", default="spades", help="A game's name, or a plug-in FILE.py.")
@click.option("--settings", default="{}", help="Table settings to change, as a JSON object.")
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    show_default=f"{GAMES_FOR_TWO} for two bots",
    help="Games for each pair, or with --seats for each bot. Hands, for poker.",
)
@click.option(
    "--seats",
    type=click.IntRange(2, 9),
    help="Play poker or arena at tables of this many, not heads-up.",
)
@click.option(
    "--move-seconds",
    type=Amount(0, min_open=True),
    default=5.0,
    help="How long a bot may take over one move.",
)
@click.option(
    "--load-seconds",
    type=Amount(0, min_open=True),
    default=60.0,
    help="How long a bot's file may take to load.",
)
@click.option("--allow-prints", is_flag=True, help="In a class, show prints and forfeit nobody.")
@click.option(
    "--report",
    "page_path",
    metavar="FILE.html",
    type=_OUTPUT,
    callback=_output_path,
    help="Also write the standings as a page.",
)
@click.option(
    "--save",
    "hands_path",
    type=_OUTPUT,
    callback=_output_path,
    help="Keep the hands, as JSON lines, or for poker as PHH in a FILE.phhs.",
)
@spread_options
@seed_option
@json_option
def duel(
    bots: tuple[str, ...],
    game: str,
    settings: str,
    games: int | None,
    seats: int | None,
    move_seconds: float,
    load_seconds: float,
    allow_prints: bool,
    page_path: Path | None,
    hands_path: Path | None,
    workers: int | None,
    cluster: str | None,
    seed: int,
    as_json: bool,
) -> None:
    """Rank BOTS, by playing them all on the same deals from every side of the table.

    A bot is a built-in name (random, basic, strong) or a FILE.py that defines act(view, prompt).
    A folder stands for the bots in it. Files run with your own rights.

    A bot that raises, stalls or plays illegally forfeits. In a class, which is a folder or more
    than two bots, so does one that prints. Exits with 1 if fewer than two are left.
    """
    kind, changes, filled = _table(game, settings, seats)
    entrants = find_entrants(kind, bots)
    is_class = len(entrants) > 2 or len(bots) == 1
    if is_class or page_path:
        entrants = told_apart(entrants)
    in_chips, full_tables = scored_in_chips(kind), seats is not None and seats > 2
    plan = Plan(
        game=game,
        settings=changes,
        seats=filled,
        full_tables=full_tables,
        games=games or _usual_games(len(entrants), is_class, in_chips, full_tables),
        seed=seed,
        move_seconds=move_seconds,
        load_seconds=load_seconds,
        may_print=allow_prints or not is_class,
        save_as=_save_format(kind, hands_path),
    )
    if (total := games_in_all(plan, len(entrants))) > MAX_GAMES_IN_ALL:
        raise click.UsageError(f"That is {total:,} games. The most is {MAX_GAMES_IN_ALL:,}.")
    files = [game, *(entrant.source for entrant in entrants if not entrant.built_in)]
    with closing(Spool()) as spool:
        contest = Contest(plan, entrants, in_chips, spool)
        with open_spread(workers, cluster, files) as spread, live_progress() as show:
            contest.run(spread, show)
        report = report_of(contest, kind.name)
        click.echo(json.dumps(report) if as_json else as_text(report, is_class))
        try:
            if page_path:
                page_path.write_text(as_page(report), encoding="utf-8")
            if hands_path and plan.save_as:
                spool.save(contest.results(), hands_path, plan.save_as)
        except OSError as error:
            raise click.FileError(os.fspath(error.filename or "to write"), error.strerror) from None
    sys.exit(0 if report["ok"] else 1)


def _table(game: str, settings: str, seats: int | None) -> tuple[type[Game], dict[str, Any], int]:
    """The game, the settings to change, and how many seats to fill."""
    try:
        changes = msgspec.json.decode(settings, type=dict[str, Any])
        # A plug-in may print.
        with redirect_stdout(sys.stderr):
            kind = find_game(game)
            known = setting_names(kind.settings_type())
            if seats and "maxPlayers" in known:
                changes.setdefault("maxPlayers", seats)
            room = len(sample_game(kind, changes).seat_names())
    except BadPlugin as error:
        raise click.BadParameter(str(error), param_hint="--game") from None
    except (msgspec.DecodeError, InvalidSettings) as error:
        hint = "--settings or --seats" if seats else "--settings"
        raise click.BadParameter(str(error), param_hint=hint) from None
    for name in changes:
        if name not in known:
            click.echo(f"Warning: ignored by {kind.name}. {unknown_setting(name, known)}", err=True)
    if not issubclass(kind, ChipGame):
        if seats:
            message = f"It is for games with chips. In {kind.name}, two bots share the seats."
            raise click.BadParameter(message, param_hint="--seats")
        return kind, changes, room
    if seats and seats > room:
        raise click.BadParameter(f"The table has only {room} seats.", param_hint="--seats")
    return kind, changes, seats or 2


def _usual_games(bots: int, is_class: bool, in_chips: bool, full_tables: bool) -> int:
    each = HANDS_EACH if in_chips else GAMES_EACH
    if full_tables:
        return each
    return 2 * ceil(each / (bots - 1) / 2) if is_class else GAMES_FOR_TWO


def _save_format(kind: type[Game], path: Path | None) -> str | None:
    if path is None:
        return None
    if path.suffix.lower() not in (".phh", ".phhs"):
        return "jsonl"
    if "phh" not in kind.exporters or path.suffix.lower() == ".phh":
        message = "PHH is for poker, in a FILE.phhs. Any game can be saved as FILE.jsonl."
        raise click.BadParameter(message, param_hint="--save")
    return "phhs"
