import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from conftest import QUICK, bare_returns, command
from games import Chase, Nim, Poles, Relay, toward_prey

import sparrer

pytestmark = pytest.mark.filterwarnings("ignore::sparrer.SparrerWarning")

HUNTER = "role hunter\ndo if obs1 > 0 { action2() } else { action1() }\n"
PREY = "role prey\ndo control(obs0 - obs1)\n"
GREEDY = "role nim\ndo action2()\n"
BALANCE = "role cartpole\ndo if obs2 + 0.02 * obs3 > 0 { action1() } else { action0() }\n"


@pytest.fixture
def beside_the_games():
    shutil.copy(Path(__file__).with_name("games.py"), ".")
    Path("hunter.spar").write_text(HUNTER)


def frames(path):
    return [line for line in map(json.loads, Path(path).read_text().splitlines()) if line["kind"] == "frame"]


def test_a_seat_that_joins_and_leaves_keeps_its_memories_and_is_drawn_with_its_events():
    counter = "role mouse\nmemory count = 0 next count + 1\ndo move(count)"
    played = sparrer.run(Relay, {"cat": "role walker\ndo move(gap)", "mouse.2": counter}, record="run.jsonl")
    assert played.metrics["late_moves"] == 1 + 2 + 3 + 4 + 5 and played.metrics["gap"] == 0
    recorded = frames("run.jsonl")
    decides = [any(seat["seat"] == "mouse.2" and "readings" in seat for seat in frame["seats"]) for frame in recorded]
    assert [step for step, does in enumerate(decides) if does] == [3, 4, 5, 8, 9]
    assert recorded[3]["events"] == [{"time": 3, "kind": "joins", "actor": 2, "target": 2}]
    assert [entity["side"] for entity in recorded[0]["entities"]] == [0, 1]


@pytest.mark.parametrize("world", [Relay, Chase, Nim, Poles])
def test_each_kind_of_game_meets_the_contract(world):
    assert "meets the contract" in str(sparrer.check_world(world))


def test_agents_fall_into_sides_and_earn_what_they_do_in_a_bare_loop():
    for seed, world in enumerate([Chase, Chase(), "pettingzoo:games", lambda: Chase()]):
        played = sparrer.run(world, {"hunter": HUNTER, "prey": PREY}, seed=seed)
        policies = {agent: sparrer.Policy(HUNTER, Chase, side="hunter") for agent in ("hunter_0", "hunter_1")}
        bare = bare_returns(Chase(), {**policies, "prey_0": sparrer.Policy(PREY, Chase, side="prey")}, seed)
        assert played.metrics["hunter.reward"] == bare["hunter_0"] + bare["hunter_1"] < 0
        assert (played.metrics["prey.reward"], played.metrics["hunter_1.reward"]) == (bare["prey_0"], bare["hunter_1"])
    second = sparrer.run(Chase, {"hunter.2": HUNTER}, seed=1).metrics
    assert second["hunter_0.reward"] == sparrer.run(Chase, seed=1).metrics["hunter_0.reward"]


@pytest.mark.parametrize("mask_in_info", [False, True])
def test_in_turns_only_the_mover_decides_and_no_move_is_illegal(mask_in_info):
    settings = {"options.mask_in_info": mask_in_info}
    for seed in range(12):
        played = sparrer.run(Nim, GREEDY, seed=seed, settings=settings, record="nim.jsonl")
        env = Nim()
        env.reset(seed=seed)
        assert played.ticks == env.sticks // 3 + env.sticks % 3
        assert played.metrics["player_0.reward"] == (1 if played.ticks % 2 else -1)
    movers = [[seat["seat"] for seat in frame["seats"] if "readings" in seat] for frame in frames("nim.jsonl")]
    assert movers[:2] == [["player.1"], ["player.2"]]
    assert "can_action2" in sparrer.check("sketch", Nim, settings=settings).sensors_used


def test_rivals_within_one_side_evolve_and_are_exploited_seat_by_seat():
    settings = {**QUICK, "search.population": 40, "training.starts": 8, "test.starts": 40}
    found = sparrer.evolve(Nim, settings={**settings, "side": "player.1"}, progress=False)
    assert found.data["paired"][0]["verdict"] == "better", found
    quick = {"exploit": {"episodes": 300, "test_starts": 20}}
    trick = sparrer.exploit(Nim, {"player.1": "idle"}, settings=quick, progress=False)
    assert (trick.side, trick.metric) == ("player.2", "player_1.reward") and trick.score > 0.3
    both = sparrer.evolve(Nim, settings=QUICK, progress=False)
    assert any("--set side=player.1" in warning for warning in both.warnings)


def test_observations_get_names_units_things_and_lists():
    prey = {"x": {"at": 0, "unit": "km", "range": [-8, 8]}, "hunters": {"unit": "cm", "scale": 2, "x": [1, 2]}}
    options = {"sensors": {"dt": "0.5 s", "prey": prey, "hunter": ["x", "gap"]}, "actions": {"prey": ["run"]}}
    brain = "role prey\ngoal flee for it in hunters { desire 1 + abs(it.x) / 1 cm; do run(x / 1 km + time / 1 s) }"
    sparrer.run(Chase, {"prey": brain}, seed=4, settings={"options": options}, record="named.jsonl")
    seen = Chase().reset(seed=4)[0]["prey_0"]
    own = next(seat for seat in frames("named.jsonl")[0]["seats"] if seat["seat"] == "prey.1")
    assert own["readings"][1] == 0.5 and own["lists"] == [[4, 8]]
    assert own["readings"][3:] == pytest.approx([1000 * seen[0], 3, 0.02 * seen[1], 4, 0.02 * seen[2]])
    assert own["trace"]["running"]["item"] == 3 + int(abs(seen[2]) > abs(seen[1]))
    assert sparrer.Policy(brain, Chase, side="prey", options=options)(seen) == pytest.approx(
        np.clip(seen[0], -0.5, 0.5)
    )


@pytest.mark.parametrize(
    "line, cause",
    [
        ("prey.x = 3", "`options.sensors.prey.x` needs a place in the observation, from 0 to 2"),
        ('prey.x = { at = 0, unit = "furlong" }', "unknown unit `furlong`"),
        ('prey.x = { at = 0, unit = "m/s" }', "say how long a step is"),
        ("prey.them = { x = [1, 2], y = 0 }", "as many places each"),
        ("pray.x = 0", "names no side; choose from hunter, prey, all"),
        ("dt = 0.1", 'as in "0.1 s"'),
    ],
)
def test_a_mistake_in_the_names_is_shown_on_its_line(line, cause):
    Path("named.toml").write_text(f'world = "pettingzoo:games"\n[options.sensors]\n{line}\n')
    with pytest.raises(sparrer.SparrerError, match=cause) as raised:
        sparrer.run("named.toml")
    assert raised.value.errors[0]["line"] == 3


def test_a_policy_plays_a_seat_as_a_function_a_class_or_a_trained_model():
    class Counting:
        def reset(self):
            self.calls = 0

        def __call__(self, observation):
            self.calls += 1
            assert self.calls <= 8
            return toward_prey(observation)

    class Model:
        def predict(self, observation, deterministic=False):
            return (toward_prey(observation) if deterministic else 0), None

    players = [toward_prey, Counting, Counting(), Model(), "python:games:toward_prey", HUNTER]
    values = sparrer.compare(Chase, [*players, "idle"], runs=4).values
    assert (values[:-1] == values[-2]).all() and values[0].mean() > values[-1].mean()
    chaser = sparrer.run(Relay, {"cat": lambda senses: [sparrer.Action("move", [senses["gap"]])]})
    assert chaser.metrics["gap"] == 0
    with pytest.raises(sparrer.SparrerError, match="only in a Python world"):
        sparrer.run("duel", toward_prey)


def test_policies_and_games_go_to_workers():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = sparrer.compare(Chase, [lambda seen: toward_prey(seen), HUNTER], runs=3, executor=pool).values
    assert (there == sparrer.compare(Chase, HUNTER, runs=3).values).all()


def test_a_vector_environment_gives_the_same_episodes_in_far_fewer_calls():
    alone = sparrer.compare("CartPole-v1", [BALANCE, "idle"], runs=24, settings={"options.max_episode_steps": 30})
    Poles.steps = 0
    together = sparrer.compare(Poles, [BALANCE, "idle"], runs=24)
    assert (together.values == alone.values).all() and together.data["repeatable"]
    assert Poles.steps < alone.values.sum() / 2
    native = sparrer.compare("CartPole-v1", [BALANCE, "idle"], runs=24, settings={"options.num_envs": 8})
    assert not native.data["repeatable"] and native.values[0].mean() > native.values[1].mean()


def test_a_game_with_no_marks_is_recorded_with_its_own_pictures():
    sparrer.run(Chase, record=["run.jsonl", "run.html"])
    images = [frame["image"] for frame in frames("run.jsonl")]
    assert len(set(images)) == len(images) > 1 and images[1] in Path("run.html").read_text()


def test_a_mask_that_first_comes_after_the_start_is_kept_to():
    class Late(Nim):
        def reset(self, seed=None, options=None):
            super().reset(seed)
            self.infos = {agent: {} for agent in self.agents}

    compared = sparrer.compare(lambda: Late(mask_in_info=True), GREEDY, runs=20, metric="player_0.reward")
    assert set(compared.values.flat) == {-1, 1}
    assert sparrer.Policy("idle", Nim)({"observation": np.ones(1), "action_mask": [0, 1, 1]}) == 1


def test_any_side_is_imitated_and_every_seat_is_listed(beside_the_games):
    Path("duo.py").write_text("import games\ndef env(): return games.Nim(('red', 'blue'))\n")
    Path("greedy.spar").write_text(GREEDY)
    few = ["--set=search.population=20", "--set=search.generations=3", "--json"]
    for seed in range(4):
        command("run", "pettingzoo:duo", "--brain=blue=greedy.spar", f"--seed={seed}", f"--record={seed}.csv")
    tables = [f"{seed}.csv" for seed in range(4)]
    copied = command("imitate", *tables, "--brain=sketch", "--scenario=pettingzoo:duo", "--side=blue", *few)
    assert json.loads(copied.stdout)["training_agreement"] > 0.5

    sparrer.run(Chase, {"prey": PREY}, record="prey.jsonl")
    copied = command("imitate", "prey.jsonl", "--brain=sketch", "--scenario=pettingzoo:games", "--side=prey", *few)
    assert Path(json.loads(copied.stdout)["champion"]).read_text().count("role prey") == 1
    assert json.loads(command("inspect", "prey.jsonl", "--json").stdout)["objects"] == 3


def test_every_tool_works_in_a_game_of_ones_own(beside_the_games):
    def answer(*words, code=0):
        return json.loads(command(*words, "--json", code=code).stdout)

    world, few = (
        "pettingzoo:games",
        ["--set=search.population=20", "--set=search.generations=3", "--set=test.starts=30"],
    )
    found = answer("evolve", world, "--set=side=hunter", *few, "--set=tuning.generations=0", "--out=found")
    assert found["paired"][0]["verdict"] == "better" and found["stalling"] is None
    champion = "--brain=hunter=found/champion.spar"
    trick = answer("exploit", world, champion, "--set=exploit.episodes=1500", "--set=exploit.test_starts=20")
    assert trick["side"] == "prey" and trick["score"] > trick["held_out"][1]["mean"]
    league = [f"--set=league.{key}" for key in ("rounds=2", "exploit_episodes=100", "test_episodes=100", "starts=4")]
    assert len(answer("evolve", world, *few, *league, "--set=validation.starts=4")["league"]["rounds"]) == 2
    assert answer("explain", "hunter.spar", "--scenario", world, "--runs=4")["sensors_used"] == ["obs1"]
    assert answer("verify", world, champion, "--set=hunter.rules.near=abs(obs1) < 3", "--runs=5", code=1)["breaches"]

    answer("run", world, "--brain=hunter.spar", "--record=shown.jsonl")
    assert answer("imitate", "shown.jsonl", "--brain=sketch", "--scenario", world, *few[:2])["agreement"] > 0.5

    small = ["size=3", "generations=2", "population=12", "validation_starts=4", "test_starts=10", "training_starts=3"]
    roster = answer("roster", world, "--brain=sketch", *(f"--set=roster.{key}" for key in small))
    assert len(roster["opponents"]) == 3 and any("does action" in one["label"] for one in roster["opponents"])
    assert "so a win is `hunter.reward` above" in roster["warnings"][-1] + " ".join(roster["warnings"])

    rules = "role hunter\nparam script_size = 1\ngoal rest { weight 1; desire 1; do action0() }\n"
    Path("rules.spar").write_text(rules + "goal go { weight 1; desire 1; " + HUNTER.splitlines()[1] + " }\n")
    adapted = answer("adapt", world, "--brain=rules.spar", "--encounters=60")
    assert np.mean(adapted["won"][30:]) > 0.6


def test_a_games_prints_stay_out_of_the_json_and_a_wrong_module_is_named(beside_the_games):
    Path("loud.py").write_text("print('hello')\nfrom games import Nim as env\n")
    assert json.loads(command("run", "pettingzoo:loud", "--json").stdout)["ok"]
    assert "has no `parallel_env`, and no `env`" in command("run", "pettingzoo:json", code=1).stderr
