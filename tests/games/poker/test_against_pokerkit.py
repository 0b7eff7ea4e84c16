"""PokerKit referees random hands. Set POKERKIT_HANDS=100000 for the long run."""

import os
from collections import Counter
from random import Random

import pytest
from pokerkit import (
    Automation,
    CheckingOrCalling,
    CompletionBettingOrRaisingTo,
    Folding,
    HandHistory,
    Mode,
    NoLimitTexasHoldem,
)

from realtime.games.events import SPECTATORS
from realtime.games.poker import Poker
from tests.games.cash_table import act, seated, seen_by

HANDS = int(os.environ.get("POKERKIT_HANDS", 250))
BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
OPERATION_OF = {
    "fold": Folding,
    "check": CheckingOrCalling,
    "call": CheckingOrCalling,
    "raise": CompletionBettingOrRaisingTo,
}

# PokerKit warns of a fold where a check is free, and of burning an unknown card.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def random_deal(rng):
    """A table's first hand or a later one, with a whole big blind: PokerKit lowers a short one."""
    while True:
        big = rng.choice([2, 3, 10])
        seats = rng.sample(range(9), rng.randint(2, 9))
        stacks = {seat: rng.randint(1, big * rng.choice([2, 6, 20, 100])) for seat in seats}
        ante = rng.choice([0, 0, 1, big])
        game = seated(Poker, stacks, smallBlind=rng.randrange(big), bigBlind=big, ante=ante)
        if len(seats) > 3 and rng.random() < 0.2:
            lose_the_small_blind(game, rng)
        if len(seats) > 2 and rng.random() < 0.3:
            seat_posters(game, rng)
        if game.next_players():
            events = game.deal(rng)
            start = events[0].payload
            if bet_of(start, start["bigBlindSeat"]) == big:
                return game, start, events


def bet_of(start, seat):
    return next(entry["bet"] for entry in start["dealtIn"] if entry["seat"] == seat)


def fold_a_hand(game, rng):
    game.deal(rng)
    while due := game.to_act():
        act(game, due[0], {"type": "fold"})


def lose_the_small_blind(game, rng):
    fold_a_hand(game, rng)
    game.leave(game.view(None)["bigBlindSeat"])


def seat_posters(game, rng):
    if game.hand is None:
        fold_a_hand(game, rng)
    for seat in rng.sample(range(9), rng.randint(1, 3)):
        if seat in game.occupants:
            game.leave(seat)
        game.buy_in(seat, rng.randint(1, game.stake_unit() * rng.choice([2, 20])))
        game.note_return(seat)
        game.post_blind(seat)


def random_move(legal, rng):
    fold, stay, *raises = legal
    roll = rng.random()
    if raises and roll < 0.3:
        least, most = raises[0]["min"], raises[0]["max"]
        amount = rng.choice([least, least, most, rng.randint(least, min(most, 2 * least))])
        return {"type": "raise", "amount": amount}
    return fold if roll > (0.8 if stay["type"] == "call" else 0.97) else stay


def referee_for(game, start):
    players = game.hand.players
    blinds = [start["smallBlind"], start["bigBlind"]][start["smallBlindSeat"] is None :]
    blinds += [0] * (len(players) - len(blinds))
    for place, entry in enumerate(start["dealtIn"]):
        if entry["posted"]:
            blinds[place] = -start["bigBlind"]
    state = NoLimitTexasHoldem.create_state(
        tuple(automation for automation in Automation if automation not in BY_HAND),
        True,
        start["ante"],
        blinds,
        start["bigBlind"],
        [entry["startingStack"] for entry in start["dealtIn"]],
        len(players),
        mode=Mode.CASH_GAME,
    )
    for index, player in enumerate(players):
        state.deal_hole("".join(player.cards), index)
    return state


def deal_board(state, runout):
    while state.can_burn_card("??"):
        dealt = len(state.board_cards)
        state.burn_card("??")
        state.deal_board("".join(runout[dealt : max(3, dealt + 1)]))


def compare_turn(game, state, seats, short_wagers, tally):
    """Return the actions that both allow. `short_wagers` has a flag for each on this street."""
    (seat,) = game.to_act()
    view = game.view(seat)
    places = [view["places"][other] for other in seats]
    assert seats[state.actor_index] == seat
    assert len(state.board_cards) == len(view["board"])
    assert state.checking_or_calling_amount == view["toCall"]
    assert state.bets == [place["bet"] for place in places]
    assert state.statuses == [not place["folded"] for place in places]
    assert state.stacks == [place["stack"] for place in places]
    legal = game.legal(seat)
    ours, theirs = "min" in legal[-1], state.can_complete_bet_or_raise_to()
    if ours and theirs:
        assert state.min_completion_betting_or_raising_to_amount == legal[-1]["min"]
        assert state.max_completion_betting_or_raising_to_amount == legal[-1]["max"]
        return legal
    if theirs:
        # PokerKit takes a street's first wager as a full one, however short.
        assert short_wagers[0] and view["places"][seat]["lastAction"]
        tally["reopened by PokerKit alone"] += 1
    elif ours:
        # Once short all-ins add up to a raise it forgets them, so one more shuts the betting again.
        assert short_wagers[-3:] == [True] * 3 and view["places"][seat]["lastAction"]
        tally["reopened by us alone"] += 1
    return legal[:2]


def compare_stacks(summary, theirs):
    """PokerKit merges pots and gives one winner all odd chips. Returns whether that showed."""
    ours = [entry["stack"] for entry in summary["stacks"]]
    odd_chips = sum(pot["amount"] % len(pot["winners"]) for pot in summary["pots"])
    assert sum(ours) == sum(theirs)
    gap = max(abs(a - b) for a, b in zip(ours, theirs, strict=True))
    assert gap <= (odd_chips if odd_chips > 1 else 0), (ours, theirs)
    return gap > 0


def compare_export(summary, events, seats):
    """PokerKit mends a wrong order in silence, so its operations are compared too."""
    *_, state = HandHistory.loads(Poker.exporters["phh"](summary, events))
    assert not state.status
    compare_stacks(summary, state.stacks)
    theirs = [
        (seats[step.player_index], type(step))
        for step in state.operations
        if type(step) in OPERATION_OF.values()
    ]
    acts = [event["payload"] for event in events if event["type"] == "PLAYER_ACTED"]
    ours = [(acted["seat"], OPERATION_OF[acted["action"]]) for acted in acts]
    assert theirs[: len(ours)] == ours
    assert [kind for _, kind in theirs[len(ours) :]] in ([], [CheckingOrCalling])


def play_in_step(rng, tally):
    game, start, events = random_deal(rng)
    state = referee_for(game, start)
    seats = [entry["seat"] for entry in start["dealtIn"]]
    short_wagers = {0: [], 3: [], 4: [], 5: []}
    while due := game.to_act():
        deal_board(state, game.hand.runout)
        street = game.hand.board_size
        action = random_move(compare_turn(game, state, seats, short_wagers[street], tally), rng)
        if action["type"] == "raise":
            short_wagers[street].append(action["amount"] - game.hand.bet < game.hand.step)
            state.complete_bet_or_raise_to(action["amount"])
        elif action["type"] == "fold":
            state.fold()
        else:
            state.check_or_call()
        events += act(game, due[0], action)
        tally["actions"] += 1
    if state.actor_index is not None:
        assert state.checking_or_calling_amount == 0
        assert (
            sum(bool(s and live) for s, live in zip(state.stacks, state.statuses, strict=True)) == 1
        )
        state.check_or_call()
        tally["lone check by PokerKit"] += 1
    deal_board(state, game.hand.runout)
    assert not state.status
    summary = game.hand_summary()
    tally["odd chips placed differently"] += compare_stacks(summary, state.stacks)
    tally["side pots"] += len(summary["pots"]) > 1
    tally["split pots"] += any(len(pot["winners"]) > 1 for pot in summary["pots"])
    tally["no small blind"] += start["smallBlindSeat"] is None
    tally["heads-up"] += len(seats) == 2
    posted = any(entry["posted"] for entry in start["dealtIn"])
    tally["posts"] += posted
    tally["posts by the small blind"] += start["dealtIn"][0]["posted"]
    if posted or rng.random() < 0.2:
        compare_export(summary, seen_by(events, rng.choice([SPECTATORS, *seats])), seats)
        tally["exports"] += 1


@pytest.mark.timeout(200 + HANDS // 10)
def test_random_hands_agree_action_by_action():
    tally = Counter()
    for seed in range(HANDS):
        try:
            play_in_step(Random(seed), tally)
        except (AssertionError, ValueError) as difference:
            difference.add_note(f"seed {seed}")
            raise
    print(HANDS, "hands:", dict(tally))
    cases = ("side pots", "split pots", "no small blind", "heads-up", "exports", "posts")
    for case in (*cases, "posts by the small blind"):
        assert tally[case], case
