"""The commands as functions. Each argument is the flag of that name, and `settings` is `--set`.

A scenario is a built-in name, a TOML file, a Gymnasium id or environment, a `World`, or a class or function that makes one.
An executor is any of `concurrent.futures`, or a Dask client; `slots` says how many jobs it runs at once, if it cannot tell.
"""

import functools
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from ._arguments import Brain, Command, OnProgress, Settings, assignments
from ._errors import SparrerError, warn
from ._results import Check, Comparison, Episode, Evolution, Explanation, Imitation

File = str | os.PathLike[str]
Cast = Brain | Mapping[str, Brain] | None
Tactic = str | Mapping[str, str] | None


def _listed(given: File | Sequence[File] | None) -> list[File]:
    return [given] if isinstance(given, str | os.PathLike) else list(given or [])


def _without_report(text: str) -> str:
    return text.removesuffix("\nwrote report.html")


def check(brain: Brain, scenario: Any = None, *, settings: Settings = None, role: File | None = None) -> Check:
    """Checks a brain, a scenario or an experiment. A brain for your own world needs that as `scenario`, or its `role`."""
    with Command("check") as command:
        command.operands(command.brain(brain))
        command.flags(scenario=None if scenario is None else command.world(scenario), set=list(assignments(settings)))
        command.flags(role=role)
        return Check(*command.run())


def run(
    scenario: Any,
    brain: Cast = None,
    *,
    tactic: Tactic = None,
    settings: Settings = None,
    seed: int = 1,
    record: File | Sequence[File] | None = None,
    trace: bool = False,
) -> Episode:
    """Plays one episode. `brain` and `tactic` are for the first side, or are dicts by side or seat."""
    given = list(assignments(settings))

    def play(own_file: str | None, record: list[File]) -> tuple[Any, str, str | None]:
        with Command("run") as command:
            command.operands(command.world(scenario))
            command.cast(brain, tactic)
            command.flags(set=given, seed=seed, record=[*record, own_file and command.folder / own_file])
            data, text = command.run()
            return data, text.removesuffix(f"wrote {own_file}\n"), own_file and command.read(own_file)

    @functools.cache
    def page() -> str | None:
        try:
            again, _, replay = play("replay.html", [])
        except SparrerError:
            # A world of your own has no replay.
            return None
        # Its files may have been edited since.
        return replay if again["digest"] == data["digest"] else None

    data, text, table = play("trace.csv" if trace else None, _listed(record))
    return Episode(data, text, page, table)


def compare(
    scenario: Any,
    brains: Brain | Sequence[Brain],
    *,
    runs: int = 100,
    side: str | None = None,
    others: Mapping[str, Brain] | None = None,
    tactic: Tactic = None,
    metric: str | None = None,
    settings: Settings = None,
    seed: int = 1,
    threads: int | None = None,
    executor: Executor | None = None,
    slots: int | None = None,
    progress: OnProgress = False,
) -> Comparison:
    """Plays each brain on the same starts. The last is the baseline, and `others` casts other sides."""
    with Command("compare") as command:
        command.operands(command.world(scenario), *map(command.brain, _listed(brains)))
        command.cast(others, tactic)
        command.flags(runs=runs, side=side, metric=metric, set=list(assignments(settings)), seed=seed)
        command.flags(threads=threads, report=command.folder / "report.html")
        data, text = command.run(progress, executor, slots)
        return Comparison(data, _without_report(text), command.read("report.html"))


def evolve(
    experiment: Any = None,
    brain: Brain | None = None,
    *,
    out: File | None = None,
    resume: bool = False,
    baseline: Brain | None = None,
    first_population: Brain | Sequence[Brain] | None = None,
    settings: Settings = None,
    seed: int | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    slots: int | None = None,
    progress: OnProgress = True,
) -> Evolution:
    """Fills the holes of `brain`. `experiment` is a built-in name, a TOML file, or a world of your own."""
    with Command("evolve") as command:
        command.operands(*([] if experiment is None else [command.world(experiment)]))
        command.cast(brain, None)
        named = {} if baseline is None else {"baseline": command.brain(baseline)}
        command.flags(set=[*assignments(settings), *assignments(named)], out=out, resume=resume, seed=seed)
        command.flags(threads=threads, **{"from": [command.brain(first) for first in _listed(first_population)]})
        return Evolution(*command.run(progress, executor, slots))


def explain(
    brain: Brain,
    scenario: Any = None,
    *,
    runs: int = 50,
    side: str | None = None,
    others: Mapping[str, Brain] | None = None,
    tactic: Tactic = None,
    metric: str | None = None,
    settings: Settings = None,
    seed: int = 1,
    threads: int | None = None,
    executor: Executor | None = None,
    slots: int | None = None,
    progress: OnProgress = False,
) -> Explanation:
    """Says what a brain does, and which of its parts matter."""
    with Command("explain") as command:
        command.operands(command.brain(brain))
        command.cast(others, tactic)
        command.flags(scenario=None if scenario is None else command.world(scenario), runs=runs, side=side)
        command.flags(metric=metric, set=list(assignments(settings)), seed=seed)
        command.flags(threads=threads, report=command.folder / "report.html")
        data, text = command.run(progress, executor, slots)
        return Explanation(data, _without_report(text), command.read("report.html"))


def imitate(
    demos: File | Sequence[File],
    brain: Brain,
    *,
    out: File | None = None,
    scenario: Any = None,
    role: Any = None,
    side: str | None = None,
    settings: Settings = None,
    seed: int = 1,
    threads: int | None = None,
    progress: OnProgress = True,
) -> Imitation:
    """Fills the holes of `brain` from recordings or tables."""
    with Command("imitate") as command:
        command.operands(*(os.fspath(demo) for demo in _listed(demos)))
        command.cast(brain, None)
        command.flags(scenario=None if scenario is None else command.world(scenario), out=out, side=side)
        command.flags(role=None if role is None else command.world(role))
        command.flags(set=list(assignments(settings)), seed=seed, threads=threads)
        return Imitation(*command.run(progress))


def import_tree(
    tree: object,
    role: Any,
    names: Mapping[str, str] | None = None,
    *,
    action: str | None = None,
    subpopulation: int | None = None,
    trees: Sequence[int] = (),
) -> str:
    """A brain's text, from a DEAP individual or a tree as DEAP or ECJ prints it. `role` may be a world of your own."""
    with Command("import") as command:
        command.operands(os.fspath(tree) if isinstance(tree, os.PathLike) else command.file(str(tree), "tree", ".txt"))
        meanings = [f"{name} = {meaning}" for name, meaning in (names or {}).items()]
        command.flags(role=command.world(role), action=action, name=meanings)
        command.flags(subpopulation=subpopulation, tree=[str(number) for number in trees])
        data, _ = command.run()
        warn(data["warnings"])
        brain: str = data["brain"]
        return brain
