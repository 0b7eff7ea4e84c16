import copy
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from realtime.env import make
from realtime.games.catalogue import BadPlugin, find_game
from realtime.games.validation import InvalidSettings
from tests.env.kit import HEARTS, any_allowed, same, turns

TABLES = {
    "spades": ("spades", {}),
    "standard": ("spades", {"rules": "standard", "maxHands": 2}),
    "house": ("spades", {"jokers": "deuce", "minimumBid": 4, "tenFor200": True, "bagLimit": None}),
    "poker": ("poker", {}),
    "heads-up": ("poker", {"maxPlayers": 2}),
    "nine": ("poker", {"max_players": 9, "ante": 1, "rakePercent": 5}),
    "arena": ("arena", {}),
    "eight": ("arena", {"maxPlayers": 8, "scoreTarget": 25}),
    "hearts": (HEARTS, {"losingScore": 20}),
}
each_table = pytest.mark.parametrize(("game", "settings"), TABLES.values(), ids=TABLES)


@each_table
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros", "error")
def test_pettingzoo_accepts_it(game, settings):
    api_test(make(game, **settings), num_cycles=150)
    seed_test(lambda: make(game, **settings), num_cycles=30)


def is_blind(game, seat):
    return game.name == "spades" and game.current.withheld(seat)


def hide_otherwise(game, seat, rng):
    """Changes all that `seat` cannot know."""

    def mixed(hands):
        cards = [card for hand in hands for card in hand]
        rng.shuffle(cards)
        return [[cards.pop() for _ in hand] for hand in hands]

    if game.name == "poker":
        hand = game.hand
        others = [player for player in hand.players if player.seat != seat]
        undealt, *holes = mixed([hand.runout[hand.board_size :], *(p.cards for p in others)])
        hand.runout = (*hand.board, *undealt)
        for player, cards in zip(others, holes, strict=True):
            player.cards = tuple(cards)
    elif game.name == "arena":
        [game.match.prizes[1:]] = mixed([game.match.prizes[1:]])
        for other, bidder in game.match.bidders.items():
            if other != seat and bidder.bid:
                bidder.bid = rng.choice(bidder.cards)
    else:
        deal = game.current if game.name == "spades" else game
        unseen = [other for other in range(4) if other != seat or is_blind(game, seat)]
        for other, cards in zip(unseen, mixed([deal.hands[s] for s in unseen]), strict=True):
            deal.hands[other] = cards


@pytest.mark.parametrize("table", ["spades", "poker", "arena", "hearts"])
def test_an_observation_is_the_same_whatever_is_hidden(table):
    game, settings = TABLES[table]
    env, rng, changed = make(game, **settings), Random(1), 0
    needs_blind_seat = game == "spades"
    for seed in range(20):
        for _ in turns(env, rng, seed):
            agent = rng.choice(env.agents)
            blind = is_blind(env._episode.game, env._seat_of(agent))
            needs_blind_seat &= not blind
            if blind or rng.random() < 0.2:
                twin = pickle.loads(pickle.dumps(env))
                hide_otherwise(twin._episode.game, twin._seat_of(agent), rng)
                if twin._decision and not twin._decision._picked:
                    twin._decision = None
                assert same(twin.observe(agent), env.observe(agent))
                changed += twin._episode.game != env._episode.game
        if changed > 25 and not needs_blind_seat:
            return
    raise AssertionError("Too little was hidden to tell.")


@each_table
def test_the_mask_reaches_every_legal_action_and_no_other(game, settings):
    env, rng = make(game, **settings), Random(2)
    for agent, seen in turns(env, rng, seed=2):
        legal = env._episode.game.legal(env._seat_of(agent))
        offered = [env._decision._offered[n] for n in np.flatnonzero(seen["action_mask"])]
        assert [a for a in legal if "min" not in a and "choose" not in a] == sorted(
            (a for a in offered if "amount" not in a and "choose" not in a), key=legal.index
        )
        amounts = [action["amount"] for action in offered if "amount" in action]
        ranges = [(entry["min"], entry["max"]) for entry in legal if "min" in entry]
        assert ranges == ([(min(amounts), max(amounts))] if amounts else [])
        assert len(set(amounts)) == len(amounts)
    assert not any(env.observe(agent)["action_mask"].any() for agent in env.agents)


def test_pot_sized_raises():
    env = make("poker", maxPlayers=3)
    for number, amount in {2: 4, 3: 4, 4: 7, 5: 12, 6: 200}.items():
        env.reset(seed=1)
        if number == 3:  # Half the pot is no more than the least raise here.
            assert not env.last()[0]["action_mask"][number]
            continue
        env.step(number)
        assert env.view("player_0")["bet"] == amount


def test_a_blind_nil_passes_its_cards_one_at_a_time():
    env, rng, blind_nil = make("spades", targetScore=5000, losingScore=-5000), Random(1), 70
    env.reset(seed=1)
    while not (seen := env.last()[0])["action_mask"][blind_nil]:
        env.step(any_allowed(seen, rng))
    bidder = env.agent_selection
    assert not seen["observation"][:55].any()
    env.step(blind_nil)
    while env.view(bidder)["phase"] == "bidding":
        env.step(env.ask("basic"))
    hand = np.flatnonzero(env.observe(bidder)["action_mask"]).tolist()
    env.step(hand[3])
    seen = env.observe(bidder)
    assert np.flatnonzero(seen["action_mask"]).tolist() == hand[:3] + hand[4:]
    assert np.flatnonzero(seen["observation"][55:110]).tolist() == [hand[3]]
    env.step(hand[0])
    assert env.agent_selection != bidder
    assert np.flatnonzero(env.observe(bidder)["observation"][:55]).tolist() == hand[1:3] + hand[4:]


def test_rewards():
    poker = make("poker", maxPlayers=2)
    poker.reset(seed=1)
    folder = poker.agent_selection
    poker.step(0)
    assert (poker.rewards[folder], sorted(poker.rewards.values())) == (-0.5, [-0.5, 0.5])
    spades, arena, rng = make("spades", maxHands=1), make("arena"), Random(3)
    for seed in range(6):
        list(turns(spades, rng, seed))
        for agent, reward in spades.rewards.items():
            view = spades.view(agent)
            assert reward == (1 if view["mySeat"][0] in view["winner"] else -1)
        assert spades.rewards["player_0"] == spades.rewards["player_2"]
        list(turns(arena, rng, seed))
        assert sorted(arena.rewards.values()) == [-1, -1, -1, 3]


def test_every_agent_gets_the_button_and_seeds_differ():
    env, first, seen = make("poker", maxPlayers=3), set(), set()
    for seed in range(20):
        env.reset(seed=seed)
        first.add(env.agent_selection)
        seen.add(env.last()[0]["observation"].tobytes())
    assert len(first) == 3 and len(seen) > 15


def test_an_endless_game_is_cut_short():
    env = make("spades", max_steps=10)
    assert len(list(turns(env, Random(1)))) == 10
    assert all(env.truncations.values()) and not any(env.terminations.values())


@pytest.mark.parametrize("action", [7, -1, None, 1.0, "fold", {"type": "check"}])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = make("poker")
    env.reset(seed=1)
    before = copy.deepcopy(env._episode.game)
    with pytest.raises(ValueError, match=r"mask allows \[0, 1, 2,|costs 2 to call"):
        env.step(action)
    assert env._episode.game == before


def test_bad_input_is_named():
    with pytest.raises(ValueError, match=r"no setting 'players'.*maxPlayers"):
        make("poker", players=2)
    with pytest.raises(InvalidSettings, match="maxPlayers"):
        make(" Poker", maxPlayers=12)
    with pytest.raises(BadPlugin, match="spades, poker, arena"):
        make("chess")
    with pytest.raises(RuntimeError, match="reset"):
        make("arena").observe("player_0")
    with pytest.raises(ValueError, match="nobody acts"):
        make("poker", maxPlayers=2, minBuyIn=1, maxBuyIn=1).reset()


@pytest.mark.parametrize(
    ("change", "message"),
    [({"observation_size": 5}, "must give 5 numbers"), ({"action_count": 1}, "from 0 to 0")],
)
def test_a_faulty_encoding_is_named(change, message):
    hearts = find_game(HEARTS)
    env = make(type("Faulty", (hearts,), {"encoding": hearts.encoding._replace(**change)}))
    env.reset(seed=1)
    with pytest.raises(BadPlugin, match=message):
        env.last()
    with pytest.raises(BadPlugin, match="has no `encoding`"):
        make(type("Plain", (hearts,), {"encoding": None}))


def test_without_the_extra_it_says_what_to_install():
    code = "import sys; sys.modules['pettingzoo'] = None; import realtime.env"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stderr.splitlines()[-1].endswith('pip install ".[rl]"')


def test_numpy_numbers_serve_as_settings_and_amounts():
    env = make("poker", maxPlayers=np.int64(3), rakePercent=np.float32(0))
    env.reset(seed=1)
    env.step({"type": "raise", "amount": np.int64(20)})
    assert (len(env.agents), env.view("player_0")["bet"]) == (3, 20)


def test_the_quick_strong_bot_of_a_duel_can_be_asked():
    env = make("spades")
    env.reset(seed=1)
    bidder = env.agent_selection
    env.step(env.ask("strong:rules"))
    assert env.agent_selection != bidder
