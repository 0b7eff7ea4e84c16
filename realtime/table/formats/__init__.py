"""How a game is run at a table: as a match with fixed seats, or as a cash game."""
