"""The options that the modes share."""

import secrets
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from realtime.client.botfile import BadBot
from realtime.commands.options import Amount, HttpUrl
from realtime.games.catalogue import BadPlugin
from realtime.games.validation import InvalidSettings
from sim.scripts import Repertoire, UnknownSetting
from sim.thresholds import Threshold, with_default

Command = TypeVar("Command", bound=Callable[..., Any])

SETTINGS = {"show_default": True}
MAX_WORKERS = 1024


@dataclass(frozen=True)
class Shared:
    """The values of `common_options`, `server_options` and `crowd_options`."""

    games: Repertoire
    seed: int
    as_json: bool
    report_path: Path | None
    url: str | None = None
    admin_token: str | None = None
    bot: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    thresholds: tuple[Threshold, ...] = ()

    def customised(self) -> "Shared":
        """With its games set up as `crowd_options` ask."""
        try:
            # A bot may print.
            with redirect_stdout(sys.stderr):
                return replace(self, games=self.games.played_with(self.settings, self.bot))
        except BadBot as error:
            raise click.BadParameter(str(error), param_hint="--bot") from None
        except (InvalidSettings, UnknownSetting) as error:
            raise click.BadParameter(str(error), param_hint="--settings") from None


seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**53),
    # Too many for a bot to try them all, and so learn the deals.
    default=lambda: secrets.randbits(52),
    show_default="random",
    help="Seeds the bots. In replay and duel it repeats the whole run.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only one JSON object.")


def _repertoire(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> Repertoire:
    try:
        # A plug-in may print.
        with redirect_stdout(sys.stderr):
            return Repertoire.of(given)
    except BadPlugin as error:
        raise click.BadParameter(str(error)) from None


def _report_path(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    """Better to hear of a wrong folder now than after a long run."""
    if path is not None and not path.parent.is_dir():
        raise click.BadParameter(f"There is no folder {path.parent}.")
    return path


def _token(ctx: click.Context, param: click.Parameter, given: str | None) -> str | None:
    token = given and given.strip()
    if token and not (token.isascii() and token.isprintable()):
        raise click.BadParameter("A token has only printable ASCII characters.")
    return token


def _settings(ctx: click.Context, param: click.Parameter, given: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(given.removeprefix("\ufeff"), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise click.BadParameter(f"It must be a JSON object. {error}") from None


def _all_of(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def think_option(default: float, least: float = 0) -> Callable[[Command], Command]:
    return click.option(
        "--think",
        "think_seconds",
        metavar="MS",
        type=Amount(least, 20_000),
        default=default,
        callback=lambda ctx, param, milliseconds: milliseconds / 1000,
        help="The mean time that a bot takes over a move, in milliseconds.",
    )


def common_options(default_games: Sequence[str]) -> Callable[[Command], Command]:
    return _all_of(
        click.option(
            "--game",
            "games",
            multiple=True,
            default=default_games,
            callback=_repertoire,
            help="A game's name, or a plug-in FILE.py. Repeat it for a mix.",
        ),
        seed_option,
        json_option,
        click.option(
            "--report",
            "report_path",
            metavar="FILE.html",
            type=click.Path(dir_okay=False, writable=True, path_type=Path),
            callback=_report_path,
            help="Also write a page with plots.",
        ),
    )


def server_options(command: Command) -> Command:
    return _all_of(
        click.option("--url", type=HttpUrl(), help="Use this server, and do not start one."),
        click.option(
            "--admin-token",
            envvar="ADMIN_TOKEN",
            show_envvar=True,
            callback=_token,
            help="With --url: lets the run read the server's own figures.",
        ),
    )(command)


def crowd_options(figures: Sequence[str]) -> Callable[[Command], Command]:
    """For `Shared.customised`. `figures` names all that the mode can report."""

    def parse(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> object:
        try:
            return with_default([Threshold.parse(text, figures) for text in given])
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return _all_of(
        click.option("--bot", metavar="FILE.py", help="Let this file's act choose the moves."),
        click.option(
            "--settings",
            default="{}",
            callback=_settings,
            help="Table settings to change, as a JSON object.",
        ),
        click.option(
            "--fail-if",
            "thresholds",
            metavar="CONDITION",
            multiple=True,
            callback=parse,
            help="Such as 'latencyMs.p99>100'. Repeat it for more. "
            "Unless one is about longestStallMs, a stall of over 2 s fails too.",
        ),
    )


def spread_options(command: Command) -> Command:
    """Gives `workers` and `cluster`, for `open_spread`."""
    return _all_of(
        click.option(
            "--workers",
            type=click.IntRange(1, MAX_WORKERS),
            show_default="1, or every thread of the cluster",
            help="Processes to use.",
        ),
        click.option(
            "--cluster",
            metavar="ADDRESS",
            callback=lambda ctx, param, given: given and given.strip(),
            help="Run on the Dask cluster whose scheduler is at this address.",
        ),
    )(command)
