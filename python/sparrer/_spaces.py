"""Gymnasium's spaces as flat lists of numbers, and back."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

Space = spaces.Space[Any]


@dataclass
class Number:
    name: str
    low: float
    high: float
    is_bool: bool = False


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


def numbers_of(space: Space, name: str, most: int, is_top: bool = True) -> Iterator[Number]:
    if (parts := _parts(space)) is not None:
        for key, part in parts:
            own = identifier(key) if is_top and isinstance(key, str) else re.sub(r"\W", "_", f"{name}_{key}")
            yield from numbers_of(part, own, most, False)
        return
    low, high = (np.ravel(end) for end in _ends(space))
    if low.size > most:
        raise ValueError(f"{space} has {low.size} numbers, and a role takes {most}; wrap the environment to give fewer")
    for place in range(low.size):
        own = name if low.size == 1 else f"{name}{place}"
        yield Number(own, float(low[place]), float(high[place]), isinstance(space, spaces.MultiBinary))


def flatten(space: Space, value: Any) -> list[float]:
    if (parts := _parts(space)) is not None:
        return [number for key, part in parts for number in flatten(part, value[key])]
    flat: list[float] = np.asarray(value, dtype=float).ravel().tolist()
    return flat


def builder(space: Space) -> Callable[[Iterator[float]], Any]:
    """It takes as many numbers as the space has, which lie within its ends."""
    if (parts := _parts(space)) is not None:
        builders = [(key, builder(part)) for key, part in parts]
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


def named(what: str, given: Any, usual: list[str]) -> list[str]:
    if given is not None and (not isinstance(given, list | tuple) or len(given) != len(usual)):
        raise ValueError(f"`{what}` must be a list of {len(usual)} names, for {', '.join(usual)}")
    return list(given or usual)
