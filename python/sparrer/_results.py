"""What the functions give. Each prints as the command would, shows its report in a notebook, and has all else in `data`."""

import csv
import html
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import warn
from ._scores import Floats, League, Scores, Stalling, Trick, floats


class _Result:
    #: What the command prints with `--json`.
    data: dict[str, Any]

    def __init__(self, data: dict[str, Any], text: str, page: str | None = None) -> None:
        self.data, self._text, self._stored_page = data, text, page
        self.warnings: list[str] = data["warnings"]
        warn(self.warnings)

    def _page(self) -> str | None:
        return self._stored_page

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str | None:
        page = self._page()
        style = "width: 100%; height: 720px; border: 0; resize: vertical"
        return page and f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Check(_Result):
    def __init__(self, data: dict[str, Any], text: str, page: str | None) -> None:
        super().__init__(data, text, page)
        #: `brain`, `scenario` or `experiment`. Only a brain has the others.
        self.kind: str = data["kind"]
        self.role: str = data.get("role", "")
        self.goals: list[str] = data.get("goals", [])
        self.params: list[str] = data.get("params", [])
        self.tactics: list[str] = data.get("tactics", [])
        self.sensors_used: list[str] = data.get("sensors_used", [])
        self.holes: int = data.get("holes", 0)


class Episode(_Result):
    def __init__(self, data: dict[str, Any], text: str, replay: Callable[[], str | None], table: str | None) -> None:
        super().__init__(data, text)
        self._replay: Callable[[], str | None] | None = replay
        self.ticks: int = data["ticks"]
        self.timed_out: bool = data["timed_out"]
        self.metrics: dict[str, float] = {name: float(floats(value)) for name, value in data["metrics"].items()}
        self.digest: str = data["digest"]
        #: What `[vary]` drew for this start, by setting.
        self.conditions: dict[str, Any] = data["conditions"]
        #: With `trace=True`: by column, each seat's sensors, goal and actions at each update.
        self.trace: dict[str, NDArray[Any]] = {}
        for name, *cells in zip(*csv.reader(io.StringIO(table or "")), strict=True):
            is_text = name in ("seat", "goal") and name not in self.trace
            self.trace[name] = np.array(cells) if is_text else floats([cell or "nan" for cell in cells])

    def _page(self) -> str | None:
        return self._replay() if self._replay else None

    def __getstate__(self) -> dict[str, Any]:
        # The replay is made only when it is shown, by playing again, which a copy cannot do.
        return {**vars(self), "_replay": None}


class Comparison(_Result):
    def __init__(self, data: dict[str, Any], text: str, page: str | None) -> None:
        super().__init__(data, text, page)
        self.results = [Scores._of(result) for result in data["results"]]
        #: By brain and start.
        self.values: Floats = np.stack([result.values for result in self.results])
        self.starts: NDArray[np.int64] = np.array(data["starts"], dtype=np.int64)


class Explanation(_Result):
    def __init__(self, data: dict[str, Any], text: str, page: str | None) -> None:
        super().__init__(data, text, page)
        self.simplified: str = data["simplified"]
        self.sensors_used: list[str] = data["sensors_used"]
        #: Each has `kind`, `name`, `change`, `ci95` and `verdict`.
        self.parts: list[dict[str, Any]] = data["parts"]


class _Reported(_Result):
    """It has left its report in a folder."""

    def __init__(self, data: dict[str, Any], text: str, page: str | None) -> None:
        self.report = Path(data["report"]).absolute()
        super().__init__(data, text, page)

    def _page(self) -> str:
        return self.report.read_text(encoding="utf-8")


class Debrief(_Reported):
    def __init__(self, data: dict[str, Any], text: str, page: str | None) -> None:
        super().__init__(data, text, page)
        self.verdict: dict[str, Any] = data["verdict"]
        self.events: list[dict[str, Any]] = data["events"]
        self.shots: list[dict[str, Any]] = data["shots"]
        self.losses: list[dict[str, Any]] = data["losses"]
        self.breaches: list[dict[str, Any]] = data["breaches"]


class _Found(_Reported, os.PathLike[str]):
    """It can be given wherever a brain is wanted."""

    def __init__(self, data: dict[str, Any], text: str, page: str | None) -> None:
        self.champion = Path(data["champion"]).absolute()
        self.text = self.champion.read_text(encoding="utf-8")
        super().__init__(data, text, page)

    def __fspath__(self) -> str:
        return str(self.champion)


class Evolution(_Found):
    def __init__(self, data: dict[str, Any], text: str, page: str | None) -> None:
        super().__init__(data, text, page)
        #: One for each generation.
        self.best_fitness = floats(data["best_fitness"])
        #: The champion's and the baseline's, on starts that the search never saw.
        self.held_out = [Scores._of(result) for result in data["held_out"]]
        self.stalling = Stalling._of(data["stalling"])
        #: The one that won, where there was no sketch.
        self.shape: str | None = data["shape"]
        self.league: League | None = data["league"] and League._of(data["league"])


class Exploitation(_Reported, Trick):
    def __init__(self, data: dict[str, Any], text: str, page: str | None) -> None:
        Trick.__init__(self, data)
        _Reported.__init__(self, data, text, page)
        #: The victim's side or seat, and the trick's side.
        self.victim: str = data["victim"]
        self.side: str = data["side"]
        self.episodes: int = data["episodes"]
        #: The trick's, and that of its side's usual brain.
        self.held_out = [Scores._of(result) for result in data["held_out"]]


class Imitation(_Found):
    def __init__(self, data: dict[str, Any], text: str, page: str | None) -> None:
        super().__init__(data, text, page)
        self.agreement: float = data["agreement"]
        #: The copy's in the world, and then the teacher's if there is one. It is empty if no world is known.
        self.held_out = [Scores._of(result) for result in data["held_out"]]
