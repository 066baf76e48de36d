"""DEAP in the games with two sides, on the steps that our own searches took. Its trees are written into a brain, which Sparrer plays.

DEAP has no lists and no steps, so it senses the nearest item of a list, and its fighter is given the steps of a shot.
"""

import argparse
import random
import statistics
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deap import gp
from deap_control import primitives_for, search

import sparrer

ROOT = Path(__file__).parent.parent
TAG = ROOT / "examples/simple_tag/tag.toml"
sys.path += [str(TAG.parent), str(ROOT / "examples/volley")]
Means = dict[str, float]
#: Its primitives, in the brain language.
FORMS = {
    "add": "({} + {})",
    "sub": "({} - {})",
    "mul": "({} * {})",
    "divide": "protected({}, {})",
    "min": "min({}, {})",
    "max": "max({}, {})",
    "neg": "(-{})",
    "abs": "abs({})",
    "if_less": "if({} < {}, {}, {})",
}


@dataclass
class Game:
    scenario: Path | str
    side: str
    role: str
    #: Each is a plain number of about 1.
    senses: list[str]
    #: The brain, with a `$` for each tree.
    form: str
    steps: int
    reward: Callable[[Means], float]
    #: What `sparrer.compare` takes for each test of the champion.
    tests: list[dict[str, Any]]
    training: dict[str, Any] = field(default_factory=dict)
    ticks: Callable[[Means], float] = lambda means: means["ticks"]
    #: Whether the reward of mean metrics is the mean reward.
    is_linear: bool = True


def over(size: str, names: str, thing: str = "") -> list[str]:
    return [f"{thing}{name} / ({size})" for name in names.split()]


def tag(side: str, other: str, senses: list[str], opponents: list[str]) -> Game:
    near = [f"argmin(hypot(it.dx, it.dy) for it in {items})." for items in ("obstacles", other)]
    senses += over("1 m", "self.x self.y") + over("1 m_per_s", "self.vx self.vy")
    senses += [sense for thing in near for sense in over("1 m", "dx dy", thing)]
    choices = "".join(f"goal go_{way} {{ desire $; do {way}() }}\n" for way in ("left", "right", "down", "up"))
    rival = "agent" if side == "adversary" else "adversary"
    brains = [ROOT / f"bench/stand-ins/simple_tag/{name}.spar" for name in opponents]
    tests = [{"others": {rival: brain}, "runs": 100} for brain in brains]
    form = "goal rest { desire 1e-9; do stay() }\n" + choices
    return Game(TAG, side, side, senses, form, 600_000, lambda means: means[f"{side}.reward"], tests)


SAMPLES = [
    "Corners",
    "Crazy",
    "Fire",
    "MyFirstRobot",
    "RamFire",
    "SpinBot",
    "TrackFire",
    "Tracker",
    "VelociRobot",
    "Walls",
]
GAMES = {
    "hunters": tag(
        "adversary",
        "mates",
        over("1 m", "prey.dx prey.dy") + over("1 m_per_s", "prey.vx prey.vy"),
        ["shy", "circler"],
    ),
    "prey": tag("agent", "hunters", [], ["direct", "spreading"]),
    "robocode": Game(
        ROOT / "examples/robocode/duel.toml",
        "red",
        "tank",
        over("400 px", "self.x self.y wall.ahead wall.behind centre.range enemy.x enemy.y enemy.range")
        + over("1 rad", "self.heading gun.heading radar.heading centre.bearing enemy.bearing enemy.heading")
        + over("8 px_per_turn", "self.speed enemy.speed enemy.drift")
        + over("100", "self.energy enemy.energy")
        + ["gun.heat", "enemy.age / 8 turn"],
        "do parallel { drive($ * 8 px_per_turn); face($ * 1 rad); aim($ * 1 rad); look($ * 1 rad); fire($) }",
        10_000_000,
        lambda it: it["red.score"] + (it["red.won"] > 0.5) * (it["red.energy"] + (500 - it["ticks"]) / 3),
        [
            {
                "settings": {"vary": {"blue.brain": {"of": [f"bot:{name}" for name in SAMPLES]}}},
                "metric": "red.won",
                "runs": 300,
            }
        ],
        {"tick_limit": 500},
        is_linear=False,
    ),
    "volley": Game(
        ROOT / "examples/volley/volley.toml",
        "right",
        "slime",
        [
            sense
            for thing in ("self.", "ball.", "rival.")
            for sense in over("10 m", "x y", thing) + over("10 m_per_s", "vx vy", thing)
        ],
        "do parallel { forward($ > 0); backward($ > 0); jump($ > 0) }",
        92_000_000,
        lambda means: means["right.reward"] + means["ticks"] / 3000,
        [{"runs": 1000}],
    ),
    "air": Game(
        "air",
        "red",
        "fighter",
        over("30 nm", "self.x self.y nearest.range")
        + over("25000 ft", "self.altitude nearest.altitude")
        + over("1 rad", "self.heading nearest.bearing nearest.aspect objective.bearing home.bearing")
        + over("1 rad", "threat.bearing spike.bearing")
        + ["self.speed / 450 kt", "self.missiles", "self.supporting", "self.contacts"],
        "let go = $ * 1 rad\nlet pace = 450 kt + $ * 250 kt\nlet height = 25000 ft + $ * 25000 ft\n"
        "goal cruise { desire 1; do parallel { fly(go, pace); repeat { climb_to(height) } } }\n"
        "goal shoot for target in hostiles { when $ > 0; desire 2\n"
        "do parallel { fly(go, pace); repeat { lock(target); fire(target); wait(4 s) } } }",
        100_000_000,
        lambda means: means["red.won"] + means["blue.losses"] / 4,
        [{"settings": {"blue.brain": "fighter-paper"}, "runs": 400}],
        {"blue.brain": "fighter-paper"},
        lambda means: 10 * means["duration_s"],
    ),
}


def written(tree: Any) -> str:
    parts: list[str] = []
    for node in reversed(tree):
        is_call = isinstance(node, gp.Primitive)
        parts.append(
            FORMS[node.name].format(*(parts.pop() for _ in range(node.arity))) if is_call else f"({node.value})"
        )
    return parts[0]


def brain(game: Game, trees: Any) -> str:
    lines = [f"role {game.role}", "let protected(a: number, b: number) = if(b == 0, 1, a / b)"]
    lines += [f"let ARG{place} = or_else({sense}, 0)" for place, sense in enumerate(game.senses)]
    form = game.form
    for tree in trees:
        form = form.replace("$", written(tree), 1)
    return "\n".join([*lines, form, ""])


def champion(game: Game, seed: int) -> str:
    def means_of(brains: list[str], runs: int) -> list[Means]:
        seed = random.randrange(1 << 20, 1 << 40)
        played = sparrer.compare(
            game.scenario, brains, side=game.side, runs=runs, settings=game.training, seed=seed, threads=1
        )
        return [{name: it["mean"] for name, it in result["metrics"].items()} for result in played.data["results"]]

    def play(population: list[Any], starts: int) -> tuple[list[float], int]:
        brains = [brain(game, trees) for trees in population]
        # Copies cost it no steps.
        rewards, taken = dict.fromkeys(brains, 0.0), 0.0
        for runs in [starts] if game.is_linear else [1] * starts:
            for text, means in zip(rewards, means_of(list(rewards), runs), strict=True):
                rewards[text] += game.reward(means)
                taken += runs * game.ticks(means)
        return [rewards[text] for text in brains], round(taken)

    random.seed(seed)
    return brain(game, search(primitives_for(len(game.senses)), game.form.count("$"), game.steps, play))


def score(game: Game, text: str) -> float:
    """The mean of its tests."""
    tested = (sparrer.compare(game.scenario, text, side=game.side, seed=2, threads=1, **test) for test in game.tests)
    return statistics.mean(played.results[0].mean for played in tested)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", choices=GAMES)
    warnings.simplefilter("ignore", sparrer.SparrerWarning)
    for name in parser.parse_args().games:
        found = champion(GAMES[name], seed=1)
        print(f"{found}| {name} | {score(GAMES[name], found):.2f} |", flush=True)
