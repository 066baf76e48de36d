"""The search `hunt-paper`, built on DEAP with the herd compiled by numba.

Usage: deap_peer.py SEED. Prints the seconds of the search alone, as JSON.
"""

import json
import math
import operator
import random
import sys
import time
from typing import Any

import numba
import numpy as np
from deap import algorithms, base, creator, gp, tools
from numpy.typing import NDArray

SHEEP, BOARD, TICKS = 46, 800.0, 600
POPULATION, GENERATIONS = 1000, 10
Floats = NDArray[np.float32]
Length, Degrees, Angle = (type(name, (), {}) for name in ("Length", "Degrees", "Angle"))


@numba.njit(fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
def tick(
    herd: Floats, spare: Floats, living: int, wolf_x: float, wolf_y: float, mid_x: float, mid_y: float
) -> tuple[int, float, float]:
    """Moves the herd, whose rows are x, y, vx and vy. Returns the survivors' count and centroid."""
    xs, ys, vxs, vys = herd[0], herd[1], herd[2], herd[3]
    zero, one, soft, tiny = np.float32(0), np.float32(1), np.float32(0.001), np.float32(1e-20)
    left, sum_x, sum_y = 0, 0.0, 0.0
    for own in range(living):
        x, y = xs[own], ys[own]
        push_x, push_y, flock_x, flock_y = zero, zero, -vxs[own], -vys[own]
        for other in range(living):
            gap_x, gap_y = x - xs[other], y - ys[other]
            gap = np.sqrt(gap_x * gap_x + gap_y * gap_y + tiny)
            weight = one / (gap * (gap + soft) * (gap + soft))
            neighbour = one if gap < np.float32(50) else zero
            push_x += weight * gap_x
            push_y += weight * gap_y
            flock_x += neighbour * vxs[other]
            flock_y += neighbour * vys[other]
        danger = math.sqrt((x - wolf_x) ** 2 + (y - wolf_y) ** 2) + 1e-9
        alarm = 0.5 + math.atan((300 - danger) / 20) / math.pi
        pull = (0.4 + 16 * alarm) / (math.sqrt((mid_x - x) ** 2 + (mid_y - y) ** 2) + 1e-9)
        flee, follow = 900 / (danger * (danger / 10 + 0.001) ** 2), 0.3 + 0.6 * alarm
        vx = pull * (mid_x - x) + 1100 * push_x + follow * flock_x + flee * (x - wolf_x)
        vy = pull * (mid_y - y) + 1100 * push_y + follow * flock_y + flee * (y - wolf_y)
        brake = 3.35 / max(math.sqrt(vx * vx + vy * vy), 3.35)
        to_x, to_y = min(max(x + brake * vx, 0.0), BOARD), min(max(y + brake * vy, 0.0), BOARD)
        if (to_x - wolf_x) ** 2 + (to_y - wolf_y) ** 2 >= 100:
            spare[0, left], spare[1, left] = to_x, to_y
            spare[2, left], spare[3, left] = brake * vx, brake * vy
            left, sum_x, sum_y = left + 1, sum_x + to_x, sum_y + to_y
    return left, sum_x / max(left, 1), sum_y / max(left, 1)


def norm(angle: float) -> float:
    return math.remainder(angle, math.tau)


def primitives() -> Any:
    found = gp.PrimitiveSetTyped("wolf", [Length, Length, Length, Length, Degrees], Angle)
    found.addTerminal(math.pi, Angle, "pi")
    for name, function, arguments, result in [
        ("sub_lengths", operator.sub, [Length, Length], Length),
        ("sub_degrees", operator.sub, [Degrees, Degrees], Degrees),
        ("sub_angles", operator.sub, [Angle, Angle], Angle),
        ("atan2", math.atan2, [Length, Length], Angle),
        ("deg2rad", math.radians, [Degrees], Angle),
        ("rad2deg", math.degrees, [Angle], Degrees),
        ("dist", lambda start, end: norm(end - start), [Angle, Angle], Angle),
        ("norm", norm, [Angle], Angle),
    ]:
        found.addPrimitive(function, arguments, result, name)
    return found


def fitness(tree: Any, language: Any, start: Floats) -> tuple[float]:
    aim, herd, spare, living = gp.compile(tree, language), start.copy(), start.copy(), SHEEP
    mid_x, mid_y = float(start[0].mean()), float(start[1].mean())
    x, y, heading, ranges, ticks = 50.0, 50.0, 0.0, 0.0, 0
    while living and ticks < TICKS:
        ranges += math.hypot(mid_x - x, mid_y - y)
        turn = norm(aim(x, y, mid_x, mid_y, math.degrees(heading)) - heading)
        if abs(turn) > 0.04:
            heading = norm(heading + math.copysign(0.08, turn))
        x, y, ticks = x + 6 * math.cos(heading), y + 6 * math.sin(heading), ticks + 1
        living, mid_x, mid_y = tick(herd, spare, living, x, y, mid_x, mid_y)
        herd, spare = spare, herd
    return (0.1 * ranges / ticks / (BOARD * math.sqrt(2)) + 0.9 * living / SHEEP,)


def main(seed: int) -> None:
    start = np.zeros((4, SHEEP), np.float32)
    start[:2] = np.random.default_rng(0).uniform(300, 500, (2, SHEEP))
    tick(start.copy(), start.copy(), SHEEP, 0.0, 0.0, 0.0, 0.0)  # Compiling is not timed.

    language = primitives()
    creator.create("Cost", base.Fitness, weights=(-1.0,))
    creator.create("Wolf", gp.PrimitiveTree, fitness=creator.Cost)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", fitness, language=language, start=start)
    toolbox.register("mate", gp.cxOnePointLeafBiased, termpb=0.1)
    # DEAP gives a lone leaf the height 0, so its figures are one below the paper's depths.
    toolbox.decorate("mate", gp.staticLimit(operator.attrgetter("height"), 16))

    random.seed(seed)
    began = time.perf_counter()
    wolves = [creator.Wolf(gp.genHalfAndHalf(language, 1, 5)) for _ in range(POPULATION)]
    for generation in range(GENERATIONS):
        if generation > 0:
            parents = tools.selTournament(wolves, POPULATION - 1, tournsize=7)
            wolves = tools.selBest(wolves, 1) + algorithms.varAnd(parents, toolbox, cxpb=0.9, mutpb=0)
        for wolf in wolves:
            if not wolf.fitness.valid:
                wolf.fitness.values = toolbox.evaluate(wolf)
    best = tools.selBest(wolves, 1)[0].fitness.values[0]
    print(json.dumps({"seconds": time.perf_counter() - began, "best": best}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
