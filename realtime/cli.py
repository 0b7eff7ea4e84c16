"""The `tableside` command."""

import gc
import importlib
from typing import Any

import click

from realtime.games.catalogue import BadPlugin
from realtime.runtime.refusal import OperatorError

# Loaded by name: each starts faster for it, and the server never imports the simulator.
_SUBCOMMANDS = {
    "serve": "realtime.commands.serve:serve",
    "sim": "sim.cli:sim",
    "bot": "realtime.commands.bot:bot",
    "new": "realtime.commands.new:new",
    "lobby": "realtime.commands.lobby:lobby",
    "admin": "realtime.commands.admin:admin",
    "doctor": "realtime.commands.doctor:doctor",
    "backup": "realtime.commands.backup:backup",
    "restore": "realtime.commands.backup:restore",
    "reset-password": "realtime.commands.reset_password:reset_password",
}


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUBCOMMANDS:
            return None
        module, name = _SUBCOMMANDS[cmd_name].split(":")
        # Modules leave almost no garbage, and looking for it takes a fifth of the start-up.
        gc.disable()
        try:
            command: click.Command = getattr(importlib.import_module(module), name)
        finally:
            gc.enable()
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (OperatorError, BadPlugin) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tableside")
def main() -> None:
    """A self-hosted realtime server for card tables."""
