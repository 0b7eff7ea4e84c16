from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).parents[2] / "examples"
HEARTS = str(EXAMPLES / "hearts.py")


def any_allowed(seen, rng):
    return rng.choice(np.flatnonzero(seen["action_mask"]).tolist())


def turns(env, rng, seed=None):
    """Plays an episode at random, and yields each agent that is due with its observation."""
    env.reset(seed=seed)
    for agent in env.agent_iter():
        seen, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            return
        yield agent, seen
        env.step(any_allowed(seen, rng))


def same(one, other):
    return all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))
