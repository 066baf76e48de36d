"""Hands a command's jobs to a `concurrent.futures` executor."""

import hashlib
import inspect
import os
import pickle
import sysconfig
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import cloudpickle

from . import _core, _lookup
from ._copies import pickled


def work(job: str, worlds: dict[str, bytes]) -> str:
    for name, world in worlds.items():
        _lookup.adopt(name, hashlib.sha256(world).hexdigest(), partial(pickle.loads, world))
    return _core.work(job)


def _pickled(factory: _lookup.Factory) -> bytes:
    """With the code of a module that is not installed, since a worker may lack it, or have imported an older one."""
    owner = factory.args[0] if isinstance(factory, partial) and factory.args else factory
    module = inspect.getmodule(getattr(owner, "entry_point", getattr(owner, "unwrapped", owner)))
    installed = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
    if module and not (getattr(module, "__file__", None) or installed[0]).startswith(installed):
        cloudpickle.register_pickle_by_value(module)
        try:
            # If its code uses a lock or a connection of the module's, the worker must import it after all.
            with suppress(TypeError, pickle.PicklingError):
                return pickled(factory)
        finally:
            cloudpickle.unregister_pickle_by_value(module)
    return pickled(factory)


class Cluster:
    """The executor may also be a Dask client. `slots` is how many jobs it runs at once, if it is known."""

    def __init__(self, executor: Any, slots: int | None) -> None:
        client = executor if hasattr(executor, "get_executor") else getattr(executor, "_client", None)
        # Dask would otherwise hash each job, to merge equal ones.
        self._executor: Executor = client.get_executor(pure=False) if client is executor else executor
        if not hasattr(self._executor, "submit"):
            raise TypeError(f"executor must be a concurrent.futures executor or a Dask client, not {executor!r}")
        self._client: Any = client
        self._slots: int = slots or getattr(executor, "_max_workers", 0)
        self._worlds: dict[str, bytes] = {}
        self._running: set[Future[str]] = set()

    def slots(self) -> int:
        # If the scheduler is gone, the jobs will say so.
        with suppress(Exception):
            return self._slots or sum(self._client.nthreads().values()) or 1
        return os.cpu_count() or 1

    def submit(self, jobs: list[str], replies: Any) -> None:
        for place, job in enumerate(jobs):
            try:
                future = self._executor.submit(work, job, self._worlds_of(job))
            except Exception as error:  # noqa: BLE001  (the waiting command reports it)
                replies.send(place, False, self._cause(f"{type(error).__name__}: {error}"))
                return
            self._running.add(future)
            future.add_done_callback(partial(self._reply, replies, place))

    def _worlds_of(self, job: str) -> dict[str, bytes]:
        # Threads share this process's worlds, which then need not be fit for pickling.
        if not isinstance(self._executor, ThreadPoolExecutor):
            for name, factory in list(_lookup.made.items()):
                if name not in self._worlds and name in job:
                    self._worlds[name] = _pickled(factory)
        return self._worlds

    def _reply(self, replies: Any, place: int, future: "Future[str]") -> None:
        self._running.discard(future)
        if future.cancelled():
            replies.send(place, False, self._cause("it was cancelled"))
        elif error := future.exception():
            replies.send(place, False, self._cause(f"{type(error).__name__}: {error}"))
        else:
            replies.send(place, True, future.result())

    def _cause(self, told: str) -> str:
        is_lost = getattr(self._client, "status", "running") != "running"
        return "the connection to the Dask scheduler was lost" if is_lost else told

    def cancel(self) -> None:
        for future in list(self._running):
            future.cancel()
