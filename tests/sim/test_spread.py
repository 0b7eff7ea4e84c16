"""The same jobs on local processes and on a real Dask cluster on loopback."""

import os
import sys

import psutil
import pytest

from realtime.runtime.refusal import OperatorError
from sim.spread import Lost, open_spread
from sim.spread.parcel import Parcel
from tests.sim.kit import ANY_STALL, run_sim


@pytest.fixture(scope="module")
def dask():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as started:
        yield started


@pytest.fixture
def cluster(dask):
    """A worker that an earlier test killed may still be on its way back."""
    dask.wait_for_workers(2)
    return dask.scheduler_address


@pytest.fixture(params=["here", "cluster"])
def where(request):
    return (2, None) if request.param == "here" else (None, request.getfixturevalue("cluster"))


def script(folder, name, text):
    (folder / name).write_text(text)
    return str(folder / name)


def dying_once(marker, victim):
    """An expression that kills a process the first time, and is 7 after that."""
    return (
        f"7 if (os := __import__('os')).path.exists({str(marker)!r}) "
        f"else (open({str(marker)!r}, 'w'), os.kill({victim}, 9), __import__('time').sleep(99))"
    )


INSIDE = "__import__('sim.spread.inside').spread.inside"


def test_results_come_in_order_and_a_bad_job_costs_only_itself(where, tmp_path):
    jobs = [
        dying_once(tmp_path / "died", "os.getpid()"),
        f"({INSIDE}.blame(4, 0.05), __import__('time').sleep(99))",
        f"({INSIDE}.blame(5), __import__('os')._exit(1))",
        "1 / 0",
        "__import__('os').getpid()",
    ]
    with open_spread(*where) as spread:
        assert spread.size == 2
        given, (*results, pid) = zip(*spread.map(eval, iter(jobs)), strict=True)
    assert list(given) == jobs
    assert results == [
        7,
        Lost("stalled: no answer in 0.05 s", 4, stalled=True),
        Lost("ended its process", 5, died=True),
        Lost("raised ZeroDivisionError: division by zero"),
    ]
    assert pid != os.getpid() and not psutil.pid_exists(pid)


def test_a_cluster_gets_the_files_and_runs_a_killed_workers_job_again(cluster, tmp_path):
    script(tmp_path, "weights.txt", "41")
    bot = script(tmp_path, "bot.py", "x = open(__file__[:-6] + 'weights.txt').read()")
    read = f"__import__('runpy').run_path({INSIDE}.shipped({bot!r}))['x']"
    with open_spread(None, cluster, [bot, "random"]) as spread:
        for file in tmp_path.iterdir():
            file.unlink()
        jobs = [dying_once(tmp_path / "died", "os.getppid()"), read]
        assert [result for _, result in spread.map(eval, jobs)] == [7, "41"]


def test_load_on_a_cluster_adds_up_its_workers(cluster, tmp_path):
    bot = script(tmp_path, "bot.py", "def act(view, prompt): return prompt['legal'][1]")
    table = ["--game=poker", '--settings={"maxPlayers": 2}', f"--bot={bot}", ANY_STALL]
    result = run_sim("load", "--tables=3", "--think=0", f"--cluster={cluster}", *table)
    # Checked down, a heads-up hand has eight moves. The count at a table may stop one to either
    # side of that, since its end can be heard first on the other player's socket.
    assert (result["sockets"], result["games"]) == (6, 3) and 21 <= result["moves"] <= 27
    assert result["latencyMs"]["p50"] > 0


def test_a_parcel_holds_only_what_the_files_use(tmp_path):
    (tmp_path / "class" / "tools").mkdir(parents=True)
    used = {
        "class/bot.py": "import helper, json\nfrom tools.odds import x\n'../outside.txt'",
        "class/helper.py": "open('table.bin')",
        "class/tools/odds.py": "x = (",
        "class/table.bin": "",
    }
    for name, text in {**used, "class/diary.py": "", "outside.txt": ""}.items():
        script(tmp_path, name, text)
    assert set(Parcel.of([tmp_path / "class/bot.py"]).contents) == {tmp_path / n for n in used}


def test_without_dask_only_a_cluster_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "sim.spread.cluster", raising=False)
    with pytest.raises(OperatorError, match=r"\.\[cluster\]"):
        open_spread(None, "tcp://127.0.0.1:1")
    open_spread(1, None).close()
