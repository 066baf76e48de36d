"""Copies a user's world as it stands, for an episode here or for a worker."""

import copy
import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import CellType, CodeType, FunctionType
from typing import Any

import cloudpickle

from ._errors import SparrerError


def _is_rebuilt(value: object) -> bool:
    """Gymnasium's `EzPickle` copies an object by calling its constructor again, which loses every later change."""
    return "gymnasium" in sys.modules and isinstance(value, sys.modules["gymnasium"].utils.EzPickle)


def _within(value: Any, seen: set[int]) -> Iterator[Any]:
    if id(value) in seen or isinstance(value, type | type(sys)):
        return
    seen.add(id(value))
    yield value
    held = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    for part in [*held, *getattr(value, "__dict__", {}).values()]:
        if not isinstance(part, int | float | str):
            yield from _within(part, seen)


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _globals_read(function: FunctionType) -> dict[str, Any]:
    return {name: function.__globals__[name] for name in _names(function.__code__) & function.__globals__.keys()}


def _read_by(function: FunctionType) -> Iterator[Any]:
    yield from _globals_read(function).values()
    yield from function.__defaults__ or ()
    yield from (function.__kwdefaults__ or {}).values()
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not yet assigned
            yield cell.cell_contents


def _readers(parts: list[Any]) -> list[FunctionType]:
    """The functions that a world holds, and those that they call, which read a part of that world."""
    functions = [part for part in parts if isinstance(part, FunctionType)]
    for function in functions:
        called = [value for value in _read_by(function) if isinstance(value, FunctionType)]
        functions += {value for value in called if value.__globals__ is function.__globals__} - set(functions)
    copies = {id(part) for part in parts if not isinstance(part, FunctionType | None)}
    readers: list[FunctionType] = []
    while more := [one for one in functions if id(one) not in copies and copies & set(map(id, _read_by(one)))]:
        readers += more
        copies.update(map(id, more))
    return readers


def _unbound(function: FunctionType) -> FunctionType:
    cells = tuple(CellType() for _ in function.__closure__ or ())
    return FunctionType(function.__code__, dict(function.__globals__), function.__name__, None, cells)


def _bind(function: FunctionType, memo: dict[int, Any]) -> None:
    def own(value: Any) -> Any:
        return memo.get(id(value), value)

    twin = own(function)
    vars(twin).update(vars(function))
    twin.__globals__.update({name: own(value) for name, value in _globals_read(function).items()})
    twin.__defaults__ = tuple(map(own, function.__defaults__ or ()))
    twin.__kwdefaults__ = {name: own(value) for name, value in (function.__kwdefaults__ or {}).items()}
    for cell, old in zip(twin.__closure__ or (), function.__closure__ or (), strict=True):
        with suppress(ValueError):
            cell.cell_contents = own(old.cell_contents)


def copied(world: Any) -> Any:
    try:
        parts = list(_within(world, set()))
        # `deepcopy` shares functions, so `lambda reward: reward + env.state[0]` would read the world that is not played.
        rebuilt, readers = [part for part in parts if _is_rebuilt(part)], _readers(parts)
        memo: dict[int, Any] = {id(part): object.__new__(type(part)) for part in rebuilt}
        # These cannot be copied, and only serve to render.
        memo.update({id(part): part for part in parts if type(part).__module__.partition(".")[0] == "pygame"})
        memo.update({id(function): _unbound(function) for function in readers})
        for part in rebuilt:
            vars(memo[id(part)]).update(copy.deepcopy(vars(part), memo))
        twin = copy.deepcopy(world, memo)
        for function in readers:
            _bind(function, memo)
        return twin
    except Exception as error:  # noqa: BLE001  (an object may refuse in any way)
        raise SparrerError(
            f"this object cannot be copied as it stands ({error}); pass a function that makes it and sets it up"
        ) from None


def _restore(value: object, state: dict[str, Any]) -> None:
    vars(value).update(state)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if _is_rebuilt(value):
            return object.__new__, (type(value),), vars(value), None, None, _restore
        return super().reducer_override(value)


def pickled(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()
