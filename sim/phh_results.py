"""How a replayed hand ended, in its file's unit, and whether the file agrees."""

from collections.abc import Iterable
from typing import Any

from realtime.games.poker.hand import Hand
from sim.phh_record import UNKNOWN_STACK, Amount, Record


def result_of(record: Record, hand: Hand) -> dict[str, Any]:
    """A stack that was unknown at the start is null, and then `gains` says what each won."""
    starts = [record.chips(stack) for stack in record.fields.starting_stacks]
    ends = [player.stack for player in hand.players]
    result: dict[str, Any] = {}
    if not _agrees(record, ends):
        raked = _after_unstated_rake(record, hand)
        if raked and _agrees(record, raked):
            result["rake"], ends = record.amount(sum(ends) - sum(raked)), raked
        else:
            ours, theirs = map(record.amount, ends), record.fields.finishing_stacks or ()
            result["error"] = (
                f"it ends on the stacks {spelled(ours)}, but finishing_stacks is {spelled(theirs)}"
            )
    pairs = list(zip(starts, ends, strict=True))
    if UNKNOWN_STACK in starts:
        result["gains"] = [record.amount(end - start) for start, end in pairs]
    stacks = [None if start == UNKNOWN_STACK else record.amount(end) for start, end in pairs]
    return {"finishingStacks": stacks, **result}


def spelled(amounts: Iterable[Amount | None]) -> str:
    return f"[{', '.join('unknown' if amount is None else str(amount) for amount in amounts)}]"


def _agrees(record: Record, ends: list[int]) -> bool:
    """Some records split an odd chip into fractions: either whole chip beside one will do."""
    fields = record.fields
    return not fields.finishing_stacks or all(
        record.chips(start) == UNKNOWN_STACK or ours - 1 < theirs * record.chips_per_unit < ours + 1
        for start, ours, theirs in zip(
            fields.starting_stacks, ends, fields.finishing_stacks, strict=True
        )
    )


def _after_unstated_rake(record: Record, hand: Hand) -> list[int] | None:
    """PHH has no rake, but `winnings` are after it. They must be less, and go to our winners."""
    winnings, won = record.fields.winnings, hand.winnings()
    if not winnings or len(winnings) != len(hand.players) or record.fields.rake_percent:
        return None
    ends = []
    for player, amount in zip(hand.players, winnings, strict=True):
        ours, theirs = won.get(player.seat, 0), record.chips(amount)
        if theirs > ours or (ours and not theirs):
            return None
        ends.append(player.stack - ours + theirs)
    return ends
