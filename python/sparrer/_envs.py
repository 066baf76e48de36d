"""Our worlds as Gymnasium environments, one at a time or many in one native call."""

import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle, seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._arguments import Brain, Settings
from ._errors import SparrerError
from ._games import RENDERING, Games, checked_render_mode, episode_seed, whole

Observation = NDArray[np.float32]


def _games(
    count: int,
    scenario: "str | os.PathLike[str]",
    seat: str | None = None,
    opponent: Brain | None = None,
    settings: Settings = None,
    reward: str | None = None,
) -> Games:
    games = Games(count, scenario, [seat] if seat else [], opponent, settings, reward)
    if len(games.seats) > 1:
        raise SparrerError(f"`{seat}` has several seats; name one, as in `{games.seats[0]}`, or use parallel_env")
    return games


class Env(gymnasium.Env[Observation, Any], EzPickle):
    """The learner plays `seat`, and `opponent` the other side. The last `info` has the episode's `metrics`."""

    metadata = RENDERING

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        EzPickle.__init__(self, render_mode, **options)
        self.render_mode = checked_render_mode(render_mode)
        self._games = _games(1, **options)
        self.observation_names = self._games.observation_names
        self.observation_space, self.action_space = self._games.observation_space(), self._games.action_space()

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=(seed := whole(seed)))
        return self._games.advance([episode_seed(seed, self.np_random)], self._games.no_actions()).observations[
            0, 0
        ], {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        step = self._games.advance([None], action)
        info = {"metrics": step.ended[0][1]} if step.ended else {}
        return step.observations[0, 0], float(step.rewards[0, 0]), *step.flags(0, 0), info

    def render(self) -> Any:
        return self._games.picture(0) if self.render_mode else None


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """It gives exactly what so many single environments would, with each reset on the step after its end."""

    metadata = {**RENDERING, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int = 1, max_episode_steps: int | None = None, render_mode: str | None = None, **options: Any
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._most_steps, self._steps = max_episode_steps or np.inf, np.zeros(num_envs, dtype=np.int64)
        self.num_envs, self._games = num_envs, _games(num_envs, **options)
        self.observation_names = self._games.observation_names
        self.single_observation_space = self._games.observation_space()
        self.single_action_space = self._games.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._randoms = [np.random.default_rng() for _ in range(num_envs)]
        self._restarts: list[int | None] = [None] * num_envs

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Any = None
    ) -> tuple[Any, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise SparrerError("this environment resets each episode itself, and takes no `reset_mask`")
        if isinstance(seed, int | np.integer):
            seed = range(seed, int(seed) + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else [whole(own) for own in seed]
        pairs = list(zip(seeds, self._randoms, strict=True))
        self._randoms = [random if own is None else seeding.np_random(own)[0] for own, random in pairs]
        self._restarts = [None] * self.num_envs
        self._steps[:] = 0
        starts = [episode_seed(own, random) for own, random in zip(seeds, self._randoms, strict=True)]
        return self._games.advance(starts, self._games.no_actions()).observations[:, 0], {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        step = self._games.advance(self._restarts, actions)
        self._steps = np.where([seed is None for seed in self._restarts], self._steps + 1, 0)
        self._restarts = [None] * self.num_envs
        terminated, truncated = np.zeros((2, self.num_envs), dtype=bool)
        info: dict[str, Any] = {}
        for game, (_, metrics) in step.ended.items():
            terminated[game], truncated[game] = step.flags(game, 0)
            info = self._add_info(info, {"metrics": metrics}, game)
        truncated |= self._steps >= self._most_steps
        for game in np.flatnonzero(terminated | truncated).tolist():
            self._restarts[game] = episode_seed(None, self._randoms[game])
        return step.observations[:, 0], step.rewards[:, 0], terminated, truncated, info

    def render(self) -> Any:
        return tuple(map(self._games.picture, range(self.num_envs))) if self.render_mode else None
