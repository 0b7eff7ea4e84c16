"""The felt, the seats around it, and where each layout deals a seat's decks."""

from collections.abc import Container
from typing import NamedTuple

from realtime.tabletop.values import Point

FELT_TOP = 0.255
DECK_HEIGHT = 0.4
PIECE_HEIGHT = 0.335
BOUNDS = {"x": (-30, 30), "y": (FELT_TOP, 5.255), "z": (-15, 15)}


class Seat(NamedTuple):
    """`yaw` turns seat 0's side of the table to this one, anticlockwise from above."""

    yaw: int
    first_pile: tuple[float, float]
    next_pile: tuple[float, float]

    def turn(self, x: float, z: float) -> tuple[float, float]:
        for _ in range(self.yaw // 90):
            x, z = z, -x
        return x, z


SEATS = (
    Seat(0, (8.5, 4.5), (2.5, 0)),
    Seat(180, (8.5, -4.5), (2.5, 0)),
    Seat(90, (20, -2.5), (0, -2.5)),
    Seat(270, (-20, 2.5), (0, 2.5)),
)


class Slot(NamedTuple):
    name: str
    required: bool
    face_up: bool
    description: str


class Layout(NamedTuple):
    id: str
    name: str
    description: str
    seats: int
    slots: tuple[Slot, ...]

    @property
    def is_open(self) -> bool:
        """It asks for no slot, and finds a place for whatever the packs have."""
        return not self.slots

    def row(self, seat: int, present: Container[str]) -> dict[str, Point]:
        """Where the slots that a seat has are dealt. One that it lacks leaves no gap."""
        (x, z), (dx, dz) = SEATS[seat].first_pile, SEATS[seat].next_pile
        dealt = [slot.name for slot in self.slots if slot.name in present]
        return {name: (x + dx * i, DECK_HEIGHT, z + dz * i) for i, name in enumerate(dealt)}

    def deals_face_up(self, name: str) -> bool:
        return any(slot.face_up for slot in self.slots if slot.name == name)


_DRAW_AND_DISCARD = (
    Slot("deck", True, False, "the pile to draw from"),
    Slot("discard", False, True, "discards; send it with no cards to start an empty pile"),
)
_SORCERY = (
    Slot("avatar", True, True, "the avatar"),
    Slot("spellbook", True, False, "the spells"),
    Slot("atlas", True, False, "the sites"),
)

LAYOUTS = {
    layout.id: layout
    for layout in (
        Layout(
            "sorcery-2p",
            "Sorcery — 2 player",
            "Two players face to face, each with an avatar, a spellbook and an atlas.",
            2,
            _SORCERY,
        ),
        Layout(
            "duel-2p",
            "Duel — 2 player",
            "Two players face to face, each with a deck and, if they like, a discard pile.",
            2,
            _DRAW_AND_DISCARD,
        ),
        Layout(
            "party-4p",
            "Party — 4 player",
            "The duel's two seats, with seat 2 at the +x end of the felt and seat 3 at the -x end.",
            4,
            _DRAW_AND_DISCARD,
        ),
        Layout(
            "solo-1p",
            "Solo — 1 player",
            "One player with a deck and, if they like, a discard pile.",
            1,
            _DRAW_AND_DISCARD,
        ),
    )
}


def open_layout(seats: int) -> Layout:
    return Layout(f"open-{seats}p", f"Open — {seats} player", "Any packs.", seats, ())


# `GET /v1/layouts` describes deck slots, so it lists only those that have some.
EVERY_LAYOUT = LAYOUTS | {
    layout.id: layout for layout in map(open_layout, range(1, len(SEATS) + 1))
}


def off_the_felt(position: Point) -> str | None:
    """Says which coordinate is out of bounds, if one is."""
    for (axis, (low, high)), value in zip(BOUNDS.items(), position, strict=True):
        if not low <= value <= high:
            return f"has {axis} = {value}. Keep {bounds_in_words()}"
    return None


def bounds_in_words() -> str:
    return ", ".join(f"{axis} from {low} to {high}" for axis, (low, high) in BOUNDS.items())
