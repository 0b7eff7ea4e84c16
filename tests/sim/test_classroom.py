import pytest

from sim.classroom.day import Plan, run_day


@pytest.mark.parametrize("one_owner", [False, True])
def test_keyed_bots_are_ranked_by_strength_through_restarts(one_owner):
    report = run_day(Plan(4, 1.0, 8, one_owner, grades=(1.0, 0.25)), seed=1)
    assert not report.problems()
    figures = report.figures
    assert figures["roundRobinGames"] == 6 and figures["botMistakes"]
    assert figures["faults"]["503 from a standby"] and figures["faults"]["crash before a commit"]
