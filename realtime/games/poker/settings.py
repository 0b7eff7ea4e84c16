"""The settings of a poker table."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from msgspec import UNSET, Meta, UnsetType

from realtime.games.cash_settings import CashSettings, Chips, Percent, Positive, Seed, TurnSeconds


class PokerSettings(CashSettings, kw_only=True, frozen=True):
    drops_unknown: ClassVar[bool] = True

    small_blind: Chips
    big_blind: Positive
    ante: Chips | UnsetType = UNSET
    min_buy_in: Positive
    max_buy_in: Positive
    max_players: Annotated[int, Meta(ge=2, le=9)]
    rake_percent: Percent
    rake_cap: Chips
    rake_min_pot: Chips
    rake_requires_flop: bool
    turn_time_sec: TurnSeconds
    turn_timer_enabled: bool
    hosted_only: bool | UnsetType = UNSET
    show_hands: bool | UnsetType = UNSET
    deck_seed: Seed | UnsetType = UNSET

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.big_blind <= self.small_blind:
            yield "bigBlind", "bigBlind must be greater than smallBlind"
        yield from super().conflicts()
        if self.show_hands and not self.hosted_only:
            yield "showHands", "showHands requires hostedOnly"
