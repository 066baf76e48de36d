"""Runs the examples, and the manual's `python` blocks and its `$ sparrer` lines in `shell` blocks."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, command

ALL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [page for page in ALL if re.search("```(python|shell)", page.read_text())]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page(page):
    blocks = re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL)
    script = []
    for example in re.findall(r"^cp -r examples/(\w+)/\. \.$", page.read_text(), re.MULTILINE):
        shutil.copytree(ROOT / "examples" / example, ".", dirs_exist_ok=True)
    for language, body in blocks:
        if name := re.match(r"# (\w+\.\w+)\n", body):
            Path(name[1]).write_text(body)
        elif language == "python":
            script.append(body)
    Path("page.py").write_text("\n".join(script))
    subprocess.run([sys.executable, "page.py"], check=True, timeout=300)
    for language, body in blocks:
        for line, expected in (
            re.findall(r"^\$ sparrer (.*)\n((?:[^$].*\n)*)", body, re.MULTILINE) if language == "shell" else []
        ):
            assert " ".join(expected.split()) in " ".join(command(*shlex.split(line)).stdout.split())


def test_the_manuals_brains_pass_gymnasiums_thresholds():
    import gymnasium

    import sparrer

    brains = re.findall(
        r"```text\n# (\S+-v\d): (.*?); (.*?)\n(.*?)```", (ROOT / "docs/figures.md").read_text(), re.DOTALL
    )
    assert len(brains) >= 3
    for name, sensors, actions, brain in brains:
        settings = {"options": {"sensors": sensors.split(), "actions": actions.split()}}
        assert sparrer.check(brain, name, settings=settings).data["nodes"] <= 30
        scores = sparrer.compare(name, brain, runs=100, seed=99, settings=settings).results[0]
        assert scores.mean >= gymnasium.spec(name).reward_threshold, name


def test_the_lift_learns_to_beat_first_come_first_served(capsys):
    runpy.run_path(str(ROOT / "python/examples/lift.py"), run_name="__main__")
    assert float(re.search(r"ratio ([\d.]+)", capsys.readouterr().out)[1]) < 0.9


def test_the_learner_learns(capsys):
    runpy.run_path(str(ROOT / "python/examples/learner.py"), run_name="__main__")
    first, *_, last = map(float, re.findall(r"return (\S+)", capsys.readouterr().out))
    assert last > first + 3
