"""Brings a stored game of version 1, which knew one set of rules and no jokers, up to date."""

from typing import Any

from realtime.games.spades.cards import ACE_OF_SPADES


def from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    deal, history = state["current"], state["board"]["history"]
    deal["hands"] = [_renumbered(hand) for hand in deal["hands"]]
    for pile in ("passed", "trick"):
        deal[pile] = _renumbered(deal[pile])
    for trick in deal["tricks"] + [hand["last_trick"] for hand in history]:
        trick["cards"] = _renumbered(trick["cards"])
    for hand in history:
        for team in hand["teams"]:
            team["bag_limit"] = 10
    return state


def _renumbered(cards: list[int]) -> list[int]:
    """Version 1 counted from the ace of spades."""
    return [card + ACE_OF_SPADES for card in cards]
