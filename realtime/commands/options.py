"""Options and value types that several subcommands share."""

import math
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from realtime.runtime.place import DatabaseUrl


class HttpUrl(click.ParamType[str]):
    """An http or https address, returned with no trailing slash unless `exact`."""

    name = "url"

    def __init__(self, *, exact: bool = False) -> None:
        self._exact = exact

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            url = urlsplit(value.strip())
            valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            valid = False
        if not (valid and value.strip().isprintable()):
            self.fail(f"{value!r} is not an address such as https://cards.example.", param, ctx)
        return url.geturl() if self._exact else url.geturl().rstrip("/")


class SiteUrl(HttpUrl):
    """A server's own address, which is a host and a port and no more."""

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        url = urlsplit(super().convert(value, param, ctx))
        site = f"{url.scheme}://{url.netloc.rpartition('@')[2]}"
        if url.geturl() != site:
            problem = "Tableside needs a host name of its own, with no path, query or user"
            self.fail(f"{problem}, such as {site}.", param, ctx)
        return site


class Amount(click.FloatRange):
    """Click's own range lets `nan` through."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


_data_dir_option = click.option(
    "--data-dir",
    envvar="DATA_DIR",
    type=click.Path(path_type=Path),
    default=Path("data"),
    show_default=True,
    show_envvar=True,
    help="The folder that holds the server's data.",
)
_database_url_option = click.option(
    "--database-url",
    envvar="DATABASE_URL",
    show_envvar=True,
    metavar="URL",
    help="The PostgreSQL database that holds it, in place of a folder.",
)


def place_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `place`, which says where the data is. A flag wins over a variable."""

    @_data_dir_option
    @_database_url_option
    @wraps(command)
    def with_place(*args: Any, data_dir: Path, database_url: str | None, **others: Any) -> None:
        source = click.get_current_context().get_parameter_source
        url = (database_url or "").strip()
        if source("data_dir") is ParameterSource.COMMANDLINE:
            if url and source("database_url") is ParameterSource.COMMANDLINE:
                raise click.UsageError("Give --data-dir or --database-url, not both.")
            url = ""
        command(*args, place=DatabaseUrl(url, data_dir) if url else data_dir, **others)

    return with_place


server_url_option = click.option(
    "--url",
    envvar="APP_URL",
    type=HttpUrl(),
    default="http://127.0.0.1:3000",
    show_default=True,
    show_envvar=True,
    help="The server's address.",
)


def token_from_environment() -> str:
    """It is no flag, since other users can read a command line."""
    token = os.environ.get("ADMIN_TOKEN", "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise click.UsageError("Set ADMIN_TOKEN to the operator's token, in ASCII on one line.")
    return token
