"""Starts the programs that the benchmarks measure, and reads their results."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
SPARRER = BENCH.parent / "target" / "release" / "sparrer"
Row = tuple[str, str, str]


def start(*words: str | Path) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def finish(process: "subprocess.Popen[bytes]") -> dict[str, Any]:
    """The JSON that it printed, with its peak memory and its time on a processor."""
    assert process.stdout
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {process.args!r}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return {**json.loads(printed), "megabytes": megabytes, "processor_s": usage.ru_utime + usage.ru_stime}
