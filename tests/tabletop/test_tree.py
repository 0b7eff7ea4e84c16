"""Merging, measuring and comparing the fields of things."""

import json
from random import Random

from realtime.tabletop.rules.tree import difference, encode, growth, merged, size_of, to_tree
from tests.tabletop import kit


def any_object(rng, depth):
    values = [None, None, rng.random(), "é", [{"a": None}], {}]
    return {
        key: any_object(rng, depth - 1) if depth and rng.random() < 0.6 else rng.choice(values)
        for key in rng.sample("abc", rng.randint(1, 2))
    }


def test_merging_follows_the_rfc_and_growth_and_difference_agree_with_it():
    for seed in range(100):
        rng, expected, state, size = Random(seed), {}, {}, 0
        for _ in range(20):
            plain = any_object(rng, 3)
            expected, patch = kit.merged(expected, plain), to_tree(plain)
            size += growth(state, patch)
            before, state = state, merged(state, patch)
            assert json.loads(encode(state)) == expected, seed
            assert size == size_of(state)
            assert merged(before, difference(before, state)) == state
