"""Turns Python values into a command's flags, and runs it."""

import json
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from . import _core, _worlds
from ._cluster import Cluster
from ._errors import SparrerError
from ._task import Printer, Progress, finish

#: A built-in name, a file, a brain's text, or the result of `evolve` or `imitate`.
Brain = str | os.PathLike[str]
#: By dotted key, or in nested dicts.
Settings = Mapping[str, Any] | None
OnProgress = bool | Callable[[Progress], object]


def is_text(brain: Brain) -> bool:
    return isinstance(brain, str) and ("\n" in brain or brain.startswith("role "))


def assignments(settings: Settings, table: str = "") -> Iterator[str]:
    """Each as `--set` takes it. JSON's numbers, texts and lists are TOML's too."""
    for key, value in (settings or {}).items():
        if isinstance(value, Mapping):
            yield from assignments(value, f"{table}{key}.")
        elif value is None:
            raise SparrerError(f"the setting `{table}{key}` cannot be None; leave it out")
        else:
            yield f"{table}{key}={json.dumps(value, ensure_ascii=False, default=_plain)}"


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


class Command(ExitStack):
    """While it is entered, it has a folder for the files that texts and reports need."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._words, self._operands = ["sparrer", name], list[str]()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="sparrer-")))

    def world(self, world: Any) -> str:
        return self.enter_context(_worlds.named(world))

    def file(self, text: str, stem: str, suffix: str) -> str:
        number = len(list(self.folder.glob(f"{stem}*"))) + 1
        path = self.folder / f"{stem}{number if number > 1 else ''}{suffix}"
        path.write_bytes(text.encode())
        return str(path)

    def brain(self, brain: Brain) -> str:
        return self.file(str(brain), "brain", ".spar") if is_text(brain) else os.fspath(brain)

    def operands(self, *operands: str) -> None:
        self._operands += operands

    def flags(self, **flags: Any) -> None:
        """A list repeats its flag; `None` and `False` leave it out."""
        for name, values in flags.items():
            for value in values if isinstance(values, list) else [values]:
                if value is not None and value is not False:
                    text = os.fspath(value) if isinstance(value, os.PathLike) else value
                    self._words.append(f"--{name}" if value is True else f"--{name}={text}")

    def cast(self, brain: "Brain | Mapping[str, Brain] | None", tactic: str | Mapping[str, str] | None) -> None:
        self.flags(brain=_by_side(brain, self.brain), tactic=_by_side(tactic, str))

    def run(self, progress: OnProgress = False, executor: Any = None, slots: int | None = None) -> tuple[Any, str]:
        """What `--json` would print, and the text for people."""
        cluster = None if executor is None else Cluster(executor, slots)
        task = _core.Task.call([*self._words, "--", *self._operands], cluster.slots() if cluster else 0)
        printer = Printer()
        try:
            printed, text = finish(task, cluster, printer if progress is True else progress or None)
        finally:
            printer.clear()
        own = f"{self.folder}{os.sep}"
        data, text = json.loads(printed.replace(json.dumps(own, ensure_ascii=False)[1:-1], "")), text.replace(own, "")
        if not data["ok"]:
            raise SparrerError(text, data["errors"])
        return data, text

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8").replace(f"{self.folder}{os.sep}", "")


def _by_side(value: Any, spell: Callable[[Any], str]) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{side}={spell(own)}" for side, own in value.items()]
    return [] if value is None else [spell(value)]
