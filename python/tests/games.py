"""Small games with several agents, in a module that the command and workers can import."""

import random

import gymnasium
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv

WALKER = {
    "name": "walker",
    "sensors": [{"name": "gap", "range": [-9, 9]}],
    "actions": [{"name": "move", "arguments": ["by"]}],
}


class Relay:
    """A cat chases a mouse, and a second mouse is there from step 3 to step 5, and from step 8 on."""

    sides = [
        {"name": "cat", "role": WALKER, "minimize": "gap"},
        {"name": "mouse", "seats": 2, "role": {**WALKER, "name": "mouse", "sensors": ["x"]}, "maximize": "gap"},
    ]
    metrics = ["late_moves"]
    backdrop = {"board": [[-20, -2], [20, 2]]}

    def reset(self, seed):
        self.x, self.steps, self.late_moves, self.events = [0, random.Random(seed).uniform(-9, 9), 0], 0, 0, []
        return self.senses()

    def senses(self):
        is_there = 3 <= self.steps <= 5 or self.steps >= 8
        return [{"gap": self.x[1] - self.x[0]}, {"x": self.x[1]}, {"x": self.x[2]} if is_there else None]

    def step(self, actions):
        for action in actions:
            most = 1.5 if action.seat == 0 else 0.5
            self.x[action.seat] += min(max(action.arguments[0], -most), most)
            self.late_moves += action.arguments[0] if action.seat == 2 else 0
        self.steps += 1
        self.events += [{"kind": "joins", "actor": 2}] * (self.steps == 3)
        return self.senses() if self.steps < 10 else None

    def measure(self):
        return {"gap": abs(self.x[1] - self.x[0]), "late_moves": self.late_moves}

    def draw(self):
        return {"entities": [{"id": seat, "shape": "pet", "x": x, "y": 0} for seat, x in enumerate(self.x[:2])]}


class Chase(ParallelEnv):
    """Two hunters and their prey on a line. A hunter that reaches the prey leaves."""

    metadata = {"name": "chase_v0", "render_modes": ["rgb_array"]}
    possible_agents = ["hunter_0", "prey_0", "hunter_1"]
    render_mode = None

    def observation_space(self, agent):
        return spaces.Box(-20, 20, (2 if agent.startswith("hunter") else 3,), np.float64)

    def action_space(self, agent):
        return spaces.Discrete(3) if agent.startswith("hunter") else spaces.Box(-0.5, 0.5, (1,))

    def observe(self):
        x = self.x
        seen = {agent: np.array([x[agent], x["prey_0"] - x[agent]]) for agent in ("hunter_0", "hunter_1")}
        return {**seen, "prey_0": np.array([x["prey_0"], x["hunter_0"], x["hunter_1"]])}

    def reset(self, seed=None, options=None):
        self.x = dict(zip(self.possible_agents, np.random.default_rng(seed).uniform(-8, 8, 3), strict=True))
        self.agents, self.steps = list(self.possible_agents), 0
        return self.observe(), {agent: {} for agent in self.agents}

    def step(self, actions):
        assert sorted(actions) == sorted(self.agents)
        for agent, action in actions.items():
            self.x[agent] += [0, -1, 1][action] if agent != "prey_0" else float(action[0])
        self.steps += 1
        gaps = {agent: abs(self.x[agent] - self.x["prey_0"]) for agent in self.agents}
        rewards = {agent: -gap for agent, gap in gaps.items()} | {"prey_0": sum(gaps.values())}
        ends = {agent: agent != "prey_0" and gap < 0.5 for agent, gap in gaps.items()}
        late = dict.fromkeys(self.agents, self.steps == 8)
        self.agents = [agent for agent in self.agents if not (ends[agent] or late[agent])]
        return self.observe(), rewards, ends, late, {agent: {} for agent in gaps}

    def render(self):
        return np.full((20, 1000, 3), 10 * self.steps, np.uint8)


parallel_env = Chase


class Nim(AECEnv):
    """Take one to three sticks in turn. Whoever takes the last wins."""

    metadata = {"name": "nim_v0"}

    def __init__(self, names=("player_0", "player_1"), mask_in_info=False):
        self.possible_agents, self.mask_in_info = list(names), mask_in_info

    def observation_space(self, agent):
        sticks = spaces.Box(0, 3, (1,), np.float64)
        return sticks if self.mask_in_info else spaces.Dict(observation=sticks, action_mask=spaces.MultiBinary(3))

    def action_space(self, agent):
        return spaces.Discrete(3)

    def mask(self):
        return np.array([self.sticks >= count for count in (1, 2, 3)], np.int8)

    def observe(self, agent):
        seen = np.array([self.sticks % 4], float)
        return seen if self.mask_in_info else {"observation": seen, "action_mask": self.mask()}

    def tell(self):
        self.infos = {agent: {"action_mask": self.mask()} if self.mask_in_info else {} for agent in self.agents}

    def reset(self, seed=None, options=None):
        self.agents, self.sticks = list(self.possible_agents), random.Random(seed).randint(5, 12)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.agent_selection = self.agents[0]
        self.tell()

    def step(self, action):
        if self.terminations[mover := self.agent_selection]:
            return self._was_dead_step(action)
        assert self.mask()[action], "an illegal move"
        self.sticks -= action + 1
        self.agent_selection = self.agents[1 - self.agents.index(mover)]
        self.tell()
        if self.sticks == 0:
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = {mover: 1, self.agent_selection: -1}
            self._accumulate_rewards()


class Poles(gymnasium.vector.SyncVectorEnv):
    steps = 0

    def __init__(self):
        super().__init__([lambda: gymnasium.make("CartPole-v1", max_episode_steps=30)] * 8)

    def step(self, actions):
        Poles.steps += 1
        return super().step(actions)


def toward_prey(observation):
    return 2 if observation[1] > 0 else 1
