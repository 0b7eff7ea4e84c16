"""Everything that any client is told about one table, checked against all that came before."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from realtime.client.seating import SeatName
from sim import invariants
from sim.findings import Findings
from sim.invariants.secrecy import Cards, Json, Leak, Secrecy

# How many changes back two accounts of one change are still compared.
WINDOW = 16

_decode_events = msgspec.json.Decoder(list[Json]).decode
_spell = msgspec.json.Encoder(order="deterministic").encode


class Prompt(msgspec.Struct, gc=False):
    turn: int
    legal: list[Json]


class Payload(msgspec.Struct, gc=False):
    """The fields that the simulator reads, of any message."""

    seq: int = 0
    events: msgspec.Raw = msgspec.Raw(b"[]")
    view: Json | None = None
    prompt: Prompt | None = None
    handle: int = 0
    shorthand: msgspec.Raw = msgspec.Raw(b"")
    turn: int | None = None
    code: str = ""
    reason: str = ""


@dataclass(slots=True, eq=False)
class Viewer:
    """One stay of one player at the table."""

    player_id: str
    seat: SeatName | None
    # It has asked to leave, so it may be gone at any moment.
    going: bool = False
    # The host has asked to remove it, which also makes it `going`.
    kicked: bool = False

    def __str__(self) -> str:
        return "a spectator" if self.seat is None else f"seat {self.seat}"


@dataclass(slots=True)
class _Change:
    # By player, and by whether the socket is lean, since that spells its events in its own way.
    events: dict[tuple[str, bool], int] = field(default_factory=dict)
    views: dict[str, int] = field(default_factory=dict)
    owners: dict[Hashable, str] = field(default_factory=dict)


class TableWitness:
    def __init__(self, findings: Findings, table_id: str, secrecy: Secrecy) -> None:
        self._findings = findings
        self.table_id = table_id
        self._secrecy = secrecy
        # The latest change that anybody has seen.
        self.seq = 0
        # The host has asked to end it.
        self.closing = False
        # Of the match, once a player has seen it under way.
        self.game_id: str | None = None
        self._seats: dict[SeatName, Viewer] = {}
        self._spent_links: set[str] = set()
        self._changes: dict[int, _Change] = {}
        # Most watchers get the same bytes, and bytes fit for a spectator are fit for them all.
        self._public: tuple[bytes, list[Json]] = (b"[]", [])

    def violate(self, invariant: str, detail: str) -> None:
        self._findings.violate(invariant, f"Table {self.table_id}: {detail}.")

    def granted(self, viewer: Viewer, link: str | None = None) -> None:
        assert viewer.seat is not None
        holder = self._seats.get(viewer.seat)
        if holder is not None and not holder.going:
            self.violate(invariants.ONE_PER_SEAT, f"{viewer} was given to a second player")
        self._seats[viewer.seat] = viewer
        if link is not None:
            self.link_worked(link)
            self._spent_links.add(link)

    def link_worked(self, link: str) -> None:
        if link in self._spent_links:
            self.violate(invariants.LINK_ONCE, "a join link worked after it had been used")

    def observed_by(self, count: int) -> None:
        if count > invariants.MAX_OBSERVERS:
            self.violate(invariants.OBSERVER_CAP, f"it has {count} observers")

    def put_out(self, viewer: Viewer, reason: str) -> None:
        if self.closing:
            return
        if reason in ("ended", "set_aside", "table_not_found"):
            self.violate(invariants.GAME_KEPT, f"it is gone, and nobody ended it ({reason})")
        if not viewer.going:
            self.violate(invariants.NOTHING_LOST, f"{viewer} was put out ({reason})")

    def update(
        self, viewer: Viewer, update: Payload, after: int | None, *, is_lean: bool = False
    ) -> list[Json]:
        """Check an UPDATE on a socket whose last `seq` was `after`, and return its events."""
        if after is None or update.seq != after + 1:
            self.violate(invariants.NO_GAP, f"{viewer} got seq {update.seq} after {after}")
        change, text = self._change(update.seq), bytes(update.events)
        account = hash((text, update.prompt and update.prompt.turn))
        if change.events.setdefault((viewer.player_id, is_lean), account) != account:
            self.violate(invariants.NOTHING_LOST, f"{viewer} got two versions of seq {update.seq}")
        public_text, events = self._public
        if text != public_text:
            events = _decode_events(text)
            try:
                self._scan(events, None, change, "")
                self._public = text, events
            except Leak:
                self._scan_for(viewer, events, change, update.seq)
        if update.view is not None:
            self.view(viewer, update.view, update.seq)
        return events

    def view(self, viewer: Viewer, view: Json, at_least: int) -> None:
        """Check a view that was asked for when `at_least` had been seen."""
        seq = view["seq"]
        if seq < at_least:
            self.violate(invariants.NOTHING_LOST, f"it went back from seq {at_least} to {seq}")
        if view["mySeat"] != viewer.seat and not viewer.going:
            self.violate(invariants.ONE_PER_SEAT, f"{viewer} is shown in seat {view['mySeat']}")
        self.game_id = view.get("gameId") or self.game_id
        self.observed_by(len(view["observers"]))
        change, account = self._change(seq), hash(_spell(_lasting(view)))
        if change.views.setdefault(viewer.player_id, account) != account:
            self.violate(invariants.NOTHING_LOST, f"{viewer} got two views of seq {seq}")
        self._scan_view(viewer, view, change)

    def shown(self, viewer: Viewer, message: Json) -> None:
        """Check an UPDATE or a SNAPSHOT for hidden cards only."""
        change = self._change(message["seq"])
        self._scan_for(viewer, message.get("events", []), change, message["seq"])
        if view := message.get("view"):
            self._scan_view(viewer, view, change)

    def _scan_view(self, viewer: Viewer, view: Json, change: _Change) -> None:
        if view.get("status") != "waiting":
            try:
                _claim(
                    self._secrecy.in_view(view, viewer.seat), viewer.seat, change, viewer.player_id
                )
            except Leak as leak:
                self._leaked(viewer, leak, view["seq"])

    def _scan_for(self, viewer: Viewer, events: list[Json], change: _Change, seq: int) -> None:
        try:
            self._scan(events, viewer.seat, change, viewer.player_id)
        except Leak as leak:
            self._leaked(viewer, leak, seq)

    def _scan(
        self, events: Iterable[Json], seat: SeatName | None, change: _Change, who: str
    ) -> None:
        for event in events:
            if cards := self._secrecy.in_event(event["type"], event["payload"], seat):
                _claim(cards, seat, change, who)

    def _leaked(self, viewer: Viewer, leak: Leak, seq: int) -> None:
        self.violate(invariants.NOTHING_HIDDEN_SEEN, f"at seq {seq}, {viewer} was shown {leak}")

    def _change(self, seq: int) -> _Change:
        change = self._changes.get(seq)
        if change is None:
            change = self._changes[seq] = _Change()
            self.seq = max(self.seq, seq)
            if len(self._changes) > WINDOW:
                del self._changes[min(self._changes)]
        return change


def _claim(cards: Cards, seat: SeatName | None, change: _Change, player_id: str) -> None:
    for card in cards:
        if seat is None or change.owners.setdefault(card, player_id) != player_id:
            raise Leak(f"the {card}, which another holds")


def _lasting(view: Json) -> dict[str, Any]:
    """A view without the clocks, which start afresh after a restart."""
    prompt = view.get("prompt")
    return view | {"table": None, "prompt": prompt and (prompt["turn"], prompt["legal"])}
