"""How an open layout finds a place for all that no placement has named.

Boards go down first, then pieces where their packs have them, then decks in the gaps.
"""

import math
from collections.abc import Iterator
from itertools import count, product

from realtime.tabletop import limits
from realtime.tabletop.arrangement import Arrangement, Board, Pile, PlacedPiece, authored_yaw
from realtime.tabletop.composing import RADII
from realtime.tabletop.errors import check_cap
from realtime.tabletop.layouts import BOUNDS, DECK_HEIGHT, FELT_TOP, PIECE_HEIGHT, SEATS
from realtime.tabletop.packs import Deck, Pack
from realtime.tabletop.values import Point, given

Spot = tuple[float, float]

# Half the width and depth that a pile needs, whichever way it is turned.
PILE_REACH = 0.9
# A wider piece is scenery, and piles may stand on it.
WIDEST_OBSTACLE = 3
PIECE_STEP = 2
# Slots that the other layouts deal face up.
FACE_UP_SLOTS = ("discard", "avatar")

_ACROSS = sorted(range(-29, 30, 2), key=abs)
# Places for piles, the best first. A seat's own are as seat 0 has them.
_IN_THE_MIDDLE = sorted(
    product(_ACROSS, (0, 3, 6, 9, 12)), key=lambda at: abs(at[0]) + 1.25 * at[1]
)
_BEFORE_A_SEAT = sorted(product(_ACROSS, (6, 9, 12)), key=lambda at: abs(at[0]) + 1.5 * at[1])


def spread_leftovers(arrangement: Arrangement) -> None:
    packs = arrangement.packs.values()
    check_cap("Decks in the packs", sum(len(pack.decks) for pack in packs), limits.OPEN_DECKS)
    pieces = sum(len(given(pack.pieces, [])) for pack in packs)
    check_cap("Pieces in the packs", pieces, limits.OPEN_PIECES)
    overlays = sum(len(given(pack.overlays, [])) for pack in packs)
    check_cap("Overlays in the packs", overlays, limits.OPEN_OVERLAYS)
    spread = _Spread(arrangement)
    spread.lay_boards()
    spread.lay_pieces()
    spread.lay_decks()


class _Spread:
    def __init__(self, arrangement: Arrangement) -> None:
        self.arrangement = arrangement
        seated = arrangement.seated
        # Packs by the seat that owns them, or by None if they are shared, as a lone pack is.
        self.groups: dict[int | None, list[Pack]] = {
            seat: [pack] for seat, pack in enumerate(seated) if len(seated) > 1
        }
        self.groups[None] = [
            pack for pack in arrangement.packs.values() if pack.scope == "table" or len(seated) == 1
        ]
        # The whole-number spots on which a pile would touch something.
        self.covered: set[Spot] = set()

    def lay_boards(self) -> None:
        """Side by side: across the middle, or in front of their seat."""
        boards = self.arrangement.boards
        for owner, packs in self.groups.items():
            row = [
                Board(pack, number, overlay)
                for pack in packs
                for number, overlay in enumerate(given(pack.overlays, []))
                if (pack.id, number) not in boards
            ]
            sizes = [_size(board) for board in row]
            left = -sum(width for width, _ in sizes) / 2
            seat = SEATS[owner or 0]
            for board, (width, depth) in zip(row, sizes, strict=True):
                spot = seat.turn(left + width / 2, 0 if owner is None else depth / 2)
                board.position, board.yaw = _on_the_felt(spot, FELT_TOP), seat.yaw
                boards[board.pack.id, board.index] = board
                left += width
                if owner is None:
                    self._cover(board.position, width / 2, depth / 2)

    def lay_pieces(self) -> None:
        """Packs do put a pawn and its counter on one spot, so unlike pieces step apart."""
        pieces = self.arrangement.pieces
        placed = {(piece.pack.id, piece.index) for piece in pieces}
        standing: dict[Point, tuple[int, str, str]] = {}
        for owner, packs in self.groups.items():
            seat = owner or 0
            for pack in packs:
                for number, piece in enumerate(given(pack.pieces, [])):
                    if (pack.id, number) in placed:
                        continue
                    (x, z), sort = piece.position, (seat, piece.kind, piece.name)
                    for step in range(4):
                        spot = SEATS[seat].turn(x, z + step * PIECE_STEP)
                        position = _on_the_felt(spot, PIECE_HEIGHT)
                        if piece.kind == "model" or standing.setdefault(position, sort) == sort:
                            break
                    yaw = authored_yaw(piece, seat)
                    pieces.append(PlacedPiece(pack, number, piece, seat, position, yaw, None))
        for one in pieces:
            radius = min(given(one.piece.radius, RADII[one.piece.kind]), WIDEST_OBSTACLE)
            self._cover(one.position, radius, radius)

    def lay_decks(self) -> None:
        """A face-down deck is shuffled."""
        piles = self.arrangement.piles
        dealt = {(pile.pack.id, pile.deck.slot) for pile in piles.values()}
        for pile in piles.values():
            self._cover(pile.position, PILE_REACH, PILE_REACH)
        for owner, packs in self.groups.items():
            seat, places = owner or 0, self._places_for_piles(owner)
            for pack in packs:
                for deck in pack.decks:
                    if (pack.id, deck.slot) in dealt:
                        continue
                    face_up = given(deck.is_face_up, deck.slot in FACE_UP_SLOTS or not deck.cards)
                    order = [card.code for card in deck.cards] if face_up else None
                    self._free_slot(pack, deck, seat)
                    pile = Pile(pack, deck, seat, next(places), SEATS[seat].yaw, face_up, order)
                    piles[seat, deck.slot] = pile
                    self._cover(pile.position, PILE_REACH, PILE_REACH)

    def _free_slot(self, pack: Pack, deck: Deck, seat: int) -> None:
        """Shared piles count as seat 0's, and a slot is part of a pile's id."""
        piles = self.arrangement.piles
        if (seat, deck.slot) in piles:
            own = {other.slot for other in pack.decks}
            slots = (f"{deck.slot}-{number}" for number in count(2))
            deck.slot = next(one for one in slots if (seat, one) not in piles and one not in own)

    def _places_for_piles(self, owner: int | None) -> Iterator[Point]:
        """The clear ones, and after those any."""
        spots = _IN_THE_MIDDLE if owner is None else _BEFORE_A_SEAT
        turned = [_on_the_felt(SEATS[owner or 0].turn(*spot), DECK_HEIGHT) for spot in spots]
        yield from ((x, y, z) for x, y, z in turned if (x, z) not in self.covered)
        while True:
            yield from turned

    def _cover(self, position: Point, half_width: float, half_depth: float) -> None:
        def within(middle: float, half: float) -> range:
            reach = max(half, 0) + PILE_REACH
            return range(math.ceil(middle - reach), math.floor(middle + reach) + 1)

        x, _, z = position
        self.covered.update(product(within(x, half_width), within(z, half_depth)))


def _size(board: Board) -> tuple[float, float]:
    """Clients draw `scale` as the depth."""
    depth = _clamp(board.overlay.scale, 0, 2 * BOUNDS["z"][1])
    return _clamp(depth * board.overlay.ratio, 0, 2 * BOUNDS["x"][1]), depth


def _on_the_felt(spot: Spot, height: float) -> Point:
    x, z = spot
    return _clamp(x, *BOUNDS["x"]), height, _clamp(z, *BOUNDS["z"])


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
