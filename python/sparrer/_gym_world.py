"""A Gymnasium environment as a world. Its metric `reward` is the sum over an episode."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._role_world import Call
from ._spaces import Spaces


class GymWorld:
    aim = ("reward", True)
    metrics = ("reward",)

    def __init__(self, env: Any, sensors: Sequence[str] | None, actions: Sequence[str] | None) -> None:
        self.world = env
        self.spaces = Spaces(env, sensors, actions)
        self.role = self.spaces.role
        self._observation: Any = None
        self._reward = 0.0

    def reset(self, seed: int) -> None:
        self.spaces.reset()
        self._observation, _ = self.world.reset(seed=seed)
        self._reward = 0.0

    def sense(self) -> dict[str, Any]:
        return self.spaces.senses(self._observation)

    def step(self, calls: list[Call]) -> tuple[bool, bool, list[int]]:
        self._observation, reward, terminated, truncated, _ = self.world.step(self.spaces.action(calls))
        if np.size(reward) != 1 or not math.isfinite(number := np.asarray(reward, dtype=float).item()):
            raise ValueError(f"the reward is {reward}, and must be one finite number")
        self._reward += number
        return bool(terminated), bool(truncated), []

    def measure(self) -> list[float]:
        return [self._reward]
