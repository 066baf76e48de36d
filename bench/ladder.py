"""How well the ladder of `adapt --target` suits fresh trainees. All trainees are scripted stand-ins.

python bench/ladder.py [--scenario air] [--brain fighter] [--target 0.5] [--trainees 30] [STAND_IN ...]
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from programs import BENCH, SPARRER

ROOKIE = str(BENCH / "stand-ins/rookie.spar")
# Each is a brain and its skill. The last three were kept out of all tuning.
STAND_INS = {
    "rookie": (ROOKIE, "novice"),
    "paper": ("fighter-paper", "perfect"),
    "novice": ("fighter", "novice"),
    "fighter": ("fighter", "perfect"),
    "machine": ("state-machine", "veteran"),
    "defensive": ("fighter@defensive", "trained"),
    "ace": ("ace", "trained"),
}
# As in `paper-fighter`: the first improves into the second.
IMPROVING = ["paper-fighter"]
FIRST, SETTLED, ENCOUNTERS = 15, 10, 25

parser = argparse.ArgumentParser()
parser.add_argument("stand_ins", nargs="*", default=[*STAND_INS, *IMPROVING])
parser.add_argument("--scenario", default="air")
parser.add_argument("--brain", default="fighter")
parser.add_argument("--target", type=float, default=0.5)
parser.add_argument("--trainees", type=int, default=30)
parser.add_argument("--opponents", type=int, default=25, help="so many of the chosen ones are measured")
parser.add_argument("--fights", type=int, default=60, help="each in so many fights")
parser.add_argument("--seed", type=int, default=4000)
parser.add_argument("--rated", type=Path, help="a folder in which to keep the rated ladder")
given = parser.parse_args()


def sparrer(*words: object) -> Any:
    printed = subprocess.run([SPARRER, *map(str, words), "--json"], capture_output=True, text=True, check=True)
    return json.loads(printed.stdout)


def adapt(folder: Path, stand_in: str, encounters: int, seed: int) -> Any:
    brain, skill = STAND_INS[stand_in]
    cast = ["--brain", f"red={given.brain}", "--against", brain, "--set", f"blue.skill={skill}"]
    return sparrer(
        "adapt",
        given.scenario,
        *cast,
        "--target",
        given.target,
        "--encounters",
        encounters,
        "--seed",
        seed,
        "--out",
        folder,
    )


def fresh(rated: Path, folder: Path) -> Path:
    """Each trainee would rate the very same ladder, so that is copied, with nothing known of the trainee."""
    state = json.loads((rated / "ladder.json").read_text())
    belief = state["standings"][0]["belief"]
    belief["chances"] = [1 / len(belief["chances"])] * len(belief["chances"])
    folder.mkdir()
    (folder / "ladder.json").write_text(json.dumps({**state, "encounters": 0, "history": []}))
    return folder


def win_rates(opponents: list[Any], stand_in: str) -> list[float]:
    """Of a sample of them, by `compare`, on starts that no encounter had."""
    brain, skill = STAND_INS[stand_in]
    known: dict[str, float] = {}
    sample = random.Random(1).sample(opponents, min(given.opponents, len(opponents)))
    for settings in (opponent["settings"] for opponent in sample):
        sets = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
        if str(settings) not in known:
            others = ["--brain", f"blue={brain}", "--set", f"blue.skill={skill}", "--seed", len(known) + given.seed]
            compared = sparrer("compare", given.scenario, given.brain, "--runs", given.fights, *others, *sets)
            known[str(settings)] = mean(compared["results"][0]["values"])
    return [known[str(opponent["settings"])] for opponent in sample]


def close_share(opponents: list[Any], stand_in: str) -> str:
    rates = win_rates(opponents, stand_in)
    return f"{mean(abs(rate - given.target) <= 0.2 + 1e-9 for rate in rates):.2f}" if rates else "-"


def steady(runs: list[Any], stand_in: str) -> str:
    pairs = [pair for run in runs for pair in zip(run["won"], run["won"][1:], strict=False)]
    # From the trainee's side: its win is the opponent's 0.
    after_loss, after_win = (mean(then == 0 for now, then in pairs if now == result) for result in (1, 0))
    draws = mean(won == 0.5 for run in runs for won in run["won"])
    close = close_share([opponent for run in runs for opponent in run["opponents"][SETTLED:]], stand_in)
    first = mean(mean(run["won"][:FIRST]) for run in runs)
    level = mean(run["levels"][-1] for run in runs)
    return f"level {level:.0f}; first {FIRST}: {first:.3f}; win after loss {after_loss:.2f}, after win {after_win:.2f}; draws {draws:.2f}; close {close}"


def improved(runs: list[Any], stand_in: str) -> str:
    means = [mean(mean(run["won"][start : start + 5]) for run in runs) for start in range(0, 20, 5)]
    close = close_share([run["opponents"][FIRST - 1] for run in runs], stand_in)
    return f"by fives after the change: {', '.join(f'{it:.2f}' for it in means)}; close at the {FIRST}th: {close}"


with tempfile.TemporaryDirectory() as desk:
    rated = given.rated or Path(desk, "rated")
    if not rated.exists():
        adapt(rated, "fighter", 1, 0)
    for name in given.stand_ins:
        before, _, after = name.partition("-")
        folders = [fresh(rated, Path(desk, f"{name}-{number}")) for number in range(given.trainees)]
        runs = [
            adapt(folder, before, 20 if after else ENCOUNTERS, given.seed + it) for it, folder in enumerate(folders)
        ]
        if after:
            runs = [adapt(folder, after, 20, given.seed + it) for it, folder in enumerate(folders)]
        print(f"{name}: {improved(runs, after) if after else steady(runs, before)}", flush=True)
