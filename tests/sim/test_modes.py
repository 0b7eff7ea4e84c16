"""Short runs of the modes that use a real server."""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
import trio

from sim.findings import Findings
from sim.invariants.growth import MEGABYTE, Sample, check_growth
from sim.load import measuring
from sim.options import Shared
from sim.scripts import Repertoire
from sim.server_process import ServerProcess
from sim.soak import soaking
from sim.target import open_target
from tests.sim.kit import (
    ANY_STALL,
    EVERY_GAME,
    HEARTS,
    eventually,
    figures_in,
    has_ended,
    printing_game,
    run_sim,
    sim_command,
)

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_load_plays_one_game_at_each_table(tmp_path):
    page = tmp_path / "load.html"
    size = ["--tables=5", "--think=0", "--spectators=1", "--workers=2", ANY_STALL]
    result = run_sim("load", *size, *EVERY_GAME, f"--report={page}")
    assert (result["games"], result["tables"], result["sockets"]) == (5, 5, 4 * 5 + 7)
    assert (
        0 < result["latencyMs"]["p50"] <= result["latencyMs"]["p99"] <= result["latencyMs"]["max"]
    )
    assert result["serverMemoryMb"] > 10 and result["serverCpuPercent"] > 0
    assert figures_in(result) == set(measuring.FIGURES)
    html = page.read_text()
    assert html.count("<polyline") == 6 and "http" not in html


def test_load_does_not_hide_a_stall():
    with ServerProcess(["--no-rate-limits"]) as server:
        arguments = ["--url", server.url, "--tables=2", "--think=5", "--json", "--seconds=100"]
        with subprocess.Popen(sim_command("load", *arguments), stdout=subprocess.PIPE) as load:
            log = server.data_dir / "tableside.db-wal"
            eventually(lambda: log.stat().st_size > 1_000_000)
            os.kill(server.pid, signal.SIGSTOP)
            time.sleep(3.5)
            os.kill(server.pid, signal.SIGCONT)
            load.send_signal(signal.SIGINT)
            result = json.loads(load.communicate()[0])
    assert result["interrupted"] and load.returncode == 1
    [complaint] = result["errorMessages"]
    assert complaint.endswith("fails if longestStallMs>2000.")
    assert result["latencyMs"]["max"] > 2000 and result["stalledPercent"] > 0
    assert "--admin-token" in result["notes"][-1]


def test_two_hundred_racers():
    result = run_sim("race", "--rounds=1", "--racers=200")
    assert len(result["races"]) == 11 and result["requests"] > 2000


def test_races_at_the_other_games():
    games = ["--game=poker", "--game=arena", f"--game={HEARTS}"]
    assert run_sim("race", "--rounds=3", "--racers=8", *games)["rounds"] == 3


def test_a_soak_with_kills():
    size = ["--kill-every=2", "--tables=5", "--think=10", ANY_STALL, *EVERY_GAME]
    # Each run must pass. On a busy machine, a short one may end before its first move.
    for seconds in (4, 40):
        result = run_sim("soak", f"--seconds={seconds}", *size)
        if result["kills"] and result["moves"]:
            break
    assert result["kills"] >= 1 and result["moves"] > 0
    assert {name for name in figures_in(result) if "reached." not in name} <= set(soaking.FIGURES)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_running(how, tmp_path):
    command = sim_command("load", "--tables=1", "--seconds=100", "--json")
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, **PIPES, env=environment) as load:
        parent = psutil.Process(load.pid)
        children = eventually(lambda: len(found := parent.children()) == 2 and found)
        load.send_signal(how)
        output, complaints = load.communicate()
    eventually(lambda: all(map(has_ended, children)))
    assert not complaints and not list(tmp_path.iterdir())
    if how == signal.SIGINT:
        assert json.loads(output)["ok"], output


def test_ctrl_c_ends_the_wait_for_a_silent_server():
    def heed_ctrl_c():
        """A shell's background jobs ignore it, and so would their children."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        command = sim_command("race", "--url", url, "--json")
        race = subprocess.Popen(command, **PIPES, preexec_fn=heed_ctrl_c)
        with race, silent.accept()[0] as connection:
            connection.recv(1)
            race.send_signal(signal.SIGINT)
            output, complaints = race.communicate()
    assert (race.returncode, complaints) == (1, b"")
    assert json.loads(output)["errorMessages"] == ["Ctrl-C stopped the run before its last checks."]


def test_a_planned_kill_does_not_hide_a_crash(tmp_path):
    games, findings = Repertoire.of([printing_game(tmp_path)]), Findings()
    with open_target(Shared(games, 1, False, None), findings) as target:
        os.kill(target.process.pid, signal.SIGUSR1)
        target.process._process.wait()
        target.process.restart()
    [message] = findings.error_messages
    assert message.startswith(f"The server ended by itself, with status -{signal.SIGUSR1:d}.")


async def test_a_rate_limit_gets_advice(live_server):
    async with live_server() as server:
        command = sim_command("race", "--url", server.url, "--racers=400")
        done = await trio.run_process(command, capture_stdout=True, check=False)
    assert done.returncode == 1 and b"--no-rate-limits" in done.stdout


def test_an_absent_server_is_one_error():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        done = subprocess.run(sim_command("soak", "--url", url, "--json"), capture_output=True)
    assert done.returncode == 1
    assert json.loads(done.stdout)["errorMessages"] == [f"Cannot reach {url}: Connection refused."]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a hard limit that can be lowered")
def test_too_few_descriptors_gets_advice():
    def lower():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    done = subprocess.run(sim_command("load"), preexec_fn=lower, capture_output=True, text=True)
    assert done.returncode == 1 and "ulimit -Hn 350" in done.stderr


@pytest.mark.parametrize(
    ("leak", "complaint"),
    [
        ({}, None),
        ({"rssBytes": MEGABYTE / 2, "tables": 10}, None),
        ({"rssBytes": MEGABYTE / 2}, "Memory"),
        ({"descriptors": 2, "sockets": 2}, None),
        ({"descriptors": 2}, "Descriptors"),
        ({"tasks": 3}, "Tasks"),
        ({"dataBytes": MEGABYTE}, "Data folder"),
    ],
)
def test_growth_must_be_explained(leak, complaint):
    def sample(second):
        def figures(*names):
            return {name: 100 + leak.get(name, 0) * second for name in names}

        status = figures("tasks", "sockets")
        status["counts"] = figures("tables", "lobbies")
        status["process"] = figures("rssBytes", "descriptors", "dataBytes")
        return Sample(second, 100 * second, status)

    findings = Findings()
    check_growth(findings, [sample(second) for second in range(100)])
    assert [complaint in item.detail for item in findings.violations] == [True] * bool(complaint)
