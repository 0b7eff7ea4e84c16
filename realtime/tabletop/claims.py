"""Seat claims, which clients make with ordinary patches.

A claim renames each entity whose owner is the placeholder `seatN` after the player, then deletes
the placeholder's row and writes `seat` in the player's own. It often takes two patches.
"""

import re

from msgspec import Raw

from realtime.tabletop.tree import Tree

PLACEHOLDERS = {f"seat{number}": Raw(b"%d" % number) for number in range(4)}

_OWNED_BY_A_SEAT = re.compile(r"([^:]*):(seat[0-3]):(.*)", re.S)


def claims_in(patch: Tree, player: str) -> dict[str, Tree]:
    """For each placeholder that a patch claims, the part of the patch that does so."""
    claims: dict[str, Tree] = {}
    for name in ("decks", "pieces", "cards"):
        changes = patch.get(name, {})
        for old, value in changes.items():
            if value is None and (parts := _OWNED_BY_A_SEAT.fullmatch(old)):
                new = f"{parts[1]}:{player}:{parts[3]}"
                if isinstance(changes.get(new), dict):
                    renames = claims.setdefault(parts[2], {}).setdefault(name, {})
                    renames |= {old: None, new: changes[new]}
    rows = patch.get("players", {})
    if own_row := rows.get(player):
        for seat, number in PLACEHOLDERS.items():
            if seat in rows and rows[seat] is None and own_row.get("seat") == number:
                claims.setdefault(seat, {})["players"] = {seat: None, player: {"seat": number}}
    return claims


def drop_claim(patch: Tree, claim: Tree) -> None:
    """Take one of `claims_in(patch)` out of the patch."""
    for name, changes in claim.items():
        for key, value in changes.items():
            if name == "players" and value is not None:
                patch[name][key].pop("seat")
                if patch[name][key]:
                    continue
            del patch[name][key]
        if not patch[name]:
            del patch[name]


def reopened_by(patch: Tree, state: Tree) -> list[str]:
    """The placeholders that a patch brings back, as loading a scenario does."""
    rows = patch.get("players", {})
    return [
        seat
        for seat in PLACEHOLDERS
        if "seat" in (rows.get(seat) or ()) and seat not in state["players"]
    ]
