from collections import Counter
from itertools import combinations
from random import Random

from pokerkit import StandardHighHand

from realtime.games.poker.ranking import BIT_OF, DECK, bits_of, category, strength


def test_every_five_card_hand_falls_in_the_known_categories():
    strengths = Counter(map(strength, map(sum, combinations(BIT_OF.values(), 5))))
    counts = Counter()
    for hand_strength, hands in strengths.items():
        counts[category(hand_strength)] += hands
    assert counts == {
        "straight flush": 40,
        "four of a kind": 624,
        "full house": 3_744,
        "flush": 5_108,
        "straight": 10_200,
        "three of a kind": 54_912,
        "two pair": 123_552,
        "pair": 1_098_240,
        "high card": 1_302_540,
    }
    assert len(strengths) == 7_462


def crowded_hands(size, count):
    """Thinned decks make the rare categories common."""
    rng = Random(size)
    low_ranks = [card for card in DECK if card[0] in "A23456"]
    return [rng.sample(rng.choice([DECK, DECK[:26], low_ranks]), size) for _ in range(count)]


def test_seven_cards_are_as_strong_as_their_best_five():
    for cards in crowded_hands(7, 3000):
        best = max(strength(bits_of(five)) for five in combinations(cards, 5))
        assert strength(bits_of(cards)) == best, cards


def test_hands_are_in_the_order_that_pokerkit_gives():
    ranked = sorted(
        (strength(bits_of(cards)), StandardHighHand("".join(cards)).entry.index)
        for cards in crowded_hands(5, 3000)
    )
    theirs = [index for _, index in ranked]
    assert theirs == sorted(theirs)
    assert len(set(ranked)) == len(set(theirs)) == len({ours for ours, _ in ranked})
