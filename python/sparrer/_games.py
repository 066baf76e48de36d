"""Copies of one of our scenarios in which a learner plays some seats: what both kinds of environment are made of."""

import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _core
from ._arguments import Brain, Call, Settings, as_json
from ._errors import SparrerError, as_sparrer_error, warn
from ._picture import Camera

RENDERING: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 30}


@dataclass
class Step:
    """Each array runs by game and seat, and is new."""

    observations: NDArray[np.float32]
    rewards: NDArray[np.float64]
    present: NDArray[np.bool_]
    #: For each game that is over: whether it timed out, and its metrics.
    ended: dict[int, tuple[bool, dict[str, float]]]

    def flags(self, game: int, seat: int) -> tuple[bool, bool]:
        """Terminated, and truncated."""
        is_truncated = bool(self.present[game, seat]) and game in self.ended and self.ended[game][0]
        return not self.present[game, seat] or (game in self.ended and not is_truncated), is_truncated


class Games:
    def __init__(
        self,
        count: int,
        scenario: "str | os.PathLike[str]",
        players: Sequence[str],
        opponent: Brain | None,
        settings: Settings,
        reward: str | None,
    ) -> None:
        def make(cast: dict[str, Brain]) -> _core.Games:
            staging = {**Call().staging(None, cast, None, settings, 1), "scenario": scenario}
            return _core.Games(as_json(staging), list(players), reward, count)

        with as_sparrer_error():
            self._games = make({})
            if opponent is not None:
                self._games = make({self._games.other_side: opponent})
        warn(self._games.warnings)
        self._cameras = [Camera() for _ in range(count)]
        self.seats, self.observation_names = self._games.seat_names, self._games.observation_names
        self._choices = np.array(self._games.choices)
        self._shape = (count, len(self.seats))

    def observation_space(self) -> spaces.Space[Any]:
        bound = _core.OBSERVATION_BOUND
        return spaces.Box(-bound, bound, (len(self.observation_names),), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self._choices[0]) if len(self._choices) == 1 else spaces.MultiDiscrete(self._choices)

    def picture(self, game: int) -> NDArray[np.uint8]:
        return self._cameras[game].picture(*self._games.scene(game))

    def no_actions(self) -> NDArray[np.int64]:
        return np.zeros((*self._shape, len(self._choices)), dtype=np.int64)

    def advance(self, seeds: Sequence[int | None], actions: Any) -> Step:
        """A game that has a seed starts afresh from it, and the others take their actions."""
        choices = np.asarray(actions)
        is_whole = choices.dtype.kind in "iu" and choices.size == len(self._choices) * np.prod(self._shape)
        if (
            not is_whole
            or ((flat := choices.reshape(-1, len(self._choices))) < 0).any()
            or (flat >= self._choices).any()
        ):
            raise ValueError(f"an action must be of {self.action_space()}, not {actions!r}")
        with as_sparrer_error():
            (observations, rewards, present), ended = self._games.advance(seeds, flat.astype(np.uint8).tobytes())
        self._cameras = [old if seed is None else Camera() for old, seed in zip(self._cameras, seeds, strict=True)]
        return Step(
            np.frombuffer(observations, np.float32).reshape(*self._shape, -1),
            np.frombuffer(rewards, np.float64).reshape(self._shape),
            np.frombuffer(present, np.bool_).reshape(self._shape),
            {game: (late, dict(zip(self._games.metric_names, values, strict=True))) for game, late, values in ended},
        )


def whole(seed: SupportsIndex | None) -> int | None:
    """NumPy's whole numbers as Python's."""
    return None if seed is None else operator.index(seed)


def episode_seed(seed: int | None, random: np.random.Generator) -> int:
    """A given seed is the episode's own, as for `sparrer run --seed`."""
    return int(random.integers(1 << 48)) if seed is None else seed % (1 << 64)


def checked_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *RENDERING["render_modes"]):
        raise SparrerError(f"these environments render only as `rgb_array`, not as `{render_mode}`")
    return render_mode
