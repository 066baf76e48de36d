"""Starts the programs that the benchmarks measure, and reads their results."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
SPARRER = Path(os.environ.get("SPARRER", BENCH.parent / "target" / "release" / "sparrer")).resolve()
Row = tuple[str, str, str]


def start(*words: str | Path) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def finish(process: "subprocess.Popen[bytes]") -> dict[str, Any]:
    """The JSON that it printed, with its time on a processor."""
    assert process.stdout
    printed = process.stdout.read()
    _, status, used = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {process.args!r}")
    return {**json.loads(printed), "processor_s": used.ru_utime + used.ru_stime}


def rust_bench(name: str, *words: str | Path) -> dict[str, Any]:
    return finish(start("cargo", "bench", "--quiet", "--package=sparrer-bench", "--bench", name, "--", *words))


def usage(*words: str | Path) -> tuple[float, float]:
    """Seconds on a processor, and peak megabytes. GNU time tells those, because a child of Python is charged with Python's memory."""
    with tempfile.NamedTemporaryFile("r") as peak:
        used = finish(start("time", "--format=%M", "--output", peak.name, *words, "--json"))
        return used["processor_s"], int(peak.read()) / 1e3


def print_rows(*parts: Callable[[str], Iterable[Row]]) -> None:
    """Each part gets a scratch folder."""
    for part in parts:
        with tempfile.TemporaryDirectory() as scratch:
            for row in part(scratch):
                print("|", " | ".join(row), "|", flush=True)
