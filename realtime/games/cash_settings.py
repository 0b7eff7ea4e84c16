"""The settings that poker and arena have in common."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, UnsetType

from realtime.games.settings import Settings

Chips = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(gt=0)]
Percent = Annotated[float, Meta(ge=0, le=100)]
TurnSeconds = Annotated[int, Meta(gt=0, le=7 * 24 * 3600)]
Seed = Annotated[str, Meta(max_length=1024)]


class CashSettings(Settings, kw_only=True, frozen=True):
    # Each game declares these itself, because issues are reported in the order of its fields.
    if TYPE_CHECKING:
        min_buy_in: int
        max_buy_in: int
        max_players: int
        turn_time_sec: int
        turn_timer_enabled: bool
        deck_seed: str | UnsetType

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.max_buy_in < self.min_buy_in:
            yield "maxBuyIn", "maxBuyIn must be at least minBuyIn"
