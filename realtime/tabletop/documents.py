"""What a caller is told about a composed table: the dry run's report, and the manifest."""

from typing import Any, Literal, cast

from msgspec import UNSET, Struct, UnsetType, field

from realtime.runtime.instants import iso
from realtime.tabletop.arrangement import Arrangement
from realtime.tabletop.composing import Composition, in_array_order, in_radians
from realtime.tabletop.packs import Pack
from realtime.tabletop.placements import SnapPoint
from realtime.tabletop.request import Plan
from realtime.tabletop.values import CamelCase, Point


class PileReport(Struct):
    """`order` is top first, and null for a pile that is shuffled."""

    slot: str
    pack: str
    cards: int
    face_up: bool
    shuffled: bool
    order: list[str] | None


class SeatReport(Struct):
    """`pack` is null for a seat that an open layout leaves without one."""

    seat: int
    pack: str | None
    decks: list[PileReport]


class PieceReport(Struct):
    id: str
    pack: str
    kind: str
    name: str
    position: Point
    value: float | UnsetType = UNSET


class DryRun(Struct):
    valid: bool
    provisioned: bool
    lobby: str
    layout: str
    seats: list[SeatReport]
    pieces: list[PieceReport]
    overlays: int
    snap_points: int
    ttl_seconds: float


class ScenarioPlacement(CamelCase, kw_only=True):
    """One entity, in the units and card order of the table state."""

    kind: Literal["deck", "piece", "overlay"]
    pack: str
    content: str
    seat: int | UnsetType = UNSET
    position: Point
    rotation: Point
    is_face_up: bool | UnsetType = UNSET
    shuffle_on_load: bool | UnsetType = UNSET
    order: list[str] | UnsetType = UNSET
    value: float | UnsetType = UNSET


class Scenario(CamelCase, kw_only=True):
    """The table in the stock client's own file format (tbps), which is not stable."""

    schema: str = field(name="$schema", default="https://table.place/scenario.schema.json")
    tbps: int = 2
    spec_version: str = "0.1.9"
    name: str
    created_at: int
    state: dict[str, Any] = {}
    packs: list[dict[str, str]]
    placements: list[ScenarioPlacement]
    snap_points: list[SnapPoint]


class Manifest(Struct):
    """`layout`, `packs`, `placements` and `snapPoints` make the same table if posted again."""

    lobby: str
    layout: str
    seats: int
    expires_at: str
    scenario: Scenario
    packs: list[Pack]
    placements: list[dict[str, Any]]
    snap_points: list[dict[str, Any]] = field(name="snapPoints")


def dry_run(name: str, plan: Plan, composition: Composition) -> DryRun:
    arrangement = plan.arrangement
    packs = {seat: pack.id for seat, pack in enumerate(arrangement.seated)}
    seats = [SeatReport(seat, packs.get(seat), []) for seat in range(arrangement.layout.seats)]
    for pile in arrangement.piles.values():
        deck, shuffled = pile.deck, pile.order is None
        seats[pile.seat].decks.append(
            PileReport(deck.slot, pile.pack.id, len(deck.cards), pile.face_up, shuffled, pile.order)
        )
    pieces = [
        PieceReport(
            id=piece_id,
            pack=piece["packOrigin"]["pack"],
            kind=piece["kind"],
            name=piece["name"],
            position=piece["position"],
            value=piece.get("value", UNSET),
        )
        for piece_id, piece in composition.pieces.items()
    ]
    return DryRun(
        valid=True,
        provisioned=False,
        lobby=name,
        layout=arrangement.layout.id,
        seats=seats,
        pieces=pieces,
        overlays=len(arrangement.boards),
        snap_points=len(plan.snap_points),
        ttl_seconds=plan.ttl_seconds,
    )


def manifest(name: str, plan: Plan, now: float) -> Manifest:
    arrangement = plan.arrangement
    scenario = Scenario(
        name=name,
        created_at=round(now * 1000),
        packs=[{"id": pack_id} for pack_id in arrangement.packs],
        placements=_scenario_placements(arrangement),
        snap_points=plan.snap_points,
    )
    return Manifest(
        lobby=name,
        layout=arrangement.layout.id,
        seats=arrangement.layout.seats,
        expires_at=iso(now + plan.ttl_seconds),
        scenario=scenario,
        packs=list(arrangement.packs.values()),
        placements=cast("Any", plan.verbatim.placements),
        snap_points=cast("Any", plan.verbatim.snap_points),
    )


def _scenario_placements(arrangement: Arrangement) -> list[ScenarioPlacement]:
    decks = [
        ScenarioPlacement(
            kind="deck",
            pack=pile.pack.id,
            content=pile.deck.slot,
            seat=pile.seat,
            position=pile.position,
            rotation=in_radians(pile.yaw),
            is_face_up=pile.face_up,
            shuffle_on_load=pile.order is None or UNSET,
            order=UNSET if pile.order is None else in_array_order(pile, pile.order),
        )
        for pile in arrangement.piles.values()
    ]
    pieces = [
        ScenarioPlacement(
            kind="piece",
            pack=placed.pack.id,
            content=str(placed.index),
            seat=placed.seat,
            position=placed.position,
            rotation=(0, placed.yaw, 0),
            value=UNSET if placed.value is None else placed.value,
        )
        for placed in arrangement.pieces
    ]
    overlays = [
        ScenarioPlacement(
            kind="overlay",
            pack=board.pack.id,
            content=str(board.index),
            position=board.position,
            rotation=in_radians(board.yaw),
        )
        for board in arrangement.boards.values()
    ]
    return [*decks, *pieces, *overlays]
