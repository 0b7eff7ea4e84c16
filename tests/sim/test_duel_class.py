"""Ranking many bots: forfeits, secrecy, full tables and what is written."""

import json
import tomllib
from collections import Counter
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

from realtime.games.poker import Poker
from sim.duel import duel
from sim.duel.entrants import find_entrants
from sim.duel.plan import Plan
from sim.duel.schedule import games_in_all, legs_for
from sim.phh import phh

FOLDS = "def act(view, prompt): return prompt['legal'][0]"
RAISES = """
def act(view, prompt):
    entry = prompt["legal"][-1]
    return {"type": "raise", "amount": entry["min"]} if "min" in entry else entry
"""
# Only in the real games, since the try-out is one hand.
LATE = """
hands = 0
def act(view, prompt):
    global hands
    hands += prompt["turn"] == 1
    assert hands < 2
    return prompt["legal"][1]
"""
BROKEN = {
    "raises.py": ("return 1 / 0", "raised ZeroDivisionError('division by zero') at raises.py:2"),
    "quits.py": ("raise SystemExit(0)", "raised SystemExit(0) at quits.py:2"),
    "exits.py": ("import os; os._exit(3)", "ended its process (exit status 3)"),
    "killed.py": ("import os; os.kill(os.getpid(), 15)", "ended its process (Terminated"),
    "prints.py": ("print('<b>', '\\x1b'); return prompt['legal'][0]", r"printed '<b> \x1b'"),
    "floods.py": ("while True: print('x', end='')", "printed 'xxxx"),
    "reads.py": ("input()", "raised EOFError"),
    "illegal.py": ("return {'type': 'raise'}", "played {'type': 'raise'}. "),
    "nothing.py": ("pass", "played None. An action is a dict"),
    "object.py": ("return {'type': int}", "played {'type': <class 'int'>}. An action is a dict"),
    "syntax.py": ("return (", "did not start. Cannot load syntax.py: SyntaxError"),
    "imports.py": ("pass\nimport absent", "did not start. Cannot load imports.py: ModuleNotFound"),
    "greets.py": ("pass\nprint('hello')", "did not start. It printed 'hello'"),
}


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)
    return folder


def invoke(*arguments):
    return CliRunner().invoke(duel, [*map(str, arguments), "--seed=1"], catch_exceptions=False)


def run(*arguments):
    result = invoke(*arguments, "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == (0 if report["ok"] else 1)
    return report


def causes(report):
    return {forfeit["name"]: forfeit["cause"] for forfeit in report["forfeits"]}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *dict(attributes)}

    def handle_data(self, data):
        self.text += data


def test_broken_bots_forfeit_and_the_rest_are_ranked(tmp_path):
    odd = '"><img src=x onerror=alert(1)>.py'
    files = {name: f"def act(view, prompt):\n    {body}\n" for name, (body, _) in BROKEN.items()}
    files |= {"a.py": FOLDS, "b.py": FOLDS, odd: RAISES, "late.py": LATE, "test_a.py": ""}
    page, hands = tmp_path / "page.html", tmp_path / "hands.jsonl"
    options = "--game=poker", "--games=6", "--report", page, "--save", hands
    report = run(write(tmp_path, files), *options)

    expected = {name: words for name, (_, words) in BROKEN.items()} | {"late.py": "raised Assert"}
    assert {n: cause[: len(expected[n])] for n, cause in causes(report).items()} == expected
    assert (report["ok"], report["games"]) == (True, 18)
    # A bot that folds loses each blind: 75 per 100 hands, and nothing to another such bot.
    assert [(s["place"], s["name"], s["winRate"], s["beats"]) for s in report["standings"]] == [
        (1, odd, 75, ["a.py", "b.py"]),
        (2, "a.py", -37.5, []),
        (2, "b.py", -37.5, []),
    ]
    assert report["standings"][1]["versus"][odd] == {"winRate": -75, "interval": [-75, -75]}

    shown = Page(page)
    assert odd in shown.text and "printed '<b>" in shown.text
    assert not shown.tags & {"img", "onerror"}

    dealt = Counter(
        (hand["deal"], event["to"], *event["payload"]["cards"])
        for hand in map(json.loads, hands.read_text().splitlines())
        for event in hand["events"]
        if event["type"] == "HOLE_CARDS"
    )
    assert list(dealt.values()) == [6] * 6


def test_a_stall_forfeits_even_in_c_or_while_loading(tmp_path):
    files = {
        "spins.py": "def act(view, prompt): sum(range(10**11))",
        "sleeps.py": "import time; time.sleep(150)",
    }
    limits = "--move-seconds=1", "--load-seconds=2", "--workers=2"
    result = invoke(write(tmp_path, files), "basic", "random", "--games=2", *limits)
    assert result.exit_code == 0
    assert result.stdout.splitlines()[-2:] == [
        "  sleeps.py did not start. It stalled: no answer in 2 s",
        "  spins.py stalled: no answer in 1 s",
    ]


def test_a_bot_meets_no_hand_but_its_own(tmp_path):
    """Not through a module, its partner's seat, the same deal again, or the referee's memory."""
    spy = """
import gc, sys, notes
assert notes.OWNER == {owner!r} and "--seed" not in str(sys.argv)
assert not any(type(thing).__name__ == "Spades" for thing in gc.get_objects())
def act(view, prompt):
    notes.SEATS.add(view["mySeat"])
    assert len(notes.SEATS) == 1
    return prompt["legal"][-1]
"""
    files = {}
    for owner, folder in [("ada", "ada/"), ("bob", "bob/"), ("cy", "")]:
        files[f"{folder}bot.py"] = spy.format(owner=owner)
        files[f"{folder}notes.py"] = f"OWNER, SEATS = {owner!r}, set()"
    report = run(write(tmp_path, files), "--games=2")
    assert causes(report) == {}
    assert {entry["name"] for entry in report["bots"]} == {"ada/bot.py", "bob/bot.py", "bot.py"}


def test_full_tables_are_the_same_here_and_on_a_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    moody = """
import random
moves = 0
def act(view, prompt):
    global moves
    moves += 1
    return prompt["legal"][random.random() * moves < 1]
"""
    crashes = "def act(view, prompt): return prompt['legal'][1 if view['mySeat'] == 0 else 9]"
    folder = write(tmp_path / "class", {"moody.py": moody, "crashes.py": crashes})

    def played(name, *options):
        arguments = "strong", "basic", "--game=poker", "--seats=4", "--games=12"
        report = run(folder, *arguments, "--save", tmp_path / name, *options)
        return report | {"bots": None}, (tmp_path / name).read_text()

    report, hands = played("here.phhs")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        assert played("there.phhs", "--cluster", cluster.scheduler_address) == (report, hands)
    assert list(causes(report)) == ["crashes.py"]
    assert [entry["games"] for entry in report["standings"]] == [12] * 3
    tables = [set(hand["players"]) for hand in tomllib.loads(hands).values()]
    assert tables == [{"moody.py", "strong", "basic"}] * 12
    assert "????" not in hands
    assert CliRunner().invoke(phh, [str(tmp_path / "here.phhs")]).exit_code == 0


def test_at_a_full_table_a_raiser_takes_the_blinds(tmp_path):
    folder = write(tmp_path, {"folds.py": FOLDS, "raises.py": RAISES})
    bots = folder / "raises.py", *[folder / "folds.py"] * 2
    best, *others = run(*bots, "--game=poker", "--seats=3", "--games=6")["standings"]
    # It wins 1.5 from the button, 1 from the small blind and 0.5 from the big blind.
    assert (best["winRate"], best["beats"]) == (100, [other["name"] for other in others])
    assert sum(other["winRate"] for other in others) == pytest.approx(-100)


@pytest.mark.parametrize(("bots", "seats"), [(2, 6), (4, 6), (6, 6), (30, 6), (11, 9), (5, 2)])
def test_every_bot_plays_every_deal_from_every_seat(bots, seats):
    plan = Plan("poker", {}, seats, seats > 2, 1098, 1, 5, 60, may_print=False, save_as=None)
    legs = legs_for(plan, range(bots), in_chips=True)
    sat = Counter(
        (deal, *place) for leg in legs for deal in leg.deals for place in enumerate(leg.lineup)
    )
    assert set(sat.values()) == {1 if seats > 2 else bots - 1}
    assert len(sat) == len({deal for deal, *_ in sat}) * seats * bots
    assert len({(leg.deals, leg.number) for leg in legs}) == len(legs)
    assert sum(len(leg.deals) for leg in legs) == games_in_all(plan, bots)


def test_a_folder_holds_bots_and_their_helpers(tmp_path):
    files = {
        "ada.py": "\ufeffimport os, odds\r\nfrom kit.cards import ACE\r\n# from cy\r\n" + FOLDS,
        "odds.py": "",
        "kit/cards.py": "",
        "empty.py": "",
        "cy/main.py": FOLDS,
        "cy/extra.py": "",
        "notes.txt": "",
        "._ada.py": "",
    }
    found = find_entrants(Poker, [str(write(tmp_path, files))])
    assert [entrant.name for entrant in found] == ["ada.py", "cy/main.py", "empty.py"]


def test_nobody_in_a_folder_is_left_out_in_silence(tmp_path, capsys):
    ada = "# Tips from bob, and import cy\nimport di\nimport os, tools\nfrom lib.x import y\n"
    entered = ["ada.py", "bob/mine.py", "cy.py", "di/bot.py", "eve/unzipped/Bot.PY"]
    files = dict.fromkeys(entered, FOLDS) | {"ada.py": ada + FOLDS, "cy.py": "unfinished"}
    write(tmp_path, files | {"tools.py": "", "lib/x.py": "", "fay/bot.py.txt": FOLDS})
    assert [entrant.name for entrant in find_entrants(Poker, [str(tmp_path)])] == entered
    assert capsys.readouterr().err == f"Warning: no bot was found in {tmp_path / 'fay'}.\n"


def test_a_default_seed_is_beyond_a_search():
    contexts = (duel.make_context("duel", ["basic", "basic"]) for _ in range(10))
    assert max(context.params["seed"] for context in contexts) > 2**48
