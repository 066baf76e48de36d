"""Your own learner in our world: the cross-entropy method trains a linear wolf, in many hunts at once."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import sparrer  # noqa: F401  (it registers the environments)

WOLVES, BEST, ROUNDS = 64, 10, 8


def returns(hunts: gymnasium.vector.VectorEnv[Any, Any, Any], weights: NDArray[np.float64], seed: int) -> Any:
    """Each wolf's, in one hunt from the same start."""
    observations, _ = hunts.reset(seed=[seed] * WOLVES)  # type: ignore[arg-type]
    total, is_running = np.zeros(WOLVES), np.ones(WOLVES, dtype=bool)
    while is_running.any():
        turns = np.where((weights * observations).sum(axis=1) < 0, 0, 2)
        observations, rewards, terminated, truncated, _ = hunts.step(turns)
        total += rewards * is_running
        is_running &= ~(terminated | truncated)
    return total


if __name__ == "__main__":
    # A wolf that only circles catches nothing, so being near the herd must count too.
    reward = "-sheep_left - 0.0001 * mean_range * ticks"
    hunts = gymnasium.make_vec("sparrer/Hunt-v0", WOLVES, settings={"tick_limit": 500}, reward=reward)
    random = np.random.default_rng(1)
    mean = np.zeros(hunts.single_observation_space.shape or ())
    spread = np.ones_like(mean)
    for number in range(1, ROUNDS + 1):
        weights = random.normal(mean, spread, (WOLVES, len(mean)))
        scores = returns(hunts, weights, number)
        best = weights[np.argsort(scores)[-BEST:]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.1
        print(f"round {number}: mean return {scores.mean():.1f}")
