"""The settings of an arena table."""

from typing import Annotated, ClassVar

from msgspec import UNSET, Meta, UnsetType

from realtime.games.cash_settings import CashSettings, Chips, Percent, Positive, Seed, TurnSeconds


class ArenaSettings(CashSettings, kw_only=True, frozen=True):
    drops_unknown: ClassVar[bool] = True

    min_buy_in: Positive
    max_buy_in: Positive
    max_players: Annotated[int, Meta(ge=2, le=8)]
    rake_percent: Percent
    rake_cap: Chips
    turn_time_sec: TurnSeconds
    turn_timer_enabled: bool
    score_target: Positive
    deck_seed: Seed | UnsetType = UNSET
