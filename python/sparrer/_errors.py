"""The one exception that Sparrer raises for a failed input or run."""

from collections.abc import Iterator, Sequence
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


@contextmanager
def as_sparrer_error() -> Iterator[None]:
    try:
        yield
    except CoreError as error:
        raise SparrerError(str(error)) from None
