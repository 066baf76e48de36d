"""Our worlds as a PettingZoo environment, in which a learner plays several seats."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils import EzPickle

from ._arguments import Brain, Settings
from ._games import RENDERING, Games, checked_render_mode, episode_seed, whole


class ParallelEnv(pettingzoo.ParallelEnv, EzPickle):  # type: ignore[misc]
    """Its agents are seats, as in `red_2`. Each has its side's reward. One that is lost gets a last reward, and leaves."""

    metadata = {"name": "sparrer_v0", **RENDERING}

    def __init__(
        self,
        scenario: str,
        players: str | Sequence[str] | None = None,
        opponent: Brain | None = None,
        settings: Settings = None,
        reward: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        EzPickle.__init__(self, scenario, players, opponent, settings, reward, render_mode)
        if players is None:
            players = Games(1, scenario, [], None, settings, reward).seats[0].split(".")[0]
        self._games = Games(1, scenario, [players] if isinstance(players, str) else players, opponent, settings, reward)
        self.possible_agents = [seat.replace(".", "_") for seat in self._games.seats]
        self.agents: list[str] = []
        self.observation_names = self._games.observation_names
        self.observation_spaces = {agent: self._games.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: self._games.action_space() for agent in self.possible_agents}
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._random = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Any], dict[str, Any]]:
        if (seed := whole(seed)) is not None:
            self._random = np.random.default_rng(seed)
        step = self._games.advance([episode_seed(seed, self._random)], self._games.no_actions())
        self.agents = list(self.possible_agents)
        return dict(zip(self.agents, step.observations[0], strict=True)), {agent: {} for agent in self.agents}

    def render(self) -> Any:
        return self._games.picture(0) if self.render_mode else None

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise ValueError(f"there is no action for {missing[0]}")
        unused = self._games.no_actions()[0, 0]
        chosen = [np.ravel(actions[agent]) if agent in self.agents else unused for agent in self.possible_agents]
        step = self._games.advance([None], chosen)
        seats = {agent: self._seats[agent] for agent in self.agents}
        flags = {agent: step.flags(0, seat) for agent, seat in seats.items()}
        self.agents = [agent for agent in seats if not any(flags[agent])]
        return (
            {agent: step.observations[0, seat] for agent, seat in seats.items()},
            {agent: float(step.rewards[0, seat]) for agent, seat in seats.items()},
            {agent: flags[agent][0] for agent in seats},
            {agent: flags[agent][1] for agent in seats},
            {agent: {"metrics": dict(step.ended[0][1])} if step.ended else {} for agent in seats},
        )
