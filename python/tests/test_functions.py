import _thread
import json
import pickle
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import QUICK_HUNT, command

import sparrer

WOLF = "role wolf\nparam lead = 0 deg\ndo steer(herd.bearing + lead)\n"


def test_each_result_is_the_commands():
    episode = sparrer.run("hunt", WOLF, seed=3, settings={"sheep": {"count": np.int64(5)}}, trace=True)
    printed = json.loads(command("run", "hunt", "--seed=3", "--set=sheep.count=5", "--json").stdout)
    assert (episode.digest, episode.metrics) == (printed["digest"], printed["metrics"])
    assert len(episode.trace["self.x"]) == episode.ticks
    assert np.array_equal(episode.trace["steer.heading"], episode.trace["herd.bearing"])

    compared = sparrer.compare("duel", ["fighter", "fighter-paper"], runs=3, others={"blue": "ace"})
    arguments = ["compare", "duel", "fighter", "fighter-paper", "--runs=3", "--brain=blue=ace", "--json"]
    printed = json.loads(command(*arguments).stdout)
    assert compared.values.tolist() == [result["values"] for result in printed["results"]]
    assert compared.starts.tolist() == printed["starts"]


def test_a_champion_goes_wherever_a_brain_does_and_every_result_shows_a_page():
    heard = []
    found = sparrer.evolve(settings=QUICK_HUNT, progress=heard.append)
    assert [progress.done for progress in heard if progress.message.startswith("generation")] == [1, 2, 3]
    assert found.best_fitness.shape == (3,) and found.champion.parent.name == "hunt-seed1"
    small = {"sheep.count": 8, "tick_limit": 600}
    compared = sparrer.compare("hunt", found, runs=4, settings=small)
    assert np.array_equal(compared.values[0], found.held_out[0].values)
    assert sparrer.check(found).holes == 1
    assert sparrer.check("idle", role="sheep").role == "sheep"

    explained = sparrer.explain(WOLF, runs=2, settings=small)
    assert explained.sensors_used == ["herd.bearing"]
    episode = sparrer.run("hunt", settings=small, record="shown.csv")
    tiny = {"search": {"population": 60, "generations": 2}, "repairs": 0}
    copied = sparrer.imitate("shown.csv", "wolf-sketch", out="copy", settings=tiny, progress=False)
    assert copied.agreement > 0.95
    for result in (found, compared, explained, episode, copied):
        assert result._repr_html_().startswith("<iframe sandbox") and "&lt;!DOCTYPE html&gt;" in result._repr_html_()
        assert "sparrer-" not in repr(result)
        assert pickle.loads(pickle.dumps(result)).data == result.data


def test_a_brain_given_as_text_needs_no_file_and_is_not_taken_for_one(monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "no such folder")
    Path("brain.spar").write_text("role wolf\ndo steer(0 deg)\n")
    small = {"sheep.count": 8, "tick_limit": 600}
    compared = sparrer.compare("hunt", [WOLF, "brain.spar", "chaser"], runs=2, settings=small)
    assert [result.brain for result in compared.results] == ["brain2.spar", "brain.spar", "chaser"]
    assert compared.values[0].tolist() == compared.values[2].tolist() != compared.values[1].tolist()
    assert sparrer.run("hunt", WOLF, settings=small)._repr_html_()

    sketch, first = (f"role wolf\ndo steer(evolve({code}))\n" for code in ("0 deg", "herd.bearing"))
    found = sparrer.evolve("hunt", sketch, baseline=WOLF, first_population=first, settings=QUICK_HUNT, out="one")
    assert [Path("one", name).read_text() for name in ("sketch.spar", "baseline.spar")] == [sketch, WOLF]
    assert sparrer.evolve("one/experiment.toml", progress=False).text == found.text


def test_an_error_is_an_exception_with_its_place():
    with pytest.raises(sparrer.SparrerError, match="did you mean `herd.bearing`") as raised:
        sparrer.check("role wolf\ndo steer(herd.baering)")
    assert [raised.value.errors[0][key] for key in ("file", "line", "column")] == ["brain.spar", 2, 10]
    with pytest.raises(sparrer.SparrerError, match="--runs"):
        sparrer.compare("hunt", "chaser", runs=0)
    with pytest.raises(sparrer.SparrerError, match="`seed`"):
        sparrer.run("hunt", seed=-1)
    with pytest.raises(sparrer.SparrerError, match="no such file"):
        sparrer.run("--help")


def test_a_panic_is_an_ordinary_exception():
    # No input of a user's is known to cause one, so this breaks a job on its way.
    class Meddler:
        def submit(self, work, job, worlds):
            job = json.loads(job)
            job["starts"][0][0] = 99
            return pool.submit(work, json.dumps(job), worlds)

    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool, pytest.raises(sparrer.SparrerError, match="panicked"):
        sparrer.compare("hunt", "chaser", runs=1, executor=Meddler())


def test_ctrl_c_stops_a_search_that_can_then_go_on_and_python_runs_meanwhile():
    def interrupt():
        # This thread could not get here if the search held the GIL.
        while not Path("out/checkpoint.json").exists():
            time.sleep(0.01)
        _thread.interrupt_main()

    # A job in the background inherits an ignored SIGINT, and the search would then never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        sparrer.evolve(out="out", settings={**QUICK_HUNT, "search.generations": 100_000}, progress=False)
    done = len(json.loads(Path("out/checkpoint.json").read_text())["state"]["history"])
    longer = {**QUICK_HUNT, "search.generations": done + 1}
    resumed = sparrer.evolve(out="out", resume=True, settings=longer, progress=False)
    assert resumed.text == sparrer.evolve(settings=longer, progress=False).text


def test_a_policy_acts_as_the_brain_does_in_its_world():
    trace = sparrer.run("hunt", "raider", settings={"tick_limit": 50}, trace=True).trace
    policy = sparrer.Policy("raider")
    sensors = sparrer.check("raider").sensors_used
    steered = [policy({name: trace[name][tick] for name in sensors})[0].arguments[0] for tick in range(50)]
    assert steered == trace["steer.heading"].tolist()

    copied = pickle.loads(pickle.dumps(sparrer.Policy(WOLF, params={"lead": "1 rad"})))
    assert copied({"herd.bearing": 0.5}) == [sparrer.Action("steer", [1.5])]
    with pytest.raises(sparrer.SparrerError, match="`herd.bearing` was not set"):
        sparrer.Policy(WOLF)({"self.x": 1})
    with pytest.raises(sparrer.SparrerError, match="did you mean `herd.bearing`"):
        sparrer.Policy(WOLF)({"herd.baering": 1})


def test_a_policy_hears_of_an_actions_end():
    role = {"name": "door", "sensors": [], "actions": ["open", "close"]}
    policy = sparrer.Policy("role door\ndo sequence { open(); close() }", role)
    assert [policy({})[0].name for _ in range(2)] == ["open", "open"]
    policy({})[0].status = "completed"
    assert (policy({})[0].name, policy.goal) == ("close", "main")
