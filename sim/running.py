"""What the modes that use a real server do alike, before and after their own work."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import NoReturn

import trio

from sim.invariants.chips import check_ledger
from sim.options import Shared
from sim.report import Report
from sim.report.terminal import ShowProgress, conclude, live_progress
from sim.scripts import Repertoire
from sim.target import NO_STATUS_NOTE, Operator, Target, open_network, open_target

# For ending every table, once a run is over.
CLEAR_UP_SECONDS = 120.0
CLEARING_UP = "Ending the tables. Ctrl-C leaves them as they are."
TOO_SLOW = "The server was too slow to end every table."


@dataclass(frozen=True)
class Trial:
    report: Report
    games: Repertoire
    target: Target
    operator: Operator
    show: ShowProgress

    def note_interruption(self, scope: trio.CancelScope) -> None:
        if scope.cancelled_caught:
            self.report.figures["interrupted"] = True


def run_trial(mode: str, shared: Shared, work: Callable[[Trial], Awaitable[None]]) -> NoReturn:
    report, games = Report(mode, shared.seed), shared.games

    async def run() -> None:
        async with open_network(target.url) as network:
            operator = Operator(target, network)
            await operator.check_server(games)
            await work(Trial(report, games, target, operator, show))
            if status := await operator.status(chips=True):
                check_ledger(report.findings, status["chips"])
            else:
                report.notes.append(NO_STATUS_NOTE)

    # A bot may print.
    with (
        redirect_stdout(sys.stderr),
        live_progress() as show,
        open_target(shared, report.findings) as target,
    ):
        try:
            trio.run(run)
        except* KeyboardInterrupt:
            # During play the first one is a request to stop, and does not come here.
            report.figures["interrupted"] = True
            report.findings.error("Ctrl-C stopped the run before its last checks.")
        except* Exception as group:
            report.findings.failed(group)
    for threshold in shared.thresholds:
        threshold.check(report)
    conclude(report, shared.as_json, shared.report_path)
