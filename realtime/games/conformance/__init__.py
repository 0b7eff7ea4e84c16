"""Checks that a game keeps the promises that a table relies on. Call `check_game` from a test."""

from realtime.games.conformance.playouts import check_game
from realtime.games.conformance.promises import Nonconforming

__all__ = ["Nonconforming", "check_game"]
