"""Waits for a native command on Python's own thread, where Ctrl-C, progress and executors are at home."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _core, _worlds
from ._cluster import Cluster
from ._errors import as_sparrer_error

_POLL_S = 0.05
#: A command stops within a moment, unless it waits for a user's world that hangs.
_PATIENCE_S = 3.0


@dataclass(frozen=True)
class Progress:
    """`done` of `total` generations or episodes. A mere note has 0 of 0."""

    done: int
    total: int
    message: str


class Printer:
    """One line that is written over, on a terminal or in a notebook. Notes get lines of their own."""

    def __init__(self) -> None:
        self._width = 0
        self._writes_over = sys.stderr.isatty() or "ipykernel" in sys.modules

    def __call__(self, progress: Progress) -> None:
        self.clear()
        stays = progress.total == 0 or not self._writes_over
        self._width = 0 if stays else len(progress.message)
        print(progress.message, end="\n" if stays else "", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
        self._width = 0


def finish(
    task: _core.Task,
    cluster: Cluster | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    connect: Callable[[str], Cluster] | None = None,
) -> Any:
    """The task's result. Whatever is raised meanwhile stops it first, so that its files are whole and its folder free."""
    try:
        while True:
            with as_sparrer_error():
                kind, *values = task.next(_POLL_S) or ("nothing",)
            if kind == "done":
                return values[0]
            if kind == "progress" and on_progress:
                on_progress(Progress(*values))
            elif kind == "jobs" and cluster:
                cluster.submit(*values)
                task.set_slots(cluster.slots())
            elif kind == "connect" and connect:
                cluster = _connected(task, connect, *values)
    except BaseException:
        task.stop()
        _wait_for_end(task)
        raise
    finally:
        if cluster:
            cluster.cancel()
        _worlds.close_idle()


def _connected(task: _core.Task, connect: Callable[[str], Cluster], address: str, reply: Any) -> Cluster | None:
    try:
        cluster = connect(address)
        task.set_slots(cluster.slots())
    except Exception as error:  # noqa: BLE001  (the waiting command reports it)
        reply.send(0, False, str(error))
        return None
    reply.send(0, True, "")
    return cluster


def _wait_for_end(task: _core.Task) -> None:
    until = time.monotonic() + _PATIENCE_S
    while time.monotonic() < until and (task.next(_POLL_S) or ("nothing",))[0] != "done":
        pass
