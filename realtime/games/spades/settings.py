"""What a host may choose for a table of Spades: a preset, and changes to it."""

from functools import cached_property
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, UnsetType

from realtime.games.settings import Settings
from realtime.games.spades.rules import PRESETS, Preset, Rules, show_rules
from realtime.games.spades.shapes import Bidding, Jokers

_WEEK_SECONDS = 7 * 24 * 3600
_PRESETS_SHOWN = {"x-presets": {name: show_rules(rules) for name, rules in PRESETS.items()}}


class SpadesSettings(Settings, kw_only=True, frozen=True, dict=True):
    """A rule that is left out has the preset's value. Null switches a limit off."""

    turn_time_sec: Annotated[int, Meta(ge=1, le=_WEEK_SECONDS)] | None = None
    rules: Annotated[Preset, Meta(description="The preset.", extra_json_schema=_PRESETS_SHOWN)] = (
        "partnership"
    )
    bidding: Annotated[
        Bidding | UnsetType,
        Meta(description="Whether partners' bids add up, or the second names the team's total."),
    ] = UNSET
    target_score: (
        Annotated[int, Meta(ge=1, le=10_000, description="Reaching this ends the game.")]
        | UnsetType
    ) = UNSET
    losing_score: (
        Annotated[int, Meta(ge=-10_000, le=-1, description="Falling to this ends the game.")]
        | UnsetType
        | None
    ) = UNSET
    max_hands: (
        Annotated[int, Meta(ge=1, le=100, description="The game ends after this many hands.")]
        | UnsetType
        | None
    ) = UNSET
    nil_points: (
        Annotated[int, Meta(ge=0, le=1000, description="What a nil wins or loses.")] | UnsetType
    ) = UNSET
    blind_nil: Annotated[
        bool | UnsetType,
        Meta(description="Whether a team 100 behind may bid nil unseen, for double."),
    ] = UNSET
    failed_nil_counts: Annotated[
        bool | UnsetType, Meta(description="Whether a failed nil's tricks help the partner.")
    ] = UNSET
    bag_limit: (
        Annotated[int, Meta(ge=1, le=100, description="This many bags cost 100 points.")]
        | UnsetType
        | None
    ) = UNSET
    # Above seven, both teams could be made to fail every hand, and stay level for ever.
    minimum_bid: (
        Annotated[int, Meta(ge=1, le=7, description="The least contract that a team may have.")]
        | UnsetType
        | None
    ) = UNSET
    ten_for_200: Annotated[
        bool | UnsetType, Meta(description="Whether making a contract of ten or more scores 200.")
    ] = UNSET
    first_trick_spades: Annotated[
        bool | UnsetType,
        Meta(description="Whether a player with none of the suit may trump the first trick."),
    ] = UNSET
    jokers: Annotated[
        Jokers | UnsetType,
        Meta(description="Two jokers as the top trumps; with `deuce`, the two of spades is third."),
    ] = UNSET

    @cached_property
    def in_force(self) -> Rules:
        chosen = {name: getattr(self, name) for name in Rules.__struct_fields__}
        changes = {name: value for name, value in chosen.items() if value is not UNSET}
        return msgspec.structs.replace(PRESETS[self.rules], **changes)
