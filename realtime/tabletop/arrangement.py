"""Where everything goes: what the layout deals, as the caller's placements change it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import UNSET

from realtime.tabletop.errors import Fault, listed, quoted
from realtime.tabletop.layouts import (
    BOUNDS,
    DECK_HEIGHT,
    FELT_TOP,
    PIECE_HEIGHT,
    SEATS,
    Layout,
    off_the_felt,
)
from realtime.tabletop.packs import Deck, Overlay, Pack, Piece
from realtime.tabletop.placements import (
    DeckPlacement,
    OverlayPlacement,
    PiecePlacement,
    Placement,
)
from realtime.tabletop.values import Point, given

Content = TypeVar("Content")

CENTRE = (0, FELT_TOP, 0)


@dataclass
class Pile:
    pack: Pack
    deck: Deck
    seat: int
    position: Point
    yaw: float
    face_up: bool
    # Codes, top first, or None for a pile that is shuffled.
    order: list[str] | None
    placement: int | None = None


@dataclass
class PlacedPiece:
    pack: Pack
    index: int
    piece: Piece
    seat: int
    position: Point
    yaw: float
    value: float | None


@dataclass
class Board:
    pack: Pack
    index: int
    overlay: Overlay
    position: Point = CENTRE
    yaw: float = 0
    placement: int | None = None


def authored_yaw(piece: Piece, seat: int) -> float:
    """A piece's yaw runs clockwise, against a seat's."""
    return 0 if piece.rotation is UNSET else piece.rotation + -SEATS[seat].yaw % 360


class Arrangement:
    """Starts as the layout deals. `seated` holds the player packs, in seat order."""

    def __init__(self, layout: Layout, packs: list[Pack], seated: list[Pack]) -> None:
        self.layout = layout
        self.packs = {pack.id: pack for pack in packs}
        self.seated = seated
        self.piles: dict[tuple[int, str], Pile] = {}
        self.pieces: list[PlacedPiece] = []
        self.boards: dict[tuple[str, int], Board] = {}
        self._decks = {pack.id: {deck.slot: deck for deck in pack.decks} for pack in packs}
        for seat, pack in enumerate(seated):
            decks = self._decks[pack.id]
            for slot, position in layout.row(seat, decks).items():
                self.piles[seat, slot] = self._new_pile(pack, decks[slot], seat, position)

    def place(self, index: int, placement: Placement) -> None:
        """Carry out `placements[index]`."""
        entry = _Entry(index, placement)
        pack = self.packs.get(placement.pack)
        if pack is None:
            raise entry.unknown("pack", placement.pack, "the request", packs=list(self.packs))
        match placement:
            case DeckPlacement():
                self._place_deck(entry, pack, placement)
            case PiecePlacement():
                self._place_piece(entry, pack, placement)
            case OverlayPlacement():
                self._place_overlay(entry, pack, placement)

    def _new_pile(self, pack: Pack, deck: Deck, seat: int, position: Point) -> Pile:
        face_up, order = self.layout.deals_face_up(deck.slot), [card.code for card in deck.cards]
        return Pile(pack, deck, seat, position, SEATS[seat].yaw, face_up, order)

    def _place_deck(self, entry: "_Entry", pack: Pack, placement: DeckPlacement) -> None:
        decks, slot = self._decks[pack.id], placement.slot
        if slot not in decks:
            raise entry.unknown("slot", slot, f"pack {quoted(pack.id)}", slots=list(decks))
        if placement.order is not UNSET:
            entry.check_order(placement.order, decks[slot], placement.shuffle)
        seat = self._seat(entry, pack, placement)
        pile = self.piles.get((seat, slot))
        pile_name = f"seat {seat}'s {quoted(slot)} pile"
        if pile is None:
            if placement.position is UNSET:
                raise entry.invalid("position", f"is required: the layout has no {pile_name}")
            pile = self.piles[seat, slot] = self._new_pile(pack, decks[slot], seat, CENTRE)
        elif pile.placement is not None:
            raise entry.repeats(pile.placement, pile_name)
        elif pile.pack is not pack:
            raise entry.fault(
                "duplicate_placement",
                "slot",
                f"names {pile_name}, which the layout fills from pack {quoted(pile.pack.id)}. "
                "Give this deck another slot",
            )
        pile.placement = entry.index
        pile.position = entry.position(DECK_HEIGHT, pile.position)
        pile.yaw = given(placement.rotation, pile.yaw)
        pile.face_up = given(placement.face_up, pile.face_up)
        pile.order = None if placement.shuffle else given(placement.order, pile.order)

    def _place_piece(self, entry: "_Entry", pack: Pack, placement: PiecePlacement) -> None:
        piece = entry.pick("piece", placement.piece, given(pack.pieces, []))
        seat = self._seat(entry, pack, placement)
        if placement.value is not UNSET and piece.kind not in ("counter", "die"):
            raise entry.invalid("value", f"is for counters and dice, not a {piece.kind}. Omit it")
        x, z = SEATS[seat].turn(*piece.position)
        position = entry.position(PIECE_HEIGHT, (x, PIECE_HEIGHT, z))
        yaw = given(placement.rotation, authored_yaw(piece, seat))
        value = None if placement.value is UNSET else placement.value
        self.pieces.append(PlacedPiece(pack, placement.piece, piece, seat, position, yaw, value))

    def _place_overlay(self, entry: "_Entry", pack: Pack, placement: OverlayPlacement) -> None:
        number = placement.overlay
        overlay = entry.pick("overlay", number, given(pack.overlays, []))
        if board := self.boards.get((pack.id, number)):
            raise entry.repeats(board.placement, f"overlay {number} of pack {quoted(pack.id)}")
        position, yaw = entry.position(FELT_TOP, CENTRE), given(placement.rotation, 0)
        self.boards[pack.id, number] = Board(pack, number, overlay, position, yaw, entry.index)

    def _seat(self, entry: "_Entry", pack: Pack, placement: DeckPlacement | PiecePlacement) -> int:
        seats = listed(range(self.layout.seats))
        if placement.seat is UNSET:
            if pack.scope == "table":
                raise entry.invalid("seat", f"is required for a table pack. Use one of {seats}")
            return [seated.id for seated in self.seated].index(pack.id)
        if placement.seat >= self.layout.seats:
            raise entry.invalid("seat", f"is not a seat of {self.layout.id}. Use one of {seats}")
        return placement.seat


@dataclass
class _Entry:
    """One placement's checks, whose faults all name it."""

    index: int
    placement: Placement

    def fault(self, error: str, field: str, complaint: str, **details: Any) -> Fault:
        message = f"placements[{self.index}].{field} {complaint}."
        return Fault(error, message, {"placement": self.index, **details})

    def invalid(self, field: str, complaint: str) -> Fault:
        return self.fault("invalid_placements", field, complaint)

    def unknown(self, field: str, value: object, holder: str, **has: list[Any]) -> Fault:
        (choices,) = has.values()
        complaint = f"names {quoted(value)}, which {holder} lacks. It has {listed(choices)}"
        return self.fault("unknown_placement_target", field, complaint, **has)

    def repeats(self, other: int | None, what: str) -> Fault:
        field = "slot" if isinstance(self.placement, DeckPlacement) else "overlay"
        complaint = f"names {what}, as placements[{other}] does. Keep one of the two"
        return self.fault("duplicate_placement", field, complaint, conflicts_with=other)

    def pick(self, field: str, number: int, contents: list[Content]) -> Content:
        if number >= len(contents):
            has = {f"{field}s": list(range(len(contents)))}
            raise self.unknown(field, number, f"pack {quoted(self.placement.pack)}", **has)
        return contents[number]

    def position(self, height: float, default: Point) -> Point:
        whose = ""
        match self.placement.position:
            case [x, z]:
                position = (x, height, z)
            case [x, y, z]:
                position = (x, y, z)
            case _:
                position, whose = default, "(taken from the pack) "
        if problem := off_the_felt(position):
            raise self.fault("placement_out_of_bounds", "position", whose + problem, bounds=BOUNDS)
        return position

    def check_order(self, order: list[str], deck: Deck, shuffle: bool) -> None:
        held, named = Counter(card.code for card in deck.cards), Counter(order)
        for code in named:
            if code not in held:
                raise self.unknown("order", code, f"deck {quoted(deck.slot)}", codes=list(held))
        if shuffle:
            raise self.invalid("order", "cannot go with `shuffle`. Keep one of the two")
        if named != held:
            raise self.invalid(
                "order",
                "must list each card of the deck once. "
                f"Missing: {listed(held - named)}. Too often: {listed(named - held)}",
            )
