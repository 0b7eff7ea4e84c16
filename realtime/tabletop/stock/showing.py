"""A view in the shape that the stock client draws. It adds nothing to what the view tells."""

from typing import Any, NamedTuple

from realtime.tabletop import limits
from realtime.tabletop.rules.tabletop import Key
from realtime.tabletop.rules.tree import Tree, without
from realtime.tabletop.rules.turn import CARD_PREFIX, MARK
from realtime.tabletop.stock.names import Names

# The client will not put a card with no face on a pile, so a hidden face is shown as a back.
BACK = "gen:std52/back"
_HIDDEN = {"faceImageUrl": BACK}


class Contents(NamedTuple):
    """Stands for a pile's or a bag's list, whose tickets are made only as it is sent."""

    key: Key
    size: int
    top: Tree | None = None
    face_up: bool = False

    def listed(self, names: Names) -> list[Tree]:
        tickets = names.fresh_tickets(self.key, min(self.size, limits.PILE_CARDS))
        if self.key[0] == "pieces":
            return [{"kind": "card", "code": ticket, "face": BACK} for ticket in tickets]
        cards = [{"id": CARD_PREFIX + ticket, **_HIDDEN} for ticket in tickets]
        if self.top:
            cards[0] |= _card(self.top)
        return cards if self.face_up else cards[::-1]


def stock_shape(key: Key, seen: Tree, names: Names) -> Tree:
    match key[0]:
        case "cards":
            return _card(seen)
        case "decks":
            cards = Contents(key, seen["count"], seen.get("top"), seen["isFaceUp"])
            fields = without(seen, "count", "top", "isHome", "fleeting")
            return fields | {"id": names.name(key), "cards": cards}
        case "pieces" if seen.get("kind") == "bag":
            return without(seen, "count") | {"contents": Contents(key, seen["count"])}
        case "players":
            fields = without(seen, "held", "hand", "awaySince", "votes")
            return fields | {"id": names.name(key), "tray": _tray(seen, names)}
        case "overlays" | "snapPoints":
            return seen | {"id": key[1]}
    return seen


def with_tickets(entity: Any, names: Names) -> Any:
    if isinstance(entity, dict):
        for field in ("cards", "contents"):
            if isinstance(contents := entity.get(field), Contents):
                return entity | {field: contents.listed(names)}
    return entity


def _card(seen: Tree) -> Tree:
    back = seen["backImageUrl"]
    card = without(seen, "id", "faceUp", *([] if back else ["backImageUrl"]))
    return {"faceImageUrl": back or BACK} | card


def _tray(row: Tree, names: Names) -> Tree:
    if "hand" in row:
        return {names.name(("cards", card["id"])): _card(card) for card in row["hand"]}
    return {f"{MARK}{place}": _HIDDEN for place in range(row["held"])}
