"""`tableside admin`: the link that opens the dashboard, and the operator's acts as subcommands."""

from urllib.parse import quote

import click

from realtime.commands.admin import access, games, players, records
from realtime.commands.admin.remote import locate, server_options
from realtime.runtime.place import Place


@click.group(invoke_without_command=True)
@server_options
@click.option("--token", "token_only", is_flag=True, help="Print the token alone, for scripts.")
@click.pass_context
def admin(context: click.Context, place: Place, url: str | None, token_only: bool) -> None:
    """Print the link to the operator's dashboard, or act on a running server.

    The address and the token come from where the data is, or else from --url and ADMIN_TOKEN.
    """
    if context.invoked_subcommand is not None:
        if token_only:
            raise click.UsageError("--token only prints the token. To give one, set ADMIN_TOKEN.")
        context.obj = place, url
        return
    start = locate(place, url)
    # A browser sends no fragment, so the token stays out of proxies' logs.
    link = f"{start.url}/admin#token={quote(start.token, safe='')}"
    click.echo(start.token if token_only else link)


for _module in (players, records, games, access):
    for _command in _module.COMMANDS:
        admin.add_command(_command)
