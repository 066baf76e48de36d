"""Makes the Python world that a scenario names, and lends instances of it to episodes. The native code calls these."""

import atexit
import ctypes
import json
import os
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import _core, _lookup
from ._class_world import ClassWorld
from ._errors import SparrerError
from ._states import Game, as_json

Key = tuple[int, int, str, str]

#: By process, thread, name and options: the token of what made them, and the instances that no episode is using.
#: An instance stays on the thread that made it, as databases and graphics contexts demand.
_idle: dict[Key, tuple[str, list[Game]]] = {}


def instance(factory: _lookup.Factory, options: dict[str, Any]) -> Game:
    names = {key: options.get(key) for key in ("sensors", "actions")}
    world = factory(**{key: value for key, value in options.items() if key not in names})
    if hasattr(world, "role") or not hasattr(world, "observation_space") and hasattr(world, "sides"):
        if any(names.values()):
            raise ValueError("the options `sensors` and `actions` are for environments, which have spaces")
        return ClassWorld(world)
    if hasattr(world, "possible_agents"):
        from ._zoo_world import TurnWorld, ZooWorld

        return (TurnWorld if hasattr(world, "agent_iter") else ZooWorld)(world, **names)
    if not hasattr(world, "observation_space"):
        raise TypeError(
            f"{type(world).__name__} is no Gymnasium or PettingZoo environment, and has no `role` or `sides`"
        )
    from ._gym_world import GymWorld, VectorWorld

    return (VectorWorld if hasattr(world, "single_observation_space") else GymWorld)(world, **names)


def make(kind: str, variant: str, options: str) -> tuple[str, Callable[[], tuple[Game, list[Game]]]]:
    """Its description, and a function that gives an instance with the list that this goes back to."""
    name = f"{kind}:{variant}"
    token, factory = _lookup.given.get(name) or ("", _lookup.FINDERS[kind](variant))
    _lookup.made[name] = factory

    def lend() -> tuple[Game, list[Game]]:
        key = (os.getpid(), threading.get_ident(), name, options)
        if _idle.setdefault(key, (token, []))[0] != token:
            _close(key)
        _, idle = _idle.setdefault(key, (token, []))
        return idle.pop() if idle else instance(factory, json.loads(options)), idle

    first, idle = lend()
    idle.append(first)
    return as_json(first.description), lend


def _close(key: Key) -> None:
    _, idle = _idle.pop(key, ("", []))
    while idle:
        # A simulator that cannot be closed must not cost a finished search its result.
        with suppress(Exception):
            getattr(idle.pop().world, "close", lambda: None)()


def close_own() -> None:
    """Those of this thread."""
    for key in [key for key in list(_idle) if key[:2] == (os.getpid(), threading.get_ident())]:
        _close(key)


def close_idle() -> None:
    """Those that are left over, such as an executor's threads have kept."""
    for key in [key for key in list(_idle) if key[0] == os.getpid()]:
        _close(key)


def describe(error: BaseException) -> str:
    """With the innermost place that is not Sparrer's own."""
    own = Path(__file__).parent
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).parent != own]
    if not frames or frames[-1].filename.startswith("<frozen"):
        return str(error) if isinstance(error, SparrerError | ValueError) else f"{type(error).__name__}: {error}"
    return f"{type(error).__name__}: {error} (in {frames[-1].name}, {frames[-1].filename}:{frames[-1].lineno})"


def interrupt(thread: int) -> None:
    """The thread gets an exception when it next runs Python code, which ends an endless loop."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))


@atexit.register
def _let_interrupted_threads_end() -> None:
    # One that woke while Python shuts down would abort the process.
    until = time.monotonic() + 2
    while _core.threads_inside() and time.monotonic() < until:
        time.sleep(0.01)
