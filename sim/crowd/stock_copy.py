"""The stock tabletop client's moves, as the patches that it makes from its copy of the table."""

from collections.abc import Callable
from copy import deepcopy
from random import Random

from sim.invariants.copies import merge
from sim.invariants.secrecy import Json

FACE_DOWN = [180, 0, 0]
_OF_A_CARD = ("faceImageUrl", "backImageUrl", "orientation")


def combined(pending: Json, patch: Json) -> Json:
    """How the client joins a patch to one that its throttle is holding back."""
    result = deepcopy(pending)
    for name, entities in patch.items():
        waiting = result.setdefault(name, {})
        for id, entity in entities.items():
            waiting[id] = waiting[id] | entity if entity and waiting.get(id) else entity
    return result


class StockCopy:
    """Each move gives a patch, which the caller must `apply` before making the next."""

    def __init__(self, id: str, rng: Random) -> None:
        self.id = id
        self.state: Json = {}
        self._rng = rng

    def apply(self, patch: Json) -> None:
        merge(self.state, deepcopy(patch))

    @property
    def tray(self) -> Json:
        tray: Json = self.state.get("players", {}).get(self.id, {}).get("tray", {})
        return tray

    def spot(self) -> list[float]:
        return [self._rng.randrange(-20, 20), 0.26, self._rng.randrange(-12, 12)]

    def claim(self, seat: int) -> list[Json]:
        first: Json = {}
        second: Json = {"players": {f"seat{seat}": None, self.id: {"seat": seat, "tray": {}}}}
        for name in ("decks", "pieces", "cards"):
            for old, entity in self.state.get(name, {}).items():
                if f":seat{seat}:" in old:
                    new = old.replace(f":seat{seat}:", f":{self.id}:")
                    renamed = entity | {"id": new} if "id" in entity else entity
                    (second if first else first).setdefault(name, {}).update(
                        {old: None, new: renamed}
                    )
        return [patch for patch in (first, second) if patch]

    def draw(self, pile: str, count: int = 1) -> Json:
        deck = self.state["decks"][pile]
        rest, rotation = list(deck["cards"]), [0, 0, 0] if deck.get("isFaceUp") else FACE_DOWN
        drawn = [rest.pop(0 if deck.get("isFaceUp") else -1) for _ in range(min(count, len(rest)))]
        place = {"position": self.spot(), "rotation": rotation}
        cards = {self._free_name(card["id"]): _face(card) | place for card in drawn}
        return {"decks": {pile: {"cards": rest}}, "cards": cards}

    def spread(self, pile: str) -> Json:
        cards = self.draw(pile, len(self.state["decks"][pile]["cards"]))["cards"]
        return {"decks": {pile: None}, "cards": dict(reversed(cards.items()))}

    def shuffle(self, pile: str) -> Json:
        cards = self.state["decks"][pile]["cards"]
        mixed = {"cards": self._rng.sample(cards, len(cards))}
        return {"decks": {pile: mixed | {"shuffledAt": self._rng.getrandbits(40)}}}

    def flip_pile(self, pile: str) -> Json:
        return {"decks": {pile: {"isFaceUp": not self.state["decks"][pile].get("isFaceUp")}}}

    def drag(self, card: str) -> Json:
        return {"cards": {card: {"position": self.spot()}}}

    def flip(self, card: str) -> Json:
        down = self.state["cards"][card].get("rotation", [0])[0] == 180
        return {"cards": {card: {"rotation": [0 if down else 180, 0, 0]}}}

    def take(self, card: str) -> Json:
        tray = {card: self.state["cards"][card]}
        return {"cards": {card: None}, "players": {self.id: {"tray": tray}}}

    def play(self, card: str) -> list[Json]:
        laid = self.tray[card] | {"position": self.spot(), "rotation": FACE_DOWN}
        return [{"players": {self.id: {"tray": {card: None}}}}, {"cards": {card: laid}}]

    def put(self, card: str, pile: str) -> Json:
        deck, entry = self.state["decks"][pile], _face(self.state["cards"][card]) | {"id": card}
        cards = [entry, *deck["cards"]] if deck.get("isFaceUp") else [*deck["cards"], entry]
        return {"cards": {card: None}, "decks": {pile: {"cards": cards}}}

    def group(self, cards: list[str]) -> Json:
        """They are given bottom first."""
        ids = (f"deck:{self.id}:{number}" for number in range(len(self.state["decks"]) + 1))
        id = next(id for id in ids if id not in self.state["decks"])
        face_up = self.state["cards"][cards[-1]].get("rotation", [0])[0] != 180
        listed = [_face(self.state["cards"][card]) | {"id": card} for card in cards]
        deck = {"id": id, "isFaceUp": face_up, "position": self.spot(), "rotation": [0, 0, 0]}
        deck["cards"] = listed[::-1] if face_up else listed
        return {"decks": {id: deck}, "cards": dict.fromkeys(cards)}

    def draw_from_bag(self, bag: str) -> Json:
        piece = self.state["pieces"][bag]
        item = self._rng.choice(piece["contents"])
        rest = [one for one in piece["contents"] if one is not item or piece.get("infinite")]
        owner = bag.split(":")[1]
        if item["kind"] != "card":
            ids = (f"piece:{owner}:coin-{n}" for n in range(len(self.state["pieces"]) + 1))
            id = next(id for id in ids if id not in self.state["pieces"])
            return {"pieces": {bag: {"contents": rest}, id: item | {"position": self.spot()}}}
        name = self._free_name(f"card:{owner}:bag-{item['code']}")
        card = {"faceImageUrl": item["face"], "position": self.spot(), "rotation": FACE_DOWN}
        return {"pieces": {bag: {"contents": rest}}, "cards": {name: card}}

    def bag_card(self, card: str, bag: str) -> Json:
        face = self.state["cards"][card]["faceImageUrl"]
        item = {"kind": "card", "code": card.split(":", 2)[-1], "face": face}
        contents = [*self.state["pieces"][bag]["contents"], item]
        return {"cards": {card: None}, "pieces": {bag: {"contents": contents}}}

    def bag_piece(self, piece: str, bag: str) -> Json:
        item = {name: self.state["pieces"][piece][name] for name in ("kind", "name")}
        contents = [*self.state["pieces"][bag]["contents"], item]
        return {"pieces": {piece: None, bag: {"contents": contents}}}

    def press(self, counter: str, step: int) -> Json:
        piece = self.state["pieces"][counter]
        return {
            "pieces": {counter: {"value": min(piece["maxValue"], max(0, piece["value"] + step))}}
        }

    def roll(self, die: str) -> Json:
        return {"pieces": {die: {"value": 6, "rollSeq": self.state["pieces"][die]["rollSeq"] + 1}}}

    def any_move(self) -> list[Json]:
        rng, state = self._rng, self.state
        cards = [id for id, card in state.get("cards", {}).items() if "faceImageUrl" in card]
        piles = [id for id, deck in state.get("decks", {}).items() if "cards" in deck]
        full = [id for id in piles if state["decks"][id]["cards"]]
        grouped = [id for id in full if "packOrigin" not in state["decks"][id]]
        pieces = state.get("pieces", {})
        bags, tokens, counters, dice = (
            [id for id in pieces if pieces[id].get("kind") == kind]
            for kind in ("bag", "token", "counter", "die")
        )
        pick, full_bags = rng.choice, [id for id in bags if pieces[id]["contents"]]
        options: list[tuple[int, object, Callable[[], list[Json]]]] = [
            (5, full, lambda: [self.draw(pick(full), rng.randint(1, 3))]),
            (1, full, lambda: [self.shuffle(pick(full))]),
            (1, full, lambda: [self.flip_pile(pick(full))]),
            (2, grouped, lambda: [self.spread(pick(grouped))]),
            (3, cards, lambda: [self.drag(pick(cards))]),
            (2, cards, lambda: [self.flip(pick(cards))]),
            (4, cards, lambda: [self.take(pick(cards))]),
            (4, self.tray, lambda: self.play(pick(list(self.tray)))),
            (6, cards and piles, lambda: [self.put(pick(cards), pick(piles))]),
            (1, cards[1:] and len(piles) < 6, lambda: [self.group(rng.sample(cards, 2))]),
            (1, full_bags, lambda: [self.draw_from_bag(pick(full_bags))]),
            (1, cards and bags, lambda: [self.bag_card(pick(cards), pick(bags))]),
            (1, tokens and bags, lambda: [self.bag_piece(pick(tokens), pick(bags))]),
            (1, counters, lambda: [self.press(pick(counters), pick([-1, 1]))]),
            (1, dice, lambda: [self.roll(pick(dice))]),
        ]
        possible = [make for weight, needed, make in options if needed for _ in range(weight)]
        return pick(possible)() if possible else []

    def _free_name(self, name: str) -> str:
        return f"{name}-2" if name in self.state.get("cards", {}) else name


def _face(card: Json) -> Json:
    return {name: card[name] for name in _OF_A_CARD if name in card}
