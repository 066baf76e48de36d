"""A world of your own as a small class: a lift, whose brain chooses the call to answer next."""

import random
from typing import Any

import sparrer

FLOORS = 12
BRAIN = """role lift

goal rest { desire 0.001; do go_to(evolve(0)) }

goal answer for call in calls {
    desire exp(evolve(call.waited / 20))
    margin 1
    do go_to(call.floor)
}
"""


class Lift:
    role = {
        "name": "lift",
        "sensors": [{"name": "self.floor", "range": [0, FLOORS]}],
        "kinds": [{"name": "waiting", "fields": ["floor", "distance", {"name": "waited", "range": [0, 30]}]}],
        "lists": [{"name": "calls", "of": "waiting"}],
        "actions": [{"name": "go_to", "arguments": ["floor"], "help": "Completes on arrival"}],
    }
    minimize = "waiting"
    metrics = ["answered"]

    def __init__(self, busy: float = 0.4) -> None:
        self.busy = busy

    def reset(self, seed: int) -> dict[str, Any]:
        self.random = random.Random(seed)
        self.time = self.floor = self.waiting = self.answered = 0
        self.called_at: dict[int, int] = {}
        return self.senses()

    def senses(self) -> dict[str, Any]:
        calls = [
            {"id": floor, "floor": floor, "distance": abs(floor - self.floor), "waited": self.time - since}
            for floor, since in self.called_at.items()
        ]
        return {"self.floor": self.floor, "calls": calls}

    def step(self, actions: list[sparrer.Action]) -> dict[str, Any] | None:
        for action in actions:
            wanted = min(max(round(action.arguments[0]), 0), FLOORS)
            self.floor += (wanted > self.floor) - (wanted < self.floor)
            if self.floor == wanted and self.called_at.pop(wanted, None) is not None:
                action.status = "completed"
                self.answered += 1
        self.time += 1
        self.waiting += len(self.called_at)
        if self.random.random() < self.busy:
            self.called_at.setdefault(self.random.randint(0, FLOORS), self.time)
        return self.senses() if self.time < 100 else None

    def measure(self) -> dict[str, float]:
        return {"waiting": self.waiting, "answered": self.answered}


if __name__ == "__main__":
    small = {"search": {"population": 30, "generations": 5}, "tuning.generations": 0, "report.front": 0}
    print(sparrer.evolve(Lift, BRAIN, baseline=BRAIN, settings=small))
