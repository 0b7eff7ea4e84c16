"""`sim neighbours` sees what it is there to see. Its waits depend on the machine, so not those."""

import json
import socket

import pytest
from click.testing import CliRunner

from realtime.cli import main
from sim.neighbours import neighbour
from sim.neighbours.trial import WAIT_TARGET


@pytest.fixture(autouse=True)
def second_address():
    try:
        socket.create_server((neighbour.ADDRESS, 0)).close()
    except OSError:
        pytest.skip("This system has one loopback address")


def test_a_run_times_moves_and_a_newcomer_is_refused_nothing():
    command = ["sim", "neighbours", "unread-syncs", "--seconds", "0.2", "--json"]
    report = json.loads(CliRunner().invoke(main, command).stdout)
    assert report["errorMessages"] == []
    assert [each for each in report["violations"] if each["invariant"] != WAIT_TARGET] == []
    assert report["moves"] > 0 and report["unread-syncs"]["peakMb"] > 0
