"""Finds the Python world that a scenario names, and lends instances of it to episodes. The native code calls these."""

import atexit
import ctypes
import dataclasses
import functools
import importlib
import importlib.util
import json
import os
import re
import threading
import time
import traceback
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core
from ._copies import copied
from ._errors import SparrerError
from ._role_world import RoleWorld

if TYPE_CHECKING:
    from ._gym_world import GymWorld

Factory = Callable[..., Any]
Key = tuple[int, int, str, str]
Made = tuple[str, list[str], tuple[str, bool], Callable[[int], "_Episode"]]

#: Worlds that were given as objects, or sent to this worker, by whole name: a token for this very object, and its factory.
_given: dict[str, tuple[str, Factory]] = {}
#: Every world that this process has made by name, and so may have to send to workers.
made: dict[str, Factory] = {}
#: By process, thread, name and options: the token of what made them, and the instances that no episode is using.
#: An instance stays on the thread that made it, as databases and graphics contexts demand.
_idle: "dict[Key, tuple[str, list[RoleWorld | GymWorld]]]" = {}


def require(module: str, extra: str | None = None) -> None:
    if not importlib.util.find_spec(module):
        raise SparrerError(f'this needs {module}; in Sparrer\'s source folder, run: pip install ".[{extra or module}]"')


class _Episode:
    """An instance that fails, or hangs, is never lent again."""

    def __init__(self, world: "RoleWorld | GymWorld", idle: "list[RoleWorld | GymWorld]", seed: int) -> None:
        world.reset(seed)
        self._world, self._idle = world, idle
        self.sense, self.step = world.sense, world.step

    def measure(self) -> list[float]:
        measured = self._world.measure()
        self._idle.append(self._world)
        return measured


def instance(factory: Factory, options: dict[str, Any]) -> "RoleWorld | GymWorld":
    names = {key: options.get(key) for key in ("sensors", "actions")}
    world = factory(**{key: value for key, value in options.items() if key not in names})
    if hasattr(world, "role"):
        if any(names.values()):
            raise ValueError("the options `sensors` and `actions` are for Gymnasium's environments")
        return RoleWorld(world)
    if not hasattr(world, "observation_space"):
        raise TypeError(f"{type(world).__name__} is no Gymnasium environment, and has no `role`")
    if hasattr(world, "single_observation_space"):
        raise TypeError("this is a vector environment; give a single one")
    from ._gym_world import GymWorld

    return GymWorld(world, **names)


def _make(name: str, find: Callable[[], Factory], options: str) -> Made:
    token, factory = _given.get(name) or ("", find())
    made[name] = factory

    def take() -> "tuple[RoleWorld | GymWorld, list[RoleWorld | GymWorld]]":
        key = (os.getpid(), threading.get_ident(), name, options)
        if _idle.setdefault(key, (token, []))[0] != token:
            _close(key)
        _, idle = _idle.setdefault(key, (token, []))
        return idle.pop() if idle else instance(factory, json.loads(options)), idle

    first, idle = take()
    idle.append(first)
    return first.role, list(first.metrics), first.aim, lambda seed: _Episode(*take(), seed)


def _by_id(name: str) -> Factory:
    """It holds all that the id stands for, since a worker may never have registered that."""
    require("gymnasium")
    import gymnasium
    from gymnasium.envs.registration import load_env_creator

    if (spec := gymnasium.registry.get(name)) and isinstance(spec.entry_point, str):
        creator: Any = load_env_creator(spec.entry_point)
        spec = dataclasses.replace(spec, entry_point=creator)
    return functools.partial(gymnasium.make, name) if spec is None else functools.partial(_by_spec, spec)


def _by_spec(spec: Any, **options: Any) -> Any:
    import gymnasium

    # `make` adds the options to the spec that it is given.
    return gymnasium.make(dataclasses.replace(spec, kwargs=dict(spec.kwargs)), **options)


def _by_name(name: str) -> Factory:
    module, _, path = name.partition(":")
    if not path:
        raise ValueError("write python:MODULE:CLASS")
    factory: Any = functools.reduce(getattr, path.split("."), importlib.import_module(module))
    return factory if callable(factory) else functools.partial(copied, factory)


def make_by_id(name: str, options: str) -> Made:
    return _make(f"gymnasium:{name}", functools.partial(_by_id, name), options)


def make_by_name(name: str, options: str) -> Made:
    return _make(f"python:{name}", functools.partial(_by_name, name), options)


def spelled_out(world: "str | os.PathLike[str]") -> str:
    """A bare id, such as `CartPole-v1`, is Gymnasium's unless a file has that name."""
    name = os.fspath(world)
    is_id = re.search(r"-v\d+$", name) and not name.startswith("gymnasium:") and not os.path.exists(name)
    return f"gymnasium:{name}" if is_id else name


def factory_of(world: Any) -> Factory:
    if not isinstance(world, str):
        return world if callable(world) else functools.partial(copied, world)
    kind, _, name = spelled_out(world).partition(":")
    if kind not in ("gymnasium", "python"):
        raise SparrerError(f"`{world}` is no Gymnasium id, and does not begin with `gymnasium:` or `python:`")
    return _by_id(name) if kind == "gymnasium" else _by_name(name)


@contextmanager
def named(world: Any) -> Iterator[str]:
    """The name by which a command finds a world."""
    if isinstance(world, str | os.PathLike):
        yield spelled_out(world)
        return
    owner = world if hasattr(world, "__qualname__") else type(getattr(world, "unwrapped", world))
    name = f"python:{owner.__module__}:{owner.__qualname__}"
    while name in _given:
        name += "+"
    _given[name] = (uuid.uuid4().hex, factory_of(world))
    try:
        yield name
    finally:
        del _given[name]
        made.pop(name, None)


def adopt(name: str, token: str, load: Callable[[], Factory]) -> None:
    if _given.get(name, ("",))[0] != token:
        _given[name] = (token, load())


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
