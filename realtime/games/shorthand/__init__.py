"""How a game may tell a move to lean clients in a few bytes. See docs/lean-protocol.md."""

from realtime.games.shorthand.phrases import Shorthand, arg, each, edit, viewed

__all__ = ["Shorthand", "arg", "each", "edit", "viewed"]
