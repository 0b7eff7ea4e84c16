"""The tabletop's promises: that copies agree, and that no card or move is lost."""

from collections.abc import Mapping
from typing import Any

from sim import invariants
from sim.findings import Findings
from sim.invariants.secrecy import Json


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


def without_tickets(state: Json) -> Json:
    """A stock client's table, less the ids in piles and bags, which differ in every message."""

    def plain(entity: Json) -> Json:
        lists = {name: entity[name] for name in ("cards", "contents") if name in entity}
        blank = {"id": None, "code": None}
        return entity | {name: [item | blank for item in lists[name]] for name in lists}

    return state | {
        name: {id: plain(entity) for id, entity in state.get(name, {}).items()}
        for name in ("decks", "pieces")
    }


class LobbyWitness:
    """`things` is how many cards and tokens the table has. Nobody makes or deletes one."""

    def __init__(self, findings: Findings, name: str, things: int) -> None:
        self._findings = findings
        self.name = name
        self._things = things
        self._secrets: list[str] = []
        # The latest entry of the log, and each stock client's latest move, that has been sent.
        self.seen: dict[str, int] = {}

    def violate(self, invariant: str, detail: str) -> None:
        self._findings.violate(invariant, f"Lobby {self.name}: {detail}.")

    def new_secret(self) -> str:
        self._secrets.append(f"secret-{len(self._secrets)}-id")
        return self._secrets[-1]

    def check_secrets(self, own: str, text: bytes) -> None:
        """Whoever has another's id can connect as them, and see their hand."""
        if text.count(b"secret-") > text.count(own.encode()):
            self.violate(invariants.NO_CARD_EXPOSED, f"{own} was sent another player's id")

    def count_cards(self, state: Json) -> None:
        holders = [*state["decks"].values(), *state["pieces"].values()]
        found = len(state["cards"]) + sum(row["held"] for row in state["players"].values())
        found += sum(one.get("count", one.get("kind") == "token") for one in holders)
        if found != self._things:
            detail = f"a page counts {found} cards and tokens, not {self._things}"
            self.violate(invariants.CARDS_CONSERVED, detail)

    def relayed(self, changed: Json) -> bool:
        """Note what a page was sent, and say whether a stock client's move is new in it."""
        marks = _marks(changed)
        fresh = [name for name in marks if marks[name] > self.seen.get(name, 0)]
        self.seen |= {name: marks[name] for name in fresh}
        return any(name != "the log" for name in fresh)

    def synced(self, state: Json, seen_before: Mapping[str, int]) -> None:
        """For a page's `sync`."""
        marks = _marks(state)
        for name, count in seen_before.items():
            if marks.get(name, 0) < count:
                self.violate(invariants.NOTHING_LOST, f"entry {count} of {name} is gone")


def _marks(state: Json) -> dict[str, int]:
    rows = state.get("players", {}).items()
    marks = {id: (row or {}).get("metadata", {}).get("moves", 0) for id, row in rows}
    return marks | {"the log": max(map(int, state.get("log", {})), default=0)}
