"""An observation as a role's sensors. A user may name its numbers, give them units, and group them into things and lists."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from . import _core
from ._spaces import Number, Space, flatten, named, numbers_of

MOST_SENSORS = 197
#: Of an observation whose numbers are grouped.
MOST_NUMBERS = 10_000
#: What a brain reads for an infinite observation: the largest float32, with which it can still calculate.
FAR = float(np.finfo(np.float32).max)
LENGTHS = {"m": 1.0, "km": 1000.0, "cm": 0.01, "ft": 0.3048, "px": 1.0, "tile": 1.0}
TIMES = {"s": 1.0, "ms": 0.001, "min": 60.0}
PLAIN = {"": ("number", 1.0), "bool": ("bool", 1.0), "rad": ("angle", 1.0), "deg": ("angle", math.pi / 180)}


def period_of(key: str, given: Any) -> float | None:
    """In seconds, from a text such as `0.1 s`."""
    if given is None:
        return None
    number, _, unit = str(given).partition(" ")
    if unit not in TIMES or not number.replace(".", "", 1).isdecimal() or float(number) == 0:
        raise ValueError(f'`{key}.dt` must be the time of a step, as in "0.1 s"')
    return float(number) * TIMES[unit]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


@dataclass
class _Field:
    row: dict[str, Any]
    #: Its place in the observation; or for a list, that of each item.
    at: int | list[int]
    scale: float


class Sensors:
    """`key` is the option that gave the names, `flags` are bools that follow the observation, and ids count from `first_id`."""

    def __init__(
        self, space: Space, key: str, given: Any, period: float | None, flags: list[str], first_id: int
    ) -> None:
        is_table = isinstance(given, Mapping)
        self._space, self._is_flat = space, isinstance(space, spaces.Box) and len(space.shape) == 1
        self._numbers = list(numbers_of(space, "obs", MOST_NUMBERS if is_table else MOST_SENSORS))
        self._times = {**TIMES, "step": period} if period else {"step": 1.0}
        clock = [("s", 1.0), ("step", period)] if period else [("step", 1.0)]
        self._units = {name: {"name": name, "type": "duration", "scale": scale} for name, scale in clock}
        self._rows: dict[str, list[dict[str, Any]]] = {"sensors": [], "kinds": [], "lists": []}
        # Each reading is a number times a scale. The last number is 1, for ids and counts.
        self._picks: list[tuple[int, float]] = []
        self._listed: list[tuple[int, float]] = []
        self._next_id = first_id
        usual = self._free_names([*given, *flags] if is_table else flags)
        names = usual if is_table else named(key, given, usual)
        for name, entry in given.items() if is_table else ():
            self._add(f"{key}.{name}", name, entry)
        used = {at for at, _ in self._picks + self._listed}
        for at, name in enumerate(names):
            if at not in used:
                self._add(key, name, at)
        self._rows["sensors"] += [{"name": name, "type": "bool"} for name in flags]
        self._picks += [(len(self._numbers) + place, 1.0) for place in range(len(flags))] + self._listed
        self._is_as_given = self._picks == [(at, 1.0) for at in range(len(self._numbers) + len(flags))]
        self.role = {"period": period or 1, "units": list(self._units.values()), **self._rows}

    def _free_names(self, taken: list[str]) -> list[str]:
        """A key that the language has a meaning for, such as `time`, or that stands twice, gets `obs_` before it."""
        names: dict[str, None] = {}
        for name in (number.name for number in self._numbers):
            while name in _core.TAKEN_NAMES or name in names or name in taken:
                name = f"obs_{name}"
            names[name] = None
        return list(names)

    def _unit(self, key: str, unit: str) -> tuple[str, float]:
        """Its type, and its size in base units."""
        length, _, time = unit.partition("/")
        if unit in PLAIN:
            return PLAIN[unit]
        if unit in LENGTHS or unit in self._times:
            kind, size = ("length", LENGTHS[unit]) if unit in LENGTHS else ("duration", self._times[unit])
        elif (length in LENGTHS or length in ("rad", "deg")) and time in self._times:
            kind, size = self._unit(key, length)
            kind, size = "speed" if kind == "length" else "angle*duration^-1", size / self._times[time]
        elif (time or unit) in TIMES:
            raise ValueError(f'`{key}` is in {unit}, so say how long a step is, as in `dt = "0.1 s"`')
        else:
            known = ", ".join([*LENGTHS, *TIMES, "step", "rad", "deg", "bool"])
            raise ValueError(f"`{key}` has the unknown unit `{unit}`; there are {known}, and such as m/s")
        name = unit.replace("/", "_per_")
        self._units.setdefault(name, {"name": name, "type": kind, "scale": size})
        return kind, size

    def _field(self, key: str, name: str, entry: Any, shared: dict[str, Any]) -> _Field:
        stated = {**shared, **(entry if isinstance(entry, Mapping) else {"at": entry})}
        at: Any = stated.get("at")
        scale, ends = stated.get("scale", 1), stated.get("range")
        places = at if isinstance(at, list) else [at]
        if unknown := stated.keys() - {"at", "unit", "scale", "range", "help"}:
            raise ValueError(f"`{key}` has `{min(unknown)}`, and takes only at, unit, scale, range and help")
        if not places or not all(type(place) is int and 0 <= place < len(self._numbers) for place in places):
            raise ValueError(f"`{key}` needs a place in the observation, from 0 to {len(self._numbers) - 1}")
        if not _is_number(scale) or not (ends is None or isinstance(ends, list) and all(map(_is_number, ends))):
            raise ValueError(f"`{key}` takes a number as its `scale`, and [low, high] as its `range`")
        number: Number = self._numbers[places[0]]
        kind, size = self._unit(key, str(stated.get("unit", "bool" if number.is_bool else "")))
        row = {"name": name, "type": kind, "help": stated.get("help", "")}
        if kind != "bool":
            # Gymnasium marks an unbounded value with infinity, or with the largest float.
            own = [number.low, number.high] if max(-number.low, number.high) < 1e9 else [-1, 1]
            row["range"] = [size * end for end in ends or sorted(scale * end for end in own)]
        return _Field(row, at, 1.0 if kind == "bool" else float(scale * size))

    def _add(self, key: str, name: str, entry: Any) -> None:
        if not isinstance(entry, Mapping) or "at" in entry:
            field = self._field(key, name, entry, {})
            if isinstance(field.at, list):
                raise ValueError(f"`{key}` has several places; a list needs fields, as in `{{ x = {field.at} }}`")
            self._rows["sensors"].append(field.row)
            self._picks.append((field.at, field.scale))
            return
        shared = {word: entry[word] for word in ("unit", "scale") if word in entry}
        fields = [self._field(f"{key}.{own}", own, it, shared) for own, it in entry.items() if own not in shared]
        places = [field.at if isinstance(field.at, list) else [field.at] for field in fields]
        if len({(type(field.at), len(own)) for field, own in zip(fields, places, strict=True)}) != 1:
            raise ValueError(f"`{key}` needs fields that have one place each, or else as many places each")
        is_list = isinstance(fields[0].at, list)
        kind = f"{name}_item" if is_list else f"{name}_thing"
        self._rows["kinds"].append({"name": kind, "fields": [field.row for field in fields]})
        self._rows["lists" if is_list else "sensors"].append({"name": name, "of" if is_list else "type": kind})
        picks = self._listed if is_list else self._picks
        picks += [(-1, float(len(places[0])))] if is_list else []
        for item in zip(*places, strict=True):
            picks += [(-1, float(self._next_id)), *zip(item, (field.scale for field in fields), strict=True)]
            self._next_id += 1

    def read_all(self, observations: Any) -> list[list[float]] | None:
        """A whole batch at one stroke, if each observation is its own readings."""
        is_plain = self._is_flat and self._is_as_given and type(observations) is np.ndarray
        if not (is_plain and observations.shape[1:] == (len(self._numbers),) and np.isfinite(observations).all()):
            return None
        readings: list[list[float]] = observations.tolist()
        return readings

    def read(self, observation: Any, flags: list[float] | None = None) -> list[float]:
        is_flat = self._is_flat and type(observation) is np.ndarray and observation.ndim == 1
        numbers: list[float] = observation.tolist() if is_flat else flatten(self._space, observation)
        if len(numbers) != len(self._numbers):
            raise ValueError(f"the observation has {len(numbers)} numbers, and its space has {len(self._numbers)}")
        if not math.isfinite(sum(numbers)):
            pairs = zip(numbers, self._numbers, strict=True)
            numbers = [math.copysign(FAR, x) if math.isinf(x) and x in (of.low, of.high) else x for x, of in pairs]
        if flags:
            numbers += flags
        if self._is_as_given:
            return numbers
        numbers.append(1.0)
        return [numbers[at] * scale for at, scale in self._picks]
