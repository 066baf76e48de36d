"""Evolves brains for Gymnasium's own environments, and runs DEAP beside each search with as many episodes.

Usage: classic_control.py [ID or `line`].... It prints each champion, and then a table, for docs/figures.md.
"""

import math
import operator
import random
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from deap import algorithms, base, creator, gp, tools

import sparrer

NAMES: dict[str, dict[str, list[str]]] = {
    "CartPole-v1": {"sensors": ["x", "speed", "tilt", "spin"], "actions": ["left", "right"]},
    "MountainCar-v0": {"sensors": ["x", "speed"], "actions": ["left", "coast", "right"]},
    "MountainCarContinuous-v0": {"sensors": ["x", "speed"], "actions": ["push"]},
    "Acrobot-v1": {"sensors": ["cos1", "sin1", "cos2", "sin2", "spin1", "spin2"], "actions": ["back", "rest", "on"]},
}
#: From nothing, a search mostly stays near "push the way that the car moves". This sketch says only that a line parts left from right.
LINE = """role mountaincar

param slope = evolve(0) in -0.05 .. 0.05
param centre = evolve(0) in -1.2 .. 0.6

goal left { desire 1; do left() }
goal right { when speed > slope * (x - centre); desire 2; do right() }
"""
CASES = {**{name: (name, None) for name in NAMES}, "line": ("MountainCar-v0", LINE)}
#: DEAP's seeds are far larger, and `ours` checks that its search drew none of these.
UNSEEN = range(100)
SEEDS = [1, 2, 3]
MOST_NODES = 30
Act = Callable[[Any], Any]


class Counted(gymnasium.Wrapper[Any, Any, Any, Any]):
    """It notes the seed of each episode. Those of the test and the report count too, so `ours` keeps them few."""

    episodes: list[int] = []

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        if seed is not None:
            Counted.episodes.append(seed)
        return self.env.reset(seed=seed)


def play(env: gymnasium.Env[Any, Any], act: Act, seed: int) -> float:
    (observation, _), total, is_over = env.reset(seed=seed), 0.0, False
    while not is_over:
        observation, reward, terminated, truncated, _ = env.step(act(observation))
        total, is_over = total + float(reward), terminated or truncated
    return total


def ours(name: str, sketch: str | None, seed: int) -> tuple[float, int, int]:
    """The mean reward on unseen seeds, the brain's nodes, and the search's episodes."""
    Counted.episodes.clear()
    settings = {"options": NAMES[name], "report": {"front": 0, "starts": 1}, "test.starts": 1}
    with tempfile.TemporaryDirectory() as folder:
        world = lambda: Counted(gymnasium.make(name))
        found = sparrer.evolve(world, sketch, out=folder, seed=seed, settings=settings, threads=1, progress=False)
    assert min(Counted.episodes) not in UNSEEN, "the search saw a start of the test"
    print(f"# {name}, seed {seed}\n{found.text}", flush=True)
    env, policy = gymnasium.make(name), sparrer.Policy(found.text, name, options=NAMES[name])

    def afresh(start: int) -> float:
        policy.reset()
        return play(env, policy, start)

    nodes = sparrer.check(found.text, name, settings={"options": NAMES[name]}).data["nodes"]
    return float(np.mean([afresh(start) for start in UNSEEN])), nodes, len(Counted.episodes)


def divide(a: float, b: float) -> float:
    return a / b if b else 1.0


def if_less(a: float, b: float, yes: float, no: float) -> float:
    return yes if a < b else no


def deap(name: str, seed: int, episodes: int) -> tuple[float, int]:
    """The settings of DEAP's own example of symbolic regression, with three fresh starts for each tree."""
    population, starts, finalists, final_starts = 100, 3, 10, 30
    random.seed(seed)
    env: gymnasium.Env[Any, Any] = gymnasium.make(name)
    primitives = gp.PrimitiveSet("main", len(NAMES[name]["sensors"]))
    for function in (operator.add, operator.sub, operator.mul, divide, min, max):
        primitives.addPrimitive(function, 2)
    for single in (operator.neg, operator.abs):
        primitives.addPrimitive(single, 1)
    primitives.addPrimitive(if_less, 4)
    primitives.addEphemeralConstant("constant", constant)
    box = base.Toolbox()
    box.register("mate", gp.cxOnePoint)
    box.register("mutate", gp.mutUniform, expr=lambda pset, type_: gp.genFull(pset, 0, 2, type_), pset=primitives)
    for variation in ("mate", "mutate"):
        box.decorate(variation, gp.staticLimit(key=len, max_value=MOST_NODES))

    def mean_reward(tree: Any, seeds: Any) -> float:
        value, space = gp.compile(tree, primitives), env.action_space

        def act(observation: Any) -> Any:
            number = value(*observation.tolist())
            number = 0.0 if math.isnan(number) else number
            if isinstance(space, gymnasium.spaces.Discrete):
                # The sign picks the first or the last choice, which is all that these tasks need.
                return int(space.n) - 1 if number > 0 else 0
            return np.array([min(max(number, -1.0), 1.0)], dtype=np.float32)

        return float(np.mean([play(env, act, start) for start in seeds]))

    def fresh(count: int) -> list[int]:
        return [random.randrange(1 << 20, 1 << 40) for _ in range(count)]

    trees = [creator.Tree(gp.genHalfAndHalf(primitives, 1, 2)) for _ in range(population)]
    bests = []
    for _ in range(math.ceil((episodes - finalists * final_starts) / (population * starts))):
        seeds = fresh(starts)
        for tree in trees:
            tree.fitness.values = (mean_reward(tree, seeds),)
        bests += tools.selBest(trees, 1)
        trees = algorithms.varAnd(tools.selTournament(trees, population, 3), box, 0.5, 0.1)
    seeds = fresh(final_starts)
    champion = max(bests[-finalists:], key=lambda tree: mean_reward(tree, seeds))
    return mean_reward(champion, UNSEEN), len(champion)


def constant() -> float:
    return random.uniform(-2, 2)


def row(name: str, sketch: str | None) -> str:
    """DEAP has no sketches, so it runs only beside a search from nothing."""
    own = [ours(name, sketch, seed) for seed in SEEDS]
    peer = [deap(name, seed, result[2]) for seed, result in zip(SEEDS, own, strict=True) if not sketch]
    cells = [", ".join(f"{result[0]:.1f} ({result[1]})" for result in results) for results in (own, peer)]
    episodes = round(float(np.mean([result[2] for result in own])))
    title = f"`{name}`{', from a line' if sketch else ''}"
    return f"| {title} | {gymnasium.spec(name).reward_threshold:g} | {episodes} | {' | '.join(cells)} |"


if __name__ == "__main__":
    creator.create("Reward", base.Fitness, weights=(1.0,))
    creator.create("Tree", gp.PrimitiveTree, fitness=creator.Reward)
    rows = [row(*CASES[case]) for case in sys.argv[1:] or CASES]
    print("\n| Environment | Threshold | Episodes | Sparrer (nodes) | DEAP (nodes) |\n|---|---|---|---|---|")
    print("\n".join(rows))
