"""All that a player can ask of a table. docs/tabletop.md describes each move."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct

from realtime.tabletop import limits

# `<map>/<id>`, or `hand/<id>` for a card in the mover's own hand.
Ref: TypeAlias = str
_Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]
Point: TypeAlias = tuple[_Coordinate, _Coordinate, _Coordinate]
_Index = Annotated[int, Meta(ge=0, le=2**31)]
_Cards = Annotated[int, Meta(ge=1, le=limits.HAND_CARDS)]
_Names = Annotated[list[str], Meta(max_length=limits.THINGS)]


class Refused(Exception):
    """A move that cannot be made, and has changed nothing. Its text goes to the player."""


class _Move(Struct, tag_field="do", tag=str.lower, rename="camel", forbid_unknown_fields=True):
    pass


class Move(_Move):
    thing: Ref
    position: Point | None = None
    rotation: Point | None = None


class Flip(_Move):
    thing: Ref
    face_up: bool


class Draw(_Move):
    thing: Ref
    count: _Cards = 1
    index: _Index | None = None
    position: Point | None = None


class Put(_Move):
    thing: Ref
    card: str | None = None
    onto: Ref | None = None
    index: _Index | None = None
    position: Point | None = None
    rotation: Point | None = None


class Stack(_Move):
    things: Annotated[list[Ref], Meta(max_length=limits.STACKED_AT_ONCE)]
    position: Point
    face_up: bool
    rotation: Point = (0, 0, 0)


class Merge(_Move):
    thing: Ref
    onto: Ref
    position: Point | None = None


class Deal(_Move):
    thing: Ref
    count: _Cards = 1
    to: _Names | None = None


class Shuffle(_Move):
    thing: Ref


class Gather(_Move):
    thing: Ref
    count: Annotated[int, Meta(ge=0, le=limits.HAND_CARDS)] = 0
    to: _Names | None = None


class Look(_Move):
    thing: Ref


class Roll(_Move):
    thing: Ref


class Count(_Move):
    thing: Ref
    by: Annotated[int, Meta(ge=-(10**6), le=10**6)]


class Show(_Move):
    thing: Ref
    state: _Index


class Arrange(_Move):
    cards: _Names


class Remove(_Move):
    thing: Ref


class Name(_Move):
    name: Annotated[str, Meta(max_length=40)]


class Sit(_Move):
    seat: Annotated[int, Meta(ge=0, le=3)]


class Link(_Move):
    pass


class Free(_Move):
    player: str


CardMove: TypeAlias = Draw | Put | Stack | Merge | Deal | Shuffle | Gather | Look | Arrange
ThingMove: TypeAlias = Move | Flip | Roll | Count | Show | Remove
SeatMove: TypeAlias = Name | Sit | Link | Free
AnyMove: TypeAlias = CardMove | ThingMove | SeatMove
# What the mover alone is told.
Results: TypeAlias = dict[str, Any]
