"""`tableside admin`: the link that opens the dashboard."""

from urllib.parse import quote

import click

from realtime.commands.options import SiteUrl, place_options
from realtime.runtime.operator_token import last_start
from realtime.runtime.place import Place


@click.command()
@place_options
@click.option(
    "--url", type=SiteUrl(), help="The server's address, if not the one that it last started at."
)
@click.option("--token", "token_only", is_flag=True, help="Print the token alone, for scripts.")
def admin(place: Place, url: str | None, token_only: bool) -> None:
    """Print the link to the operator's dashboard. The server may be running or not."""
    start = last_start(place)
    # A browser sends no fragment, so the token stays out of proxies' logs.
    link = f"{url or start.url}/admin#token={quote(start.token, safe='')}"
    click.echo(start.token if token_only else link)
