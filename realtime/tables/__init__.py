"""Seats, observers, links, timers, bots and history, written once for every game."""
