"""A table's view, whatever its game."""

from typing import Annotated

from msgspec import Meta

from realtime.api.openapi.arena import ArenaView
from realtime.api.openapi.frame import InPlay, WaitingView
from realtime.api.openapi.poker import PokerView
from realtime.api.openapi.schemas import AnyOf
from realtime.api.openapi.spades import SpadesView

DESCRIBED_GAMES = ("spades", "poker", "arena")


class PluginView(InPlay):
    """A plug-in game adds keys of its own."""

    gameType: Annotated[str, Meta(extra_json_schema={"not": {"enum": list(DESCRIBED_GAMES)}})]


class TableView(AnyOf):
    """A table, as the caller may see it."""

    options = (WaitingView, SpadesView, PokerView, ArenaView, PluginView)
