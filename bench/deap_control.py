"""DEAP on a Gymnasium environment, with the variation and selection of its own example of symbolic regression. It has a tree for each control, or for each choice but the first."""

import math
import operator
import random
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from deap import algorithms, base, creator, gp, tools

Act = Callable[[Any], Any]
#: Takes brains, each a list of trees, and a count of starts. Gives the brains' rewards, and the steps that they took.
Play = Callable[[list[Any], int], tuple[list[float], int]]
MOST_NODES = 60
POPULATION, STARTS = 100, 3
#: The best of the last generations play this share of the steps, to pick the champion.
FINALISTS, FINAL_SHARE = 10, 0.05

creator.create("Reward", base.Fitness, weights=(1.0,))
creator.create("Trees", list, fitness=creator.Reward)


def divide(a: float, b: float) -> float:
    return a / b if b else 1.0


def if_less(a: float, b: float, yes: float, no: float) -> float:
    return yes if a < b else no


def constant() -> float:
    return random.uniform(-2, 2)


def primitives_for(senses: int) -> Any:
    primitives = gp.PrimitiveSet("main", senses)
    for function in (operator.add, operator.sub, operator.mul, divide, min, max):
        primitives.addPrimitive(function, 2)
    for single in (operator.neg, operator.abs):
        primitives.addPrimitive(single, 1)
    primitives.addPrimitive(if_less, 4)
    primitives.addEphemeralConstant("constant", constant)
    return primitives


def policy(trees: Any, primitives: Any, space: Any) -> Act:
    values = [gp.compile(tree, primitives) for tree in trees]

    def act(seen: Any) -> Any:
        senses = seen.tolist()
        numbers = [0.0 if math.isnan(number := value(*senses)) else number for value in values]
        if isinstance(space, gymnasium.spaces.Discrete):
            return [0.0, *numbers].index(max(0.0, *numbers))
        return np.clip(numbers, space.low, space.high).astype(space.dtype)

    return act


def toolbox(primitives: Any, count: int) -> Any:
    def mate(one: Any, other: Any) -> Any:
        place = random.randrange(count)
        one[place], other[place] = gp.cxOnePoint(one[place], other[place])
        return one, other

    def mutate(one: Any) -> Any:
        place = random.randrange(count)
        (one[place],) = gp.mutUniform(one[place], lambda pset, type_: gp.genFull(pset, 0, 2, type_), primitives)
        return (one,)

    box = base.Toolbox()
    for name, variation in (("mate", mate), ("mutate", mutate)):
        box.register(name, variation)
        box.decorate(name, gp.staticLimit(key=lambda trees: sum(map(len, trees)), max_value=MOST_NODES))
    return box


def search(primitives: Any, count: int, steps: int, play: Play) -> Any:
    """The best brain of so many trees."""

    def new() -> Any:
        return creator.Trees(gp.PrimitiveTree(gp.genHalfAndHalf(primitives, 1, 2)) for _ in range(count))

    box, population, bests, spent = toolbox(primitives, count), [new() for _ in range(POPULATION)], [], 0
    while spent < (1 - FINAL_SHARE) * steps:
        rewards, taken = play(population, STARTS)
        spent += taken
        for trees, reward in zip(population, rewards, strict=True):
            trees.fitness.values = (reward,)
        bests += tools.selBest(population, 1)
        population = algorithms.varAnd(tools.selTournament(population, POPULATION, 3), box, 0.5, 0.1)
    finalists, end = bests[-FINALISTS:], spent + FINAL_SHARE * steps
    totals = np.zeros(len(finalists))
    while spent < end:
        rewards, taken = play(finalists, 1)
        totals, spent = totals + rewards, spent + taken
    return finalists[int(totals.argmax())]


def evolve_trees(task: str, seed: int, steps: int) -> Act:
    random.seed(seed)
    env: Any = gymnasium.make(task)
    space, primitives = env.action_space, primitives_for(env.observation_space.shape[0])
    count = int(space.n) - 1 if isinstance(space, gymnasium.spaces.Discrete) else space.shape[0]

    def play(population: list[Any], starts: int) -> tuple[list[float], int]:
        seeds, totals, taken = [random.randrange(1 << 20, 1 << 40) for _ in range(starts)], [], 0
        for trees in population:
            act, total = policy(trees, primitives, space), 0.0
            for start in seeds:
                (seen, _), is_over = env.reset(seed=start), False
                while not is_over:
                    seen, reward, terminated, truncated, _ = env.step(act(seen))
                    total, is_over, taken = total + float(reward), terminated or truncated, taken + 1
            totals.append(total)
        return totals, taken

    return policy(search(primitives, count, steps, play), primitives, space)
