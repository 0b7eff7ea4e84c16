"""A sitting with a short turn timer, at which everybody stays and moves at once."""

import math

from sim import invariants
from sim.crowd.sitting import Sitting
from sim.crowd.tab import Mode
from sim.invariants.secrecy import Json
from sim.invariants.tables import Payload, TableWitness, Viewer

# Under the lease, so that a clock which runs through an outage runs out.
TURN_SECONDS = 8
_CLOCK_RAN_OUT = ("TIMED_OUT", "TIME_BANK_STARTED", "STAND_IN_STARTED")


class ClockWitness(TableWitness):
    def update(
        self, viewer: Viewer, update: Payload, after: int | None, *, is_lean: bool = False
    ) -> list[Json]:
        events = super().update(viewer, update, after, is_lean=is_lean)
        for event in events:
            if event["type"] in _CLOCK_RAN_OUT:
                detail = f"seat {event['payload']['seat']} got {event['type']} at seq {update.seq}"
                self.violate(invariants.NO_TURN_LOST, detail)
        return events


class PunctualSitting(Sitting):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.settings = {"turnTimeSec": TURN_SECONDS + math.floor(2 * self.stage.think_seconds)}
        self.table.witness = ClockWitness(self.stage.findings, self.table.id, self.script.secrecy)
        self.stage.reached["table with a short clock"] += 1

    def choose_mode(self) -> Mode:
        """It resumes with every update that it missed, and a lean one does not."""
        return "batch"
