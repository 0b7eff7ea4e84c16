"""Reading a provisioning request. Checks run in a fixed order, and stop at the first fault."""

import math
from codecs import BOM_UTF8
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import UNSET, Meta, Raw, UnsetType

from realtime.runtime.wire import BAD_JSON
from realtime.tabletop import limits
from realtime.tabletop.arrangement import Arrangement
from realtime.tabletop.errors import Fault, listed, quoted
from realtime.tabletop.layouts import EVERY_LAYOUT, LAYOUTS, SEATS, Layout
from realtime.tabletop.leftovers import settle_leftovers
from realtime.tabletop.names import NAME_PATTERN, is_name
from realtime.tabletop.packs import Pack, read_packs
from realtime.tabletop.placements import (
    Placement,
    SnapPoint,
    check_placement_count,
    read_placement,
    read_snap_points,
)
from realtime.tabletop.spreading import spread_leftovers
from realtime.tabletop.values import CamelCase, Number, field_names, is_number, read_json, shown


class PlayerCount(CamelCase, forbid_unknown_fields=True):
    max: Number


class LobbyRequest(CamelCase, forbid_unknown_fields=True):
    """The body of a provisioning request or of its dry run."""

    version: Literal[1]
    layout: Annotated[str, Meta(extra_json_schema={"enum": list(EVERY_LAYOUT)})]
    packs: Annotated[list[Pack], Meta(min_length=1, max_length=limits.PACKS)]
    placements: Annotated[list[Placement], Meta(max_length=limits.PLACEMENTS)] = []
    snap_points: Annotated[list[SnapPoint], Meta(max_length=limits.SNAP_POINTS)] = []
    players: PlayerCount | UnsetType = UNSET
    lobby: (
        Annotated[str, Meta(pattern=f"^{NAME_PATTERN}$", max_length=limits.NAME_LENGTH)] | UnsetType
    ) = UNSET
    ttl_seconds: Number = limits.TTL_DEFAULT


class Verbatim(CamelCase):
    """The parts of a request that are given back byte for byte."""

    placements: Raw = Raw(b"[]")
    snap_points: Raw = Raw(b"[]")


class Plan(NamedTuple):
    arrangement: Arrangement
    snap_points: list[SnapPoint]
    ttl_seconds: float
    name: str | None
    verbatim: Verbatim


def read_request(text: bytes) -> Plan:
    text = text.removeprefix(BOM_UTF8)
    body = _read_body(text)
    layout = _read_layout(body)
    packs = read_packs(body.get("packs"))
    arrangement = Arrangement(layout, packs, _seat(layout, packs, body))
    placements = body.get("placements", [])
    check_placement_count(placements)
    for index, entry in enumerate(placements):
        arrangement.place(index, read_placement(index, entry))
    if layout.is_open:
        spread_leftovers(arrangement)
    else:
        settle_leftovers(arrangement)
    snap_points = read_snap_points(body.get("snapPoints", []))
    verbatim = msgspec.json.decode(text, type=Verbatim)
    return Plan(arrangement, snap_points, _read_ttl(body), _read_name(body), verbatim)


def _read_body(text: bytes) -> dict[str, Any]:
    if not text.strip():
        raise Fault("empty_body", "The body is empty. Send `version`, `layout` and `packs`.")
    try:
        body = read_json(text)
    except BAD_JSON as error:
        raise Fault("invalid_json", f"The body cannot be read as JSON: {error}.") from None
    if not isinstance(body, dict):
        raise Fault("invalid_body", "The body must be an object: `version`, `layout`, `packs`.")
    if not is_number(body.get("version")) or body["version"] != 1:
        message = f"`version` is {shown(body, 'version')}. Send the number 1."
        raise Fault("unsupported_version", message, {"supported": [1]})
    accepts = field_names(LobbyRequest)
    if unknown := [name for name in body if name not in accepts]:
        message = f"A request has no field {listed(unknown)}. Use only {listed(accepts)}."
        raise Fault("unknown_field", message, {"accepts": accepts})
    return body


def _read_layout(body: dict[str, Any]) -> Layout:
    layout = body.get("layout")
    if isinstance(layout, str) and layout in EVERY_LAYOUT:
        return EVERY_LAYOUT[layout]
    raise Fault(
        "unknown_layout" if isinstance(layout, str) else "invalid_layout",
        f"`layout` is {shown(body, 'layout')}. Use one of {listed(LAYOUTS)}.",
        {"known_layouts": list(LAYOUTS)},
    )


def _seat(layout: Layout, packs: list[Pack], body: dict[str, Any]) -> list[Pack]:
    """Each seat's pack. In an open layout, the last seats may have none."""
    try:
        players = msgspec.convert(body.get("players", {"max": layout.seats}), PlayerCount)
    except msgspec.ValidationError:
        message = f'`players` is {shown(body, "players")}. Send {{"max": {layout.seats}}}.'
        raise Fault("invalid_players", message) from None
    seated = [pack for pack in packs if pack.scope == "player"]
    if layout.is_open and len(seated) > layout.seats:
        raise Fault(
            "seat_count_mismatch",
            f"There are {len(seated)} player packs, but the table seats {layout.seats}. "
            f"Remove a pack, or ask for more seats: a table has up to {len(SEATS)}.",
            {"layout": layout.id, "expected": layout.seats, "received": len(seated)},
        )
    filled = layout.seats if layout.is_open else len(seated)
    counts = {'`packs` with "scope": "player" number': filled, "`players.max` is": players.max}
    for what, count in counts.items():
        if count != layout.seats:
            raise Fault(
                "seat_count_mismatch",
                f"{what} {count}, but layout {layout.id!r} seats {layout.seats}. "
                f"Make it {layout.seats}, or choose another layout.",
                {"layout": layout.id, "expected": layout.seats, "received": count},
            )
    for seat, pack in enumerate(seated):
        has = [deck.slot for deck in pack.decks]
        if missing := [s.name for s in layout.slots if s.required and s.name not in has]:
            raise Fault(
                "missing_deck_slot",
                f"Layout {layout.id!r} needs a deck in slot {listed(missing)}. Add one to pack "
                f"{quoted(pack.id)} (seat {seat}), which has {listed(has)}.",
                {"pack": pack.id, "seat": seat, "missing": missing},
            )
    return seated


def _read_ttl(body: dict[str, Any]) -> float:
    seconds: float = body.get("ttlSeconds", limits.TTL_DEFAULT)
    if not is_number(seconds) or not math.isfinite(seconds):
        message = "`ttlSeconds` must be a finite number, such as 3600. Omit it for the default."
        raise Fault("invalid_ttl", message)
    return min(max(seconds, limits.TTL_MIN), limits.TTL_MAX)


def _read_name(body: dict[str, Any]) -> str | None:
    name: str | None = body.get("lobby")
    if "lobby" in body and not (isinstance(name, str) and is_name(name)):
        raise Fault(
            "invalid_lobby",
            f"`lobby` is {shown(body, 'lobby')}. Use up to {limits.NAME_LENGTH} lower-case "
            "letters and digits with single hyphens between words, or omit it for a random name.",
        )
    return name
