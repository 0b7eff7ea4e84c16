"""Bots against each other, on duplicate deals and with no server."""

from sim.duel.command import duel

__all__ = ["duel"]
