"""How Tableside's costs grow: `python -m bench.growth`."""
