"""No-limit Texas hold'em."""

from realtime.games.poker.game import Poker
from realtime.games.poker.settings import PokerSettings

__all__ = ["Poker", "PokerSettings"]
