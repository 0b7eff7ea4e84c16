"""A class of keyed bots, left to play for a simulated day."""
