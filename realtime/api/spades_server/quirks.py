"""What that server's clients expect of routes that are otherwise our own."""

from typing import Literal

from realtime.directory.listing import Row
from realtime.games.spades import Spades

# They name no game, and can show no other.
DEFAULT_GAME = Spades.name
LAST_PERSON_LEFT = "Left game. No human players remain — table terminated."


class RowWithRuleset(Row, kw_only=True):
    ruleset: Literal["Standard"]
