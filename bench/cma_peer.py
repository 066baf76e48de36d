"""Prints the median evaluations that the `cma` package needs, as crates/evolve/tests/cma_peer.json holds them."""

import json
import statistics
from collections.abc import Callable

import cma
import numpy as np
from numpy.typing import NDArray

TARGET = 1e-8
MOST_EVALUATIONS = 40_000
RUNS = 21
FUNCTIONS: dict[str, Callable[[NDArray[np.float64]], float]] = {
    "sphere": lambda x: float(x @ x),
    "ellipsoid": lambda x: float(np.logspace(0, 6, len(x)) @ x**2),
    "cigar": lambda x: float(x[0] ** 2 + 1e6 * x[1:] @ x[1:]),
    "discus": lambda x: float(1e6 * x[0] ** 2 + x[1:] @ x[1:]),
    "schwefel": lambda x: float(np.sum(np.cumsum(x) ** 2)),
    "rosenbrock": lambda x: float(np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)),
}


def evaluations(name: str, seed: int, dimensions: int) -> int:
    search = cma.CMAEvolutionStrategy([0.5] * dimensions, 0.3, {"seed": seed, "verbose": -9})
    for spent in range(search.popsize, MOST_EVALUATIONS, search.popsize):
        points = search.ask()
        values = [FUNCTIONS[name](point) for point in points]
        if min(values) < TARGET:
            return spent
        search.tell(points, values)
    return MOST_EVALUATIONS


if __name__ == "__main__":
    medians = {name: statistics.median(evaluations(name, 1 + run, 10) for run in range(RUNS)) for name in FUNCTIONS}
    print(json.dumps([[name, 10, median] for name, median in medians.items()]))
