"""The package's public names, and the stored files that only it can open, must stay as they were released."""

import inspect

import gymnasium
import pytest
from conftest import QUICK_EXPLOIT, QUICK_HUNT, QUICK_LEAGUE, ROOT

import sparrer

#: What may be given by place, and after the star by name only. A later release may add to the end of the first, and to the second.
CALLS = {
    "check": "brain scenario * settings role",
    "check_world": "world * settings",
    "run": "scenario brain * tactic settings seed record trace",
    "compare": "scenario brains * runs side others tactic metric settings seed threads executor slots progress",
    "debrief": "recording * seat out",
    "evolve": "experiment brain * out resume baseline first_population others settings seed threads executor slots progress",
    "explain": "brain scenario * runs side others tactic metric settings seed threads executor slots progress",
    "exploit": "scenario brain * out side start_from tactic settings seed threads executor slots progress",
    "imitate": "demos brain * teacher out scenario role side settings seed threads progress",
    "import_tree": "tree role names * action subpopulation trees",
    "parallel_env": "scenario * players opponent settings reward render_mode",
    "Policy": "brain world * side options tactic params",
}
TRICK = "trick text score ci95 interval metric summary origin goals abuses stalling"
ATTRIBUTES = {
    "Action": "name arguments status",
    "Check": "data warnings kind role goals params tactics sensors_used holes",
    "Comparison": "data results values starts",
    "Condition": "setting value starts mean ci95 interval",
    "Debrief": "data report verdict events shots losses breaches",
    "Episode": "data ticks timed_out metrics digest warnings trace conditions",
    "Evolution": "data champion report text best_fitness held_out stalling league",
    "Explanation": "data simplified sensors_used parts",
    "Exploitation": f"data report victim side episodes held_out {TRICK}",
    "Imitation": "data champion report text agreement",
    "League": "rounds champion_round exploit",
    "Policy": "reset goal warnings",
    "Progress": "done total message",
    "Scores": "brain metric values mean std min max ci95 timeouts interval by_condition worst",
    "SparrerError": "errors",
    "SparrerWarning": "args",
    "Stalling": "kind episodes of",
    "Trick": TRICK,
    "World": "reset step measure",
}
FIXTURES = ROOT / "tests/fixtures/format-1"


def test_all_that_is_public_is_promised():
    public = {name for name in vars(sparrer) if not name.startswith("_")}
    assert public == set(sparrer.__all__) == {*CALLS, *ATTRIBUTES}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_takes_what_it_took(name):
    parameters = inspect.signature(getattr(sparrer, name)).parameters.values()
    by_place, by_name = ([one.name for one in parameters if (one.kind == one.KEYWORD_ONLY) == only] for only in (0, 1))
    assert " ".join([*by_place, "*", *by_name]) == CALLS[name]


def test_results_have_what_they_had():
    heard, wolf = [], sparrer.Policy("role wolf; do steer(herd.bearing)")
    compared = sparrer.compare("hunt", "chaser", runs=1, settings={"vary.sheep.count.of": [5]}, progress=heard.append)
    league = sparrer.evolve("air-league", settings=QUICK_LEAGUE, progress=False).league
    tiny = {"search": {"population": 4, "generations": 1}, "tuning.generations": 0, "repairs": 0}
    samples = [
        wolf,
        sparrer.SparrerWarning(),
        *wolf({"herd.bearing": 1}),
        compared,
        *compared.results,
        *compared.results[0].by_condition,
        league,
        league.exploit,
        sparrer.Stalling("fleeing", 1, 1),
        sparrer.exploit("duel", settings=QUICK_EXPLOIT, progress=False),
        heard[0],
        sparrer.check("chaser"),
        sparrer.run("hunt"),
        sparrer.evolve(settings=QUICK_HUNT, progress=False),
        sparrer.explain("chaser", runs=1, settings={"tick_limit": 9}),
        sparrer.imitate(FIXTURES / "table.csv", FIXTURES / "table.spar", settings=tiny, progress=False),
        sparrer.debrief(FIXTURES / "game.jsonl", out="debrief.html"),
        sparrer.SparrerError("wrong"),
    ]
    by_name = {type(sample).__name__: sample for sample in samples} | {"World": sparrer.World}
    for name, attributes in ATTRIBUTES.items():
        assert [one for one in attributes.split() if not hasattr(by_name[name], one)] == [], name


@pytest.mark.parametrize(("name", "scenario", "seat"), [("Hunt", "hunt", "wolf.1"), ("Air", "air", "blue.2")])
def test_an_environment_takes_what_it_took(name, scenario, seat):
    env = gymnasium.make(f"sparrer/{name}-v0", scenario=scenario, seat=seat, opponent=None, settings={}, reward="1")
    assert len(env.unwrapped.observation_names) == len(env.reset(seed=1)[0])


def test_a_scenario_of_format_1_in_a_world_of_ones_own_runs():
    assert sparrer.run(FIXTURES / "scenario-own-world.toml").metrics["reward"] == 3
