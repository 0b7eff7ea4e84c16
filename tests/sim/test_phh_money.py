"""Hands as poker sites record them: in cents, with straddles, a rake and unknown stacks."""

import json
import tomllib
import warnings
from decimal import Decimal
from random import Random

import pytest
from click.testing import CliRunner
from pokerkit import Automation, HandHistory, Mode, NoLimitTexasHoldem

from realtime.games.poker.ranking import DECK
from sim.phh import phh, replay_hand

HAND = """\
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [0.10, 0.20, 0]
min_bet = 0.20
starting_stacks = [1000.25, 2000.50, 30.1]
actions = ['p3 cbr 27.50', 'p1 f', 'p2 cc', 'd db 2c7d9c', 'p2 cbr 0.7', 'p3 f']
"""
SPLIT = """\
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [10, 10, 10]
actions = [
  'p3 cbr 10', 'p1 f', 'p2 cc', 'p2 sm ????', 'p3 sm ????', 'd db AsKsQs', 'd db Js', 'd db Ts',
  'p2 sm 2c2d', 'p3 sm 3c3d',
]
"""


def replayed(text):
    return replay_hand(tomllib.loads(text, parse_float=Decimal))


def amounts(text):
    return [Decimal(word) for word in text.split()]


def test_cents_are_printed_exactly(tmp_path):
    (tmp_path / "hand.phh").write_text(HAND.replace("1000.25", "9007199254740990.25"))
    printed = CliRunner().invoke(phh, [str(tmp_path / "hand.phh")]).stdout
    assert printed == '{"hands": [{"finishingStacks": [9007199254740990.15, 2028.1, 2.6]}]}\n'
    assert json.loads(printed)


def test_one_cent_out_is_an_error():
    assert "error" not in replayed(HAND + "finishing_stacks = [1000.15, 2028.10, 2.60]")
    assert "error" in replayed(HAND + "finishing_stacks = [1000.15, 2028.09, 2.61]")


@pytest.mark.parametrize(
    ("text", "stacks"),
    [
        (SPLIT, "9 11 10"),
        (SPLIT + "currency_symbol = '$'", "9 10.5 10.5"),
        (SPLIT + "currency = 'USD'\nfinishing_stacks = [9, 11, 10]", "9 11 10"),
        (SPLIT.replace("[1, 2,", "[0.5, 2,"), "9.5 10.25 10.25"),
        (SPLIT.replace("[1, 2,", "[0.25, 2,"), "9.75 10.13 10.12"),
        (SPLIT.replace("[1, 2,", "[0.003, 2,"), "9.997 10.002 10.001"),
    ],
)
def test_a_pot_is_split_to_the_smallest_coin(text, stacks):
    assert replayed(text) == {"finishingStacks": amounts(stacks)}


def test_a_rake_that_only_the_winnings_show():
    raked = HAND + "finishing_stacks = [1000.15, 2025.35, 2.60]\n"
    assert replayed(raked + "winnings = [0, 52.35, 0]") == {
        "finishingStacks": amounts("1000.15 2025.35 2.60"),
        "rake": Decimal("2.75"),
    }
    for text in (
        raked,
        raked + "winnings = [0, 52.36, 0]",
        HAND + "finishing_stacks = [1000.15, 1973, 54.95]\nwinnings = [0, 0, 52.35]",
        HAND + "finishing_stacks = [1000.15, 2029.10, 2.60]\nwinnings = [0, 56.10, 0]",
    ):
        assert "but finishing_stacks is" in replayed(text)["error"]


def test_unknown_stacks():
    assert replayed(HAND.replace("1000.25, 2000.50", "inf, inf")) == {
        "finishingStacks": [None, None, Decimal("2.6")],
        "gains": amounts("-0.1 27.6 -27.5"),
    }


def played_by_pokerkit(rng):
    """In cents, with antes, straddles anywhere, posts of any size, and up to ten players."""

    def cents(low, high):
        return Decimal(rng.randint(low, high)) / 100

    count, big = rng.randint(2, 10), rng.choice([Decimal("0.25"), Decimal("1.5")])
    blinds = [Decimal("0.1"), big, *[0] * (count - 2)]
    for seat in rng.sample(range(2, count), min(count - 2, rng.randint(0, 3))):
        blinds[seat] = rng.choice([2 * big, 2 * big, 4 * big, -big, -blinds[0]])
    by_hand = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
    automations = tuple(each for each in Automation if each not in by_hand)
    ante = rng.choice([0, cents(1, 9)])
    game = NoLimitTexasHoldem(automations, True, ante, blinds, big, mode=Mode.TOURNAMENT)
    state, deck = game([cents(700, 9000) for _ in range(count)], count), rng.sample(DECK, 52)
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
        elif state.can_deal_hole("??"):
            state.deal_hole(deck.pop())
        elif state.board_dealing_count:
            state.deal_board("".join(deck.pop() for _ in range(state.board_dealing_count)))
        elif (luck := rng.random()) < 0.2 and state.can_complete_bet_or_raise_to():
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            if least < most:
                state.complete_bet_or_raise_to(min(least + rng.choice([0, cents(1, 900)]), most))
            else:  # The two differ on raising after a short all-in.
                state.check_or_call()
        elif luck < 0.6 and state.checking_or_calling_amount:
            state.fold()
        else:
            state.check_or_call()
    return HandHistory.from_game_state(game, state, finishing_stacks=state.stacks).dumps(), blinds


def test_hands_that_pokerkit_played_end_on_its_stacks(hands=120):
    rng, straddled = Random(1), 0
    for _ in range(hands):
        with warnings.catch_warnings(action="ignore"):
            text, blinds = played_by_pokerkit(rng)
        assert "finishing_stacks" in text
        assert "error" not in replayed(text), text
        straddled += max(blinds) > blinds[1]
    assert straddled > hands / 3
