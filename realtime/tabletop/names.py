"""Lobby names. A name is the only key to its table, so a random one must be unguessable."""

import re
from random import Random

from realtime.tabletop import limits

NAME_PATTERN = "[a-z0-9]+(-[a-z0-9]+)*"

_COLOURS = ("amber", "azure", "coral", "ivory", "jade", "lilac", "ochre", "russet", "sable", "teal")
_ANIMALS = ("badger", "crane", "gecko", "heron", "ibex", "lynx", "marten", "newt", "stoat", "wren")


def is_name(text: str) -> bool:
    return len(text) <= limits.NAME_LENGTH and re.fullmatch(NAME_PATTERN, text) is not None


def roll_name(rng: Random) -> str:
    return f"{rng.choice(_COLOURS)}-{rng.choice(_ANIMALS)}-{rng.getrandbits(64):016x}"
