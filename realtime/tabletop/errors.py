"""The catalogue of tabletop errors, and help with their wording."""

from collections.abc import Collection
from typing import Any, NamedTuple

from realtime.runtime.refusal import Refusal

QUOTED_LENGTH = 80
LISTED_ITEMS = 20


class Kind(NamedTuple):
    status: int
    when: str


CATALOGUE = {
    "empty_body": Kind(400, "The request has no body."),
    "invalid_json": Kind(400, "The body is not JSON in UTF-8, or is nested too deeply."),
    "invalid_body": Kind(400, "The body is JSON, but not an object."),
    "unsupported_version": Kind(400, "`version` is anything but 1."),
    "unknown_field": Kind(400, "A top-level field is not one of `details.accepts`."),
    "invalid_layout": Kind(400, "`layout` is absent or not a string."),
    "unknown_layout": Kind(400, "`layout` is not one of `details.known_layouts`."),
    "invalid_packs": Kind(400, "`packs` is not an array with something in it."),
    "invalid_pack": Kind(
        400, "The pack at `details.pack_index` is malformed, or has the bad ref `details.ref`."
    ),
    "duplicate_pack_id": Kind(400, "Two packs have the same `id`."),
    "invalid_players": Kind(400, '`players` is not `{"max": <number>}`.'),
    "seat_count_mismatch": Kind(
        400, "The player packs, or `players.max`, do not number the layout's seats."
    ),
    "missing_deck_slot": Kind(400, "A seat's pack lacks the slots in `details.missing`."),
    "invalid_placements": Kind(
        400, "`placements` is not an array, or the entry at `details.placement` is malformed."
    ),
    "unknown_placement_target": Kind(
        400, "A placement names a pack, slot, piece, overlay or card that was not sent."
    ),
    "placement_out_of_bounds": Kind(400, "A position lies outside `details.bounds`."),
    "duplicate_placement": Kind(
        400, "A pile or overlay is already taken, by the layout or by `details.conflicts_with`."
    ),
    "unsupported_content": Kind(
        400,
        "Nothing places some of a pack. `details.unsupported` is `pieces`, `deck_slot`, "
        "`player_overlays`, `table_decks` or `extra_overlays`.",
    ),
    "invalid_snap_points": Kind(400, "`snapPoints` is not an array, or an entry is malformed."),
    "invalid_ttl": Kind(400, "`ttlSeconds` is not a finite number."),
    "invalid_lobby": Kind(400, "The lobby's name is malformed or too long."),
    "lobby_taken": Kind(400, "A lobby of that name is in use."),
    "invalid_player": Kind(400, "At `/ws`: `player` is absent, malformed or reserved."),
    "bad_handshake": Kind(400, "At `/ws`: the WebSocket handshake is absent or malformed."),
    "invalid_host": Kind(400, "The `Host` header is malformed."),
    "banned": Kind(403, "The server's operator has banned you, or your address."),
    "not_invited": Kind(403, "The server is closed to all but the players whom it has invited."),
    "not_found": Kind(404, "No such route, method or lobby."),
    "timeout": Kind(408, "The body was too slow to arrive."),
    "expired": Kind(410, "The lobby's time is up."),
    "payload_too_large": Kind(413, "The body, a count or the composed table is over its cap."),
    "rate_limited": Kind(
        429, "A rate is exceeded. Wait for `Retry-After`, or `details.retry_after_seconds`."
    ),
    "limit_reached": Kind(429, "At `/ws`: the lobby or your address has no room for a socket."),
    "internal_error": Kind(500, "A bug in the server."),
    "no_lobby_name": Kind(503, "Eight random names running were in use. Send `lobby`."),
    "server_full": Kind(503, "The server holds all the lobbies, or has all the work, that it can."),
    "stopping": Kind(503, "The server is restarting."),
}


class Fault(Refusal):
    """A refusal from the catalogue, which can travel back from a worker process."""

    def __init__(self, error: str, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(CATALOGUE[error].status, error.upper(), message, details=details)

    def __reduce__(self) -> tuple[Any, ...]:
        return Fault, (self.code.lower(), self.message, self.details)


def check_cap(what: str, count: int, cap: int, **details: Any) -> None:
    if count > cap:
        message = f"{what}: {count} is over the cap of {cap}. Send fewer."
        raise Fault("payload_too_large", message, {**details, "cap": cap, "value": count})


def shorten(text: str) -> str:
    return text if len(text) <= QUOTED_LENGTH else f"{text[:QUOTED_LENGTH]}…"


def quoted(value: object) -> str:
    return shorten(repr(value))


def listed(values: Collection[object]) -> str:
    shown = ", ".join(quoted(value) for value in list(values)[:LISTED_ITEMS]) or "none"
    hidden = len(values) - LISTED_ITEMS
    return f"{shown} and {hidden} more" if hidden > 0 else shown
