"""Plays poker: raises with a pair, calls what is cheap, and folds the rest."""

from typing import Any


def act(view: dict[str, Any], prompt: dict[str, Any]) -> dict[str, Any]:
    legal = {action["type"]: action for action in prompt["legal"]}
    mine = [card[0] for card in view["places"][view["mySeat"]]["cards"]]
    ranks = mine + [card[0] for card in view["board"]]
    paired = any(ranks.count(rank) > 1 for rank in mine)
    if paired and "raise" in legal and view["bet"] <= view["settings"]["bigBlind"]:
        return {"type": "raise", "amount": legal["raise"]["min"]}
    if "check" in legal:
        return {"type": "check"}
    return {"type": "call" if paired or 3 * view["toCall"] <= view["pot"] else "fold"}
