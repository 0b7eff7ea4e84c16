"""Things that are left to expire, and the check that they have."""

from collections.abc import Mapping
from typing import NamedTuple, NoReturn

import trio

from realtime.client.errors import Refused
from realtime.client.session import Session
from sim import invariants
from sim.findings import Findings

PROBE_SECONDS = 60.0


class _Mortal(NamedTuple):
    dead_by: float
    what: str
    session: Session
    path: str


class Lifetimes:
    """`slack` is how far the server's wall clock may stray from Trio's."""

    def __init__(self, findings: Findings, slack: float) -> None:
        self._findings = findings
        self._slack = slack
        self._mortals: list[_Mortal] = []

    def expect(self, what: str, seconds: float, session: Session, path: str) -> None:
        """In `seconds`, a GET of `path` must be refused."""
        dead_by = trio.current_time() + seconds + self._slack
        self._mortals.append(_Mortal(dead_by, what, session, path))

    async def run(self) -> NoReturn:
        while True:
            await trio.sleep(PROBE_SECONDS)
            await self.probe()

    async def probe(self) -> None:
        now = trio.current_time()
        for mortal in [mortal for mortal in self._mortals if mortal.dead_by < now]:
            try:
                await mortal.session.get(mortal.path)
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
