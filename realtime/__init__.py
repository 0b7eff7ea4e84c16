"""Tableside: a realtime server for card tables."""
