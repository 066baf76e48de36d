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


def released(brain: str) -> str:
    """The path of a built-in brain as release 0.1.0 had it."""
    path = Path(f"{brain}-0.1.0.spar")
    path.write_bytes(subprocess.check_output(["git", "show", f"1986c33:library/brains/{brain}.spar"], cwd=BENCH))
    return str(path)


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


def sizes() -> Table:
    yield ["Sheep", "`raider`", "`chaser`", "Ratio", "That of 0.1.0"]
    old = released("raider")
    for count in (12, 30, 46, 70):
        found = fights(f"hunt raider {old} chaser --set sheep.count={count}", 500)
        ratios = [f"{pair['ratio']:.2f}" for pair in found["paired"]]
        yield [str(count), ticks(found["results"][0]), ticks(found["results"][2]), *ratios]


def cross_play() -> Table:
    yield ["Side", "The later is clearly better", "Clearly worse", "Pairs"]
    table = sparrer("evolve hunt-rivals")["rival"]["cross_play"]
    for side, progress in zip(table["sides"], table["progress"], strict=True):
        yield [f"`{side}`", *(str(progress[key]) for key in ("gains", "setbacks", "comparisons"))]


def sides() -> Table:
    yield ["Both sides fly", "`red.won`", "Red wins", "Draws", "Blue wins"]
    for brain in ("fighter-paper", "fighter", "ace"):
        (found,) = fights(f"air {brain} --brain blue={brain}", 2000)["results"]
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
    for blue in (released("fighter"), released("ace"), "fighter@aggressive", "fighter@defensive"):
        found = fights(f"air ace fighter --brain blue={blue}")
        yield [f"`{blue}`", *map(estimate, found["results"]), estimate(found["paired"][0]["difference"])]


def exploits() -> Table:
    yield ["Victim", "Seed", "The trick's score", "Its lines", "Grown from"]
    for victim, seed in ((released("ace"), 1), ("ace", 2)):
        found = sparrer(f"exploit air --brain {victim} --seed {seed}")
        lines = [line for line in Path(found["trick"]).read_text().splitlines() if line and not line.startswith("#")]
        score = estimate({"mean": found["score"], "interval": found["interval"]})
        yield [f"`{victim}`", str(seed), score, str(len(lines)), found["origin"]]


def tricks() -> Table:
    """Each written trick has its params tuned against its victim first."""
    yield ["Trick", "Against `ace` of 0.1.0", "Against `ace`"]
    search = "--set search.population=24 --set search.generations=4 --set tuning.generations=10 --set tuning.starts=6"
    search += " --set tuning.population=16 --set test.starts=200 --set report.front=0 --set report.starts=1"
    old = released("ace")
    for trick in [*sorted((BENCH / "tricks").glob("*.spar")), Path("pincer")]:
        command = f"evolve air --brain {trick} {search} --set maximize=red.won"
        scores = [sparrer(f"{command} --set blue.brain={victim}")["held_out"][0] for victim in (old, "ace")]
        yield [f"`{trick.name}`", *map(estimate, scores)]


def league(experiment: str = "air-league") -> Table:
    yield ["Round", "Its own trick", "The best trick"]
    found = sparrer(f"evolve {experiment}")["league"]
    for number, played in enumerate(found["rounds"], 1):
        yield [str(number), estimate(played["trick"]), estimate(played["best_trick"])]
    yield ["A fresh exploit", estimate({**found["exploit"], "mean": found["exploit"]["score"]}), ""]


#: `air-league` has none of these values, but for the link and two a side.
CHANGES = [
    "radar.cone_deg=45",
    "radar.cone_deg=54",
    "radar.cone_deg=70",
    "missile.coast_nm=11",
    "missile.coast_nm=20",
    "missile.seeker_nm=5",
    "missile.seeker_nm=11",
    "missile.life_s=35",
    "missile.boost_kt_per_s=380",
    "red.count=2 blue.count=2 red.missiles=2 blue.missiles=2",
    "red.count=3 blue.count=3",
    "red.count=6 blue.count=6",
    "radar.range_noise=0.05 radar.bearing_noise_deg=2",
    "datalink.enabled=false radar.scan_s=4",
]


def changed() -> Table:
    yield ["Change", "`ace`", "`ace` of 0.1.0"]
    old, blue = released("ace"), released("fighter")
    for change in CHANGES:
        flags = " ".join(f"--set {setting}" for setting in change.split())
        yield [f"`{change}`", *map(estimate, fights(f"air ace {old} --brain blue={blue} {flags}", 200)["results"])]


def contest() -> Table:
    yield ["Red", "Blue", "`red.won`", "Draws"]
    Path("away.spar").write_text("role fighter\ndo fly(home.bearing, 250 kt)\n")
    for red, blue in (("fighter", "fighter"), ("ace", "ace"), ("ace", "fighter"), ("away.spar", "ace")):
        (found,) = fights(f"contest {red} --brain blue={blue}", 200)["results"]
        yield [f"`{red}`", f"`{blue}`", estimate(found), str(found["values"].count(0.5))]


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


def squads() -> Table:
    yield ["Red", "Blue", "`red.won`", "Draws", "Timeouts"]
    pairs = [("squad", "squad"), ("commando", "commando"), ("idle", "squad"), ("squad", "rusher")]
    for red, blue in [*pairs, ("commando", "rusher"), ("commando", "squad")]:
        (found,) = fights(f"squad {red} --brain blue={blue}", 1000 if red == blue else 400)["results"]
        yield [f"`{red}`", f"`{blue}`", estimate(found), str(found["values"].count(0.5)), str(found["timeouts"])]


def patrols() -> Table:
    yield ["Red", "`red.won`", "Patrols in which it harmed a civilian"]
    for found in fights("town-patrol squad commando rusher --metric red.civilians_harmed", 150)["results"]:
        harmful = sum(value > 0 for value in found["values"])
        yield [f"`{found['brain']}`", estimate(found["metrics"]["red.won"]), f"{harmful} of {len(found['values'])}"]


def squad_league() -> Table:
    yield from league("squad-league")


def doors() -> Table:
    """A hundred leave a hall. The flow is that between the tenth and the ninetieth."""
    yield ["Door", "Walking", "Hurrying"]
    for width in (1, 1.5, 2, 3):
        gap = range(int(10 - width), int(10 + width))
        rows = "\n".join("." * 20 + ("+" if y in gap else "#") + "." * 8 for y in range(20))
        places = (
            "in = { kind = 'civilians', area_m = [1, 0, 7, 10] }\nout = { kind = 'exit', area_m = [13, 0, 1.5, 10] }"
        )
        Path("hall.toml").write_text(
            "world = 'ground'\nred.count = 0\nblue.count = 0\ncivilians.count = 100\nends.out.verdict = 'Out'\n"
            f"[map]\ntile_m = 0.5\nrows = '''{rows}'''\n[map.places]\n{places}"
        )
        flows = []
        for hurry in (1, 1.7):
            Path("out.spar").write_text(f"role civilian\ndo sequence {{ go_to(exit, {hurry} * self.pace); leave() }}")
            command = "hall.toml out.spar --side civilians --metric duration_s --set ends.out.when=civilians.escaped>="
            first, last = (fights(f"{command}{count}", 20)["results"][0]["mean"] for count in (10, 90))
            flows.append(80 / (last - first))
        yield [f"{width} m", *(f"{flow / width:.2f} ({flow:.2f} a second)" for flow in flows)]


def print_table(rows: Iterable[list[str]]) -> None:
    for index, row in enumerate(rows):
        print("|", " | ".join(row), "|", flush=True)
        if index == 0:
            print("|" + "---|" * len(row))


HUNT = [chaser, herd, sizes, wolves, cross_play]
AIR = [
    sides,
    tactics,
    kinds,
    ace,
    changed,
    contest,
    tricks,
    exploits,
    league,
    skill,
    predictions,
    mind_reader,
    missions,
    adapting,
    roster,
    breaches,
]
ON_FOOT = [squads, patrols, squad_league, doors]
PARTS: dict[str, Callable[[], Table]] = {part.__name__: part for part in HUNT + AIR + ON_FOOT}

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
