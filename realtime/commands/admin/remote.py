"""Finding the running server, and calling its operator's routes."""

import functools
import os
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

import click
import httpx
from click.core import ParameterSource

from realtime.commands.admin.terminal import as_text, say
from realtime.commands.options import SiteUrl, place_options, token_from_environment
from realtime.runtime.operator_token import LastStart, last_start
from realtime.runtime.place import Place
from realtime.runtime.refusal import OperatorError

TIMEOUT_SECONDS = 30
PAGE_ROWS = 200

Row = dict[str, Any]


def locate(place: Place, url: str | None) -> LastStart:
    """The server's address and token. With both --url and ADMIN_TOKEN, it reads no data."""
    if url and os.environ.get("ADMIN_TOKEN", "").strip():
        return LastStart(url, token_from_environment())
    start = last_start(place)
    return LastStart(url or start.url, start.token)


class Remote:
    def __init__(self, server: LastStart) -> None:
        self._server = server

    def call(self, method: str, *path: str, body: Row | None = None, **query: Any) -> Any:
        url, token = self._server.url, self._server.token
        try:
            answer = httpx.request(
                method,
                "/".join([url, "api", *(quote(part.strip(), safe="") for part in path)]),
                params=query,
                json=body,
                headers={"Authorization": f"Bearer {token}"},
                timeout=TIMEOUT_SECONDS,
            )
        except UnicodeError:
            raise OperatorError("Some of what you typed is not valid text.") from None
        except httpx.HTTPError as error:
            message = f"Cannot reach the server at {url}: {error}. Start it, or give --url."
            raise OperatorError(message) from error
        return _content(answer, url)

    def act(self, method: str, *path: str, **body: Any) -> None:
        """Call an operator's route, and print what it says."""
        say(self.call(method, "admin", *path, body=body or None)["message"])

    def rows(self, name: str, limit: int, *, key: str = "", **query: Any) -> Iterator[Row]:
        """Up to `limit` of one of the operator's lists. It says so if there are more, or none."""
        seen = 0
        while True:
            count = min(PAGE_ROWS, limit - seen)
            page = self.call("GET", "admin", name, offset=seen, limit=count, **query)
            yield from page[key or name]
            seen += count
            if seen >= min(limit, page["total"]):
                break
        if page["total"] > limit:
            say(f"That is {limit:,} of {page['total']:,}. --limit shows more.", err=True)
        elif not page["total"]:
            say("There are none.", err=True)


def server_options(function: Callable[..., None]) -> Callable[..., None]:
    url_option = click.option(
        "--url",
        type=SiteUrl(),
        help="The server's address, if not the one that it last started at.",
    )
    return place_options(url_option(function))


def with_remote(function: Callable[..., None]) -> Callable[..., None]:
    """Pass a `Remote` first. Its options may come before the subcommand or after it."""

    @server_options
    @functools.wraps(function)
    def run(place: Place, url: str | None, **arguments: Any) -> None:
        context = click.get_current_context()
        earlier_place, earlier_url = context.obj or (place, None)
        sources = map(context.get_parameter_source, ("data_dir", "database_url"))
        if ParameterSource.COMMANDLINE not in sources:
            place = earlier_place
        function(Remote(locate(place, url or earlier_url)), **arguments)

    return run


limit_option = click.option(
    "--limit", type=click.IntRange(1), default=50, show_default=True, help="The most to list."
)


def _content(answer: httpx.Response, url: str) -> Any:
    try:
        content = answer.json()
    except ValueError:
        content = None
    if not isinstance(content, dict) or not (answer.is_success or "error" in content):
        raise OperatorError(f"{url} answered {answer.status_code}, but not as Tableside does.")
    if answer.status_code == 401:
        raise OperatorError(f"The server at {url} has another token. Give --url and ADMIN_TOKEN.")
    if not answer.is_success:
        raise OperatorError(as_text(content["error"]))
    return content
