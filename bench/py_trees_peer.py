"""The five goals of `fighter-paper` as a py_trees tree, run on the sensors of a recorded fight.

Usage: py_trees_peer.py RECORDING.jsonl. Prints the time of an update, and how often it chose the recorded goal.
"""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace as Thing
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Access, ParallelPolicy, Status
from py_trees.composites import Composite, Parallel, Sequence
from py_trees.decorators import Repeat
from py_trees.trees import BehaviourTree

NM = 1852.0
Desires = Callable[[Thing], list[tuple[float, Any]]]


class Action(Behaviour):
    """Issues a command until `is_done` holds."""

    def __init__(
        self,
        name: str,
        arguments: Callable[[Thing, Any], Any],
        is_done: Callable[[Thing, Any], Any] = lambda *_: False,
    ) -> None:
        super().__init__(name)
        self.arguments, self.is_done = arguments, is_done
        self.board = self.attach_blackboard_client()
        for key in ("senses", "target", "commands"):
            self.board.register_key(key, Access.READ)

    def update(self) -> Status:
        senses, target = self.board.senses, self.board.target
        if self.is_done(senses, target):
            return Status.SUCCESS
        self.board.commands.append((self.name, self.arguments(senses, target)))
        return Status.RUNNING


@dataclass
class Goal:
    tree: Behaviour
    desires: Desires
    margin: Callable[[Any], float] = field(default=lambda _: 1.1)


class Think(Composite):
    """Ticks the most desirable goal. py_trees has no composite that scores, so its users write one."""

    def __init__(self, goals: list[Goal]) -> None:
        super().__init__("think", [goal.tree for goal in goals])
        self.goals = goals
        self.running: tuple[Goal | None, float | None] = (None, None)
        self.board = self.attach_blackboard_client()
        self.board.register_key("senses", Access.READ)
        self.board.register_key("target", Access.WRITE)

    def tick(self) -> Iterator[Behaviour]:
        senses, (running, running_id) = self.board.senses, self.running
        best, choice = 0.0, (self.goals[0], None)
        for goal in self.goals:
            for desire, item in goal.desires(senses):
                if goal is running and (item and item.id) == running_id:
                    desire *= goal.margin(item)
                if desire > best:
                    best, choice = desire, (goal, item)
        goal, target = choice
        self.running = (goal, target and target.id)
        if running and (running is not goal or running_id != self.running[1]):
            running.tree.stop(Status.INVALID)
        self.board.target, self.current_child = target, goal.tree
        yield from goal.tree.tick()
        self.status = goal.tree.status
        yield self


def intercept(senses: Thing, contact: Thing, power: int) -> float:
    spread = max(contact.range / NM, 0.1) * (senses.contacts + 1)
    return float(100 * (senses.missiles + senses.supporting) / spread * (50 / spread) ** power)


def fighter() -> Think:
    legs = [
        Action("fly_to", lambda s, _: s.a, lambda s, _: s.a.range < 2 * NM),
        Action("fly_to", lambda s, _: s.b, lambda s, _: s.b.range < 2 * NM),
    ]
    shot = [
        Action("lock", lambda _, t: t.id, lambda _, t: t.locked),
        Action("fire", lambda _, t: t.id, lambda _, t: t.supported),
        Action("wait", lambda *_: None, lambda _, t: not t.engaged),
    ]
    attack = [Action("pursue", lambda _, t: t.id), Sequence("shoot", True, shot)]
    return Think(
        [
            Goal(Repeat("patrol", Sequence("legs", True, legs), -1), lambda _: [(0.1, None)]),
            Goal(Action("follow_leader", lambda *_: None), lambda s: [(0.2 * s.leader.known, None)]),
            Goal(
                Action("intercept", lambda _, t: t.id),
                lambda s: [(intercept(s, contact, 0), contact) for contact in s.hostiles],
                lambda _: 1.02,
            ),
            Goal(
                Parallel("eliminate", ParallelPolicy.SuccessOnOne(), attack),
                lambda s: [(intercept(s, contact, 1), contact) for contact in s.hostiles],
                lambda target: 4 if target.supported else 1.2,
            ),
            Goal(
                Action("evade", lambda s, _: s.threat.bearing + math.pi),
                lambda s: [(100 * s.threat.known, None)],
            ),
        ]
    )


def read_lives(path: Path) -> list[list[tuple[Thing, str]]]:
    """For each seat, what it sensed and which goal it ran at each update."""
    header, *frames, _ = (json.loads(line) for line in path.read_text().splitlines())
    role = header["sides"][0]["role"]
    fields = {kind["name"]: ["id"] + [row["name"] for row in kind["fields"]] for kind in role["kinds"]}
    lives: dict[str, list[tuple[Thing, str]]] = {}
    for seat in (seat for frame in frames for seat in frame["seats"] if "readings" in seat):
        readings, senses = iter(seat["readings"][3:]), Thing()
        for row in role["sensors"]:
            names = fields.get(row["type"])
            value = Thing(**dict(zip(names, readings, strict=False))) if names else next(readings)
            setattr(senses, row["name"].split(".")[-1], value)
        count = len(range(*seat["lists"][0])) // len(fields["contact"])
        senses.hostiles = [Thing(**dict(zip(fields["contact"], readings, strict=False))) for _ in range(count)]
        lives.setdefault(seat["seat"], []).append((senses, (seat["trace"]["running"] or {}).get("goal", "")))
    return list(lives.values())


def replay(lives: list[list[tuple[Thing, str]]]) -> tuple[float, int]:
    seconds, agreed = 0.0, 0
    for life in lives:
        think = fighter()
        tree, board = BehaviourTree(think), think.attach_blackboard_client()
        for key in ("senses", "commands"):
            board.register_key(key, Access.WRITE)
        commands: list[Any] = []
        board.commands = commands
        began = time.perf_counter()
        for senses, goal in life:
            board.senses = senses
            commands.clear()
            tree.tick()
            agreed += think.current_child is not None and think.current_child.name == goal
        seconds += time.perf_counter() - began
    return seconds, agreed


if __name__ == "__main__":
    recorded = read_lives(Path(sys.argv[1]))
    updates = sum(map(len, recorded))
    least, same = min(replay(recorded) for _ in range(5))
    print(json.dumps({"ns": least / updates * 1e9, "agreement": same / updates}))
