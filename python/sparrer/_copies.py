"""Copies a user's world as it stands, for an episode here or for a worker."""

import copy
import io
import sys
from collections.abc import Iterator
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


def copied(world: Any) -> Any:
    try:
        rebuilt = [part for part in _within(world, set()) if _is_rebuilt(part)]
        memo: dict[int, Any] = {id(part): object.__new__(type(part)) for part in rebuilt}
        for part in rebuilt:
            vars(memo[id(part)]).update(copy.deepcopy(vars(part), memo))
        return copy.deepcopy(world, memo)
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
