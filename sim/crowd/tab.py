"""One socket of a player or a spectator. It shows the witness all that it is sent."""

import functools
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
import trio

from realtime.client.session import Session
from realtime.games.actions import Action
from realtime.games.shorthand.reading import Reader
from sim import invariants
from sim.crowd.line import Line
from sim.crowd.progress import Progress
from sim.crowd.stage import Stage
from sim.invariants.fairness import Screen
from sim.invariants.secrecy import Json
from sim.invariants.tables import Payload, Prompt, TableWitness, Viewer
from sim.scripts import Style

RESEND_SECONDS = 3.0
# What a move can rightly meet, when it crosses with a time-out, another tab or a departure.
_LATE = ("STALE_TURN", "NOT_SEATED", "NOT_JOINED", "TABLE_NOT_FOUND")


class _Message(msgspec.Struct, gc=False):
    type: str
    payload: Payload


_decode = msgspec.json.Decoder(_Message).decode
# Thousands of sockets are sent the same one.
_read_shorthand = functools.cache(msgspec.json.decode)

# The option of JOIN.
Mode = Literal["lean", "batch", "views"]


@dataclass(slots=True)
class _Decision:
    prompt: Prompt
    due: float = 0.0
    sent: float = 0.0
    action: Action | None = None


class Tab(Line):
    def __init__(
        self,
        stage: Stage,
        session: Session,
        viewer: Viewer,
        witness: TableWitness,
        progress: Progress,
        *,
        mode: Mode,
    ) -> None:
        super().__init__(stage, "/", session.headers)
        self.viewer = viewer
        self._witness = witness
        self._progress = progress
        self._script = progress.script
        bot = self._script.bot
        needs_views = bot or not self._script.move_events
        self._mode = "views" if mode == "batch" and needs_views else mode
        self._own_act = bot.load() if bot and viewer.seat is not None else None
        # From a lean snapshot, until the socket is lost.
        self._reader: Reader | None = None
        self._handle = 0
        self._seq: int | None = None
        self._seen_when_joining = 0
        self._hand: list[Json] = []
        self._decision: _Decision | None = None
        self.screen = Screen(witness, viewer)

    def __str__(self) -> str:
        move = ""
        if decision := self._decision:
            move = f", and has {'sent' if decision.sent else 'yet to send'} its move"
        return f"a tab of {self.viewer} is {self.condition()}, at seq {self._seq}{move}"

    def lost(self) -> None:
        self._reader = None
        self.screen = Screen(self._witness, self.viewer)

    def greet(self) -> None:
        self._seen_when_joining = self._witness.seq
        options = {self._mode: True, "since": self._seq}
        self.send({"type": "JOIN", "payload": {"tableId": self._witness.table_id, **options}})

    def received(self, text: bytes) -> None:
        if text.startswith(b"["):
            self._follow(msgspec.json.decode(text)[1:])
            return
        message = _decode(text)
        payload = message.payload
        if message.type == "UPDATE":
            events = self._witness.update(self.viewer, payload, self._seq)
            self._read_events(events, payload.seq)
            self._catch_up(payload, events)
        elif message.type == "SNAPSHOT":
            assert payload.view is not None
            if self._mode == "lean":
                self._reader = Reader(payload.view, _read_shorthand(bytes(payload.shorthand)))
                self._handle = payload.handle
            self._witness.view(self.viewer, payload.view, self._seen_when_joining)
            self._catch_up(payload, [])
            self.ready.set()
        elif message.type in ("LEFT", "JOIN_DENIED"):
            self._witness.put_out(self.viewer, payload.reason)
            self.close()
        elif message.type == "ERROR" and payload.code not in _LATE:
            self._stage.findings.error(f"A socket was sent the error {payload.code}.")
        elif self._decision and self._decision.prompt.turn == payload.turn:
            self._settle(accepted=message.type == "ACK")

    def stay_away(self, seconds: float) -> None:
        super().stay_away(seconds)
        if self.viewer.seat is not None and seconds > invariants.SHORT_WAIT_SECONDS:
            self._progress.absent_until = max(self._progress.absent_until, self._back_at)

    def close(self) -> None:
        super().close()
        if self._decision and self._decision.sent and not self._stage.patience:
            # The wait for an answer that never came is part of the latency.
            self._stage.on_move(self._decision.due, self._decision.sent)
        self._settle(accepted=False)

    def _follow(self, steps: list[Any]) -> None:
        """Rebuild the view, and judge it and the events as if they had come whole."""
        assert self._reader is not None
        events = self._reader.follow(steps)
        view = self._reader.view
        payload = Payload(view["seq"], msgspec.Raw(msgspec.json.encode(events)))
        if events or payload.seq != self._seq:
            self._witness.update(self.viewer, payload, self._seq, is_lean=True)
        if all(event["type"] != "TABLE_ENDED" for event in events):
            payload.view = view
            if prompt := view.get("prompt"):
                payload.prompt = Prompt(prompt["turn"], prompt["legal"])
            # Judging a view costs more than the move did, so under load only some are judged.
            if prompt or self._stage.style is not Style.CALM:
                self._witness.view(self.viewer, view, payload.seq)
        self._read_events(events, payload.seq)
        self._catch_up(payload, events)

    def _read_events(self, events: list[Json], seq: int) -> None:
        for event in events:
            kind, payload = event["type"], event["payload"]
            if kind in self._script.move_events and payload["seat"] == self.viewer.seat:
                self._settle(accepted=True)
            if kind == self._script.end_event:
                self._progress.game_ended_at(seq)
            elif kind in ("HAND_DEALT", "HAND_REVEALED") and "myHand" in payload:
                self._hand = payload["myHand"]

    def _catch_up(self, payload: Payload, events: list[Json]) -> None:
        self._seq = payload.seq
        if self._mode != "batch":
            self.screen.show(events, payload.view)
        if (view := payload.view) is not None:
            self._progress.note_view(view)
            self._hand = view.get("myHand", self._hand)
            if "prompt" not in view:
                self._settle(accepted=True)
        prompt = payload.prompt
        if prompt is not None and not (
            self._decision and self._decision.prompt.turn == prompt.turn
        ):
            self._settle(accepted=True)
            self._progress.note_turn(prompt.turn)
            self._decision = _Decision(prompt)
            if self._script.bot and self._own_act and view:
                # Before the pause, so that its thinking is not taken for this move's latency.
                findings = self._stage.findings
                self._decision.action = self._script.bot.ask(self._own_act, view, findings)
            self._think()

    def _think(self) -> None:
        if self._decision is not None:
            self._decision.due = self._stage.think_then(self._act, self._think)

    def _act(self) -> None:
        stage, decision = self._stage, self._decision
        if decision is None or stage.halted:
            return
        if decision.action is None:
            legal = decision.prompt.legal
            decision.action = self._script.choose(legal, self._hand, stage.style, stage.rng)
        decision.sent = decision.sent or trio.current_time()
        if stage.patience:
            stage.timers.set(self._act, trio.current_time() + RESEND_SECONDS)
        self.send(self._answer(decision.prompt, decision.action))

    def _answer(self, prompt: Prompt, action: Action) -> object:
        if self._reader is None:
            move = {"tableId": self._witness.table_id, "turn": prompt.turn, "action": action}
            return {"type": "ACT", "payload": move}
        choice = prompt.legal.index(dict(action)) if action in prompt.legal else action
        return [self._handle, prompt.turn, choice]

    def _settle(self, *, accepted: bool) -> None:
        decision, self._decision = self._decision, None
        if decision is None:
            return
        self._stage.timers.cancel(self._act)
        if accepted and decision.sent and self._progress.is_new_move(self.viewer, decision.prompt):
            is_timed = self.is_clear_since(decision.due)
            self._stage.moved(decision.due, decision.sent, is_timed=is_timed)
