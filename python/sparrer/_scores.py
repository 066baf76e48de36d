"""The parts that several results share: scores with their intervals, tricks and leagues."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def floats(values: Any) -> Floats:
    """JSON's null is NaN."""
    return np.array(values, dtype=float)


def _estimate(data: dict[str, Any], *keys: str) -> dict[str, Any]:
    numbers = {key: float(floats(data[key])) for key in ("ci95", *keys)}
    return {**numbers, "interval": tuple(floats(data["interval"]).tolist())}


@dataclass(frozen=True)
class Condition:
    """A brain's score on the starts that drew one value of a setting, or one part of its range."""

    setting: str
    value: str
    starts: int
    mean: float
    ci95: float
    interval: tuple[float, float]

    @staticmethod
    def _of(data: dict[str, Any]) -> "Condition":
        return Condition(data["setting"], data["value"], data["starts"], **_estimate(data, "mean"))


@dataclass(frozen=True, eq=False)
class Scores:
    """One brain's metric on each start. `interval` is the mean's at 95%, and `ci95` is how far that reaches at most."""

    brain: str
    metric: str
    values: Floats
    mean: float
    std: float
    min: float
    max: float
    ci95: float
    timeouts: int
    interval: tuple[float, float]
    #: Only a scenario with `[vary]` has these.
    by_condition: list[Condition] = field(default_factory=list)
    worst: Condition | None = None

    @staticmethod
    def _of(data: dict[str, Any]) -> "Scores":
        return Scores(
            data["brain"],
            data["metric"],
            floats(data["values"]),
            timeouts=data["timeouts"],
            by_condition=[Condition._of(condition) for condition in data["by_condition"]],
            worst=data["worst"] and Condition._of(data["worst"]),
            **_estimate(data, "mean", "std", "min", "max"),
        )


@dataclass(frozen=True)
class Stalling:
    """A brain scores by `fleeing`, `stalling` or `running_out_the_clock`, in so many `episodes` `of` those watched."""

    kind: str
    episodes: int
    of: int

    @staticmethod
    def _of(data: dict[str, Any] | None) -> "Stalling | None":
        return Stalling(**data) if data else None


class Trick(os.PathLike[str]):
    """With its score on starts that its search never saw. It can be given wherever a brain is wanted."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.trick = Path(data["trick"]).absolute()
        self.text = self.trick.read_text(encoding="utf-8")
        estimate = _estimate(data, "score")
        self.score: float = estimate["score"]
        self.ci95: float = estimate["ci95"]
        self.interval: tuple[float, float] = estimate["interval"]
        self.metric: str = data["metric"]
        self.summary: str = data["summary"]
        #: What it grew from.
        self.origin: str = data["origin"]
        #: Its own, each with `name`, `when`, `does`, `begins`, `share` and `episodes`.
        self.goals: list[dict[str, Any]] = data["goals"]
        #: The victim's goals, the most abused first, each with `name`, `fired_at`, `lost`, `share` and `usual_share`.
        self.abuses: list[dict[str, Any]] = data["abuses"]
        self.stalling = Stalling._of(data["stalling"])

    def __fspath__(self) -> str:
        return str(self.trick)

    def __repr__(self) -> str:
        return self.summary


@dataclass(frozen=True, eq=False)
class League:
    #: Each has `origin`, `trick`, `best_trick` and `against`.
    rounds: list[dict[str, Any]]
    #: Counted from 1.
    champion_round: int
    #: The fresh one, against the champion.
    exploit: Trick

    @staticmethod
    def _of(data: dict[str, Any]) -> "League":
        return League(data["rounds"], data["champion_round"], Trick(data["exploit"]))
