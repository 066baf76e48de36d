"""The cost of a squad's fight against that of an air fight, and of crowds by their size. All is on one thread."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from programs import BENCH, SPARRER, Row, print_rows, usage

ROUNDS = 3
FIGHTS = 100
CROWD_S = 120
# They run errands for half of the time, and then all flee.
CROWD = (
    f"compare evacuation civilian --side=civilians --runs=2 --set=duration_s={CROWD_S} --set=map.layout=town"
    f" --set=alarm.at_s={CROWD_S / 2} --set=alarm.range_m=1000"
)


def least(*commands: str) -> list[tuple[float, float]]:
    """The commands take turns, and the least time of each counts."""
    rounds = [[usage(SPARRER, *command.split(), "--threads=1") for command in commands] for _ in range(ROUNDS)]
    return [min(timings) for timings in zip(*rounds, strict=True)]


def fights(folder: str) -> Iterator[Row]:
    released = Path(folder, "fighter.spar")
    released.write_bytes(subprocess.check_output(["git", "show", "1986c33:library/brains/fighter.spar"], cwd=BENCH))
    (air, _), *squads = least(
        f"compare air {released} --brain=blue={released} --runs={FIGHTS}",
        *(f"compare squad {brain} --brain=blue={brain} --runs={FIGHTS}" for brain in ("squad", "commando")),
    )
    for brain, (seconds, _) in zip(("squad", "commando"), squads, strict=True):
        each = f"{1e3 * seconds / FIGHTS:.1f} and {1e3 * air / FIGHTS:.1f} ms"
        yield f"A fight of `{brain}`, against one in `air`", f"{seconds / air:.2f} times as long", each


def crowds(_: str) -> Iterator[Row]:
    sizes = [(500, 120, 80), (5000, 380, 253)]
    (short, small), (long, large) = least(
        *(
            f"{CROWD} --set=civilians.count={count} --set=map.width_m={x} --set=map.height_m={y}"
            for count, x, y in sizes
        )
    )
    yield "500 civilians", f"{2 * CROWD_S / short:.0f} times real time", f"{short / 2:.2f} s for {CROWD_S} s"
    yield (
        "5000 on ten times the ground, against those",
        f"{long / short:.1f} times the time, {large / small:.1f} times the memory",
        f"{long:.2f} and {short:.2f} s; {large:.0f} and {small:.0f} MB",
    )


if __name__ == "__main__":
    print_rows(fights, crowds)
