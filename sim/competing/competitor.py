"""A bot with one socket, who goes to whichever table it is sent to and plays there."""

import msgspec
import trio

from realtime.client.session import Session
from sim.crowd.line import Line
from sim.crowd.stage import Stage
from sim.invariants.secrecy import Json
from sim.invariants.tables import TableWitness, Viewer
from sim.scripts import Script, Style

RESEND_SECONDS = 3.0
# A race with a time-out, a move to another table, or the game's end.
_OVERTAKEN = ("STALE_TURN", "NOT_SEATED", "TABLE_NOT_FOUND")

_decode = msgspec.json.Decoder(Json).decode


class Competitor(Line):
    """`witnesses` are by table, and shared with its rivals."""

    def __init__(
        self, stage: Stage, script: Script, session: Session, witnesses: dict[str, TableWitness]
    ) -> None:
        super().__init__(stage, "/", session.headers)
        self._script = script
        self.session = session
        self.id = session.player_id
        # Whether it has been given a seat since its seats were last counted.
        self.has_moved = False
        self._tables: dict[str, None] = {}
        self._witnesses = witnesses
        self._viewers: dict[str, Viewer] = {}
        # A large crowd has no time to read what asks nothing of it.
        self._reads_all = stage.style is not Style.CALM
        self._mode = stage.rng.choice(("batch", "views")) if self._reads_all else "batch"
        self._move: Json | None = None
        self._is_sent = False

    def go_to(self, table_id: str) -> None:
        if table_id not in self._tables:
            self._tables[table_id] = None
            self._join(table_id)

    def greet(self) -> None:
        for table_id in self._tables:
            self._join(table_id)
        self.ready.set()

    def received(self, text: bytes) -> None:
        asks_nothing = text.startswith(b'{"type":"UPDATE"') and b'"prompt":' not in text
        if asks_nothing and not self._reads_all:
            return
        message = _decode(text)
        payload = message.get("payload") or {}
        match message["type"]:
            case "UPDATE" | "SNAPSHOT":
                self._look(payload)
                if "prompt" in payload:
                    self._think(payload["tableId"], payload["prompt"])
            case "SEATED":
                self.has_moved |= payload["reason"] != "start"
                self._stage.reached[f"seated: {payload['reason']}"] += 1
                self._tables.pop(payload["tableId"], None)
                self.go_to(payload["tableId"])
            case "GAME_DECIDED":
                self._stage.reached[f"result: {payload['result']}"] += 1
            case "LEFT" | "JOIN_DENIED":
                self._tables.pop(payload["tableId"], None)
            case "ERROR" if payload["code"] not in _OVERTAKEN:
                self._stage.findings.error(f"A competitor was told: {payload['error']}")
            case "ACK" | "ERROR" if self._move and self._move["turn"] == payload.get("turn"):
                self._stage.timers.cancel(self._send_move)

    def close(self) -> None:
        self._stage.timers.cancel(self._send_move)
        super().close()

    def _join(self, table_id: str) -> None:
        self.send({"type": "JOIN", "payload": {"tableId": table_id, self._mode: True}})

    def _look(self, payload: Json) -> None:
        table_id = payload["tableId"]
        if table_id not in self._witnesses:
            secrecy = self._script.secrecy
            self._witnesses[table_id] = TableWitness(self._stage.findings, table_id, secrecy)
        # The competition chooses the seat, and the snapshot that comes first says which.
        if view := payload.get("view"):
            self._viewers[table_id] = Viewer(self.id, view["mySeat"])
        self._witnesses[table_id].shown(self._viewers[table_id], payload)

    def _think(self, table_id: str, prompt: Json) -> None:
        stage, turn = self._stage, prompt["turn"]
        if not self._move or (self._move["tableId"], self._move["turn"]) != (table_id, turn):
            action = self._script.choose(prompt["legal"], [], stage.style, stage.rng)
            self._move, self._is_sent = {"tableId": table_id, "turn": turn, "action": action}, False
        stage.think_then(self._send_move, self._send_move)

    def _send_move(self) -> None:
        self.send({"type": "ACT", "payload": self._move})
        self._stage.findings.moves += not self._is_sent
        self._is_sent = True
        # Only the simulated network loses a move and keeps the socket.
        if self._stage.time_is_simulated:
            self._stage.timers.set(self._send_move, trio.current_time() + RESEND_SECONDS)
