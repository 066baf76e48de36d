"""Tricks, leagues and varied conditions, as Python gives them."""

import json
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import CLOSE_DUEL, QUICK, QUICK_EXPLOIT, QUICK_LEAGUE, command
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test
from worlds import Walk

import sparrer
from sparrer._arguments import assignments

STRAIGHT = "role fighter\ndo fly(90 deg, 300 kt)\n"


def test_an_exploit_is_the_commands_and_its_trick_goes_wherever_a_brain_does():
    heard = []
    found = sparrer.exploit("duel", {"blue": STRAIGHT}, settings=QUICK_EXPLOIT, seed=4, progress=heard.append)
    assert (found.victim, found.side, found.metric) == ("blue", "red", "red.won")
    assert found.interval[0] <= found.score == found.held_out[0].mean <= found.interval[1]
    assert found.score > 0.5 and "breeding tricks" in {progress.message for progress in heard}
    assert "&lt;!DOCTYPE html&gt;" in found._repr_html_() and found.text in repr(found)
    assert pickle.loads(pickle.dumps(found)).score == found.score
    compared = sparrer.compare("duel", found, others={"blue": STRAIGHT}, runs=10, settings=CLOSE_DUEL, seed=4)
    assert compared.values[0].tolist() == found.held_out[0].values.tolist()

    Path("brain.spar").write_text(STRAIGHT)
    flags = [f"--set={setting}" for setting in assignments(QUICK_EXPLOIT)]
    printed = json.loads(command("exploit", "duel", "--brain=blue=brain.spar", "--seed=4", "--json", *flags).stdout)
    assert (Path(printed["trick"]).read_text(), printed["score"]) == (found.text, found.score)
    with pytest.raises(sparrer.SparrerError, match="role"):
        sparrer.exploit("duel", start_from="role wolf; do steer(0 deg)", settings=QUICK_EXPLOIT)


def test_a_league_has_its_rounds_and_the_trick_that_remains():
    found = sparrer.evolve("air-league", settings=QUICK_LEAGUE, progress=False)
    league = found.league
    assert len(league.rounds) == 2 and league.champion_round in (1, 2) and found.best_fitness.shape == (2,)
    again = sparrer.compare("duel", league.exploit, side="blue", others={"red": found}, runs=4, settings=CLOSE_DUEL)
    assert again.results[0].mean == league.exploit.score


def test_a_champion_that_flees_is_named():
    settings = {**QUICK_LEAGUE, "league": {}, "blue.brain": "idle"}
    flees = "role fighter\ndo fly(90 deg, evolve(500 kt))\n"
    found = sparrer.evolve("air", flees, settings=settings, progress=False)
    assert found.league is None and found.stalling.episodes == found.stalling.of == 2
    assert found.data["summary"].startswith("The champion scores by")


def test_vary_is_a_setting_and_results_say_what_was_drawn():
    Path("straight.spar").write_text(STRAIGHT)
    vary = {"blue.brain": {"of": (Path("straight.spar"), "fighter")}, "radar": {"cone_deg": {"from": 45, "to": 70}}}
    settings = {**CLOSE_DUEL, "vary": vary}
    drawn = sparrer.run("duel", settings=settings, seed=3)
    assert 45 <= drawn.conditions["radar.cone_deg"] <= 70
    fixed = sparrer.run("duel", settings={**CLOSE_DUEL, **drawn.conditions}, seed=3)
    assert (fixed.digest, fixed.conditions) == (drawn.digest, {})

    [scores] = sparrer.compare("duel", "fighter", runs=16, settings=settings).results
    by_opponent = {one.value: one for one in scores.by_condition if one.setting == "blue.brain"}
    assert sum(one.starts for one in by_opponent.values()) == 16
    assert by_opponent["straight.spar"].mean > by_opponent["fighter"].mean
    assert scores.worst in scores.by_condition and scores.worst.mean < scores.mean


def test_a_python_worlds_options_are_drawn():
    class Offset(Walk):
        def __init__(self, offset):
            super().__init__()
            self.offset = offset

        def measure(self):
            return {"miss": self.offset}

    [scores] = sparrer.compare(Offset, "idle", runs=12, settings={"vary.options.offset": {"of": [3, 7]}}).results
    assert {one.value: one.mean for one in scores.by_condition} == {"3": 3, "7": 7} and scores.worst.value == "7"
    settings = {**QUICK, "vary.options.offset.of": [3]}
    assert sparrer.evolve(Offset, settings=settings, progress=False).held_out[0].mean == 3
    episode = sparrer.run(Offset, settings={"vary.options.offset": {"from": 0.0, "to": 1.0}})
    assert 0 < episode.metrics["miss"] == episode.conditions["options.offset"] < 1


def test_an_environment_draws_what_run_draws():
    settings = {"tick_limit": 5, "vary": {"sheep.count": {"from": 3, "to": 40}, "board.width": {"of": [300, 900]}}}
    env = gymnasium.make("sparrer/Hunt-v0", settings=settings, render_mode="rgb_array")
    for seed in range(6):
        drawn = sparrer.run("hunt", settings=settings, seed=seed).conditions
        fixed = gymnasium.make("sparrer/Hunt-v0", settings={"tick_limit": 5, **drawn}, render_mode="rgb_array")
        assert data_equivalence(env.reset(seed=seed), fixed.reset(seed=seed))
        assert data_equivalence(env.step(1), fixed.step(1)) and np.array_equal(env.render(), fixed.render())


@pytest.mark.filterwarnings("error")
def test_environments_with_a_pool_and_a_drawn_number_of_opponents_keep_their_contracts():
    settings = {"duration_s": 20, "vary": {"red.count": {"of": [4, 1]}, "red.brain": {"of": ["ace", "fighter"]}}}
    check_env(gymnasium.make("sparrer/Air-v0", seat="blue.1", settings=settings).unwrapped)
    parallel_api_test(sparrer.parallel_env("air", players="blue", settings=settings))
    env = gymnasium.make("sparrer/Air-v0", seat="red.2", settings={"vary.red.count.of": [1, 4]})
    with pytest.raises(sparrer.SparrerError, match="a learner needs its seats on every start"):
        for seed in range(20):
            env.reset(seed=seed)
