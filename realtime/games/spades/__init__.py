"""Spades for two teams of two, with house rules."""

from realtime.games.spades.game import Spades
from realtime.games.spades.settings import SpadesSettings

__all__ = ["Spades", "SpadesSettings"]
