"""Tableside's own protocol. Routes that a specification shares with us are here too."""
