"""How fast a search steps other people's games, against a bare loop; and what batches gain. Each is the median of three rounds."""

import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gymnasium
from mpe2 import simple_tag_v4
from programs import BENCH, Row, print_rows

import sparrer

ROUNDS = 3
#: What follows a search is cut short, since its steps are not counted.
BRIEF = {"test.starts": 1, "report": {"front": 0, "starts": 1}}
BALANCE = "role cartpole\ndo if obs2 + 0.02 * obs3 > 0 { action1() } else { action0() }"
Rate = Callable[[], float]


def bare_pole() -> float:
    """Its policy keeps the pole up, so that it seldom pays for a reset."""
    env, steps, began = gymnasium.make("CartPole-v1"), 0, time.perf_counter()
    for seed in range(300):
        (seen, _), is_over = env.reset(seed=seed), False
        while not is_over:
            seen, _, terminated, truncated, _ = env.step(int(seen[2] + 0.3 * seen[3] > 0))
            steps, is_over = steps + 1, terminated or truncated
    return steps / (time.perf_counter() - began)


def bare_tag() -> float:
    env, steps, began = simple_tag_v4.parallel_env(), 0, time.perf_counter()
    for seed in range(150):
        seen, _ = env.reset(seed=seed)
        while env.agents:
            seen, *_ = env.step({agent: 1 + int(seen[agent][12] > 0) for agent in env.agents})
            steps += 1
    return steps / (time.perf_counter() - began)


def search(world: str, scratch: str, settings: dict[str, Any]) -> Rate:
    def rate() -> float:
        out = Path(scratch, str(time.monotonic_ns()))
        found = sparrer.evolve(world, out=out, settings={**BRIEF, **settings}, threads=1, progress=False).data
        return float(found["ticks"] / found["seconds"])

    return rate


def comparison(world: str, brain: str, runs: int, settings: dict[str, Any]) -> Rate:
    def rate() -> float:
        began = time.perf_counter()
        compared = sparrer.compare(world, brain, runs=runs, metric="ticks", settings=settings, threads=1)
        return float(compared.values.sum() / (time.perf_counter() - began))

    return rate


def ratio(name: str, one: Rate, other: Rate) -> Row:
    own, others = sorted(((one(), other()) for _ in range(ROUNDS)), key=lambda pair: pair[0] / pair[1])[ROUNDS // 2]
    return name, f"{own / others:.2f} times as fast", f"{own:,.0f} and {others:,.0f} steps a second"


def games(scratch: str) -> Iterator[Row]:
    pole = search("CartPole-v1", scratch, {"budget.steps": 400_000})
    yield ratio("A search in `CartPole-v1`, against a bare loop", pole, bare_pole)
    tag = search("pettingzoo:mpe2.simple_tag_v4", scratch, {"budget.steps": 10_000})
    yield ratio("A search in `simple_tag`, against a bare loop", tag, bare_tag)
    batched, alone = (comparison("CartPole-v1", BALANCE, 2048, it) for it in ({"options.num_envs": 512}, {}))
    yield ratio("`CartPole-v1` in batches of 512, against one by one", batched, alone)
    heist, guard = (str(BENCH.parent / "examples/heist" / name) for name in ("heist.toml", "guard.spar"))
    batched, alone = (comparison(heist, guard, 256, {"options.batch": batch}) for batch in (64, 1))
    yield ratio("Heist, a program, in batches of 64, against one by one", batched, alone)


if __name__ == "__main__":
    warnings.simplefilter("ignore", sparrer.SparrerWarning)
    print_rows(games)
