"""What the native code asks of a Python world, and the form of the answers."""

import json
import math
from typing import Any, Protocol

import numpy as np

#: An action's name, its arguments, and its seat.
Call = tuple[str, list[float], int]
#: A seed, and the seats that policies play, each with the policy's name.
Start = tuple[int, list[tuple[int, str]]]
#: An episode's place in its batch, and its actions.
Move = tuple[int, list[Call]]
#: Each seat's senses (none at the end), the phase, the actions' statuses, and the events as JSON.
#: Senses are a dict by name, a list in the role's order, `WAITS`, or `None` for a seat that is out.
State = tuple[list[Any], int, list[int] | None, str | None]
#: What a teacher would do: each action's name and arguments.
Advice = list[tuple[str, list[float]]]
#: Its pixels, width and height.
Frame = tuple[bytes, int, int]

RUNNING, ENDED, TIMED_OUT = range(3)
WAITS = "waits"


class Game(Protocol):
    world: Any
    #: As a program answers `describe`.
    description: dict[str, Any]

    def reset(self, starts: list[Start]) -> list[State]: ...

    def advise(self, episode: int, seat: int, name: str) -> Advice: ...
    def step(self, moves: list[Move]) -> list[State]: ...
    def measure(self, episode: int) -> dict[str, float]: ...


def as_json(value: Any) -> str:
    return json.dumps(value, allow_nan=False, default=lambda array: array.tolist())


def reward_of(given: Any) -> float:
    if isinstance(given, float) and math.isfinite(given):
        return given
    if np.size(given) != 1 or not math.isfinite(number := float(np.asarray(given, dtype=float).item())):
        raise ValueError(f"the reward is {given}, and must be one finite number")
    return number
