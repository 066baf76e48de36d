"""The one exception that Sparrer raises for a failed input or run, and its one kind of warning."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ._core import CoreError


class SparrerError(Exception):
    """Its text is what the command would print. Each of `errors` has `file`, `line`, `column`, `message` and `help`."""

    __module__ = "sparrer"

    def __init__(self, text: str, errors: Sequence[dict[str, Any]] = ()) -> None:
        text = text.removeprefix("error: ")
        super().__init__(text)
        self.errors = list(errors) or [{"file": None, "line": None, "column": None, "message": text, "help": None}]


class SparrerWarning(UserWarning):
    """One of a result's `warnings`."""

    __module__ = "sparrer"


def warn(texts: Iterable[str]) -> None:
    """At the line that called Sparrer. With no registry, Python shows a warning each time, and its filters still apply."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    for text in texts:
        warnings.warn_explicit(
            text, SparrerWarning, frame.f_code.co_filename, frame.f_lineno, frame.f_globals.get("__name__", "")
        )


@contextmanager
def as_sparrer_error() -> Iterator[None]:
    try:
        yield
    except CoreError as error:
        raise SparrerError(str(error)) from None
