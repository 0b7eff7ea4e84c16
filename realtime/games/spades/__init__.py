"""Partnership Spades, with nil, blind nil and bags, played to 250."""

from realtime.games.spades.game import Spades, SpadesSettings

__all__ = ["Spades", "SpadesSettings"]
