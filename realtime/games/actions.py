"""Actions, and the lists of legal ones that prompts carry."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

# A dict. Games may describe theirs with TypedDicts, which mypy counts as mappings only.
Action = Mapping[str, Any]

_RANGE_KEYS = frozenset({"min", "max", "choose", "from"})
_TEMPLATE_KEYS = _RANGE_KEYS | {"amount", "cards"}


class IllegalAction(Exception):
    """The player's mistake, not ours. `untimely` marks an action that is wrong only for now."""

    def __init__(self, message: str, *, untimely: bool = False) -> None:
        super().__init__(message)
        self.untimely = untimely


def match_action(action: Action, legal: Sequence[Action]) -> Action | None:
    """Return the game's own spelling of `action`, or None if `legal` does not allow it."""
    if action in legal:
        entry = legal[legal.index(action)]
        if "min" not in entry and "choose" not in entry and _same_kinds(action, entry):
            return entry
    fixed = _fixed_part(action)
    for entry in legal:
        if ("min" in entry or "choose" in entry) and (own := _fixed_part(entry)) == fixed:
            filled = _fill_amount(action, entry) if "min" in entry else _fill_cards(action, entry)
            if filled is not None:
                return own | filled
    return None


def repeats(action: Action, accepted: Action) -> bool:
    """Whether `action` is what `match_action` turned into `accepted`."""
    bare = {key: value for key, value in action.items() if key not in _RANGE_KEYS}
    return match_action(bare, [accepted]) is not None


def random_action(legal: Sequence[Action], rng: Random) -> Action:
    """Pick any legal action, filling in an amount or cards where the entry asks for them."""
    entry = rng.choice(legal)
    if "min" in entry:
        return _fixed_part(entry) | {"amount": rng.randint(entry["min"], entry["max"])}
    if "choose" in entry:
        return _fixed_part(entry) | {"cards": rng.sample(entry["from"], entry["choose"])}
    return entry


def _same_kinds(action: Action, entry: Action) -> bool:
    # Python holds that True == 1; JSON does not.
    for key, value in entry.items():
        if (value.__class__ is bool) is not (action[key].__class__ is bool):
            return False
    return True


def _fixed_part(action: Action) -> dict[str, Any]:
    return {key: value for key, value in action.items() if key not in _TEMPLATE_KEYS}


def _fill_amount(action: Action, entry: Action) -> dict[str, Any] | None:
    amount = action.get("amount")
    if isinstance(amount, bool) or not isinstance(amount, int | float):
        return None
    if not entry["min"] <= amount <= entry["max"] or amount != int(amount):
        return None
    return {"amount": int(amount)}


def _fill_cards(action: Action, entry: Action) -> dict[str, Any] | None:
    cards = action.get("cards")
    if not isinstance(cards, list) or len(cards) != entry["choose"]:
        return None
    left = list(entry["from"])
    chosen = []
    for card in cards:
        if isinstance(card, bool) or card not in left:
            return None
        chosen.append(left.pop(left.index(card)))
    return {"cards": chosen}
