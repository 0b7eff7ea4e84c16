"""Who meets whom in a round. Whoever is left out has a bye."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

# Looking for pairs stops after this many tries, which take a few milliseconds.
_MOST_TRIES = 5000


def rounds_for_all_to_meet(count: int) -> int:
    return count - 1 + count % 2


def circle_pairs(count: int, round_index: int) -> list[tuple[int, int]]:
    """One stays put while the others turn round, so that every two meet once."""
    turning = rounds_for_all_to_meet(count)
    pairs = [
        ((round_index + offset) % turning, (round_index - offset) % turning)
        for offset in range(1, (turning + 1) // 2)
    ]
    return pairs if count % 2 else [(round_index, turning), *pairs]


def fresh_pairs(
    best_first: Sequence[Item], have_met: Callable[[Item, Item], bool]
) -> list[tuple[Item, Item]] | None:
    """Pair an even number, each with the nearest below that leaves no repeat. None if none does."""
    tries = 0

    def pair_up(left: Sequence[Item]) -> list[tuple[Item, Item]] | None:
        nonlocal tries
        if not left:
            return []
        for index in range(1, len(left)):
            tries += 1
            if tries > _MOST_TRIES:
                return None
            if not have_met(left[0], left[index]):
                others = pair_up([*left[1:index], *left[index + 1 :]])
                if others is not None:
                    return [(left[0], left[index]), *others]
        return None

    return pair_up(best_first)


def fresh_groups(
    items: Sequence[Item], size: int, meetings: Callable[[Item, Item], int]
) -> list[list[Item]]:
    """Fill each group in turn with whoever has met its members least, the earliest of equals."""
    left, groups = list(items), []
    while len(left) >= size:
        group, repeats = [left.pop(0)], [0] * len(left)
        while len(group) < size:
            repeats = [n + meetings(group[-1], item) for n, item in zip(repeats, left, strict=True)]
            index = repeats.index(min(repeats))
            group.append(left.pop(index))
            repeats.pop(index)
        groups.append(group)
    return groups
