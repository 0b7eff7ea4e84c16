"""Reads one no-limit hand of a Poker Hand History file into checked values."""

import re
from typing import Annotated, Final, NamedTuple

import msgspec
from msgspec import Meta

from realtime.games.cash_settings import Percent
from realtime.games.validation import MAX_EXACT_INTEGER

_Amount = Annotated[float, Meta(ge=0, le=MAX_EXACT_INTEGER)]
# As in PokerKit, a negative blind is one that a player posts to be dealt in.
_Blind = Annotated[float, Meta(ge=-MAX_EXACT_INTEGER, le=MAX_EXACT_INTEGER)]

_CARDS: Final = r"(?:[2-9TJQKA?][cdhs?])+"
_PLAYER: Final = r"p(?P<player>[1-9])"
_STEP_PATTERNS: Final = (
    re.compile(rf"d (?P<verb>dh) {_PLAYER} (?P<cards>{_CARDS})"),
    re.compile(rf"d (?P<verb>db) (?P<cards>{_CARDS})"),
    re.compile(rf"{_PLAYER} (?P<verb>f|cc)"),
    re.compile(rf"{_PLAYER} (?P<verb>cbr) (?P<amount>[0-9]{{1,16}})(?:\.0+)?"),
    re.compile(rf"{_PLAYER} (?P<verb>sm)(?: (?P<cards>{_CARDS}|-))?"),
)


class BadHand(Exception):
    """The record is malformed, breaks the rules, or is of a kind that Tableside does not deal."""


class Record(msgspec.Struct, kw_only=True):
    antes: list[_Amount]
    ante_trimming_status: bool = False
    blinds_or_straddles: list[_Blind]
    min_bet: _Amount
    starting_stacks: Annotated[list[_Amount], Meta(min_length=2, max_length=9)]
    actions: list[str]
    finishing_stacks: list[_Amount] | None = None
    rake_percent: Percent = msgspec.field(default=0, name="_rake_percent")
    rake_cap: _Amount = msgspec.field(default=0, name="_rake_cap")


class Step(NamedTuple):
    place: str  # Names the action in a message.
    verb: str  # "dh", "db", "f", "cc", "cbr", "sm" or "muck".
    seat: int  # p1 is 0. The dealer is -1.
    cards: tuple[str, ...]
    amount: int


def read_record(fields: object) -> Record:
    try:
        record = msgspec.convert(fields, Record)
    except msgspec.ValidationError as fault:
        raise BadHand(str(fault)) from None
    players = len(record.starting_stacks)
    for name in ("antes", "blinds_or_straddles", "finishing_stacks"):
        amounts = getattr(record, name)
        if amounts is not None and len(amounts) != players:
            raise BadHand(f"{name} has {len(amounts)} entries for {players} players")
    for name in ("antes", "blinds_or_straddles", "starting_stacks"):
        if any(amount % 1 for amount in getattr(record, name)):
            raise BadHand(f"{name} has a fraction, and Tableside plays with whole chips")
    if not all(record.starting_stacks):
        raise BadHand("starting_stacks has a player with no chips")
    return record


def read_steps(record: Record) -> list[Step]:
    steps = []
    for number, action in enumerate(record.actions, 1):
        text = " ".join(action.partition("#")[0].split())
        if text:
            steps.append(_read_step(text, f"action {number} ({text[:40]!r})", record))
    return steps


def _read_step(text: str, place: str, record: Record) -> Step:
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _STEP_PATTERNS)), None)
    if found is None:
        raise BadHand(
            f"{place}: expected one like 'd dh p1 AsTd', 'd db 2c7d9c', 'p1 f', 'p1 cc',"
            " 'p1 cbr 20' (whole chips) or 'p1 sm AsTd', in that letter case"
        )
    parts = found.groupdict()
    seat = int(parts.get("player", 0)) - 1
    if seat >= len(record.starting_stacks):
        raise BadHand(f"{place}: the hand has only {len(record.starting_stacks)} players")
    verb = "muck" if parts["verb"] == "sm" and parts["cards"] is None else parts["verb"]
    cards = tuple(re.findall("..", parts.get("cards") or ""))
    return Step(place, verb, seat, cards, int(parts.get("amount", 0)))
