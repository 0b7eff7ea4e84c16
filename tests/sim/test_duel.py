import json
import multiprocessing
import subprocess
import sys
from random import Random

import psutil
import pytest
from click.testing import CliRunner

from realtime.client.botfile import BadBot, load_bot
from sim.duel import duel
from sim.duel.estimates import mean_of, share_of
from tests.sim.kit import HEARTS, eventually, has_ended, sim_command

FIRST_LEGAL = """
def act(view, prompt):
    entry = prompt["legal"][0]
    if "choose" in entry:
        return {"type": entry["type"], "cards": entry["from"][: entry["choose"]]}
    return entry
"""


def run(*arguments):
    result = CliRunner().invoke(duel, [*map(str, arguments), "--json"], catch_exceptions=False)
    report = json.loads(result.stdout)
    assert result.exit_code == (0 if report["ok"] else 1)
    assert not multiprocessing.active_children()
    return report


@pytest.fixture
def bot_file(tmp_path):
    def write(source):
        path = tmp_path / "my bot.py"
        path.write_bytes(source.encode())
        return path

    return write


def test_a_seed_gives_one_result_however_many_workers_play():
    one, two = (
        run("basic", "random", "--games", 41, "--seed", 5, "--workers", count) for count in (1, 2)
    )
    del one["bots"], two["bots"]
    assert one == two
    assert (one["games"], one["errors"], one["violations"], one["unit"]) == (41, 0, [], "share")
    assert 0.5 < one["interval"][0] < one["winRate"] <= one["interval"][1]


@pytest.mark.parametrize(
    ("game", "even"), [("spades", 0.5), ("poker", 0), ("arena", 0.5), (HEARTS, 0.5)]
)
def test_duplicate_deals_leave_a_bot_exactly_even_with_itself(bot_file, game, even):
    bot = bot_file(FIRST_LEGAL)
    assert run(bot, bot, "--game", game, "--games", 10)["winRate"] == pytest.approx(even)


def test_poker_is_measured_in_big_blinds_per_100_hands(bot_file, tmp_path):
    raiser = tmp_path / "raiser.py"
    raiser.write_text('def act(view, prompt): return {"type": "raise", "amount": 40}')
    settings = '{"smallBlind": 5, "bigBlind": 10}'
    report = run(bot_file(FIRST_LEGAL), raiser, "--game", "Poker", "--settings", settings)
    assert (report["winRate"], report["unit"]) == (-75, "bb/100")


def test_a_bot_may_print_and_spoil_what_it_is_given(bot_file, capfd):
    spoiler = """
import copy
def act(view, prompt):
    print("thinking")
    action = copy.deepcopy(first(view, prompt))
    for value in [*prompt["legal"], *view.get("myHand", [])]:
        value.clear()
    return action
"""
    bot = bot_file(FIRST_LEGAL.replace("act", "first") + spoiler)
    assert run(bot, "strong:rules", "--games", 4)["ok"]
    printed = capfd.readouterr()
    assert (printed.out, "thinking" in printed.err) == ("", True)


def test_a_fault_ends_a_duel_of_two(bot_file):
    bot = bot_file("def act(view, prompt):\n    return {'type': 'bid', 'bid': 14}\n")
    report = run("basic", bot)
    assert report["problem"].startswith(f"{bot} played ")
    assert "A bid is a whole number" in report["problem"]
    assert (report["ok"], report["winRate"]) == (False, None)
    assert (report["errors"], len(report["violations"])) == (0, 1)


def test_a_hanging_bot_ends_with_its_duel(bot_file):
    # In C, where no thread of the bot's process can run.
    bot = bot_file("import os\ndef act(view, prompt):\n print(os.getpid())\n sum(range(10**10))\n")
    command = sim_command("duel", str(bot), "basic", "--move-seconds=150")
    with subprocess.Popen(command, stderr=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stderr.readline()))
        parent.kill()
    eventually(lambda: has_ended(worker))


def test_the_text_report():
    result = CliRunner().invoke(duel, ["strong:rules", "Random", "--games", "20", "--seed", "1"])
    assert result.stdout.splitlines()[:2] == [
        "strong:rules against random: 100.0% of games won (95% interval 72.2% to 100.0%)",
        "20 games of spades, seed 1",
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["basic", "mighty"], "no bot of spades: random, basic, strong, strong:rules"),
        (["basic", "basic", "--game", "go"], "No game is named 'go'"),
        (["basic", "basic", "--game", "absent.py"], "Cannot load absent.py"),
        (["basic"], "2 to 200 bots, not 1"),
        (["basic", "basic", "--seats", "4"], "games with chips"),
        (["basic", "basic", "--game", "arena", "--seats", "9"], "maxPlayers"),
        (["basic", "basic", "--save", "hands.phhs"], "PHH is for poker"),
        (["basic", "basic", "--save", "ada.py"], "would be written over"),
        (["basic", "basic", "--report", "absent/page.html"], "no folder absent"),
        ([*["basic"] * 9, "--games", "1000000"], "36,000,000 games"),
        (["basic", "basic", "--settings", "[]"], "Expected `object`"),
        (["basic", "basic", "--settings", '{"turnTimeSec": 0}'], "turnTimeSec"),
    ],
)
def test_bad_arguments_are_explained(arguments, words):
    result = CliRunner().invoke(duel, arguments)
    assert (result.exit_code, words in result.stderr) == (2, True)


@pytest.mark.parametrize(("chance", "alike"), [(0.5, False), (0.95, False), (0.6, True)])
def test_the_intervals_cover_the_truth(chance, alike):
    rng, shares, means = Random(0), 0, 0
    for _ in range(400):
        firsts = [float(rng.random() < chance) for _ in range(100)]
        pairs = [[one, one if alike else float(rng.random() < chance)] for one in firsts]
        (low, high), (least, most) = share_of(pairs).interval, mean_of(pairs).interval
        shares += low <= chance <= high
        means += least <= chance <= most
    assert 364 <= shares <= 394
    assert 360 <= means <= 394


def test_few_groups_widen_an_interval():
    # Student's t is 2.262 for ten values, and their standard error is 1/3.
    assert mean_of([[1], [-1]] * 5).interval == pytest.approx((-0.754, 0.754), abs=0.001)


def test_a_bot_file_loads_as_people_save_it_and_imports_its_neighbours(bot_file, monkeypatch):
    monkeypatch.setattr("sys.path", sys.path[:])
    path = bot_file("\ufefffrom my_bot_words import FOLD\r\ndef act(v, p):\r\n\treturn FOLD\r\n")
    path.with_name("my_bot_words.py").write_text("FOLD = {'type': 'fold'}")
    assert load_bot(path)({}, {}) == {"type": "fold"}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("act = 3", "must define a function"),
        ("def act(view): ...", "two arguments"),
        ("async def act(view, prompt): ...", "not an async one"),
        ("raise SystemExit(0)", "SystemExit"),
    ],
)
def test_a_file_that_is_no_bot_is_explained(bot_file, source, words):
    with pytest.raises(BadBot, match=words):
        load_bot(bot_file(source))


def test_a_setting_that_poker_drops_is_named():
    arguments = ["basic", "basic", "--game", "poker", "--games", "2", "--settings", '{"antee": 1}']
    result = CliRunner().invoke(duel, arguments)
    assert result.exit_code == 0
    assert "ignored by poker. Unknown setting 'antee'. Did you mean 'ante'?" in result.stderr
