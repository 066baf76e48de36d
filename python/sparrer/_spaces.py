"""Gymnasium's spaces as a role: each number of an observation is a sensor, and each part of an action a control."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from . import _core
from ._role_world import Call, role_json

MOST_SENSORS = 197
MOST_ACTIONS = 200
#: A `Discrete` action space up to this size has one action for each choice; a larger one is a number.
MOST_CHOICES = 16
#: What a brain reads for an infinite observation: the largest float32, with which it can still calculate.
FAR = float(np.finfo(np.float32).max)
Space = spaces.Space[Any]


@dataclass
class _Number:
    name: str
    low: float
    high: float
    is_bool: bool = False

    def row(self, name: str) -> dict[str, Any]:
        if self.is_bool:
            return {"name": name, "type": "bool"}
        # Gymnasium marks an unbounded value with infinity, or with the largest float.
        return {"name": name, "range": [self.low, self.high] if max(-self.low, self.high) < 1e9 else [-1, 1]}


def identifier(text: object) -> str:
    name = re.sub(r"\W", "_", str(text))
    return name if name[:1].isalpha() else f"x{name}"


def _parts(space: Space) -> list[tuple[Any, Space]] | None:
    if isinstance(space, spaces.Dict):
        return list(space.spaces.items())
    return list(enumerate(space.spaces)) if isinstance(space, spaces.Tuple) else None


def _ends(space: Space) -> tuple[Any, Any]:
    if isinstance(space, spaces.Box):
        return space.low, space.high
    if isinstance(space, spaces.Discrete):
        return space.start, space.start + space.n - 1
    if isinstance(space, spaces.MultiDiscrete):
        return space.start, space.start + space.nvec - 1
    if isinstance(space, spaces.MultiBinary):
        return np.zeros(space.shape), np.ones(space.shape)
    raise TypeError(f"a brain cannot use a space of the kind {type(space).__name__}")


def _numbers(space: Space, name: str, most: int, is_top: bool = True) -> Iterator[_Number]:
    if (parts := _parts(space)) is not None:
        for key, part in parts:
            own = identifier(key) if is_top and isinstance(key, str) else re.sub(r"\W", "_", f"{name}_{key}")
            yield from _numbers(part, own, most, False)
        return
    low, high = (np.ravel(end) for end in _ends(space))
    if low.size > most:
        raise ValueError(f"{space} has {low.size} numbers, and a role takes {most}; wrap the environment to give fewer")
    for place in range(low.size):
        own = name if low.size == 1 else f"{name}{place}"
        yield _Number(own, float(low[place]), float(high[place]), isinstance(space, spaces.MultiBinary))


def _flatten(space: Space, value: Any) -> list[float]:
    if (parts := _parts(space)) is not None:
        return [number for key, part in parts for number in _flatten(part, value[key])]
    flat: list[float] = np.asarray(value, dtype=float).ravel().tolist()
    return flat


def _builder(space: Space) -> Callable[[Iterator[float]], Any]:
    """It takes as many numbers as the space has, which lie within its ends."""
    if (parts := _parts(space)) is not None:
        builders = [(key, _builder(part)) for key, part in parts]
        if isinstance(space, spaces.Dict):
            return lambda numbers: {key: build(numbers) for key, build in builders}
        return lambda numbers: tuple(build(numbers) for _, build in builders)
    if isinstance(space, spaces.Discrete):
        return lambda numbers: round(next(numbers))
    shape, is_whole = space.shape or (), not np.issubdtype(space.dtype, np.floating)

    def build(numbers: Iterator[float]) -> Any:
        values = np.fromiter(numbers, float, math.prod(shape))
        return (values.round() if is_whole else values).astype(space.dtype).reshape(shape)

    return build


def _free_names(numbers: list[_Number]) -> list[str]:
    """A key that the language has a meaning for, such as `time`, or that stands twice, gets `obs_` before it."""
    names: list[str] = []
    for name in (number.name for number in numbers):
        while name in _core.TAKEN_NAMES or name in names:
            name = f"obs_{name}"
        names.append(name)
    return names


def _named(what: str, given: Sequence[str] | None, usual: list[str]) -> list[str]:
    if given is not None and (isinstance(given, str) or len(given) != len(usual)):
        raise ValueError(f"`{what}` must be a list of {len(usual)} names, for {', '.join(usual)}")
    return list(given or usual)


class Spaces:
    """It keeps each control's last command. A control starts at 0, or as near to that as it can be."""

    def __init__(self, env: Any, sensors: Sequence[str] | None, actions: Sequence[str] | None) -> None:
        self._observations, space = env.observation_space, env.action_space
        sensed = list(_numbers(self._observations, "obs", MOST_SENSORS))
        self._sensors = _named("sensors", sensors, _free_names(sensed))
        self._ends = [(number.low, number.high) for number in sensed]
        self._controls, self._build = list(_numbers(space, "control", MOST_ACTIONS)), _builder(space)
        # By an action's name: the control that it sets, and the value, unless that is its argument.
        self._effects: dict[str, tuple[int, float | None]]
        if isinstance(space, spaces.Discrete) and 1 < space.n <= MOST_CHOICES:
            names = _named("actions", actions, [f"action{place}" for place in range(space.n)])
            self._effects = {name: (0, float(space.start + place)) for place, name in enumerate(names)}
            rows: list[Any] = [{"name": name} for name in names]
        else:
            names = _named("actions", actions, [number.name for number in self._controls])
            self._effects = {name: (place, None) for place, name in enumerate(names)}
            rows = [
                {"name": name, "arguments": [{"name": "value", "type": "bool" if number.is_bool else "number"}]}
                for name, number in zip(names, self._controls, strict=True)
            ]
        name = identifier(env.spec.name if getattr(env, "spec", None) else type(env.unwrapped).__name__).lower()
        sensor_rows = [number.row(name) for name, number in zip(self._sensors, sensed, strict=True)]
        self.role = role_json(
            {"name": name, "sensors": sensor_rows, "actions": [{**row, "ends": "never"} for row in rows]}
        )
        self.reset()

    def reset(self) -> None:
        self._values = [min(max(0.0, control.low), control.high) for control in self._controls]

    def senses(self, observation: Any) -> dict[str, Any]:
        numbers = _flatten(self._observations, observation)
        if len(numbers) != len(self._sensors):
            raise ValueError(f"the observation has {len(numbers)} numbers, and its space has {len(self._sensors)}")
        if not math.isfinite(sum(numbers)):
            pairs = zip(numbers, self._ends, strict=True)
            numbers = [math.copysign(FAR, x) if math.isinf(x) and x in ends else x for x, ends in pairs]
        return dict(zip(self._sensors, numbers, strict=True))

    def action(self, calls: list[Call]) -> Any:
        for name, arguments in calls:
            place, value = self._effects[name]
            control = self._controls[place]
            self._values[place] = min(max(arguments[0], control.low), control.high) if value is None else value
        return self._build(iter(self._values))
