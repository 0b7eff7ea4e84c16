"""Has all the legs played, and goes on without the bots that forfeit.

Results are taken in the schedule's order, and a leg counts only if all its bots are still in. So
who forfeits, and why, does not depend on how many workers there are.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sim.duel.plan import Entrant, Plan
from sim.duel.referee import Fault, Job, LegResult, play_leg
from sim.duel.saving import Spool
from sim.duel.schedule import TRIAL_DEAL, Leg, legs_for
from sim.report.terminal import ShowProgress
from sim.spread import Lost, Spread

_SPARRING_PARTNER = Entrant("basic", "basic", built_in=True)


class Contest:
    def __init__(
        self, plan: Plan, entrants: Sequence[Entrant], in_chips: bool, spool: Spool
    ) -> None:
        self.plan, self.entrants, self.in_chips = plan, entrants, in_chips
        self.forfeits: dict[int, Fault] = {}
        # Set if the game or the workers failed, which ends the contest.
        self.breakdown: Fault | None = None
        self._spool = spool
        self._schedule: list[Leg] = []
        self._played: dict[Leg, LegResult] = {}

    @property
    def still_in(self) -> list[int]:
        return [bot for bot in range(len(self.entrants)) if bot not in self.forfeits]

    @property
    def abandoned(self) -> bool:
        return self.breakdown is not None or len(self.entrants) - len(self.forfeits) < 2

    def results(self) -> dict[Leg, LegResult]:
        """The legs that count."""
        return {leg: self._played[leg] for leg in self._schedule if leg in self._played}

    def run(self, spread: Spread, show: ShowProgress) -> None:
        if len(self.entrants) > 2:
            self._try_out(spread, show)
        # A forfeit leaves the other pairs as they were, but full tables must be drawn again.
        while not self.abandoned:
            self._schedule = legs_for(self.plan, self.still_in, self.in_chips)
            if not (legs := [leg for leg in self._schedule if leg not in self._played]):
                return
            self._play(legs, spread, show)

    def _try_out(self, spread: Spread, show: ShowProgress) -> None:
        """One game each, so that a bot that stalls at once is waited for only once."""
        plan = replace(self.plan, save_as=None)
        deals, others = range(TRIAL_DEAL, TRIAL_DEAL + 1), plan.seats - 1
        jobs = [
            Job(plan, Leg((bot,) * plan.seats, deals, 0), (entrant, *[_SPARRING_PARTNER] * others))
            for bot, entrant in enumerate(self.entrants)
            if not entrant.built_in
        ]
        for done, (job, result) in enumerate(spread.map(play_leg, jobs), 1):
            show(f"Trying each bot out: {done} of {len(jobs)}{self._forfeits_so_far()}")
            if not isinstance(result, LegResult):
                fault = _as_fault(result)
                # The other seats are the game's own bot.
                self._blame(job.leg, fault if fault.seat == 0 else Fault(None, fault.cause))
                if self.abandoned:
                    return

    def _play(self, legs: Sequence[Leg], spread: Spread, show: ShowProgress) -> None:
        jobs = (
            Job(self.plan, leg, tuple(self.entrants[bot] for bot in leg.lineup))
            for leg in legs
            if self._counts(leg)
        )
        done, total = 0, _games_in(legs)
        show(f"0 of {total:,} games{self._forfeits_so_far()}")
        for job, result in spread.map(play_leg, jobs):
            if not self._counts(leg := job.leg):
                continue
            if isinstance(result, LegResult):
                self._spool.keep(leg, result.hands)
                self._played[leg] = replace(result, hands=b"")
                done += len(leg.deals)
            else:
                self._blame(leg, _as_fault(result))
                if self.abandoned:
                    return
                total = done + _games_in(
                    leg for leg in legs if self._counts(leg) and leg not in self._played
                )
            show(f"{done:,} of {total:,} games{self._forfeits_so_far()}")

    def _counts(self, leg: Leg) -> bool:
        return self.forfeits.keys().isdisjoint(leg.lineup)

    def _blame(self, leg: Leg, fault: Fault) -> None:
        if fault.seat is None:
            self.breakdown = fault
        else:
            self.forfeits[leg.lineup[fault.seat]] = fault

    def _forfeits_so_far(self) -> str:
        return f", {len(self.forfeits)} forfeited" if self.forfeits else ""


def _as_fault(result: Fault | Lost) -> Fault:
    return result if isinstance(result, Fault) else Fault(result.blamed, result.reason)


def _games_in(legs: Iterable[Leg]) -> int:
    return sum(len(leg.deals) for leg in legs)
