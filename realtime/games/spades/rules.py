"""The rules in force at a table: one frozen value that the deal, scoring, bots and views read."""

from typing import Final, Literal

import msgspec

from realtime.games.spades.shapes import Bidding, Jokers, ShownRules

Preset = Literal["standard", "partnership"]

# These are the same at every table.
BLIND_NIL_DEFICIT: Final = 100
BAG_PENALTY: Final = 100
CARDS_PASSED: Final = 2


class Rules(msgspec.Struct, kw_only=True, frozen=True, rename="camel"):
    """`SpadesSettings` says what each of these means."""

    bidding: Bidding
    target_score: int
    losing_score: int | None
    max_hands: int | None = None
    nil_points: int
    blind_nil: bool
    failed_nil_counts: bool
    bag_limit: int | None = 10
    minimum_bid: int | None = None
    ten_for_200: bool = False
    first_trick_spades: bool
    jokers: Jokers = "none"


PRESETS: Final[dict[Preset, Rules]] = {
    "standard": Rules(
        bidding="individual",
        target_score=500,
        losing_score=-200,
        nil_points=100,
        blind_nil=False,
        failed_nil_counts=False,
        first_trick_spades=True,
    ),
    "partnership": Rules(
        bidding="team",
        target_score=250,
        losing_score=-250,
        nil_points=50,
        blind_nil=True,
        failed_nil_counts=True,
        first_trick_spades=False,
    ),
}


def show_rules(rules: Rules) -> ShownRules:
    shown: ShownRules = msgspec.to_builtins(rules)
    return shown


def read_rules(shown: ShownRules) -> Rules:
    return msgspec.convert(shown, Rules)
