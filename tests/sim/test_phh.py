import json
import tomllib
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from realtime.games.actions import random_action
from realtime.games.events import SPECTATORS
from realtime.games.poker import Poker
from sim.phh import phh
from tests.games.cash_table import PokerHand, act, seated, seen_by

REAL_HANDS = Path(__file__).parents[3] / "shared/poker-hands/hands.phhs"
needs_real_hands = pytest.mark.skipif(not REAL_HANDS.exists(), reason="the data set is not here")

HAND = """\
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [40, 100, 100]
actions = [
  'd dh p1 AsAh', 'd dh p2 ????', 'd dh p3 ????', 'p3 cbr 6', 'p1 cc', 'p2 f  # too dear',
  'd db 2c7d9c', 'p1 cbr 34', 'p3 cc', 'p1 sm -', 'p3 sm QsQh', 'd db 3d', 'd db 4h',
]
finishing_stacks = [82, 98, 60]
"""


@pytest.fixture
def run(tmp_path):
    def run(text):
        (tmp_path / "hands.phh").write_bytes(text.encode() if isinstance(text, str) else text)
        result = CliRunner().invoke(phh, [str(tmp_path / "hands.phh"), "--json"])
        assert not isinstance(result.exception, Exception), result.exception
        return result

    return run


def stacks_in(result):
    assert result.exit_code == 0, result.stderr
    return [hand["finishingStacks"] for hand in json.loads(result.stdout)["hands"]]


@pytest.mark.parametrize(
    "text",
    [
        HAND,
        "\ufeff" + HAND.replace("\n", "\r\n"),
        HAND.replace("'p1 cc'", "' p1  cc ', ''"),
        HAND.replace("100, 100", "100.0, 100").replace("cbr 6", "cbr 6.0"),
        HAND.replace("finishing_stacks", "_ignored"),
        HAND.replace("sm QsQh", "sm"),
        f"[1]\nvariant = 'PO'\n[2]\n{HAND}",
    ],
)
def test_a_hand_is_replayed_however_it_was_saved(run, text):
    assert json.loads(run(text).stdout) == {"hands": [{"finishingStacks": [82, 98, 60]}]}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("p3 cbr 6", "p3 cbr 3", "action 4 ('p3 cbr 3'): A raise"),
        ("p3 cbr 6", "p1 cbr 6", "action 4 ('p1 cbr 6'): p3 is due to act"),
        ("'p2 f  # too dear',", "", "('d db 2c7d9c'): p2 is due to act"),
        ("'d db 2c7d9c', 'p1 cbr 34'", "'p1 cbr 34', 'd db 2c7d9c'", "the flop comes first"),
        ("'p3 cc', ", "", "('p1 sm -'): p3 is due to act"),
        ("'p3 cc'", "'p3 cc', 'p2 cc'", "the betting is over"),
        ("'d db 4h',", "", "before the whole board"),
        ("d db 3d", "d db 3d5s6s", "a board cannot have 6 cards"),
        ("d db 3d", "d db As", "('d db As'): a card is dealt twice"),
        ("d db 3d", "d db ??", "must be known"),
        ("p1 sm -", "p1 sm KsKh", "dealt other cards"),
        ("'p1 sm -', 'p3 sm QsQh'", "'p1 sm'", "nobody's cards are known"),
        ("AsAh", "ASAH", "letter case"),
        ("AsAh", "AsAhAd", "two cards"),
        ("p1 cc", "p4 cc", "only 3 players"),
        ("82, 98", "80, 100", "[82, 98, 60], but finishing_stacks is [80, 100, 60]"),
        ("[1, 2, 0]", "[1, 2, 4]", "('p3 cbr 6'): p1 is due to act"),
        ("p3 cbr 6", "p3 cbr 3.99", "A raise must be to 4 or more."),
        ("p3 cbr 6", "p3 cbr 100.01", "A raise must be to 100 or less."),
        ("p3 cbr 6", "p3 cbr 6,50", "'p1 cbr 1027.50'"),
        ("p3 cbr 6", "p3 cbr 6.000000001", "more than 8 decimal places"),
        ("[40,", "[1e-999999999,", "more than 8 decimal places"),
        ("[40,", "['40',", "starting_stacks"),
        ("[40,", "[-inf,", "starting_stacks"),
        ("[82,", "[nan,", "finishing_stacks"),
        ("[82,", "[inf,", "but finishing_stacks is [Infinity,"),
        ("[1, 2, 0]", "[1, inf, 0]", "blinds_or_straddles"),
        ("[1, 2, 0]", "[1, 2]", "2 entries for 3 players"),
        ("[40,", "[nan,", "starting_stacks"),
        ("min_bet = 2", "", "min_bet"),
        ("min_bet = 2", "min_bet = 0", "min_bet"),
        ("min_bet = 2", "min_bet = 5", "A raise must be to 7 or more."),
        ("'NT'", "'nt'", "variant must be 'NT'"),
    ],
)
def test_a_fault_names_its_hand_and_cause(run, old, new, message):
    result = run(f"[1]\n{HAND}[2]\n{HAND.replace(old, new)}")
    assert result.exit_code == 1
    assert "hand 2: " in result.stderr and "hand 1" not in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no no-limit"), ("a = [", "TOML"), (HAND.encode("utf-16"), "UTF-8")],
    ids=["empty", "cut short", "utf-16"],
)
def test_a_file_that_cannot_be_read(run, text, message):
    result = run(text)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_big_blind_ante_goes_to_the_main_pot(run):
    text = HAND.replace("[0, 0, 0]", "[0, 5, 0]").replace("82, 98", "87, 93")
    assert stacks_in(run(text)) == [[87, 93, 60]]


def test_a_negative_blind_is_a_live_post(run):
    text = HAND.partition("actions")[0].replace("[1, 2, 0]", "[1, 2, -2]")
    assert stacks_in(run(text + "actions = ['p3 f', 'p1 f']")) == [[39, 103, 98]]
    text = text.replace("[1, 2, -2]", "[-2, 2, 0]")
    assert stacks_in(run(text + "actions = ['p3 f', 'p1 f']")) == [[38, 102, 100]]


def test_exports_replay_to_their_own_stacks_rake_and_all(run):
    rng, texts, stacks = Random(1), [], []
    game = seated(Poker, [], ante=1, bigBlind=4, rakePercent=4.6, rakeMinPot=30)
    while len(texts) < 300:
        seat = rng.randrange(6)
        if game.stack(seat) and rng.random() < 0.5:
            game.leave(seat)
        game.buy_in(rng.randrange(6), rng.randint(1, 30))
        game.post_blind(rng.randrange(6))
        if game.next_players():
            events = game.deal(rng)
            while due := game.to_act():
                legal = game.legal(due[0])
                events += act(game, due[0], rng.choice([legal[1], random_action(legal, rng)]))
            summary = game.hand_summary()
            reader = rng.choice([SPECTATORS, seat])
            texts.append(
                f"[{len(texts)}]\n" + game.exporters["phh"](summary, seen_by(events, reader))
            )
            stacks.append([entry["stack"] for entry in summary["stacks"]])
    assert game.take_rake()
    assert sum(", -4" in text for text in texts) > 10
    assert stacks_in(run("".join(texts))) == stacks


@needs_real_hands
def test_the_command_accepts_the_real_hands(run):
    assert len(stacks_in(run(REAL_HANDS.read_text()))) == 43


@needs_real_hands
def test_the_real_hands_end_on_their_stacks_at_a_table():
    for number, record in tomllib.loads(REAL_HANDS.read_text()).items():
        steps = [action.split() for action in record["actions"]]
        starting, finishing = record["starting_stacks"], record["finishing_stacks"]
        # A table has no big-blind ante, so it is taken from its payer and from its winner.
        winner = max(range(len(starting)), key=lambda place: finishing[place] - starting[place])
        starting[1] -= record["antes"][1]
        finishing[winner] -= record["antes"][1]
        halves = [place for place, stack in enumerate(finishing) if stack % 1]
        for place, rounding in zip(halves, (0.5, -0.5), strict=False):
            finishing[place] += rounding

        hand = PokerHand(
            starting,
            holes=" ".join(step[3] for step in steps if step[1] == "dh"),
            board="".join(step[2] for step in steps if step[1] == "db"),
            smallBlind=record["blinds_or_straddles"][0],
            bigBlind=record["min_bet"],
        )
        hand.play(",".join(" ".join(step) for step in steps if step[1] in ("f", "cc", "cbr")))
        assert hand.stacks() == finishing, number
