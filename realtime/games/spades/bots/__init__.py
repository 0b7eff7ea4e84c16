"""The built-in Spades players. Each sees only its own view."""
