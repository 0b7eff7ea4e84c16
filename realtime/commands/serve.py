"""`tableside serve`: from flags and the environment to a running server."""

from functools import partial
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any

import click

from realtime import process
from realtime.commands.options import Amount, HttpUrl, SiteUrl, place_options
from realtime.config import Config
from realtime.runtime.logs import configure_logs
from realtime.runtime.place import Place
from realtime.runtime.pool import MIB

option = partial(click.option, show_default=True, show_envvar=True)


def _networks(ctx: object, param: object, text: str) -> tuple[IPv4Network | IPv6Network, ...]:
    words = text.replace(",", " ").lower().split()
    try:
        return tuple(ip_network(word, strict=False) for word in words if word != "none")
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@option("--host", envvar="HOST", default=Config.host, help="The address to listen on.")
@option(
    "--port",
    envvar="PORT",
    type=click.IntRange(0, 65535),
    default=Config.port,
    help="0 takes any free port.",
)
@place_options
@click.option(
    "--take-over", is_flag=True, help="Ask the process that serves this database to hand over."
)
@option(
    "--backup-dir",
    envvar="BACKUP_DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Make backups in this folder while serving.",
)
@option(
    "--backup-hours",
    envvar="BACKUP_HOURS",
    type=Amount(0.1, 24 * 366),
    default=Config.backup_hours,
    help="The time between those backups.",
)
@option(
    "--backups-kept",
    envvar="BACKUPS_KEPT",
    type=click.IntRange(1, 1000),
    default=Config.backups_kept,
    help="How many of them to keep.",
)
@option("--public-url", envvar="APP_URL", type=SiteUrl(), help="The address to put in links.")
@option(
    "--trusted-proxies",
    envvar="TRUSTED_PROXIES",
    default="none",
    callback=_networks,
    help="Networks whose X-Forwarded-For and X-Forwarded-Proto count, with commas between.",
)
@click.option("--no-rate-limits", is_flag=True, help="Lift rates and fair shares, for load tests.")
@click.option("--unshared", type=click.Choice(["time", "space"]), hidden=True)
@option(
    "--history-mib",
    envvar="HISTORY_MIB",
    type=click.IntRange(min=1),
    default=Config.history_bytes // MIB,
    help="The room on disk for finished hands.",
)
@click.option(
    "--game",
    "game_files",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="Offer the game in this Python file too. May be repeated.",
)
@click.option(
    "--dev",
    is_flag=True,
    help="Restart when a --game file changes, and log the messages of faults. Never for real play.",
)
@option(
    "--web-root",
    envvar="WEB_ROOT",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Serve this folder's web client in place of the built-in one.",
)
@option(
    "--tick-ms",
    envvar="TICK_MS",
    type=Amount(0, 100),
    default=Config.tick_seconds * 1000,
    help="The longest wait to gather moves. Less is quicker; more is cheaper.",
)
@option(
    "--hand-pause",
    "hand_pause_seconds",
    envvar="HAND_PAUSE_SECONDS",
    type=Amount(0, 60),
    default=Config.hand_pause_seconds,
    help="Seconds between hands at tables with chips.",
)
@option(
    "--log-format",
    envvar="LOG_FORMAT",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="How to write the log, which goes to standard error.",
)
@option("--admin-token", envvar="ADMIN_TOKEN", help="Opens /admin and /metrics. Made if not given.")
@option(
    "--smtp-url", envvar="SMTP_URL", help="Send mail through smtp[s]://user:password@host:port."
)
@option("--mail-from", envvar="MAIL_FROM", help="The sender of that mail.")
@option("--jwks-url", envvar="JWKS_URL", type=HttpUrl(exact=True), help="An outside issuer's keys.")
@option("--jwt-issuer", envvar="JWT_ISSUER", help="That issuer's `iss`.")
@option("--jwt-audience", envvar="JWT_AUDIENCE", help="The `aud` that its tokens must have.")
@option(
    "--tabletop-client-url",
    envvar="TABLETOP_CLIENT_URL",
    type=HttpUrl(),
    help="Point tabletop links at this client in place of /play.",
)
@option("--commit", envvar="GIT_COMMIT_SHA", help="The commit that /api/build-info names.")
@option(
    "--test-mode",
    envvar="ENABLE_TEST_AUTH",
    is_flag=True,
    help="Accept deckSeed. Never for real play.",
)
def serve(
    place: Place,
    no_rate_limits: bool,
    tick_ms: float,
    history_mib: int,
    log_format: str,
    **settings: Any,
) -> None:
    """Run the server."""
    settings["data_dir" if isinstance(place, Path) else "database_url"] = place
    config = Config(
        rate_limits=not no_rate_limits,
        tick_seconds=tick_ms / 1000,
        history_bytes=history_mib * MIB,
        **settings,
    )
    configure_logs(as_json=log_format == "json", quote_errors=config.dev)

    def announce(state: str, url: str) -> None:
        public = f" (links use {config.public_url})" if config.public_url else ""
        click.echo(f"Tableside is {state} at {url}{public}")

    process.serve(config, announce)
