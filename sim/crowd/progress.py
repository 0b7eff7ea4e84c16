"""How far play has come at one table, by the news that any of its tabs has had."""

import trio

from sim.findings import Findings
from sim.invariants.secrecy import Json
from sim.invariants.tables import Prompt, Viewer
from sim.scripts import Script


class Progress:
    def __init__(self, findings: Findings, script: Script, games: int) -> None:
        self._findings = findings
        self.script = script
        # What its games are counted as.
        self.kind = script.name
        self.games_left = games if script.chips else 1
        self.over = trio.Event()
        self.made_at = trio.current_time()
        # Everybody is away until then, so no turn is expected.
        self.paused_until = 0.0
        # A player is away until then, for longer than a table waits.
        self.absent_until = 0.0
        self._turn = 0
        self._last_end = 0
        self._answered: dict[Viewer, int] = {}

    def quiet_seconds(self, last_outage_at: float) -> float:
        """How long a turn has been expected. A restart begins the wait for an absentee afresh."""
        wait_began_at = min(last_outage_at, self.absent_until)
        return trio.current_time() - max(self.made_at, self.paused_until, wait_began_at)

    def note_turn(self, turn: int) -> None:
        if turn > self._turn:
            self._turn, self.made_at = turn, trio.current_time()

    def note_view(self, view: Json) -> None:
        if view["table"]["finished"]:
            self.game_ended_at(view["seq"])
        elif self.script.chips and self.script.end_event is None:
            self.game_ended_at(view["table"]["hands"])

    def game_ended_at(self, mark: int) -> None:
        """`mark` is any number that grows from one end to the next."""
        if mark > self._last_end and not self.over.is_set():
            self._last_end, self.made_at = mark, trio.current_time()
            self._findings.finish(self.kind)
            self.games_left -= 1
            if self.games_left <= 0:
                self.over.set()

    def is_new_move(self, viewer: Viewer, prompt: Prompt) -> bool:
        """Two tabs of one player may both answer one prompt."""
        if fresh := prompt.turn > self._answered.get(viewer, 0):
            self._answered[viewer] = prompt.turn
        return fresh
