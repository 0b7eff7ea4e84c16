"""Reads one no-limit hand of a Poker Hand History file into checked values.

The rules work in whole chips. So a hand with fractions is played with a cent as its chip, or
with a smaller part if it needs one, and no amount is ever rounded.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Final, NamedTuple

import msgspec
from msgspec import Meta

from realtime.games.cash_settings import Percent
from realtime.games.validation import MAX_EXACT_INTEGER

# One deck deals no more.
MAX_PLAYERS: Final = 23
MAX_DECIMALS: Final = 8
# The chips of a stack that the file gives as `inf`: more than anybody can bet.
UNKNOWN_STACK: Final = 10**30

Amount = int | Decimal

_CARDS: Final = r"(?:[2-9TJQKA?][cdhs?])+"
_PLAYER: Final = r"p(?P<player>[1-9][0-9]?)"
_STEP_PATTERNS: Final = (
    re.compile(rf"d (?P<verb>dh) {_PLAYER} (?P<cards>{_CARDS})"),
    re.compile(rf"d (?P<verb>db) (?P<cards>{_CARDS})"),
    re.compile(rf"{_PLAYER} (?P<verb>f|cc)"),
    re.compile(rf"{_PLAYER} (?P<verb>cbr) (?P<amount>[0-9]{{0,16}}\.?[0-9]{{1,40}})"),
    re.compile(rf"{_PLAYER} (?P<verb>sm)(?: (?P<cards>{_CARDS}|-))?"),
)


class BadHand(Exception):
    """The record is malformed, or breaks the rules."""


class Fields(msgspec.Struct, kw_only=True):
    """In the file's own unit. As in PokerKit, a negative blind is posted to be dealt in."""

    antes: list[Amount]
    ante_trimming_status: bool = False
    blinds_or_straddles: list[Amount]
    min_bet: Amount
    starting_stacks: Annotated[list[Amount], Meta(min_length=2, max_length=MAX_PLAYERS)]
    actions: list[str]
    finishing_stacks: list[Amount] | None = None
    winnings: list[Amount] | None = None
    currency: object = None
    currency_symbol: object = None
    rake_percent: Percent = msgspec.field(default=0, name="_rake_percent")
    rake_cap: Amount = msgspec.field(default=0, name="_rake_cap")


class Step(NamedTuple):
    place: str  # Names the action in a message.
    verb: str  # "dh", "db", "f", "cc", "cbr", "sm" or "muck".
    seat: int  # p1 is 0. The dealer is -1.
    cards: tuple[str, ...]
    amount: Amount


class Record(NamedTuple):
    fields: Fields
    steps: list[Step]
    chips_per_unit: int

    def chips(self, amount: Amount) -> int:
        return UNKNOWN_STACK if _is_unknown(amount) else int(amount * self.chips_per_unit)

    def amount(self, chips: int) -> Amount:
        whole, rest = divmod(chips, self.chips_per_unit)
        return Decimal(chips) / self.chips_per_unit if rest else whole


def read_record(toml: object) -> Record:
    """`toml` has its floats as decimals."""
    try:
        fields = msgspec.convert(toml, Fields, builtin_types=[Decimal])
    except msgspec.ValidationError as fault:
        raise BadHand(str(fault)) from None
    players = len(fields.starting_stacks)
    for name in ("antes", "blinds_or_straddles", "finishing_stacks"):
        amounts = getattr(fields, name)
        if amounts is not None and len(amounts) != players:
            raise BadHand(f"{name} has {len(amounts)} entries for {players} players")
    steps = _read_steps(fields)
    played: dict[str, Iterable[Amount]] = {
        "antes": fields.antes,
        "blinds_or_straddles": [Decimal(blind).copy_abs() for blind in fields.blinds_or_straddles],
        "min_bet": [fields.min_bet],
        "starting_stacks": _known(fields.starting_stacks),
        "_rake_cap": [fields.rake_cap],
        **{step.place: [step.amount] for step in steps if step.verb == "cbr"},
    }
    for name, amounts in played.items():
        _check_range(name, amounts)
    _check_range("finishing_stacks", _known(fields.finishing_stacks))
    _check_range("winnings", fields.winnings or ())
    if not all(fields.starting_stacks):
        raise BadHand("starting_stacks has a player with no chips")
    if not fields.min_bet:
        raise BadHand("min_bet must be above 0")
    decimals = max(_decimals(name, amounts) for name, amounts in played.items())
    return Record(fields, steps, 10 ** max(decimals, 2) if decimals or _is_money(fields) else 1)


def _is_unknown(stack: Amount) -> bool:
    return isinstance(stack, Decimal) and stack.is_infinite() and stack > 0


def _known(stacks: list[Amount] | None) -> list[Amount]:
    return [stack for stack in stacks or () if not _is_unknown(stack)]


def _check_range(name: str, amounts: Iterable[Amount]) -> None:
    for amount in amounts:
        if Decimal(amount).is_nan() or not 0 <= amount <= MAX_EXACT_INTEGER:
            raise BadHand(f"{name}: an amount is from 0 to {MAX_EXACT_INTEGER}, not {amount}")


def _decimals(name: str, amounts: Iterable[Amount]) -> int:
    """How many decimal places the amounts need. 3.50 needs one."""
    places = 0
    for amount in amounts:
        while round(amount, places) != amount:
            places += 1
            if places > MAX_DECIMALS:
                raise BadHand(f"{name}: {amount} has more than {MAX_DECIMALS} decimal places")
    return places


def _is_money(fields: Fields) -> bool:
    """Whether a pot of whole amounts is split to the cent. Tournaments name a currency too."""
    ends = _known(fields.finishing_stacks)
    ends_whole = bool(ends) and all(stack == int(stack) for stack in ends)
    return bool(fields.currency or fields.currency_symbol) and not ends_whole


def _read_steps(fields: Fields) -> list[Step]:
    steps = []
    for number, action in enumerate(fields.actions, 1):
        text = " ".join(action.partition("#")[0].split())
        if text:
            place = f"action {number} ({text[:40]!r})"
            steps.append(_read_step(text, place, len(fields.starting_stacks)))
    return steps


def _read_step(text: str, place: str, players: int) -> Step:
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _STEP_PATTERNS)), None)
    if found is None:
        raise BadHand(
            f"{place}: expected one like 'd dh p1 AsTd', 'd db 2c7d9c', 'p1 f', 'p1 cc',"
            " 'p1 cbr 1027.50' or 'p1 sm AsTd', in that letter case"
        )
    parts = found.groupdict()
    seat = int(parts.get("player", 0)) - 1
    if seat >= players:
        raise BadHand(f"{place}: the hand has only {players} players")
    verb = "muck" if parts["verb"] == "sm" and parts["cards"] is None else parts["verb"]
    cards = tuple(re.findall("..", parts.get("cards") or ""))
    return Step(place, verb, seat, cards, Decimal(parts.get("amount", 0)))
