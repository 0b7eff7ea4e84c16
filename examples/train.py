"""Learns to beat `random`, with NumPy alone, and writes what it has learnt as a bot file.

    python examples/train.py [poker|arena|spades]

The policy is one linear layer with a softmax over the legal actions. It learns by REINFORCE:
actions from episodes that went better than usual become more likely.
"""

import argparse
from pathlib import Path

import numpy as np

from realtime.env import make

# Settings that keep an episode short, and how many episodes to learn from.
GAMES = {
    "poker": ({"maxPlayers": 2}, 20_000),
    "arena": ({"maxPlayers": 2}, 6_000),
    "spades": ({"maxHands": 1}, 2_000),
}
UPDATES, LEARNING_RATE = 100, 0.02
BOT = """\
from pathlib import Path

import numpy as np

from realtime.env import as_bot

WEIGHTS = np.load(Path(__file__).with_suffix(".npy"))


def policy(seen):
    return np.where(seen["action_mask"], seen["observation"] @ WEIGHTS, -np.inf).argmax()


act = as_bot("{game}", policy)
"""


def scores(weights, seen):
    return np.where(seen["action_mask"], seen["observation"] @ weights, -np.inf)


def play(env, policy):
    """One episode, in which `policy` plays every other agent and `random` the rest."""
    env.reset()
    while not (env.terminations["player_0"] or env.truncations["player_0"]):
        agent = env.agent_selection
        is_ours = agent in env.possible_agents[::2]
        env.step(policy(env.observe(agent)) if is_ours else env.ask("random"))
    return env.rewards["player_0"]


def explore(env, weights, rng):
    """An episode's reward, and the change of weights that would make its actions more likely."""
    gradient = np.zeros_like(weights)

    def policy(seen):
        own = scores(weights, seen)
        chances = np.exp(own - own.max())
        chances /= chances.sum()
        # The largest score after this noise is a draw from the softmax.
        action = (own + rng.gumbel(size=len(own))).argmax()
        chances[action] -= 1
        gradient[:] -= np.outer(seen["observation"], chances)
        return action

    return play(env, policy), gradient


def learn(env, episodes, rng):
    size = env.observation_space("player_0")["observation"].shape[0]
    weights = np.zeros((size, env.action_space("player_0").n), np.float32)
    squares = np.zeros_like(weights)
    for update in range(1, UPDATES + 1):
        batch = [explore(env, weights, rng) for _ in range(episodes // UPDATES)]
        usual = np.mean([reward for reward, _ in batch])
        gradient = sum(float(reward - usual) * direction for reward, direction in batch)
        # As in RMSprop, each weight's step is scaled by its recent gradients.
        squares += (gradient**2 - squares) / min(update, 20)
        weights += LEARNING_RATE * gradient / (np.sqrt(squares) + 1e-8)
        if update % 20 == 0:
            print(f"{update * len(batch):7,} episodes: mean reward {usual:+.2f}")
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game", nargs="?", default="poker", choices=GAMES)
    parser.add_argument("--episodes", type=int, help="how many to learn from, at least 1000")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    settings, episodes = GAMES[options.game]
    episodes = max(options.episodes or episodes, 1000)

    env = make(options.game, **settings)
    env.reset(seed=options.seed)
    weights = learn(env, episodes, np.random.default_rng(options.seed))

    # The environment goes on shuffling, so these are deals that the policy has not learnt from.
    tests = max(episodes // 4, 300)
    rewards = [play(env, lambda seen: scores(weights, seen).argmax()) for _ in range(tests)]
    mean, margin = np.mean(rewards), 1.96 * np.std(rewards, ddof=1) / np.sqrt(tests)
    print(f"Against random in {tests:,} new episodes: mean reward {mean:+.2f}", end=" ")
    print(f"(95% interval {mean - margin:+.2f} to {mean + margin:+.2f})")

    bot = Path(f"trained_{options.game}.py")
    np.save(bot.with_suffix(".npy"), weights)
    bot.write_text(BOT.format(game=options.game))
    print(f"Wrote {bot} and {bot.with_suffix('.npy')}")


if __name__ == "__main__":
    main()
