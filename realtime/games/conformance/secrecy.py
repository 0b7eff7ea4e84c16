"""The check of secrecy for a game that does not say what its secrets are."""

from collections.abc import Sequence
from typing import Any

from realtime.games.conformance.moments import parts, sight, spelling, who
from realtime.games.conformance.promises import Nonconforming, viewers
from realtime.games.events import Event
from realtime.games.game import Game

_Piles = dict[str, list[bytes]]


def check_hands_are_private(deals: Sequence[tuple[Game, Sequence[Event]]]) -> None:
    """Find a dealt hand that another viewer is shown whole, knowing nothing of the game's cards.

    `deals` is the same first deal under several shuffles. A hand is a list that varies with the
    shuffle, and that its seat is told privately or sees where a spectator does not.
    """
    everybody = viewers(deals[0][0])
    seen = {
        viewer: _varying([_piles(sight(game, events, viewer)) for game, events in deals])
        for viewer in everybody
    }
    for seat in range(len(everybody) - 1):
        private = [_private_piles(game, events, seat) for game, events in deals]
        for hand in _varying(private).values():
            for viewer in everybody:
                for path, pile in seen[viewer].items():
                    if viewer != seat and all(map(_holds_all, pile, hand)):
                        raise Nonconforming(
                            f"{who(viewer)} is shown seat {seat}'s hand in {path}. "
                            "If that is meant, say what is hidden with `secrets`"
                        )


def _private_piles(game: Game, events: Sequence[Event], seat: int) -> _Piles:
    public = _piles(game.view(None))
    own = {path: pile for path, pile in _piles(game.view(seat)).items() if public.get(path) != pile}
    return own | _piles({"events": [item.payload for item in events if item.to == seat]})


def _piles(value: Any) -> _Piles:
    return {
        path: [spelling(item) for item in part]
        for path, part in parts(value)
        if part and isinstance(part, list | tuple)
    }


def _varying(shuffles: Sequence[_Piles]) -> dict[str, list[list[bytes]]]:
    """The piles that every shuffle has, and not always alike, as each shuffle has them."""
    found = {path: [piles.get(path, []) for piles in shuffles] for path in shuffles[0]}
    return {
        path: piles
        for path, piles in found.items()
        if all(piles) and any(pile != piles[0] for pile in piles)
    }


def _holds_all(pile: list[bytes], hand: list[bytes]) -> bool:
    return set(pile) >= set(hand)
