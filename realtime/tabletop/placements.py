"""What a caller may say about where things go: placements, and snap points."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from realtime.tabletop import limits
from realtime.tabletop.errors import Fault, check_cap, listed
from realtime.tabletop.layouts import FELT_TOP, off_the_felt
from realtime.tabletop.values import CamelCase, Index, Malformed, Number, Text, convert_exactly

Position = Annotated[list[Number], Meta(min_length=2, max_length=3)]
Count = Annotated[int, Meta(ge=1)]
# Checked by hand, since msgspec would tell somebody who sent 0 that the least is 1.
Positive = Annotated[Number, Meta(extra_json_schema={"exclusiveMinimum": 0})]


class _Placement(CamelCase, tag_field="kind", kw_only=True, forbid_unknown_fields=True):
    pack: Text
    position: Position | UnsetType = UNSET
    rotation: Number | UnsetType = UNSET


class DeckPlacement(_Placement, tag="deck", kw_only=True):
    slot: Text
    seat: Index | UnsetType = UNSET
    face_up: bool | UnsetType = UNSET
    order: list[str] | UnsetType = UNSET
    shuffle: bool = False


class PiecePlacement(_Placement, tag="piece", kw_only=True):
    piece: Index
    seat: Index | UnsetType = UNSET
    value: Number | UnsetType = UNSET


class OverlayPlacement(_Placement, tag="overlay", kw_only=True):
    overlay: Index


Placement = DeckPlacement | PiecePlacement | OverlayPlacement

PLACEMENT_KINDS: dict[str, type[Placement]] = {
    "deck": DeckPlacement,
    "piece": PiecePlacement,
    "overlay": OverlayPlacement,
}


class SnapPoint(CamelCase, forbid_unknown_fields=True):
    """A spot, or a grid of them, that catches what is dropped near it."""

    position: tuple[Number, Number]
    y: Number | UnsetType = UNSET
    rotation: Number | UnsetType = UNSET
    radius: Positive | UnsetType = UNSET
    kind: Literal["point", "grid"] | UnsetType = UNSET
    pitch: Positive | UnsetType = UNSET
    cols: Count | UnsetType = UNSET
    rows: Count | UnsetType = UNSET
    yaw_step: Positive | UnsetType = UNSET


_GRID_NEEDS = ("pitch", "cols", "rows")


def check_placement_count(entries: Any) -> None:
    if not isinstance(entries, list):
        raise Fault("invalid_placements", "`placements` must be an array. Omit it for none.")
    check_cap("Placements in the request", len(entries), limits.PLACEMENTS)


def read_placement(index: int, entry: Any) -> Placement:
    path = f"placements[{index}]"
    try:
        if not isinstance(entry, dict):
            raise Malformed(path, "must be an object")
        kind = entry.get("kind")
        if not isinstance(kind, str) or kind not in PLACEMENT_KINDS:
            raise Malformed(f"{path}.kind", f"must be one of {listed(PLACEMENT_KINDS)}")
        return convert_exactly(entry, PLACEMENT_KINDS[kind], path)
    except Malformed as error:
        raise Fault("invalid_placements", f"{error}.", {"placement": index}) from None


def read_snap_points(entries: Any) -> list[SnapPoint]:
    if not isinstance(entries, list):
        raise Fault("invalid_snap_points", "`snapPoints` must be an array. Omit it for none.")
    check_cap("Snap points in the request", len(entries), limits.SNAP_POINTS)
    points = []
    for index, entry in enumerate(entries):
        try:
            points.append(_read_snap_point(f"snapPoints[{index}]", entry))
        except Malformed as error:
            raise Fault("invalid_snap_points", f"{error}.", {"snap_point": index}) from None
    return points


def _read_snap_point(path: str, entry: Any) -> SnapPoint:
    if isinstance(entry, dict) and entry.get("kind", "point") == "point":
        ignored = ("kind", *_GRID_NEEDS, "yawStep")
        entry = {name: value for name, value in entry.items() if name not in ignored}
    point = convert_exactly(entry, SnapPoint, path)
    for name in _GRID_NEEDS:
        if point.kind == "grid" and name not in entry:
            raise Malformed(f"{path}.{name}", "is required on a grid, and must be above 0")
    for name in ("radius", "pitch", "yawStep"):
        if entry.get(name, 1) <= 0:
            raise Malformed(f"{path}.{name}", "must be a positive number")
    x, z = point.position
    if problem := off_the_felt((x, FELT_TOP, z)):
        raise Malformed(f"{path}.position", problem)
    return point
