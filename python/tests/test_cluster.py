import json
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import CLOSE_DUEL, COMMAND, QUICK, QUICK_EXPLOIT, QUICK_HUNT, QUICK_LEAGUE, ROOT, command
from distributed import Client, LocalCluster
from worlds import Walk

import sparrer

QUICK_DUEL = {**QUICK, "scenario": "duel", "duration_s": 300, "report.starts": 1}


@pytest.fixture(scope="module")
def dask():
    cluster = LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


def same_results(one, other):
    assert one.champion.read_bytes() == other.champion.read_bytes()
    for key in ("best_fitness", "tuning_fitness", "held_out", "fitness_parts", "sensors_used"):
        assert one.data[key] == other.data[key], key


@pytest.mark.parametrize(
    "experiment, settings",
    [
        ("hunt", QUICK_HUNT),
        ("air", {**QUICK_DUEL, "red.tactic": "aggressive", "blue.param.shot_range": 12}),
        ("hunt-rivals", {**QUICK_HUNT, "sheep.count": 4, "tick_limit": 150, "rival.search.population": 6}),
    ],
)
def test_an_executor_changes_nothing(experiment, settings):
    class Counting(ThreadPoolExecutor):
        jobs = 0

        def submit(self, *arguments):
            self.jobs += 1
            return super().submit(*arguments)

    with Counting(3) as executor:
        spread = sparrer.evolve(experiment, settings=settings, executor=executor, progress=False)
    same_results(spread, sparrer.evolve(experiment, settings=settings, progress=False))
    # Each generation and the test need a job; how many more there are hangs on the champion.
    assert executor.jobs > spread.data["generations"] > 0


def test_parts_that_are_taken_away_reach_the_workers():
    with ThreadPoolExecutor(2) as executor:
        found = [
            sparrer.explain("fighter-paper", "duel", runs=2, metric="duration_s", executor=where)
            for where in (None, executor)
        ]
    assert found[0].parts == found[1].parts and any(part["change"] for part in found[0].parts)


def test_dask_gives_the_same_champion_though_a_worker_is_killed(dask):
    killed = []

    def kill(progress):
        if progress.done == 1 and not killed:
            killed.append(min(dask.run(os.getpid).values()))
            os.kill(killed[0], signal.SIGKILL)

    settings = {**QUICK_DUEL, "search.generations": 5}
    spread = sparrer.evolve("air", settings=settings, executor=dask, progress=kill)
    same_results(spread, sparrer.evolve("air", settings=settings, progress=False))
    dask.wait_for_workers(2)
    assert killed and killed[0] not in dask.run(os.getpid).values()


def pool():
    """In the test's folder, where no worker looks."""
    Path("straight.spar").write_text("role fighter\ndo fly(90 deg, 300 kt)\n")
    shutil.copy(ROOT / "worlds/air/library/brains/fighter.spar", "mine.spar")
    return {"blue.brain": {"of": ["straight.spar", "mine.spar@aggressive"]}, "radar.cone_deg": {"from": 45, "to": 70}}


@pytest.mark.parametrize(
    "call",
    [
        lambda **where: sparrer.exploit("duel", settings=QUICK_EXPLOIT, **where),
        lambda **where: sparrer.exploit("duel", side="red", settings={**QUICK_EXPLOIT, "vary": pool()}, **where),
        lambda **where: sparrer.evolve("air-league", settings=QUICK_LEAGUE, **where),
        lambda **where: sparrer.compare(
            "duel", ["ace", "fighter"], runs=12, settings={**CLOSE_DUEL, "vary": pool()}, **where
        ),
    ],
    ids=["exploit", "exploit of a pool", "league", "compare with a pool"],
)
def test_tricks_leagues_and_drawn_conditions_are_the_same_on_dask(dask, call):
    def outcome(executor):
        data = call(executor=executor, progress=False).data
        brains = {path: path.read_bytes() for path in Path().glob("runs/**/*.spar")}
        shutil.rmtree("runs", ignore_errors=True)
        return {**data, "ticks": 0, "seconds": 0}, brains

    before = dask.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    assert outcome(dask) == outcome(None)
    assert dask.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before


TINY_ROSTER = [
    "size=2",
    "population=8",
    "generations=1",
    "axes=push",
    "training_starts=2",
    "validation_starts=2",
    "test_starts=2",
]


@pytest.mark.parametrize(
    "flags",
    [
        ["compare", "duel", "ace", "fighter", "--runs=3"],
        ["explain", "fighter-paper", "--scenario=duel", "--runs=2"],
        ["verify", "duel", "--runs=3", "--set=red.rules.aloft=self.altitude > 0 m"],
        ["roster", "duel", "--out=found", *(f"--set=roster.{setting}" for setting in TINY_ROSTER)],
    ],
    ids=lambda flags: flags[0],
)
def test_other_commands_take_a_scheduler(dask, flags):
    flags = [*flags, "--set=red.start_nm=15,0", "--set=blue.start_nm=-15,0", "--set=duration_s=60", "--json"]
    before = dask.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    spread = command(*flags, f"--dask={dask.scheduler.address}").stdout
    assert dask.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before
    shutil.rmtree("found", ignore_errors=True)
    assert spread == command(*flags).stdout


def test_the_command_takes_a_scheduler(dask):
    flags = ["evolve", "--set=search.population=20", "--set=search.generations=2", "--set=sheep.count=5"]
    flags += ["--set=validation.starts=2", "--set=test.starts=2", "--set=report.front=0"]
    before = dask.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    command(*flags, "--out=spread", f"--dask={dask.scheduler.address}")
    command(*flags, "--out=local")
    assert Path("spread/champion.spar").read_bytes() == Path("local/champion.spar").read_bytes()
    assert dask.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before


def test_workers_play_a_module_as_it_is_now_though_they_cannot_import_it(dask):
    flags = [
        "--set=search.population=4",
        "--set=search.generations=1",
        "--set=tuning.generations=0",
        "--set=report.front=0",
    ]
    for miss in (1, 2222):
        Path("edited.py").write_text(
            Path(__file__).with_name("worlds.py").read_text().replace("abs(self.x)", str(miss))
        )
        done = command("evolve", "python:edited:Walk", f"--dask={dask.scheduler.address}", "--json", *flags)
        assert json.loads(done.stdout)["best_fitness"] == [miss]


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = command("evolve", f"--dask=tcp://127.0.0.1:{unused.getsockname()[1]}", "--json", code=1)
    assert "cannot use Dask at" in json.loads(done.stdout)["errors"][0]["message"]
    assert not Path("runs").exists()


def test_a_scheduler_that_dies_is_named_with_no_traceback(monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "3s")
    own = ["--host=127.0.0.1", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    scheduler = subprocess.Popen([COMMAND.with_name("dask"), "scheduler", *own], stderr=subprocess.PIPE, text=True)
    try:
        address = next(line for line in scheduler.stderr if "Scheduler at:" in line).split()[-1]
        search = subprocess.Popen([COMMAND, "evolve", f"--dask={address}"], stderr=subprocess.PIPE, text=True)
        next(line for line in search.stderr if line.startswith("evolving"))
    finally:
        scheduler.kill()
        scheduler.communicate()
    printed = search.communicate(timeout=120)[1]
    assert search.returncode == 1 and "Dask scheduler was lost" in printed and "Traceback" not in printed, printed


def test_a_class_that_no_worker_can_import_is_sent_along(dask):
    class Here:
        role = {"sensors": [], "actions": []}
        maximize = "seed"

        def reset(self, seed):
            self.seed = seed
            return {}

        def step(self, actions):
            return None

        def measure(self):
            return {"seed": self.seed}

    compared = sparrer.compare(Here, "idle", runs=9, executor=dask)
    assert compared.values[0].tolist() == compared.starts.tolist()


@pytest.mark.parametrize(
    "trouble, cause", [("raise", r"seed \d+ failed: in step 3: OSError"), ("die", "BrokenProcessPool")]
)
def test_a_workers_trouble_comes_home(trouble, cause):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert (
            sparrer.compare(Walk, "idle", runs=4, executor=executor).values.tolist()
            == sparrer.compare(Walk, "idle", runs=4).values.tolist()
        )
        Path("trouble").write_text(trouble)
        with pytest.raises(sparrer.SparrerError, match=cause):
            sparrer.compare(Walk, "idle", runs=4, executor=executor)
