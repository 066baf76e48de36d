"""The schemas for editors, under a real validator, must agree with the program."""

import functools
import json
import re
from pathlib import Path

import pytest
import tomllib
from conftest import ROOT, command
from jsonschema import Draft7Validator

import sparrer

FILES = sorted([*ROOT.glob("worlds/*/library/*/*.toml"), *ROOT.glob("tests/fixtures/**/*.toml")])


@functools.cache
def validator(name):
    schema = json.loads(command("schema", name).stdout)
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def faults(text):
    file = tomllib.loads(text)
    built_in = ("hunt", "ground", "air")
    name = "experiment" if "scenario" in file else file["world"] if file["world"] in built_in else "own-world"
    return [error.message for error in validator(name).iter_errors(file)]


def test_every_built_in_fixture_and_example_passes():
    pages = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    examples = re.findall(r"```toml\n(# \w+\.toml\n.*?)```", pages, re.DOTALL)
    assert len(FILES) > 20 and len(examples) > 4
    for text in [*(file.read_text() for file in FILES), *examples]:
        assert faults(text) == [], text


@pytest.mark.parametrize(
    ("line", "fits"),
    [
        ("radar.range_nm = 50", True),
        ("radar.rang_nm = 50", False),
        ("radar.range_nm = 501", False),
        ("radar.range_nm = 'far'", False),
        ("duration = 1", False),
        ("format = 2", False),
        ("red.count = 1.5", False),
        ("red.skill = 'novice'", True),
        ("red.skill = 'ace'", False),
        ("red.skill = ['novice', 'ace']", False),
        ("red.start_nm = [1]", False),
        ("red.start_nm = 1", False),
        ("red.2.param.bingo = 0.5", True),
        ("red.2.count = 1", False),
        ("red.0.brain = 'ace'", False),
        ("red.rules.a = { on = 'fire', holds = 'true' }", True),
        ("red.rules.a = { on = 'fire' }", False),
        ("red.rules.a = { at = 'fire', holds = 'true' }", False),
    ],
)
def test_a_scenario_passes_only_if_it_runs(line, fits):
    text = f"world = 'air'\nduration_s = 1\n{line}"
    Path("file.toml").write_text(text)
    assert (faults(text) == []) == fits
    command("run", "file.toml", code=0 if fits else 1)


@pytest.mark.parametrize(
    "line",
    [
        "search.populaton = 9",
        "training.starts = 0",
        "training.scenario.tick_limt = 9",
        "minimize = {}",
        "minimize.time = { weight = 2 }",
        "rival.search.generations = 2",
    ],
)
def test_a_wrong_experiment_fails_both(line):
    text = "scenario = 'hunt'\nbrain = 'wolf-sketch'\n"
    assert faults(text) == [] and faults(text + line) != []
    Path("file.toml").write_text(text + line)
    with pytest.raises(sparrer.SparrerError):
        sparrer.evolve("file.toml")


def test_new_links_each_file_to_a_schema_beside_it_and_overwrites_none():
    files = json.loads(command("new", "air", "mine", "--json").stdout)["files"]
    for file in map(Path, files):
        link = re.match(r"(?:# .*\n)*#:schema (.*)\n", file.read_text())[1]
        Draft7Validator(json.loads((file.parent / link).read_text())).validate(tomllib.loads(file.read_text()))
    Path("mine/schemas/air.json").write_text("mine")
    command("new", "duel", "mine")
    assert len(files) == 2 and Path("mine/schemas/air.json").read_text() == "mine"
