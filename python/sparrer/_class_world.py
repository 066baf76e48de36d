"""A world that a user writes as a small class: with one role, or with several sides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from ._own_players import OwnPlayers, Play
from ._showing import frame_of
from ._states import ENDED, RUNNING, WAITS, Advice, Frame, Move, Start, State, as_json

_STATUSES = ["active", "completed", "failed"]


@dataclass
class Action:
    """What a brain issues. Set `status` to end it; the brain hears of that at its next update."""

    name: str
    arguments: list[float]
    status: Literal["active", "completed", "failed"] = "active"
    #: Seats count from 0, through all sides in their order.
    seat: int = 0


class World(Protocol):
    """One agent's world. It also has `maximize` or `minimize`, a metric's name, and may list more in `metrics`."""

    role: Mapping[str, Any]

    def reset(self, seed: int) -> dict[str, Any]:
        """Begins an episode, and gives the first senses."""

    def step(self, actions: list[Action]) -> dict[str, Any] | None:
        """Moves on by one period, and gives the next senses, or `None` at the end."""

    def measure(self) -> Mapping[str, float]:
        """The metrics, at the end."""


def status_codes(actions: Sequence[Action]) -> list[int]:
    for action in actions:
        if action.status not in _STATUSES:
            raise ValueError(f"an action's status is one of {_STATUSES}, not {action.status!r}")
    return [_STATUSES.index(action.status) for action in actions]


def _describe(world: Any) -> dict[str, Any]:
    if not hasattr(world, "role"):
        offers = [name for name in ("draw", "render") if hasattr(world, name)]
        stated = {"metrics": list(getattr(world, "metrics", ())), "backdrop": getattr(world, "backdrop", {})}
        return {"sides": world.sides, "offers": offers, **stated}
    aim = {key: getattr(world, key) for key in ("maximize", "minimize") if hasattr(world, key)}
    if len(aim) != 1:
        raise TypeError('a world needs `maximize` or `minimize`, as in `maximize = "score"`')
    metrics = list(dict.fromkeys([*aim.values(), *getattr(world, "metrics", ())]))
    return {"sides": [{"name": "agent", "role": dict(world.role), **aim}], "metrics": metrics}


class ClassWorld:
    """What the native code plays: one episode after another of one instance."""

    def __init__(self, world: Any) -> None:
        self.world, self.description, self._is_lone = world, _describe(world), hasattr(world, "role")
        self._own_players = OwnPlayers()
        self._policies: dict[int, Play] = {}
        self._senses: list[Any] = []

    def _state(self, senses: Any, statuses: list[int] | None) -> list[State]:
        events = None if self._is_lone else getattr(self.world, "events", None)
        told = as_json(list(events)) if events else None
        if events:
            events.clear()
        if senses is None:
            return [([], ENDED, statuses, told)]
        self._senses = [senses] if self._is_lone else senses
        if not isinstance(self._senses, list) or any(isinstance(own, list) for own in self._senses):
            raise TypeError(f"senses must be {'a dict' if self._is_lone else 'a list with a dict for each seat'}")
        return [(self._senses, RUNNING, statuses, told)]

    def reset(self, starts: list[Start]) -> list[State]:
        [(seed, players)] = starts
        self._policies = self._own_players.begin(0, players)
        if (senses := self.world.reset(seed)) is None:
            raise TypeError("reset() must give the first senses")
        return self._state(senses, None)

    def step(self, moves: list[Move]) -> list[State]:
        issued = [Action(name, arguments, seat=seat) for name, arguments, seat in moves[0][1]]
        actions = list(issued)
        for seat, play in self._policies.items():
            for action in play(self._senses[seat]) if self._senses[seat] not in (None, WAITS) else ():
                action.seat = seat
                actions.append(action)
        if self._policies:
            actions.sort(key=lambda action: action.seat)
        senses = self.world.step(actions)
        return self._state(senses, status_codes(issued))

    def advise(self, episode: int, seat: int, name: str) -> Advice:
        actions = self._own_players.teacher(episode, seat, name)(self._senses[seat])
        return [(action.name, [float(value) for value in action.arguments]) for action in actions]

    def measure(self, episode: int) -> dict[str, float]:
        is_needed = self.description["metrics"] != ["ticks"]
        measured = self.world.measure() if is_needed else {}
        wanted = self.description["metrics"] if self._is_lone else measured
        return {name: float(measured[name]) for name in wanted if name in measured}

    def draw(self) -> str:
        return as_json(self.world.draw())

    def render(self) -> Frame | None:
        return frame_of(self.world.render())
