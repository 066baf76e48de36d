"""Turns Python values into a method's request, and sends it."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any, NamedTuple

from . import _core, _lookup
from ._cluster import Cluster
from ._errors import SparrerError
from ._task import Printer, Progress, finish

#: A built-in name, a file, a brain's text, or the result of `evolve`, `exploit` or `imitate`.
Brain = str | os.PathLike[str]
#: Or, in a Python world, a policy of your own: a function, a class, or an object with `predict`.
Player = Brain | object
#: By dotted key, or in nested dicts.
Settings = Mapping[str, Any] | None
Cast = Player | Mapping[str, Player] | None
Tactic = str | Mapping[str, str] | None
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
            yield f"{table}{key}={as_json(value)}"


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=lambda v: v.tolist() if hasattr(v, "tolist") else os.fspath(v))


class Answer(NamedTuple):
    data: dict[str, Any]
    text: str
    page: str | None


class Call(ExitStack):
    """Makes the parts of one request. While it is entered, the worlds that were given as objects have names."""

    def __init__(self) -> None:
        super().__init__()
        self._texts = 0

    def world(self, world: Any) -> str | None:
        return None if world is None else self.enter_context(_lookup.named(world))

    def brain(self, brain: Player) -> dict[str, str]:
        """A text or a policy gets a name that no other brain has."""
        if not isinstance(brain, str | os.PathLike):
            if not (callable(brain) or hasattr(brain, "predict")):
                raise TypeError(f"a brain is a name, a file, a text or a policy, not {brain!r}")
            return {"name": self.enter_context(_lookup.named(brain, is_policy=True))}
        if not is_text(brain):
            return {"name": os.fspath(brain)}
        self._texts += 1
        name = f"brain{self._texts if self._texts > 1 else ''}.spar"
        return self.brain(brain) if os.path.exists(name) else {"name": name, "text": str(brain)}

    def cast(self, given: Cast) -> list[dict[str, str | None]]:
        """Brains or tactics, each with its side if it has one."""
        by_side: Mapping[Any, Player] = given if isinstance(given, Mapping) else {} if given is None else {None: given}
        return [{"side": side, **self.brain(own)} for side, own in by_side.items()]

    def staging(self, scenario: Any, brain: Cast, tactic: Tactic, settings: Settings, seed: int) -> dict[str, Any]:
        cast = {"brain": self.cast(brain), "tactic": self.cast(tactic)}
        return {"scenario": self.world(scenario), **cast, "set": list(assignments(settings)), "seed": seed}


def send(
    method: str,
    request: dict[str, Any],
    progress: OnProgress = False,
    threads: int | None = None,
    executor: Any = None,
    slots: int | None = None,
    *,
    wants_page: bool = False,
) -> Answer:
    cluster = None if executor is None else Cluster(executor, slots)
    count = None if threads is None else max(threads, 0)
    task = _core.Task.call(as_json({method: request}), count, cluster.slots() if cluster else 0, wants_page)
    printer = Printer()
    try:
        printed, text, page = finish(task, cluster, printer if progress is True else progress or None)
    finally:
        printer.clear()
    data = json.loads(printed)
    if not data["ok"]:
        raise SparrerError(text, data["errors"])
    return Answer(data, text, page)
