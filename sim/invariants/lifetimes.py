"""Things that are left to expire, and the check that they have."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn

import trio

from realtime.client.errors import Refused
from realtime.client.session import Session
from sim import invariants
from sim.findings import Findings

PROBE_SECONDS = 60.0
SLACK_SECONDS = 1.0


@dataclass(eq=False)
class _Mortal:
    dead_by: float
    what: str
    session: Session
    path: str


class Lifetimes:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._mortals: list[_Mortal] = []

    def expect(self, what: str, seconds: float, session: Session, path: str) -> None:
        """In `seconds`, a GET of `path` must be refused."""
        dead_by = trio.current_time() + seconds + SLACK_SECONDS
        self._mortals.append(_Mortal(dead_by, what, session, path))

    def postpone(self, seconds: float) -> None:
        """That much time may not have counted: the server was down, or its clock was put back."""
        for mortal in self._mortals:
            mortal.dead_by += seconds

    async def run(self) -> NoReturn:
        while True:
            await trio.sleep(PROBE_SECONDS)
            await self.probe()

    async def probe(self) -> None:
        now = trio.current_time()
        for mortal in [mortal for mortal in self._mortals if mortal.dead_by < now]:
            try:
                await mortal.session.get(mortal.path)
                if mortal.dead_by >= now:
                    continue
                self._findings.violate(
                    invariants.NOTHING_OUTLIVES, f"{mortal.what} is still there."
                )
            except Refused as refusal:
                if refusal.status not in (403, 404, 410):
                    self._findings.failed(refusal)
            self._mortals.remove(mortal)


def check_counts(
    findings: Findings, counts: Mapping[str, int], allowed: Mapping[str, int], when: str
) -> None:
    """The server holds no more of each kind of thing than `allowed` says."""
    for name, most in allowed.items():
        if counts[name] > most:
            detail = f"The server still counts {counts[name]} {name} {when}, and not {most}."
            findings.violate(invariants.NOTHING_OUTLIVES, detail)
