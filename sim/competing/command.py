"""`tableside sim tournament`."""

import contextlib
from random import Random
from typing import Any, NoReturn

import click
import trio

from realtime.client.errors import ClientError
from realtime.commands.options import Amount
from sim.competing.contests import CONTESTS, Contest, Organised
from sim.crowd.stage import Stage
from sim.invariants.chips import check_ledger
from sim.invariants.secrecy import Json
from sim.options import SETTINGS, Shared, common_options, server_options, think_option
from sim.running import Trial, run_trial
from sim.scripts import Repertoire, Style
from sim.server_process import ServerProcess
from sim.target import open_network, require_descriptors

PATIENCE_SECONDS = 120.0
BUY_IN = 100
# In a larger round-robin, everybody meeting everybody would take too long.
MOST_TO_ALL_MEET, ROUNDS_OTHERWISE = 12, 5


@click.command(context_settings=SETTINGS)
@click.option("--players", type=click.IntRange(2, 1000), default=20, help="Bots that enter.")
@click.option("--format", "kind", type=click.Choice(list(CONTESTS)), default="freezeout")
@click.option(
    "--minutes", type=Amount(0.1, 1440), default=0.5, help="About how long a freezeout lasts."
)
@click.option(
    "--kill-every",
    type=Amount(0.5, 86_400),
    help="SIGKILL the server after about this many seconds of running, again and again.",
)
@click.option("--kills", type=click.IntRange(1), help="Stop after this many, and fail with fewer.")
@click.option("--max-pause", type=Amount(0), metavar="MS", help="Fail if the loop pauses longer.")
@think_option(50)
@common_options(())
@server_options
def tournament(
    players: int,
    kind: str,
    minutes: float,
    kill_every: float | None,
    kills: int | None,
    max_pause: float | None,
    think_seconds: float,
    **options: Any,
) -> None:
    """Play one competition with bots. The game is poker in a freezeout, and otherwise arena."""
    if not options["games"].given:
        options["games"] = Repertoire.of(["poker" if kind == "freezeout" else "arena"])
    shared = Shared(**options)
    if len(shared.games.scripts) != 1 or shared.games.tabletop:
        raise click.UsageError("A competition has one --game, and that is not the tabletop.")
    if kill_every and shared.url:
        raise click.UsageError("--kill-every needs a server of our own. Leave --url out.")
    if kills and not kill_every:
        raise click.UsageError("--kills needs --kill-every.")
    require_descriptors(players, ", or use fewer --players")
    rules: Json = {}
    if kind == "freezeout":
        rules = {"buyIn": BUY_IN, "durationMinutes": minutes}
    elif kind == "round-robin" and players > MOST_TO_ALL_MEET:
        rules = {"rounds": ROUNDS_OTHERWISE}

    async def run(trial: Trial) -> None:
        watch, findings = _Watch(trial, kill_every, kills), trial.report.findings
        async with open_network(trial.target.url) as network:
            stage = Stage(
                network,
                Random(shared.seed),
                findings,
                style=Style.CALM,
                think_seconds=think_seconds,
                patience=PATIENCE_SECONDS,
            )
            trial.report.figures |= {"format": kind, "players": players}
            await watch.play(stage, CONTESTS[kind](stage, shared.games.scripts[0], players, rules))
        if kills and watch.kills < kills and findings.ok:
            findings.error(f"It ended after {watch.kills} kills. Give it more --minutes.")
        if max_pause is not None and (watch.longest_pause_ms or 0) > max_pause:
            findings.error(f"The server's loop paused for {watch.longest_pause_ms} ms.")

    run_trial("tournament", shared, run)


class _Watch:
    """Kills the server during a contest, and keeps the figures that each kill would lose."""

    def __init__(self, trial: Trial, kill_every: float | None, most_kills: int | None) -> None:
        self._trial = trial
        self._kill_every = kill_every
        self._most_kills = most_kills
        self.kills = 0
        self.longest_pause_ms: float | None = None

    async def play(self, stage: Stage, contest: Contest) -> None:
        began, report = trio.current_time(), self._trial.report
        stage.begin()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(stage.run)
            nursery.start_soon(self._show_progress, began)
            if self._kill_every and (process := self._trial.target.process):
                nursery.start_soon(self._kill, stage, contest, process, self._kill_every)
            await contest.play()
            nursery.cancel_scope.cancel()
        await self._read_status()
        report.figures |= {
            "seconds": round(trio.current_time() - began, 1),
            "kills": self.kills,
            "longestPauseMs": self.longest_pause_ms,
            "reached": dict(sorted((+stage.reached).items())),
        }
        if isinstance(contest, Organised):
            places = [row["place"] for row in contest.view["standings"]]
            report.figures["status"], report.figures["places"] = contest.view["status"], len(places)
            report.figures["sharedPlaces"] = len(places) - len(set(places))

    async def _kill(
        self, stage: Stage, contest: Contest, process: ServerProcess, seconds: float
    ) -> None:
        await contest.started.wait()
        while self.kills != self._most_kills:
            await trio.sleep(seconds * stage.rng.uniform(0.5, 1.5))
            with contextlib.suppress(ClientError):
                await self._read_status()
            # Or the kill would always come just after a commit.
            await trio.sleep(stage.rng.uniform(0, 0.02))
            self.kills += 1
            await trio.to_thread.run_sync(process.restart)

    async def _read_status(self) -> None:
        if status := await self._trial.operator.status(chips=True):
            check_ledger(self._trial.report.findings, status["chips"])
            pause = status["loopLag"]["sinceStart"]["maxMs"]
            self.longest_pause_ms = max(self.longest_pause_ms or 0, pause)

    async def _show_progress(self, began: float) -> NoReturn:
        report = self._trial.report
        while True:
            await trio.sleep(1)
            seconds = trio.current_time() - began
            self._trial.show(f"{seconds:.0f} s, {self.kills} kills: {report.findings}")
            report.plot("Moves so far", seconds, report.findings.moves)
