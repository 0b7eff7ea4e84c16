"""The day itself: a rated queue throughout, and a round-robin beside it."""

import gc
import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import NoReturn

import trio
import trio.testing

from realtime.client import Plans, Session, deciding, stay
from realtime.config import Config
from realtime.runtime.instants import HOUR, MINUTE
from sim.classroom.line import Line
from sim.classroom.pupils import GRADES, Pupil
from sim.replay.faults import Faults
from sim.replay.host import Host
from sim.replay.network import InlineNetwork
from sim.replay.run import logged_errors_into, seeded_scheduler
from sim.replay.trace import Trace
from sim.report import Report
from sim.report.terminal import ShowProgress

GAME = "arena"
# For each bot: how often its own process is stopped, and for how long.
BOT_RESTART_HOURS, BOT_DOWN_SECONDS = 8, 2
LONGEST_IDLE_SECONDS = 30 * MINUTE
# Of the objects that the server and the bots hold, from a quarter of the day to its end.
MOST_GROWTH = 1.1


@dataclass(frozen=True)
class Plan:
    bots: int
    hours: float
    restarts: int
    # A teacher makes every key, so the bots are rated among themselves alone.
    one_owner: bool = False
    grades: tuple[float, ...] = GRADES


def run_day(plan: Plan, seed: int, show: ShowProgress = lambda line: None) -> Report:
    report, clock = Report("classroom", seed), trio.testing.MockClock(autojump_threshold=0)
    # The planted mistakes would each be logged.
    deciding.log.disabled = True
    with seeded_scheduler(seed), logged_errors_into(report.findings):
        try:
            trio.run(lambda: _Day(plan, report, show).live(), clock=clock)
        except* Exception as group:
            report.findings.failed(group)
    deciding.log.disabled = False
    return report


class _Day:
    def __init__(self, plan: Plan, report: Report, show: ShowProgress) -> None:
        self._show = show
        self._plan = plan
        self._report = report
        self._findings = report.findings
        self._rng = Random(report.seed)
        self._trace = Trace(trio.current_time)
        self._host = Host(Config(), self._rng, Faults(), self._trace)
        self._line = Line(InlineNetwork(self._host, self._rng, self._trace, lambda: None))
        self._pupils: dict[str, Pupil] = {}

    async def live(self) -> None:
        plan, seconds = self._plan, self._plan.hours * HOUR
        async with trio.open_nursery() as world:
            world.start_soon(self._host.run)
            teacher = await Session.guest(self._line, "Teacher")
            rules = {"format": "round-robin", "gameType": GAME, "visibility": "private"}
            made = await teacher.post("/api/competitions", rules)
            path = f"/api/competitions/{made['competitionId']}"
            for number in range(plan.bots):
                owner = teacher if plan.one_owner else await Session.guest(self._line)
                key = await owner.post("/api/auth/keys", {"name": f"Pupil {number + 1}"})
                pupil = Pupil(plan.grades[number % len(plan.grades)], self._rng)
                self._pupils[key["playerId"]] = pupil
                world.start_soon(self._keep_running, pupil, key["key"], made["joinUrl"])
            await trio.sleep(MINUTE)
            await teacher.post(f"{path}/start")
            self._host.faults = Faults(cut=0.0002, crashes=plan.restarts)
            world.start_soon(self._host.crash_now_and_then, seconds)
            await self._watch(seconds)
            self._host.heal()
            teacher.patience = math.inf
            await self._judge(teacher, path)
            world.cancel_scope.cancel()

    async def _keep_running(self, pupil: Pupil, key: str, link: str) -> NoReturn:
        """As a service manager would run `tableside bot --key … --queue … --enter …`."""
        while True:
            with trio.move_on_after(self._rng.expovariate(1 / BOT_RESTART_HOURS) * HOUR + MINUTE):
                session = await Session.bearer(self._line, key, math.inf)
                await stay(self._line, session, pupil.decide, Plans(queue=GAME, enter=[link]))
                raise AssertionError("A bot that was in the queue has stopped by itself.")
            self._trace.fault("restart of a bot")
            await trio.sleep(BOT_DOWN_SECONDS)

    async def _watch(self, seconds: float) -> None:
        objects = []
        steps = math.ceil(seconds / LONGEST_IDLE_SECONDS)
        for step in range(1, steps + 1):
            before = [pupil.moves for pupil in self._pupils.values()]
            await trio.sleep(seconds / steps)
            if any(
                p.moves == moves for p, moves in zip(self._pupils.values(), before, strict=True)
            ):
                self._findings.violate("bots stay in play", f"One made no move in step {step}.")
            self._show(f"{trio.current_time() / HOUR:.1f} of {self._plan.hours:g} hours")
            if step in (math.ceil(steps / 4), steps):
                gc.collect()
                objects.append(len(gc.get_objects()))
        growth = self._report.figures["objectGrowth"] = round(objects[-1] / objects[0], 3)
        if growth > MOST_GROWTH:
            self._findings.violate("memory is bounded", f"Objects grew {growth} times.")

    async def _judge(self, teacher: Session, path: str) -> None:
        plan, findings, pupils = self._plan, self._findings, self._pupils.values()
        board = "mine" if plan.one_owner else "bots"
        leaders = (await teacher.get(f"/api/leaderboard?gameType={GAME}&board={board}"))["players"]
        contest = await teacher.get(path)
        rows = contest["standings"]
        meetings = sum(row["played"] for row in rows) // 2
        findings.moves = sum(pupil.moves for pupil in pupils)
        findings.games = sum(row["games"] for row in leaders) // 2 + meetings
        self._report.figures |= {
            "bots": plan.bots,
            "hours": plan.hours,
            "faults": dict(sorted(self._trace.faults.items())),
            "botMistakes": sum(pupil.mistakes for pupil in pupils),
            "roundRobinGames": meetings,
        }
        if contest["status"] != "finished" or meetings < math.comb(plan.bots, 2):
            findings.error(f"The round-robin is {contest['status']} after {meetings} games.")
        self._check_order("rating", {row["playerId"]: row["rating"] for row in leaders})
        self._check_order("points", {row["playerId"]: row["points"] for row in rows})

    def _check_order(self, what: str, scores: Mapping[str, float]) -> None:
        if scores.keys() != self._pupils.keys():
            self._findings.error(f"Only {len(scores)} bots are ranked by {what}.")
            return
        graded = [(self._pupils[id].grade, score) for id, score in scores.items()]
        means = [
            round(statistics.fmean(score for grade, score in graded if grade == wanted), 1)
            for wanted in self._plan.grades
        ]
        pairs = [(a, b) for high, a in graded for low, b in graded if high > low]
        in_order = round(100 * sum(a > b for a, b in pairs) / len(pairs), 1)
        self._report.figures[what] = {"byGrade": means, "pairsInOrderPercent": in_order}
        if any(stronger <= weaker for stronger, weaker in pairwise(means)):
            self._findings.violate("stronger bots rank higher", f"Mean {what} by grade: {means}.")
