import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("sparrer")
QUICK = {
    "search": {"population": 12, "generations": 3},
    "training.starts": 2,
    "validation": {"finalists": 3, "starts": 4},
    "tuning": {"generations": 1, "population": 4, "starts": 2},
    "test.starts": 4,
    "report": {"front": 1, "starts": 2},
}
QUICK_HUNT = {**QUICK, "sheep.count": 8, "tick_limit": 600}
CLOSE_DUEL = {"red.start_nm": [15, 0], "blue.start_nm": [-15, 0], "duration_s": 120}
QUICK_EXPLOIT = {**CLOSE_DUEL, "exploit": {"episodes": 200, "test_starts": 10}}
QUICK_LEAGUE = {
    **QUICK,
    **CLOSE_DUEL,
    "scenario": "duel",
    "search": {"population": 6, "generations": 2},
    "league": {"rounds": 2, "exploit_episodes": 100, "test_episodes": 100, "starts": 4},
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments, code=0):
    done = subprocess.run([COMMAND, *arguments], capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == code, done.stderr
    return done


def bare_returns(env, policies, seed):
    """Each agent's, in a plain loop over a parallel environment."""
    observations, _ = env.reset(seed=seed)
    returns = dict.fromkeys(env.possible_agents, 0.0)
    while env.agents:
        observations, rewards, *_ = env.step({agent: policies[agent](observations[agent]) for agent in env.agents})
        for agent, reward in rewards.items():
            returns[agent] += reward
    return returns
