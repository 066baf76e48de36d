"""A user's own policies, which play their seats inside a Python world."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from ._copies import copied
from ._lookup import policy_named

Play = Callable[[Any], Any]


def _predicted(predict: Play, observation: Any) -> Any:
    """As Stable-Baselines3 does, it may give its hidden state too."""
    answer = predict(observation)
    return answer[0] if isinstance(answer, tuple) and len(answer) == 2 and answer[1] is None else answer


class OwnPlayers:
    """Those of one instance. Each seat keeps its own from episode to episode."""

    def __init__(self) -> None:
        self._kept: dict[tuple[int, int, str], tuple[Any, Any]] = {}
        self._teachers: dict[int, dict[int, Play]] = {}

    def teacher(self, episode: int, seat: int, name: str) -> Play:
        """It is asked about a seat that a brain plays, and begins afresh with each episode."""
        teachers = self._teachers[episode]
        if seat not in teachers:
            teachers[seat] = self._play((episode, seat, name), policy_named(name))
        return teachers[seat]

    def begin(self, episode: int, players: list[tuple[int, str]]) -> dict[int, Play]:
        self._teachers[episode] = {}
        return {seat: self._play((episode, seat, name), policy_named(name)) for seat, name in players}

    def _play(self, key: tuple[int, int, str], found: Any) -> Play:
        if self._kept.get(key, (None,))[0] is not found:
            has_state = hasattr(found, "reset")
            self._kept[key] = found, found() if isinstance(found, type) else copied(found) if has_state else found
        policy: Play = self._kept[key][1]
        if hasattr(policy, "reset"):
            policy.reset()
        if not hasattr(policy, "predict"):
            return policy
        is_chosen = "deterministic" in inspect.signature(policy.predict).parameters
        return partial(_predicted, partial(policy.predict, deterministic=True) if is_chosen else policy.predict)
