"""A world that a user writes as a small class with a role table."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Call = tuple[str, list[float]]
_STATUSES = ["active", "completed", "failed"]


@dataclass
class Action:
    """What a brain issues. Set `status` to end it; the brain hears of that at its next update."""

    name: str
    arguments: list[float]
    status: Literal["active", "completed", "failed"] = "active"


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


def _rows(rows: Sequence[Any]) -> list[dict[str, Any]]:
    return [{"type": "number", **({"name": row} if isinstance(row, str) else row)} for row in rows]


def role_json(role: Mapping[str, Any]) -> str:
    """A row may be only a name, and what is left out takes its usual value."""
    table = {"format": 1, "name": "agent", "period": 1, **role}
    actions = [{"name": row} if isinstance(row, str) else row for row in table.get("actions", [])]
    table["actions"] = [{**row, "arguments": _rows(row.get("arguments", []))} for row in actions]
    table["kinds"] = [{**row, "fields": _rows(row.get("fields", []))} for row in table.get("kinds", [])]
    table["sensors"] = _rows(table.get("sensors", []))
    table.setdefault("units", [{"name": "step", "type": "duration", "scale": table["period"]}])
    return json.dumps(table, default=lambda value: value.tolist())


class RoleWorld:
    """What the native code plays: one episode after another of one instance."""

    def __init__(self, world: World) -> None:
        self.world = world
        aims = [(getattr(world, key), key == "maximize") for key in ("maximize", "minimize") if hasattr(world, key)]
        if len(aims) != 1:
            raise TypeError('a world needs `maximize` or `minimize`, as in `maximize = "score"`')
        self.aim: tuple[str, bool] = aims[0]
        self.metrics = [
            name for name in dict.fromkeys([self.aim[0], *getattr(world, "metrics", ())]) if name != "ticks"
        ]
        self.role = role_json(world.role)
        self.senses: dict[str, Any] | None = None

    def reset(self, seed: int) -> None:
        self.senses = self.world.reset(seed)

    def sense(self) -> dict[str, Any] | None:
        return self.senses

    def step(self, calls: list[Call]) -> tuple[bool, bool, list[int]]:
        actions = [Action(*call) for call in calls]
        self.senses = self.world.step(list(actions))
        return self.senses is None, False, status_codes(actions)

    def measure(self) -> list[float]:
        measured = self.world.measure() if self.metrics else {}
        if missing := [name for name in self.metrics if name not in measured]:
            raise ValueError(f"measure() did not give `{missing[0]}`")
        return [float(measured[name]) for name in self.metrics]
