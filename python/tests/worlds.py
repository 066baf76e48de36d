"""Worlds for the tests, in a module that workers can import."""

import os
import random
import time
from pathlib import Path


class Walk:
    """The agent must step toward 0. From the file `trouble` on, every episode goes wrong in the way that it names."""

    role = {
        "name": "walker",
        "sensors": [{"name": "x", "range": [-5, 5]}],
        "actions": [{"name": "move", "arguments": ["by"]}],
    }
    minimize = "miss"

    def __init__(self, trouble="trouble", pause=0.0):
        self.trouble, self.pause = Path(trouble), pause

    def reset(self, seed):
        self.x, self.steps = random.Random(seed).uniform(-5, 5), 0
        time.sleep(self.pause)
        return {"x": self.x}

    def step(self, actions):
        self.steps += 1
        self.x += sum(min(max(action.arguments[0], -1), 1) for action in actions)
        if self.steps == 3 and self.trouble.exists():
            return self.go_wrong(self.trouble.read_text())
        return {"x": self.x} if self.steps < 8 else None

    def go_wrong(self, how):
        if how == "raise once":
            self.trouble.unlink()
        if how.startswith("raise"):
            raise OSError("the simulator fell over")
        if how == "die":
            os._exit(1)
        while how == "spin":
            pass
        if how == "sleep":
            time.sleep(1000)
        return {"x": float("nan")}

    def measure(self):
        return {"miss": abs(self.x)}
