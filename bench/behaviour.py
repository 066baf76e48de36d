"""Prints the figures of behaviour that docs/figures.md holds. They are the same on any machine.

Usage: behaviour.py [PART...], all parts if none is named.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from programs import BENCH, SPARRER

Json = dict[str, Any]
#: The first row is the heading.
Table = Iterator[list[str]]
SEEDS = range(1, 6)


def sparrer(command: str) -> Json:
    ended = subprocess.run([SPARRER, *command.split(), "--json"], capture_output=True, check=False)
    result: Json = json.loads(ended.stdout or "{}")
    # `verify` fails when it finds the breach that we look for.
    if ended.returncode != 0 and not result.get("breaches"):
        sys.exit(f"failed: sparrer {command}\n{result.get('errors') or ended.stderr.decode()}")
    return result


def fights(command: str, runs: int = 400) -> Json:
    """The built-in fighters were tuned and evolved on seed 1, so they are judged on seed 2."""
    return sparrer(f"compare {command} --runs {runs} --seed 2")


def estimate(found: Json, digits: int = 2) -> str:
    low, high = found["interval"]
    return f"{found['mean']:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def ticks(found: Json) -> str:
    timeouts = f", with {found['timeouts']} timeouts" if found["timeouts"] else ""
    return f"{found['mean']:.0f} ± {found['ci95']:.0f}{timeouts}"


def edited(brain: str, old: str, new: str) -> str:
    """The path of a copy of a built-in brain, with one change."""
    (path,) = map(Path, sparrer(f"new {brain}")["files"])
    text = path.read_text()
    if text.count(old) != 1:
        sys.exit(f"`{brain}` does not have `{old}` once")
    path.write_text(text.replace(old, new))
    return f"./{path}"


def chaser() -> Table:
    yield ["Ticks to catch every sheep", "Starts", "Mean", "Std", "Min", "Max"]
    (found,) = sparrer("compare hunt chaser --runs 1000")["results"]
    yield ["Our chaser", "1000", ticks(found), *(f"{found[key]:.0f}" for key in ("std", "min", "max"))]


def wolves() -> Table:
    yield ["Experiment", *(f"Seed {seed}" for seed in SEEDS), "Median"]
    for experiment in ("hunt", "hunt-deep", "hunt-paper"):
        ratios = [sparrer(f"evolve {experiment} --seed {seed}")["paired"][0]["ratio"] for seed in SEEDS]
        yield [f"`{experiment}`", *(f"{ratio:.3f}" for ratio in [*ratios, statistics.median(ratios)])]


def herd() -> Table:
    yield ["Option", "`chaser`", "`raider`"]
    for option in ("", "avoid_corners", "scatter"):
        setting = f"--set sheep.{option}=true" if option else ""
        found = sparrer(f"compare hunt chaser raider --runs 100 {setting}")
        yield [f"`{option}`" if option else "None", *map(ticks, found["results"])]


def cross_play() -> Table:
    yield ["Side", "The later is clearly better", "Clearly worse", "Pairs"]
    table = sparrer("evolve hunt-rivals")["rival"]["cross_play"]
    for side, progress in zip(table["sides"], table["progress"], strict=True):
        yield [f"`{side}`", *(str(progress[key]) for key in ("gains", "setbacks", "comparisons"))]


def sides() -> Table:
    yield ["Both sides fly", "`red.won`", "Red wins", "Draws", "Blue wins"]
    for brain in ("fighter-paper", "fighter", "ace"):
        (found,) = fights(f"air {brain} --brain blue={brain}", 6000)["results"]
        yield [f"`{brain}`", estimate(found, 3), *(str(found["values"].count(score)) for score in (1, 0.5, 0))]


def tactics() -> Table:
    metrics = ["red.won", "red.shots", "red.losses"]
    yield ["Red", *(f"`{metric}`" for metric in metrics)]
    for found in fights("air fighter fighter@aggressive fighter@defensive", 200)["results"]:
        yield [f"`{found['brain']}`", *(estimate(found["metrics"][metric]) for metric in metrics)]


def kinds() -> Table:
    yield ["Red", "Against `fighter-paper`", "Against `fighter`", "Draws against `fighter`"]
    sparrer("evolve beliefs --out tuned")
    sparrer("adapt air --brain red=fighter-rules --against fighter --encounters 1000 --out rules")
    brains = "fighter state-machine tuned/champion.spar network network-3d fighter-rules rules/learned.spar ace"
    columns = [fights(f"air {brains} --brain blue={blue}")["results"] for blue in ("fighter-paper", "fighter")]
    for brain, weak, strong in zip(brains.split(), *columns, strict=True):
        yield [f"`{brain}`", estimate(weak, 3), estimate(strong, 3), str(strong["values"].count(0.5))]


def ace() -> Table:
    yield ["Blue", "`ace`", "`fighter`", "Paired difference"]
    for blue in ("fighter@aggressive", "fighter@defensive"):
        found = fights(f"air ace fighter --brain blue={blue}")
        yield [f"`{blue}`", *map(estimate, found["results"]), estimate(found["paired"][0]["difference"])]


def crank() -> Table:
    yield ["What `ace` loses if it turns 45 degrees aside"]
    narrower = edited("ace", "evolve(54.1 deg)", "45 deg")
    yield [estimate(fights(f"air ace {narrower}")["paired"][0]["difference"])]


def air_search() -> Table:
    yield ["The champion of `air`", "`fighter`"]
    yield [estimate(found) for found in sparrer("evolve air")["held_out"]]


def skill() -> Table:
    yield ["Red", "Blue", "`red.won`"]
    for blue, red in pairwise(["novice", "trained", "veteran", "expert", "perfect"]):
        (found,) = fights(f"air fighter --set red.skill={red} --set blue.skill={blue}")["results"]
        yield [f"`{red}`", f"`{blue}`", estimate(found)]


def predictions() -> Table:
    found = sparrer("explain mind-reader --runs 20 --seed 2")["predictions"]
    yield ["Right predictions", f"Always guessing `{found['commonest']}`"]
    yield [estimate(found["right"]), estimate(found["guessed"])]


def mind_reader() -> Table:
    yield ["Red", "`red.won`", "Less the control's, paired"]
    control = edited("mind-reader", "spike.known and is_shooting(target)", "spike.known")
    found = fights(f"air fighter mind-reader {control}", 600)
    gains = [estimate(pair["difference"], 3) for pair in found["paired"]]
    for name, result, gain in zip(
        ["`fighter`", "`mind-reader`", "The control"], found["results"], [*gains, ""], strict=True
    ):
        yield [name, estimate(result), gain]


def missions() -> Table:
    yield ["Mission", "Its brain", "`fighter`", "Paired difference"]
    for mission in ("patrol", "sweep", "escort", "recon"):
        found = fights(f"{mission} {mission} fighter")
        yield [f"`{mission}`", *map(estimate, found["results"]), estimate(found["paired"][0]["difference"])]


def adapting() -> Table:
    yield ["Against", "Target", *(f"Seed {seed}" for seed in SEEDS), "Most draws"]
    for trainee in ("fighter-paper", "fighter"):
        for target in (0.3, 0.5, 0.7):
            command = f"adapt air --brain red=fighter-rules --against {trainee} --encounters 200 --target {target}"
            halves = [sparrer(f"{command} --seed {seed}")["last_half"] for seed in SEEDS]
            draws = max(half["draws"] for half in halves)
            yield [f"`{trainee}`", str(target), *(f"{half['mean']:.3f}" for half in halves), str(draws)]


def roster() -> Table:
    yield ["Fights", "Win rates", "Pairs that differ beyond their intervals"]
    found = sparrer("roster air --against fighter")
    rates = ", ".join(f"{opponent['win_rate']:.2f}" for opponent in found["opponents"])
    apart = sum(pair["measure"] is not None for pair in found["pairs"])
    yield [str(found["fights"]), rates, f"{apart} of {len(found['pairs'])}"]


def breaches() -> Table:
    yield ["Starts", "With a breach", "Percent"]
    manual = (BENCH.parent / "docs" / "rules.md").read_text()
    for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", manual, re.DOTALL):
        Path(name).write_text(text)
    found = sparrer("verify range.toml --brain rash.spar")
    percent = {"mean": 100 * found["rate"], "interval": [100 * end for end in found["rate_interval"]]}
    yield [str(found["runs"]), str(round(found["rate"] * found["runs"])), estimate(percent, 1)]


def print_table(rows: Iterable[list[str]]) -> None:
    for index, row in enumerate(rows):
        print("|", " | ".join(row), "|", flush=True)
        if index == 0:
            print("|" + "---|" * len(row))


HUNT = [chaser, herd, wolves, cross_play]
AIR = [
    sides,
    tactics,
    kinds,
    ace,
    crank,
    air_search,
    skill,
    predictions,
    mind_reader,
    missions,
    adapting,
    roster,
    breaches,
]
PARTS: dict[str, Callable[[], Table]] = {part.__name__: part for part in HUNT + AIR}

if __name__ == "__main__":
    names = sys.argv[1:] or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        sys.exit(f"there is no part '{unknown[0]}'; choose from: {' '.join(PARTS)}")
    for name in names:
        print(f"\n{name}\n")
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            print_table(PARTS[name]())
            os.chdir(BENCH)
