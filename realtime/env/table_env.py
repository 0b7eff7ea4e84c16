"""A game as a PettingZoo environment, in which agents take turns."""

import operator
from collections.abc import Mapping
from itertools import combinations
from random import Random
from typing import Any, Final, SupportsIndex

import msgspec
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from realtime.env.decision import Decision, Observation, encoding_of
from realtime.env.episode import Episode, Start
from realtime.games.actions import Action, match_action
from realtime.games.game import Game, View, built_in_bots

# Players can keep some games going for ever.
MAX_STEPS: Final = 100_000
_RENDER_MODES: Final = ("ansi", "human")


class TableEnv(AECEnv):  # type: ignore[misc]
    """Make one with `make`. Every reward comes with an episode's last step."""

    def __init__(self, sample: Game, render_mode: str | None, max_steps: int) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode is None, 'ansi' or 'human', and not {render_mode!r}.")
        self.metadata = {
            "name": f"tableside_{sample.name}",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self._start = Start(sample)
        self._max_steps = max_steps
        self._encoding = encoding = encoding_of(type(sample))
        self.possible_agents = [f"player_{n}" for n in range(len(sample.seat_names()))]
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (encoding.observation_size,), np.float32),
                action_mask=spaces.Box(0, 1, (encoding.action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(encoding.action_count) for agent in self.possible_agents
        }
        self._strategies = built_in_bots(type(sample))
        self._rotations = _rotations_that_keep_teams(sample)
        # Apart, so that a seed gives the same deals whoever plays them.
        self._deals, self._bots = Random(), Random()
        self._episode: Episode | None = None
        self._due: int | None = None
        self._legal: list[Action] = []
        self._decision: Decision | None = None

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start an episode, with the agents moved round the table so that none keeps the button."""
        if seed is not None:
            self._deals.seed(operator.index(seed))
            self._bots.seed(self._deals.random())
        rotation = self._deals.choice(self._rotations)
        self._seated = self.possible_agents[rotation:] + self.possible_agents[:rotation]
        self._seats = {agent: seat for seat, agent in enumerate(self._seated)}
        self._episode = Episode(self._start, self._deals)
        self._steps = 0
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_turn()
        if self._due is None:
            raise ValueError("With these settings the deal ends the episode, and nobody acts.")

    def observe(self, agent: str) -> Observation:
        """The mask is all zeros unless the agent is due."""
        episode, seat = self._playing, self._seat_of(agent)
        if seat == self._due:
            return self._open_decision().observation()
        return Decision(self._encoding, episode.view(seat), ()).observation()

    def step(self, action: SupportsIndex | Action | None) -> None:
        """Take an action's number, or an action as a bot sends it. A refusal changes nothing."""
        game, seat = self._playing.game, self._due
        if seat is None:
            self._was_dead_step(action)
            return
        if isinstance(action, dict):
            action = without_numpy(action)
        else:
            action = self._open_decision().take(action)  # type: ignore[arg-type]
        if action is not None:
            if (matched := match_action(action, self._legal)) is None:
                raise ValueError(f"{action} is illegal. {game.objection(seat, action)}")
            game.apply(seat, matched)
            self._pass_turn()
        self._steps += 1
        if self._due is not None and self._steps >= self._max_steps:
            self._due, self.truncations = None, dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def view(self, agent: str) -> View:
        """What the agent's observation is made from, as a copy."""
        view = self._playing.view(self._seat_of(agent))
        return msgspec.json.decode(msgspec.json.encode(view), type=View)

    def ask(self, bot: str) -> Action:
        """What `random`, or one of the game's own bots, would do for the agent that is due."""
        game, seat = self._playing.game, self._due
        if seat is None:
            raise ValueError("The episode is over, so the only action is None.")
        if bot not in self._strategies:
            known = ", ".join(self._strategies)
            raise ValueError(f"{game.name} has no bot {bot!r}. It has {known}.")
        return self._strategies[bot](self._playing.view(seat), self._legal, self._bots)

    def render(self) -> str | None:
        """A spectator's view, as JSON."""
        if self.render_mode is None:
            return None
        text = msgspec.json.encode(self._playing.game.view(None)).decode()
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this of whatever renders."""

    @property
    def _playing(self) -> Episode:
        if self._episode is None:
            raise RuntimeError("Call reset() first.")
        return self._episode

    def _seat_of(self, agent: str) -> int:
        if agent not in self._seats:
            raise ValueError(f"The agents are {', '.join(self.possible_agents)}, not {agent!r}.")
        return self._seats[agent]

    def _open_decision(self) -> Decision:
        """Made when it is first needed, since a bot's move needs none."""
        if self._decision is None:
            assert self._due is not None
            self._decision = Decision(self._encoding, self._playing.view(self._due), self._legal)
        return self._decision

    def _pass_turn(self) -> None:
        episode = self._playing
        self._due, self._decision = episode.next_seat(), None
        if self._due is not None:
            self.agent_selection = self._seated[self._due]
            self._legal = episode.game.legal(self._due)
            return
        for seat, agent in enumerate(self._seated):
            self.rewards[agent] = self._cumulative_rewards[agent] = episode.reward(seat)
            self.terminations[agent] = True


def without_numpy(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The rules take only Python's own numbers."""
    return {name: v.item() if isinstance(v, np.generic) else v for name, v in fields.items()}


def _rotations_that_keep_teams(game: Game) -> list[int]:
    count = len(game.seat_names())

    def partners(rotation: int) -> list[bool]:
        teams = [game.team((seat + rotation) % count) for seat in range(count)]
        return [one == other for one, other in combinations(teams, 2)]

    return [rotation for rotation in range(count) if partners(rotation) == partners(0)]
