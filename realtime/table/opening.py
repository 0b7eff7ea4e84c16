"""The commands with which a table starts, is stored, and starts again when read back."""

from collections.abc import Mapping

from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.table import presence
from realtime.table.change import Change, Command
from realtime.table.formats.cash import Cash
from realtime.table.formats.match import Match
from realtime.table.leaving import Remove
from realtime.table.state import Prompt, Table


class Open(Command):
    def apply(self, table: Table, change: Change) -> None:
        table.format.opened(table, change)


class TakeSnapshot(Command):
    """Changes nothing, but lets the moves before it be forgotten."""

    def apply(self, table: Table, change: Change) -> None:
        pass


class Reopen(Command):
    """Every clock and window starts afresh, so that an outage costs nobody a turn or a seat."""

    is_stored = False

    def apply(self, table: Table, change: Change) -> None:
        presence.expect_everybody(table, change.now)
        table.format.reopened(table, change.now)
        for prompt in table.prompts.values():
            prompt.opened_at, prompt.due, prompt.paused = change.now, None, False
        change.starts_afresh = True
        for player_id in list(table.socket_observers):
            if player_id not in table.connected:
                Remove(player_id, None).apply(table, change)


def usual_format(game: Game, pause_seconds: float) -> Match | Cash:
    return Cash(pause_seconds=pause_seconds) if isinstance(game, ChipGame) else Match()


def stored_prompts(game: Game, turns: Mapping[int, int]) -> dict[int, Prompt]:
    return {seat: Prompt(turn, game.legal(seat), 0) for seat, turn in turns.items()}
