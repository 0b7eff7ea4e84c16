"""Looks for hidden cards in all that a viewer is given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import msgspec

from realtime.games.conformance.promises import Nonconforming, viewers
from realtime.games.events import PLAYERS, SPECTATORS, Event
from realtime.games.game import Game

# The JSON values that a seat, or a spectator (None), must not be shown at this moment.
Secrets = Callable[[Any, int | None], Iterable[Any]]

_Piles = dict[str, list[bytes]]

_spelling = msgspec.json.Encoder(order="sorted").encode


def check_secrets(game: Game, events: Sequence[Event], summary: Any, secrets: Secrets) -> None:
    for viewer in viewers(game):
        hidden = {_spelling(value) for value in secrets(game, viewer)}
        for path, value in _parts(_sight(game, events, viewer) | {"summary": summary}, ""):
            if _spelling(value) in hidden:
                raise Nonconforming(f"{_who(viewer)} is shown {value} in {path}")


def check_hands_are_private(deals: Sequence[tuple[Game, Sequence[Event]]]) -> None:
    """Find a dealt hand that another viewer is shown whole, knowing nothing of the game's cards.

    `deals` is the same first deal under several shuffles. A hand is a list that varies with the
    shuffle, and that its seat is told privately or sees where a spectator does not.
    """
    everybody = viewers(deals[0][0])
    seen = {
        viewer: _varying([_piles(_sight(game, events, viewer)) for game, events in deals])
        for viewer in everybody
    }
    for seat in range(len(everybody) - 1):
        private = [_private_piles(game, events, seat) for game, events in deals]
        for hand in _varying(private).values():
            for viewer in everybody:
                for path, pile in seen[viewer].items():
                    if viewer != seat and all(map(_holds_all, pile, hand)):
                        raise Nonconforming(
                            f"{_who(viewer)} is shown seat {seat}'s hand in {path}. "
                            "If that is meant, say what is hidden with `secrets`"
                        )


def _sight(game: Game, events: Sequence[Event], viewer: int | None) -> dict[str, Any]:
    audience = (None, SPECTATORS) if viewer is None else (None, PLAYERS, viewer)
    return {
        "view": game.view(viewer),
        "legal": [] if viewer is None else game.legal(viewer),
        "events": [item.payload for item in events if item.to in audience],
    }


def _private_piles(game: Game, events: Sequence[Event], seat: int) -> _Piles:
    public = _piles(game.view(None))
    own = {path: pile for path, pile in _piles(game.view(seat)).items() if public.get(path) != pile}
    return own | _piles({"events": [item.payload for item in events if item.to == seat]})


def _piles(value: Any) -> _Piles:
    return {
        path: [_spelling(item) for item in part]
        for path, part in _parts(value, "")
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


def _parts(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    yield path.removeprefix("."), value
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _parts(item, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _parts(item, f"{path}[{index}]")


def _who(viewer: int | None) -> str:
    return "A spectator" if viewer is None else f"Seat {viewer}"
