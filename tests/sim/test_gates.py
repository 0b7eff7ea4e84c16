"""What lets `load` and `soak` decide a build: stalls, `--fail-if`, `--bot` and `--settings`."""

from pathlib import Path

import pytest
import trio
from click.testing import CliRunner

from realtime.client.errors import Unreachable
from sim import own_bot
from sim.cli import sim
from sim.findings import Findings
from sim.replay.run import Plan, run_seed
from sim.report import Report
from sim.scripts import Repertoire, Style
from sim.stalls import StallWatch
from sim.thresholds import Threshold, with_default

EXAMPLES = Path(__file__).parents[2] / "examples"


class Echo:
    """A server that answers pings while it is awake."""

    def __init__(self):
        self.asleep_until = 0
        self.is_up = True
        self._pings, self._inbox = trio.open_memory_channel(100)
        self.send = self._pings.send_nowait

    async def request(self, *_):
        return 201, b'{"sessionId": "s", "playerId": "p"}'

    async def talk(self, path, headers, listener):
        if self.is_up:
            listener.opened(self)
        while self.is_up:
            await self._inbox.receive()
            await trio.sleep_until(self.asleep_until)
            listener.received(b'{"type":"PONG"}')
        raise Unreachable("down")


async def watched(events):
    watch, server = StallWatch(), Echo()
    async with trio.open_nursery() as nursery:
        await nursery.start(watch.run, server)
        await trio.sleep(4)
        await events(watch, server)
        await trio.sleep_until(16)
        nursery.cancel_scope.cancel()
    return watch.figures()


@pytest.mark.parametrize(("until", "seconds"), [(0, 0), (9, 5), (99, 12)])
async def test_a_stall_is_measured_even_if_it_never_ends(autojump_clock, until, seconds):
    async def freeze(watch, server):
        server.asleep_until = until

    figures = await watched(freeze)
    assert figures["longestStallMs"] == pytest.approx(1000 * seconds, abs=101)
    assert figures["stalledPercent"] == pytest.approx(100 * seconds / 16, abs=1)


async def test_only_a_planned_outage_is_excused(autojump_clock):
    async def restart_twice(watch, server):
        with watch.planned_outage():
            await trio.sleep(1)
            server.is_up = False
            await trio.sleep(1)
        for is_up, seconds in ((False, 4), (True, 1), (False, 3), (True, 0)):
            server.is_up = is_up
            await trio.sleep(seconds)

    assert (await watched(restart_twice))["longestStallMs"] == pytest.approx(3000, abs=150)


@pytest.mark.parametrize(
    ("condition", "fails"),
    [
        ("latencyMs.p99>100", False),
        (" LATENCYMS.P99 >= 100.0 ", True),
        ("moves<1", True),
        ("slow==true", False),
        ("unmeasured>5", True),
        ("reached.called clock<1", True),
        ("reached.closed tab!=2", False),
    ],
)
def test_a_condition_decides_the_run(condition, fails):
    figures = {"latencyMs": {"p99": 100}, "slow": False, "reached": {"closed tab": 2}}
    report = Report("load", 1, figures=figures)
    Threshold.parse(condition, ["latencyMs.p99", "slow", "unmeasured", "reached."]).check(report)
    assert report.findings.ok is not fails


@pytest.mark.parametrize(("given", "ok"), [("moves<0", False), ("longestStallMs>9000", True)])
def test_a_condition_on_stalls_replaces_the_default(given, ok):
    report = Report("load", 1, figures={"longestStallMs": 5000})
    for threshold in with_default([Threshold.parse(given, ["longestStallMs"])]):
        threshold.check(report)
    assert report.findings.ok is ok


@pytest.mark.parametrize("mode", ["load", "soak"])
@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("--fail-if=latency.p99>1", "Did you mean 'latencyMs.p99'?"),
        ("--fail-if=latencyMs.p99>1s", "Cannot read"),
        ('--settings={"targetscore": 1}', "Did you mean 'targetScore'?"),
        ('--settings={"targetScore": -1}', "targetScore"),
        ("--settings=[]", "JSON object"),
        ("--bot=missing.py", "no file missing.py"),
    ],
)
def test_a_bad_option_is_refused_before_the_run(mode, option, complaint):
    done = CliRunner().invoke(sim, [mode, option])
    assert done.exit_code == 2 and complaint in done.output


def test_each_game_takes_the_settings_that_it_has():
    games = Repertoire.of(["spades", "poker"]).played_with({"maxHands": 2, "maxPlayers": 3}, None)
    spades, poker = (script.creation("t", Style.WILD)["settings"] for script in games.scripts)
    assert spades == {"maxHands": 2} and "maxHands" not in poker
    assert poker["maxPlayers"] == len(games.scripts[1].seats) == 3


def test_a_bot_file_plays_in_the_unruly_crowd():
    games = Repertoire.of(["poker"])
    own = games.played_with({}, str(EXAMPLES / "poker_bot.py"))
    usual, run = (run_seed(Plan(each, 1, 0.02, 1), seed=1) for each in (games, own))
    assert run.findings.ok and run.findings.games and run.trace.digest != usual.trace.digest


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("return 1 / 0", "raised ZeroDivisionError"),
        ("return {'type': 'cheat'}", "not a legal action"),
        ("return None", "not a legal action"),
        ("while True: pass", "took over"),
    ],
)
def test_a_bots_fault_is_one_error(tmp_path, monkeypatch, body, complaint):
    monkeypatch.setattr(own_bot, "MOVE_SECONDS", 0.05 if "while" in body else 60)
    (tmp_path / "bot.py").write_text(f"def act(view, prompt):\n    {body}")
    bot, findings = own_bot.OwnBot(tmp_path / "bot.py"), Findings()
    view = {"prompt": {"legal": [{"type": "fold"}]}}
    assert [bot.ask(bot.load(), view, findings) for _ in range(2)] == [None, None]
    assert findings.errors == 1 and complaint in findings.error_messages[0]
