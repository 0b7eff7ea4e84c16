"""The tabletop routes' own replies. Their field names are in snake case."""

from typing import Any

from msgspec import Struct

from realtime.runtime.refusal import Refusal
from realtime.tabletop.layouts import SEATS, Layout
from realtime.tabletop.values import Point


class LobbyError(Struct, omit_defaults=True):
    error: str
    message: str
    details: dict[str, Any] | None = None


def lobby_error(refusal: Refusal) -> LobbyError:
    details = refusal.details
    if wait := refusal.headers.get("Retry-After"):
        details = {"retry_after_seconds": int(wait)}
    return LobbyError(refusal.code.lower(), refusal.message, details)


class SeatLink(Struct):
    seat: int
    url: str


class NewLobby(Struct):
    lobby: str
    lobby_url: str
    seats: list[SeatLink]
    expires_at: str


class DeckSlot(Struct):
    slot: str
    required: bool
    face_up: bool
    description: str


class SlotSpot(Struct):
    """`rotation` is a yaw in degrees."""

    slot: str
    seat: int
    position: Point
    rotation: float


class Geometry(Struct):
    deck_slots: list[SlotSpot]


class LayoutReport(Struct):
    id: str
    name: str
    description: str
    seats: int
    deck_slots: list[DeckSlot]
    geometry: Geometry

    @classmethod
    def of(cls, layout: Layout) -> "LayoutReport":
        every_slot = [slot.name for slot in layout.slots]
        spots = [
            SlotSpot(slot, seat, position, SEATS[seat].yaw)
            for seat in range(layout.seats)
            for slot, position in layout.row(seat, every_slot).items()
        ]
        slots = [DeckSlot(*slot) for slot in layout.slots]
        return cls(layout.id, layout.name, layout.description, layout.seats, slots, Geometry(spots))


class LayoutList(Struct):
    layouts: list[LayoutReport]
