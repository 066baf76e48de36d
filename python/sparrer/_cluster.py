"""Hands a command's jobs to a `concurrent.futures` executor."""

import os
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any

from . import _core, _worlds


def work(job: str, given: _worlds.Given) -> str:
    _worlds.adopt(given)
    return _core.work(job)


class Cluster:
    """The executor may also be a Dask client. `slots` is how many jobs it runs at once, if it is known."""

    def __init__(self, executor: Any, slots: int | None, given: _worlds.Given) -> None:
        client = executor if hasattr(executor, "get_executor") else getattr(executor, "_client", None)
        # Dask would otherwise hash each job, to merge equal ones.
        self._executor: Executor = client.get_executor(pure=False) if client is executor else executor
        if not hasattr(self._executor, "submit"):
            raise TypeError(f"executor must be a concurrent.futures executor or a Dask client, not {executor!r}")
        self._client = client if hasattr(client, "nthreads") else None
        self._slots: int = slots or getattr(executor, "_max_workers", 0)
        self._given = given
        self._running: set[Future[str]] = set()

    def slots(self) -> int:
        found = self._slots or (self._client and sum(self._client.nthreads().values()))
        return found or os.cpu_count() or 1

    def submit(self, jobs: list[str], replies: Any) -> None:
        for place, job in enumerate(jobs):
            try:
                future = self._executor.submit(work, job, self._given)
            except Exception as error:  # noqa: BLE001  (the waiting command reports it)
                replies.send(place, False, f"{type(error).__name__}: {error}")
                return
            self._running.add(future)
            future.add_done_callback(partial(self._reply, replies, place))

    def _reply(self, replies: Any, place: int, future: "Future[str]") -> None:
        self._running.discard(future)
        if future.cancelled():
            replies.send(place, False, "it was cancelled")
        elif error := future.exception():
            replies.send(place, False, f"{type(error).__name__}: {error}")
        else:
            replies.send(place, True, future.result())

    def cancel(self) -> None:
        for future in list(self._running):
            future.cancel()
