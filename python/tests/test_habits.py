"""Worlds and calls as people really write them give the right result, or say why there is none."""

import multiprocessing
import random
import sqlite3
import threading
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import QUICK
from gymnasium import spaces
from gymnasium.utils import EzPickle
from worlds import Walk

import sparrer


class Paid(gymnasium.Env, EzPickle):
    observation_space = spaces.Box(0, np.inf, (1,))
    action_space = spaces.Discrete(2)

    def __init__(self, pay=1.0, seen=0.0):
        EzPickle.__init__(self, pay, seen)
        self.pay, self.seen = pay, seen

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        np.random.seed(seed)
        self.opponent = seed % 10
        return np.full(1, self.seen, np.float32), {}

    def step(self, action):
        return np.zeros(1, np.float32), np.array([self.pay + action]), True, False, {}


def spawned():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def test_an_object_plays_as_it_was_given():
    env = gymnasium.wrappers.TimeLimit(Paid(), 5)
    env.unwrapped.pay = 5.0
    assert sparrer.run(env, "idle").metrics["reward"] == 5
    with spawned() as pool:
        assert sparrer.compare(env, "idle", runs=2, executor=pool).results[0].mean == 5
    env.unwrapped.engine = threading.Lock()
    with pytest.raises(sparrer.SparrerError, match="pass a function"):
        sparrer.run(env, "idle")


@pytest.mark.parametrize(
    "shaping",
    [
        "shape = lambda reward: env.opponent",
        "shape = lambda reward, held=env: held.opponent",
        "shape = (lambda held: lambda reward: held.opponent)(env)",
        "def bonus(): return sum(env.opponent for _ in [1])\nshape = lambda reward: bonus()",
    ],
)
def test_a_function_that_an_object_holds_reads_the_copy_that_is_played(shaping):
    script = {"env": Paid(), "__name__": "__main__"}
    script["env"].opponent = -1
    exec(shaping, script)  # noqa: S102
    env = gymnasium.wrappers.TransformReward(script["env"], script["shape"])
    compared = sparrer.compare(env, "idle", runs=4)
    assert list(compared.values[0]) == [start % 10 for start in compared.starts]
    assert env.unwrapped.opponent == -1


class Forgetful(Walk):
    def reset(self, seed):
        return super().reset(random.random())


@pytest.mark.parametrize(
    "world", [Forgetful, lambda: gymnasium.wrappers.NormalizeObservation(gymnasium.make("CartPole-v1"))]
)
def test_a_world_that_does_not_repeat_is_found_out(world):
    with pytest.warns(sparrer.SparrerWarning, match="not repeatable"):
        compared = sparrer.compare(world, ["idle", "idle"], runs=6)
    difference = compared.data["paired"][0]["difference"]
    assert not compared.data["repeatable"] and difference["interval"] is None and difference["ci95"] is None
    assert difference["unpaired_interval"][0] < difference["mean"] < difference["unpaired_interval"][1]
    assert "Paired differences" not in compared._repr_html_()
    assert sparrer.compare(Walk, ["idle", "idle"], runs=6).data["repeatable"]


def test_a_world_that_changes_slowly_is_found_out():
    class Curriculum(Paid):
        episodes = 0

        def reset(self, seed=None, options=None):
            Curriculum.episodes += 1
            self.pay = Curriculum.episodes // 10
            return super().reset(seed)

    with pytest.warns(sparrer.SparrerWarning, match="not repeatable"):
        compared = sparrer.compare(Curriculum, ["idle", "idle"], runs=10, threads=1)
    assert not compared.data["repeatable"] and compared.data["paired"][0]["difference"]["interval"] is None


def test_no_score_is_cached_in_a_world_that_does_not_repeat():
    settings = {**QUICK, "training.fresh": False, "search": {"population": 4, "generations": 6, "elites": 4}}
    with pytest.warns(sparrer.SparrerWarning, match="not repeatable"):
        found = sparrer.evolve(Forgetful, "sketch", settings=settings, progress=False)
    assert len(set(found.best_fitness)) == 6 and not found.data["repeatable"]


def test_resuming_notices_a_changed_world():
    world = Paid()
    sparrer.evolve(world, settings=QUICK, out="out", progress=False)
    world.pay = 2.0
    with pytest.raises(sparrer.SparrerError, match="the way that the world plays has changed"):
        sparrer.evolve(world, settings=QUICK, out="out", resume=True, progress=False)


def test_seeds_fit_any_generator_and_hide_their_set():
    class Opposed(Paid):
        def step(self, action):
            return np.zeros(1, np.float32), self.opponent, True, False, {}

    compared = sparrer.compare(Opposed, "idle", runs=200)
    assert compared.starts.max() < 2**31 and set(compared.values[0]) == set(range(10))
    assert (compared.values[0] == compared.starts % 10).all()
    assert sparrer.run(Opposed, "idle", seed=compared.starts[7]).metrics["reward"] == compared.values[0, 7]
    assert sparrer.run(Opposed, "idle", seed=2**40).ticks == 1


def test_a_registered_id_reaches_a_spawned_worker():
    gymnasium.register("Paid-v0", Paid, kwargs={"pay": 3.0}, disable_env_checker=True)
    with spawned() as pool:
        assert sparrer.compare("Paid-v0", "idle", runs=2, executor=pool).results[0].mean == 3
        assert (
            sparrer.compare("Paid-v0", "idle", runs=2, executor=pool, settings={"options.pay": 4}).results[0].mean == 4
        )
    assert sparrer.run("Paid-v0", "idle").metrics["reward"] == 3


@pytest.mark.parametrize("threads", [1, 2])
def test_an_instance_is_made_played_and_closed_on_one_thread(threads):
    made, played, closed = [], set(), []

    class Bound(Walk):
        def __init__(self):
            super().__init__()
            self.database = sqlite3.connect(":memory:")
            made.append(self)

        def reset(self, seed):
            self.database.execute("select 1")
            played.add(self)
            return super().reset(seed)

        def close(self):
            self.database.close()
            closed.append(self)

    assert sparrer.compare(Bound, ["idle", "idle"], runs=40, threads=threads).data["retries"] == 0
    assert sparrer.evolve(Bound, settings=QUICK, threads=threads, progress=False).data["retries"] == 0
    assert sparrer.run(Bound, "idle").data["retries"] == 0
    sparrer.Policy("role walker\ndo move(x)", Bound)
    assert set(made) == played == set(closed) and len(made) <= 2 * threads + 1


def test_the_environments_render():
    for name in ["sparrer/Hunt-v0", "sparrer/Air-v0"]:
        env = gymnasium.make(name, render_mode="rgb_array")
        env.reset(seed=1)
        first = env.render()
        for _ in range(40):
            env.step(env.action_space.sample())
        assert first.shape == (400, 400, 3) and first.dtype == np.uint8 and (env.render() != first).any()
    many = gymnasium.make_vec("sparrer/Hunt-v0", 2, render_mode="rgb_array")
    many.reset(seed=1)
    assert len(many.render()) == 2


def test_numpy_values_are_taken():
    for env in [
        sparrer.parallel_env("duel"),
        gymnasium.make_vec("sparrer/Hunt-v0", 2),
        gymnasium.make("sparrer/Air-v0"),
    ]:
        np.testing.assert_equal(env.reset(seed=np.int64(5))[0], env.reset(seed=5)[0])
    far = "role paid\ngoal near { desire 1; do action0() }\ngoal far { when obs > 1e30; desire 2; do action1() }"
    assert sparrer.run(Paid(seen=np.inf), far).metrics["reward"] == 2
    with pytest.raises(sparrer.SparrerError, match="`obs` is -inf"):
        sparrer.run(Paid(seen=-np.inf), far)


def test_names_that_the_language_has_taken():
    class Clocked(Paid):
        observation_space = spaces.Dict({key: spaces.Box(0, 9, (1,)) for key in ["time", "not", "min"]})

        def reset(self, seed=None, options=None):
            return {key: np.full(1, 7, np.float32) for key in self.observation_space}, {}

    brain = "role clocked\ngoal g { when obs_time == 7 and obs_not == min and time < dt; desire 1; do action1() }"
    assert sparrer.run(Clocked, brain).metrics["reward"] == 2
    assert sparrer.evolve(Clocked, settings=QUICK, progress=False).held_out[0].mean == 2
    for name, cause in [("not", "a word of the language"), ("true", "a word of the language"), ("time", "already")]:
        with pytest.raises(sparrer.SparrerError, match=cause):
            sparrer.run(Paid, "idle", settings={"options.sensors": [name]})


def test_each_result_has_its_warnings_and_shows_them_each_time():
    broken = "role walker\ndo move(0 / (x - x))"
    calls = [
        lambda: sparrer.run(Walk, broken),
        lambda: sparrer.compare(Walk, broken, runs=2),
        lambda: sparrer.explain(broken, Walk, runs=2),
    ]
    for call in calls * 2:
        with warnings.catch_warnings(record=True) as shown:
            warnings.simplefilter("default")
            results = [call(), call()]
        assert [str(warning.message) for warning in shown] == results[0].warnings + results[1].warnings
        assert "not finite" in results[1].warnings[0] and shown[0].filename == __file__
    with pytest.warns(sparrer.SparrerWarning, match="not finite"):
        assert sparrer.Policy(broken, Walk)({"x": 1.0}) == []


def test_retries_are_counted_here_and_on_workers():
    Path("trouble").write_text("raise once")
    with pytest.warns(sparrer.SparrerWarning, match="1 episode failed .* the simulator fell over"):
        assert sparrer.compare(Walk, ["idle", "idle"], runs=3, threads=1).data["retries"] == 1

    class Homesick(Walk):
        def reset(self, seed):
            if multiprocessing.parent_process() and not Path(f"{seed}").exists():
                Path(f"{seed}").touch()
                raise OSError("not at home")
            return super().reset(seed)

    with spawned() as pool, pytest.warns(sparrer.SparrerWarning, match="4 episodes failed"):
        # One more start shows whether it repeats.
        assert sparrer.compare(Homesick, "idle", runs=3, executor=pool).data["retries"] == 4


def test_a_lander_that_pulses_its_engine_does_not_dither():
    pulsing = "role cartpole\ngoal left { desire 1; do action0() }\ngoal right { when obs2 + obs3 > 0; desire 2; do action1() }"
    episode = sparrer.run("CartPole-v1", pulsing)
    assert episode.metrics["agent.goal_switches"] > 100 and episode.warnings == []


def test_a_table_of_brains_that_were_given_as_text_is_in_line():
    rows = repr(sparrer.compare(Walk, ["role walker\ndo move(-x)", "idle"], runs=3)).split("\n")[3:6]
    assert rows[1].split()[0] == "brain.spar" and len({len(row) for row in rows}) == 1
