import json
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
from conftest import COMMAND, QUICK, command

import sparrer

pytestmark = pytest.mark.filterwarnings("ignore::sparrer.SparrerWarning")
WORLD = f"program:{shlex.quote(sys.executable)} -S counter.py"
SCENARIO = "game/count.toml"
TWICE = "role adder\ndo sequence { add(1); add(10); add(100) }"


def until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] == "Z"
    except OSError:
        return True


@pytest.fixture(autouse=True)
def a_game_that_leaves_no_process_behind(in_an_empty_folder):
    Path("game").mkdir()
    shutil.copy(Path(__file__).with_name("counter.py"), "game")
    Path(SCENARIO).write_text(f"world = {json.dumps(WORLD)}\n")
    pids = Path("game/pids").absolute()
    yield
    until(lambda: all(map(is_gone, pids.read_text().split())))


def test_a_program_starts_in_its_scenarios_folder_and_statuses_outlast_anothers_turn():
    assert sparrer.run(SCENARIO, TWICE, seed=2).metrics["total"] == 2 + 111
    assert "meets the contract" in str(sparrer.check_world(SCENARIO, settings={"options.batch": 4}))
    batched, alone = (sparrer.compare(SCENARIO, [TWICE, "idle"], runs=9, settings={"options.batch": n}) for n in (4, 1))
    assert (batched.values == alone.values).all() and (alone.values[0] - alone.values[1] == 111).all()


def test_a_search_needs_only_the_scenario_and_its_folder_runs_from_anywhere(monkeypatch):
    found = sparrer.evolve(SCENARIO, out="found", settings=QUICK, progress=False)
    assert found.held_out[0].mean > found.held_out[1].mean
    monkeypatch.chdir("found")
    command("evolve", "--resume", "--out=.")
    assert Path("champion.spar").read_text() == found.text


@pytest.mark.parametrize(
    "option, cause",
    [
        ("forgets", "did not go on as its parent did; what a world copies, or saves and loads"),
        ("leaks", "gave one episode alone, and another in a batch"),
    ],
)
def test_the_conformance_test_finds_a_wrong_load_and_a_wrong_batch(option, cause):
    with pytest.raises(sparrer.SparrerError, match=cause):
        sparrer.check_world(SCENARIO, settings={"options": {option: True, "batch": 4}})


@pytest.mark.parametrize("batch", [1, 4])
@pytest.mark.parametrize(
    "trouble, cause",
    [
        ("crash", r"in step 2: the program ended \(exit status: 3\) before it answered `step`"),
        ("hang", "did not end within `timeout_s`"),
        ("chatter", "printed `debug: hello`, which is not a JSON object"),
        ("forget", "for seat 0, the sensor `total` was not set"),
        ("misspell", r"in `episodes\[0\].sense`: unknown field `sense`"),
    ],
)
def test_a_program_that_goes_wrong_is_named_with_its_last_output(trouble, cause, batch):
    settings = {
        "options": {"trouble": trouble, "batch": batch},
        "retries": 0,
        "timeout_s": 1 if trouble == "hang" else 60,
    }
    with pytest.raises(sparrer.SparrerError, match=rf"(?s)seed \d+ failed: .*{cause}.*about to go wrong  \[2J"):
        sparrer.compare(SCENARIO, "idle", runs=2, settings=settings)


def test_it_is_started_again_after_a_crash():
    compared = sparrer.compare(SCENARIO, TWICE, runs=3, settings={"options.trouble": "crash once"}, threads=1)
    assert compared.data["retries"] == 1 and compared.values.min() >= 111


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"options.protocol": 2}, "it speaks protocol 2, and this release speaks 1"),
        ({"options.loading": 1000, "timeout_s": 1}, "did not end within `timeout_s`"),
        ({"options.trouble": "short"}, "it gave senses for 0 seats, and has 2"),
        ({"up.brain": "bot:easy"}, "this world has no bots for `up`"),
    ],
)
def test_other_faults_are_named(settings, cause):
    with pytest.raises(sparrer.SparrerError, match=cause):
        sparrer.run(SCENARIO, settings=settings)
    assert "cannot start `no-such-game`" in command("run", "program:no-such-game", code=1).stderr


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("call", [["compare", SCENARIO, "idle"], ["run", SCENARIO]])
def test_a_program_that_hangs_goes_with_sparrer(how, call):
    words = [COMMAND, *call, "--set=options.trouble=hang", "--set=timeout_s=600"]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as running:
        until(Path("game/hangs").exists)
        running.send_signal(how)
        assert running.wait(30) != 0


def test_only_the_scenario_that_was_named_starts_a_program():
    command("run", SCENARIO, "--record=game/played.jsonl")
    Path("game/other.toml").write_text('world = "program:touch ran"\n')
    played = Path("game/played.jsonl")
    played.write_text(played.read_text().replace(WORLD, "program:touch ran"))
    command("inspect", played)
    with subprocess.Popen([COMMAND, "ui", SCENARIO, "--port=0", "--json"], stdout=subprocess.PIPE) as server:
        address, token = json.loads(server.stdout.readline())["url"].split("?token=")

        def ask(call, **question):
            headers = {"Content-Type": "application/json"}
            try:
                return (
                    urlopen(Request(f"{address}api/{call}?token={token}", json.dumps(question).encode(), headers))
                    .read()
                    .decode()
                )
            except OSError as refusal:
                return refusal.read().decode()

        try:
            assert json.loads(ask("run/start", scenario="count.toml", seed=1))["ok"]
            for scenario, settings in [("other.toml", ""), ("count.toml", 'world = "program:touch ran"')]:
                assert "would run code of your own" in ask("run/start", scenario=scenario, seed=1, settings=settings)
            assert "no such file" in ask("run/start", scenario="program:touch ran", seed=1)
            assert json.loads(ask("run/open", name="played.jsonl"))["ok"]
        finally:
            server.terminate()
    assert not list(Path().rglob("ran"))
