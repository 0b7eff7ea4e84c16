"""The tabletop's promises. Every patch carries its writer's count of patches, to follow it by."""

from collections.abc import Mapping
from typing import Any

from sim import invariants
from sim.findings import Findings
from sim.invariants.secrecy import Json


def counter_of(player: str) -> str:
    return f"piece:{player}:counter"


def count_in(state: Json, player: str) -> int:
    count: int = (state.get("pieces", {}).get(counter_of(player)) or {}).get("value", 0)
    return count


def merge(copy: Json, patch: Json) -> None:
    """JSON Merge Patch, as a client does it. On purpose not the server's own code."""
    for key, value in patch.items():
        if value is None:
            copy.pop(key, None)
        elif isinstance(value, dict):
            if not isinstance(copy.get(key), dict):
                copy[key] = {}
            merge(copy[key], value)
        else:
            copy[key] = value


def difference(copy: Any, truth: Any, path: str = "") -> str | None:
    if copy == truth:
        return None
    if isinstance(copy, dict) and isinstance(truth, dict):
        key = next(key for key in copy | truth if copy.get(key) != truth.get(key))
        return difference(copy.get(key), truth.get(key), f"{path}/{key}")
    return f"has {copy} at {path}, where the server has {truth}"


class LobbyWitness:
    def __init__(self, findings: Findings, name: str) -> None:
        self._findings = findings
        self.name = name
        # For each writer, the latest of its patches that another client has been sent.
        self.seen: dict[str, int] = {}

    def violate(self, invariant: str, detail: str) -> None:
        self._findings.violate(invariant, f"Lobby {self.name}: {detail}.")

    def relayed(self, writer: str, patch: Json) -> bool:
        """Note an update, and say whether it is the first sight of a new patch."""
        count = count_in(patch, writer)
        if fresh := count > self.seen.get(writer, 0):
            self.seen[writer] = count
        return fresh

    def synced(self, state: Json, seen_before: Mapping[str, int]) -> None:
        for writer, count in seen_before.items():
            if count_in(state, writer) < count:
                self.violate(invariants.NOTHING_LOST, f"patch {count} of {writer} is gone")
