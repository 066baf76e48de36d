"""Games that others wrote, and the tutorial's. In each, a brain earns under Sparrer what it earns in the bare game."""

import importlib.util
import json
import os
import subprocess
from pathlib import Path

import pytest
import tomllib
from conftest import ROOT, bare_returns

import sparrer

pytestmark = pytest.mark.filterwarnings("ignore::sparrer.SparrerWarning")
EXAMPLES, TWINS = ROOT / "examples", Path(__file__).with_name("twins")


def needs(is_there, what):
    if not is_there and "SPARRER_NEEDS_SAMPLES" not in os.environ:
        pytest.skip(f"{what} is not installed")


def options_of(scenario):
    return tomllib.loads(scenario.read_text())["options"]


def test_simple_tag(monkeypatch):
    needs(importlib.util.find_spec("mpe2"), "mpe2")
    from mpe2 import simple_tag_v4

    folder = EXAMPLES / "simple_tag"
    monkeypatch.syspath_prepend(folder)
    options = options_of(folder / "tag.toml")

    def policy(agent):
        side = agent.split("_")[0]
        brain = folder / ("hunter.spar" if side == "adversary" else "prey.spar")
        return sparrer.Policy(brain, simple_tag_v4.parallel_env, side=side, options=options)

    for seed, world in enumerate(["pettingzoo:marked", "pettingzoo:mpe2.simple_tag_v4"]):
        env = simple_tag_v4.parallel_env(max_cycles=100)
        bare = bare_returns(env, {agent: policy(agent) for agent in env.possible_agents}, seed)
        played = sparrer.run(folder / "tag.toml", seed=seed, settings={"world": world}).metrics
        assert played["adversary.reward"] == sum(bare[f"adversary_{place}"] for place in range(3)) > 0
        assert played["agent.reward"] == bare["agent_0"]
    given = sparrer.run(simple_tag_v4.parallel_env(max_cycles=3), record="tag.jsonl")
    assert given.ticks == 3 and "data:image/png" in Path("tag.jsonl").read_text()


def test_slime_volley_against_its_own_bot(monkeypatch):
    needs(importlib.util.find_spec("slimevolleygym"), "slimevolleygym")
    import slimevolleygym

    folder = EXAMPLES / "volley"
    monkeypatch.syspath_prepend(folder)
    policy = sparrer.Policy(folder / "slime.spar", "pettingzoo:volley", options=options_of(folder / "volley.toml"))
    compared = sparrer.compare(folder / "volley.toml", folder / "slime.spar", runs=2)
    for seed, expected in zip(compared.starts.tolist(), compared.values[0], strict=True):
        env, total, is_over = slimevolleygym.SlimeVolleyEnv(), 0, False
        env.seed(seed)
        observation = env.reset()
        policy.reset()
        while not is_over:
            observation, reward, is_over, _ = env.step(policy(observation))
            total += reward
        assert total == expected > -5


def test_heist():
    brain = "role guard\ndo parallel { run(rival.bearing); repeat { if rival.range < 2 m { dash() } } }"
    compared = sparrer.compare(EXAMPLES / "heist/heist.toml", brain, runs=12)
    bare = subprocess.check_output(["node", TWINS / "heist.js", *map(str, compared.starts)])
    assert compared.values[0].tolist() == json.loads(bare) and len(set(compared.values[0])) > 1


def test_a_robocode_battle():
    needs(Path("/usr/share/games/robocode").is_dir(), "Robocode")
    folder = EXAMPLES / "robocode"
    settings = {"blue.brain": "bot:Crazy", "options.rounds": 2}
    brains = [TWINS / "twin.spar", folder / "duelist.spar"]
    compared = sparrer.compare(folder / "duel.toml", brains, runs=2, metric="red.score", settings=settings, threads=1)
    seeds = "".join(f"{seed}\n" for seed in compared.starts)
    bare = subprocess.check_output(
        [folder / "start", "Bare", TWINS / "Bare.java", TWINS / "Twin.java"], input=seeds, text=True
    )
    assert compared.values[0].tolist() == list(map(float, bare.split())) and compared.values[0].min() > 0
    assert compared.values[1].min() > 200 and compared.data["repeatable"]
    both = sparrer.run(folder / "duel.toml", {"blue": folder / "duelist.spar"}, record="battle.html")
    assert both.metrics["red.score"] > 0 < both.metrics["blue.score"]
