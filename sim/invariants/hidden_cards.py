"""No tabletop client is sent a face that its player could not see, or an id to follow a card by."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
import trio

from sim import invariants
from sim.invariants.copies import LobbyWitness
from sim.invariants.secrecy import Json

# Longer than a stall in each direction.
IN_FLIGHT_SECONDS = 120
_FACE = re.compile(rb"face-of-\w+")
_CODE = re.compile(r"\b[A2-9JQK][SHC]\b")


def face_of(code: str) -> str:
    """It is also the card's name."""
    return f"face-of-{code}"


def faces_in(value: Any) -> list[str]:
    """One for each card."""
    text = msgspec.json.encode(value)
    return [face.decode() for face in re.findall(rb'"faceImageUrl":"(face-of-\w+)"', text)]


class _Watch:
    def __init__(self, witness: LobbyWitness) -> None:
        self._witness = witness
        # Ids of cards that have since gone out of sight.
        self._retired: set[str] = set()

    def _check_hidden(self, where: str, value: Any) -> None:
        if found := _FACE.search(msgspec.json.encode(value)):
            detail = f"{found[0].decode()} was sent in {where}"
            self._witness.violate(invariants.NO_CARD_EXPOSED, detail)

    def _check_ids(self, ids: Iterable[str]) -> None:
        for id in ids:
            if id in self._retired or _CODE.search(id):
                detail = f"the id {id} names a card, or follows it out of sight"
                self._witness.violate(invariants.NO_CARD_EXPOSED, detail)


class PageWatch(_Watch):
    def __init__(self, witness: LobbyWitness) -> None:
        super().__init__(witness)
        self._felt: set[str] = set()
        self._hand: set[str] = set()
        self._looks: dict[str, tuple[Any, set[str]]] = {}

    def check(self, state: Json, me: str) -> None:
        own = state["players"][me]
        hidden = state | {
            "cards": [card for card in state["cards"].values() if card["rotation"][0]],
            "decks": [
                deck | {"top": None} if deck["isFaceUp"] else deck
                for deck in state["decks"].values()
            ],
            "players": state["players"] | {me: own | {"hand": None}},
        }
        for name, part in hidden.items():
            self._check_hidden(name, part)
        felt, hand = set(state["cards"]), {card["id"] for card in own["hand"]}
        self._retired |= (self._felt - felt) | (self._hand - hand - felt)
        self._check_ids(sorted((felt - self._felt) | (hand - self._hand)))
        self._felt, self._hand = felt, hand

    def looked(self, pile: str, cards: list[Json], state: Json) -> None:
        shuffled_at = state["decks"].get(pile.removeprefix("decks/"), {}).get("shuffledAt")
        ids = [card["id"] for card in cards]
        then, earlier = self._looks.get(pile, (shuffled_at, set()))
        if then != shuffled_at:
            self._retired |= earlier
        self._check_ids(ids)
        self._looks[pile] = shuffled_at, set(ids)


class StockWatch(_Watch):
    """A patch need not say that a face is up, if an earlier one did, from either side."""

    def __init__(self, witness: LobbyWitness, me: str) -> None:
        super().__init__(witness)
        self._me = me
        self._told_up: dict[str, bool] = {}
        self._turned_up_at: dict[str, float] = {}
        # It goes on calling a card that it has handled by the same name.
        self._own_names: set[str] = set()

    def wrote(self, patch: Json) -> None:
        self._own_names |= patch.get("cards", {}).keys()
        self._own_names |= (patch.get("players", {}).get(self._me) or {}).get("tray", {}).keys()
        for id, entity in (patch.get("cards", {}) | patch.get("decks", {})).items():
            if _says_up(entity or {}):
                self._turned_up_at[id] = trio.current_time()

    def check(self, patch: Json) -> None:
        cards, decks, players = (patch.get(name) or {} for name in ("cards", "decks", "players"))
        self._check_ids(id for id in cards if cards[id] and id not in self._own_names)
        for id, card in cards.items():
            if card is None:
                self._retired.add(id)
            elif not self._is_up(id, card):
                self._check_hidden("a face-down card", card)
        for id, deck in decks.items():
            listed = (deck or {}).get("cards", [])
            self._check_hidden("a pile", listed[self._is_up(id, deck or {}) :])
            self._check_ids(card["id"] for card in listed)
            self._retired.update(card["id"] for card in listed)
        for id, row in players.items():
            if id != self._me:
                self._check_hidden("another's hand", row)
                self._check_ids((row or {}).get("tray", {}))
        self._check_hidden("a bag", patch.get("pieces"))
        for piece in (patch.get("pieces") or {}).values():
            self._check_ids(item["code"] for item in (piece or {}).get("contents", []))

    def _is_up(self, id: str, entity: Json) -> bool:
        if (up := _says_up(entity)) is not None:
            self._told_up[id] = up
            return up
        lately = trio.current_time() - IN_FLIGHT_SECONDS
        return self._told_up.get(id, False) or self._turned_up_at.get(id, lately) > lately


def _says_up(entity: Json) -> bool | None:
    if "isFaceUp" in entity:
        return bool(entity["isFaceUp"])
    is_card = "cards" not in entity and entity.get("rotation")
    return entity["rotation"][0] == 0 if is_card else None
