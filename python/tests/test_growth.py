"""Brains that are grown with no sketch, or distilled from a teacher, for other people's games."""

import csv
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import sparrer

BRIEF = {"report": {"front": 0, "starts": 1}, "test.starts": 20}
FEW_TREES = {"search": {"population": 50, "generations": 2}, "repairs": 0, "tuning.generations": 0, "test_starts": 10}


class Counted(gymnasium.Wrapper):
    steps = 0

    def step(self, action):
        Counted.steps += 1
        return self.env.step(action)


def blind_pole():
    """It hides both speeds."""
    space = gymnasium.spaces.Box(-5, 5, (2,))
    return gymnasium.wrappers.TransformObservation(short_pole(), lambda seen: seen[::2], space)


def short_pole():
    return gymnasium.make("CartPole-v1", max_episode_steps=150)


def upright(seen):
    return int(0.05 * seen[1] + seen[2] + 0.3 * seen[3] > 0)


def test_ticks_are_all_the_steps_before_the_test_and_keep_to_the_budget():
    settings = {**BRIEF, "test.starts": 1, "budget.steps": 60_000}
    seen, Counted.steps = [], 0
    note = lambda progress: seen.append((progress.message, Counted.steps))
    found = sparrer.evolve(lambda: Counted(short_pole()), settings=settings, threads=1, progress=note)
    before_the_test = next(steps for message, steps in seen if message.startswith("testing"))
    # The rest are the two episodes that find out whether it repeats.
    assert 0 <= before_the_test - found.data["ticks"] < 100 and before_the_test <= 60_000
    assert found.held_out[0].mean == 150 and found.shape in found.report.read_text()


def test_it_remembers_where_the_senses_hide_the_speeds():
    found = sparrer.evolve(blind_pole, settings={**BRIEF, "budget.steps": 150_000}, threads=1, progress=False)
    assert "memory" in found.text and found.held_out[0].mean > 140


def test_a_pupil_of_a_function_does_as_well_as_it():
    settings = {**FEW_TREES, "rounds": 4, "episodes": 6}
    found = sparrer.imitate(brain=None, teacher=upright, scenario=short_pole, settings=settings, progress=False)
    assert [scores.mean for scores in found.held_out] == [150, 150] and found.agreement > 0.8
    assert found.data["front"] and "What size buys" in found.report.read_text()


def test_a_teacher_of_controls_is_copied_though_they_reach_their_limits():
    settings = {**FEW_TREES, "rounds": 2, "episodes": 4}
    teacher = lambda seen: np.array([-6 * seen[1] - 1.5 * seen[2]])
    found = sparrer.imitate(teacher=teacher, scenario="Pendulum-v1", settings=settings, progress=False)
    texts = [found.text, *(Path(size["path"]).read_text() for size in found.data["front"])]
    assert any("control(-6 * obs1 - 1.5 * obs2)" in text for text in texts), texts


def test_a_pupil_that_asks_for_more_than_a_limit_agrees_with_a_teacher_at_that_limit():
    settings = {**FEW_TREES, "rounds": 1, "episodes": 4}
    pupil = "role pendulum\nparam k = evolve(5) in 4 .. 6\ndo control(if(obs2 > 0, k, -k))"
    teacher = lambda seen: np.array([2.0 if seen[2] > 0 else -2.0])
    found = sparrer.imitate(brain=pupil, teacher=teacher, scenario="Pendulum-v1", settings=settings, progress=False)
    assert found.agreement == 1


class Steep(gymnasium.Env):
    """The best answer is a curve, and a miss costs only at its steep end."""

    observation_space, action_space = gymnasium.spaces.Box(0, 1), gymnasium.spaces.Box(-5, 5)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.left = list(self.np_random.random((11, 1), np.float32))
        return self.left[-1], {}

    def step(self, action):
        (seen,) = self.left.pop()
        return self.left[-1], -float(abs(action[0] - seen**6)) * (seen > 0.9), len(self.left) == 1, False, {}


def test_a_pupil_that_is_too_small_to_copy_its_teacher_catches_up_in_play():
    def score(catch_up):
        settings = {**FEW_TREES, "rounds": 2, "episodes": 8, "max_nodes": 5, "catch_up": catch_up}
        found = sparrer.imitate(teacher=lambda seen: seen**6, scenario=Steep, settings=settings, progress=False)
        return found.held_out[0].mean

    assert score(40) > 0.7 * score(0)


@pytest.mark.parametrize(
    ("teacher", "words"), [(lambda seen: 7, "7, which is no action"), (lambda seen: 1 / 0, "ZeroDivision")]
)
def test_a_teacher_that_fails_is_named(teacher, words):
    with pytest.raises(sparrer.SparrerError, match=f"(?s)teacher.*{words}"):
        sparrer.imitate(teacher=teacher, scenario=short_pole, settings=FEW_TREES, progress=False)


def test_a_table_teaches_a_sum_with_no_sketch():
    rows = np.random.default_rng(1).normal(size=(600, 4)) * [1, 0.5, 0.05, 0.3]
    with open("shown.csv", "w", newline="") as file:
        csv.writer(file).writerows(
            [["obs0", "obs1", "obs2", "obs3", "action"], *([*row, upright(row)] for row in rows)]
        )
    found = sparrer.imitate("shown.csv", role=short_pole, settings=FEW_TREES, progress=False)
    assert found.agreement > 0.97 and found.held_out[0].mean == 150 and "obs0" not in found.text


class Plank(gymnasium.Env):
    """It pays for each step of balance, and a small prize for falling off to the right."""

    observation_space, action_space = gymnasium.spaces.Box(-9, 9, (2,)), gymnasium.spaces.Box(-1, 1)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.state, self.steps = self.np_random.uniform(-0.05, 0.05, 2).astype(np.float32), 0
        return self.state, {}

    def step(self, action):
        tilt, spin = self.state
        spin += 0.1 * (2 * tilt + 2 * float(action[0]))
        self.state, self.steps = np.array([tilt + 0.1 * spin, spin], np.float32), self.steps + 1
        return self.state, 1 + 20.0 * (tilt > 0.5), bool(abs(tilt) > 0.5), self.steps == 200, {}


def test_a_quick_prize_does_not_lure_a_search_away_from_lasting():
    stages, settings = set(), {**BRIEF, "budget.steps": 120_000}
    found = sparrer.evolve(Plank, settings=settings, threads=1, progress=lambda it: stages.add(it.message))
    assert found.held_out[0].mean > 190 and any("extra heat" in stage for stage in stages)


class Icy(gymnasium.Env):
    """Full power pays, but on one start in ten it costs dearly."""

    observation_space = gymnasium.spaces.Box(0, 1, (1,), np.float64)
    action_space = gymnasium.spaces.Box(-1, 1, (1,), np.float64)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.grip = self.np_random.uniform(0.8, 1) if self.np_random.random() > 0.1 else 0.0
        return np.array([self.grip]), {}

    def step(self, action):
        power = float(np.clip(action[0], -1, 1))
        return np.array([self.grip]), power if self.grip else -10 * power**2, True, False, {}


@pytest.mark.parametrize("seed", [1, 4])
def test_a_control_that_matters_on_rare_starts_is_not_tidied_into_a_constant(seed):
    settings = {
        "budget.steps": 5000,
        "growth.shapes": ["sums"],
        "test.starts": 200,
        "report": {"front": 0, "starts": 1},
    }
    found = sparrer.evolve(Icy(), settings=settings, seed=seed, progress=False)
    assert found.held_out[0].mean > 0.7, found.text
