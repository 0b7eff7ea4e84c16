"""From an arrangement to the table state that clients draw."""

import math
import re
from collections import Counter, defaultdict, deque
from random import Random
from typing import Any

import msgspec
from msgspec import UNSET, Raw

from realtime.runtime.wire import encode_json
from realtime.tabletop import limits
from realtime.tabletop.arrangement import Arrangement, Board, Pile, PlacedPiece
from realtime.tabletop.errors import Fault
from realtime.tabletop.packs import Piece
from realtime.tabletop.placements import SnapPoint
from realtime.tabletop.values import Point, given

Entity = dict[str, Any]

MAPS = ("players", "decks", "cards", "pieces", "overlays", "snapPoints")
RADII = {"token": 0.75, "pawn": 0.3, "counter": 0.6, "die": 0.55, "bag": 0.9, "model": 1.42}


def in_radians(yaw: float) -> Point:
    """The rotation of a deck or an overlay. A piece's stays in degrees."""
    return 0, math.radians(yaw), 0


def in_array_order(pile: Pile, top_first: list[Any]) -> list[Any]:
    """Clients draw from the end of a face-down pile, and from the start of a face-up one."""
    return top_first if pile.face_up else top_first[::-1]


class Composition:
    """`state` is the table as JSON, and `pieces` its pieces by id, in the order of placement."""

    def __init__(self, arrangement: Arrangement, snap_points: list[SnapPoint], rng: Random) -> None:
        self.pieces: dict[str, Entity] = {}
        self._maps: dict[str, dict[str, Raw]] = {name: {} for name in MAPS}
        self._size = 0
        self._card_ids: set[str] = set()
        self._copies: Counter[str] = Counter()
        for seat in range(arrangement.layout.seats):
            row = {"seat": seat, "joinTimestamp": 0, "tray": {}, "metadata": {}}
            self._add("players", f"seat{seat}", row)
        for pile in arrangement.piles.values():
            self._add("decks", f"deck:seat{pile.seat}:{pile.deck.slot}", self._deck(pile, rng))
        for placed in arrangement.pieces:
            self._add_piece(placed)
        for board in arrangement.boards.values():
            self._add("overlays", f"overlay:{board.pack.id}:{board.index}", _overlay(board))
        for index, point in enumerate(snap_points):
            self._add("snapPoints", f"snap:{index}", msgspec.to_builtins(point))
        self.state = encode_json(self._maps)
        _check_size(len(self.state))

    def _add(self, map_name: str, entity_id: str, entity: Entity) -> None:
        fields = entity if map_name == "pieces" else {"id": entity_id, **entity}
        text = encode_json({name: value for name, value in fields.items() if value is not UNSET})
        self._maps[map_name][entity_id] = Raw(text)
        self._size += len(entity_id) + len(text)
        _check_size(self._size)

    def _deck(self, pile: Pile, rng: Random) -> Entity:
        deck = pile.deck
        # Each card repeats these, so a small request could make a huge table.
        _check_size(self._size + len(deck.cards) * (len(deck.back) + len(deck.slot)))
        cards = []
        copies: dict[str, deque[Entity]] = defaultdict(deque)
        for card in deck.cards:
            card_id = self._card_id(f"card:seat{pile.seat}:{deck.slot}-{card.code}")
            entity = {"id": card_id, "faceImageUrl": card.face, "backImageUrl": deck.back}
            if card.name is not UNSET:
                entity["name"] = card.name
            if card.orientation == "landscape":
                entity["orientation"] = "landscape"
            cards.append(entity)
            copies[card.code].append(entity)
        if pile.order is None:
            rng.shuffle(cards)
        else:
            cards = in_array_order(pile, [copies[code].popleft() for code in pile.order])
        return {
            "name": deck.name,
            "isFaceUp": pile.face_up,
            "deckBackImageUrl": deck.back,
            "cards": cards,
            "position": pile.position,
            "rotation": in_radians(pile.yaw),
            "packOrigin": {"pack": pile.pack.id, "content": deck.slot},
            "shuffleOnLoad": pile.order is None or UNSET,
        }

    def _card_id(self, stem: str) -> str:
        card_id = stem
        while card_id in self._card_ids:
            self._copies[stem] += 1
            card_id = f"{stem}~{self._copies[stem] + 1}"
        self._card_ids.add(card_id)
        return card_id

    def _add_piece(self, placed: PlacedPiece) -> None:
        entity = _piece(placed)
        slug = re.sub("[^a-z0-9]+", "-", entity["name"].lower()).strip("-") or placed.piece.kind
        stem = f"piece:seat{placed.seat}:{slug}"
        piece_id = f"{stem}-{self._copies[stem]}"
        self._copies[stem] += 1
        self.pieces[piece_id] = entity
        self._add("pieces", piece_id, entity)


def _piece(placed: PlacedPiece) -> Entity:
    piece = placed.piece
    plain_name = f"d{given(piece.sides, 6)}" if piece.kind == "die" else piece.kind.title()
    entity = {
        "kind": piece.kind,
        "name": piece.name.strip() or plain_name,
        "position": placed.position,
        "rotation": (0, placed.yaw, 0),
        "radius": given(piece.radius, RADII[piece.kind]),
        "color": piece.color,
        "imageUrl": piece.states[0].face if piece.states else piece.image_url,
        "snap": False if piece.snap is False else UNSET,
        "packOrigin": {"pack": placed.pack.id, "content": str(placed.index)},
        **_fields_of_its_kind(piece),
    }
    if placed.value is not None:
        entity["value"] = placed.value
    if piece.states and piece.kind not in ("die", "bag"):
        entity["states"] = piece.states
        entity["state"] = min(given(piece.state, 0), len(piece.states) - 1)
    return entity


def _fields_of_its_kind(piece: Piece) -> Entity:
    match piece.kind:
        case "counter":
            return dict.fromkeys(("maxValue", "value"), given(piece.max_value, 20))
        case "die":
            return {"sides": given(piece.sides, 6), "value": 1, "rollSeq": 0}
        case "bag":
            return {
                "contents": given(piece.contents, []),
                "drawMode": given(piece.draw_mode, "random"),
                "infinite": piece.infinite or UNSET,
            }
        case "model":
            return {"model": piece.model}
    return {}


def _overlay(board: Board) -> Entity:
    return {
        **msgspec.to_builtins(board.overlay),
        "position": board.position,
        "rotation": in_radians(board.yaw),
        "packOrigin": {"pack": board.pack.id, "content": str(board.index)},
    }


def _check_size(size: int) -> None:
    if size > limits.COMPOSED_BYTES:
        raise Fault(
            "payload_too_large",
            f"The composed table would take at least {size} bytes, over the cap of "
            f"{limits.COMPOSED_BYTES}. Shorten the refs, or place fewer cards and pieces.",
            {"cap": limits.COMPOSED_BYTES, "value": size},
        )
