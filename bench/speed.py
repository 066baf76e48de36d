"""The speed of searches, of the herd's kernel and of fights. Start it with `bench/run speed`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from programs import BENCH, SPARRER, Row, finish, print_rows, rust_bench, start, usage

SEEDS = ["1", "2", "3"]


def search(folder: str, seed: str, threads: int) -> "subprocess.Popen[bytes]":
    out = tempfile.mkdtemp(dir=folder)
    return start(SPARRER, "evolve", "hunt-paper", "--json", f"--seed={seed}", f"--threads={threads}", "--out", out)


def searches(folder: str) -> list[Row]:
    deap = alone = together = apart = 0.0
    for seed in SEEDS:
        deap += finish(start(sys.executable, BENCH / "deap_peer.py", seed))["seconds"]
        alone += finish(search(folder, seed, 1))["seconds"]
        together += finish(search(folder, seed, 2))["seconds"]
        apart += sum(finish(run)["seconds"] for run in [search(folder, seed, 1), search(folder, seed, 1)]) / 2
    count = len(SEEDS)
    _, megabytes = usage(SPARRER, "evolve", "hunt-paper", "--threads=2", "--out", Path(folder, "peak"))
    return [
        (
            "`hunt-paper` on one thread, against DEAP with numba",
            f"{deap / alone:.1f} times as fast",
            f"{alone / count:.2f} s and {deap / count:.1f} s",
        ),
        (
            "Two threads, against two one-thread runs at once",
            f"{apart / 2 / together:.0%} of the work",
            f"one search in {together / count:.2f} s, or two in {apart / count:.2f} s",
        ),
        ("Peak memory of `hunt-paper`", f"{megabytes:.0f} MB", "two threads, with the report"),
    ]


def kernel(_: str) -> list[Row]:
    own = rust_bench("kernel")
    ticks = own["tick_ns"]
    name, vector = list(ticks.items())[-1]
    return [
        (
            f"A tick of the herd with {name}, against scalar",
            f"{ticks['scalar'] / vector:.1f} times as fast",
            ", ".join(f"{path} {ns:.0f} ns" for path, ns in ticks.items()),
        ),
        (
            f"That tick, against its {own['roots']} square roots and {own['divisions']} divisions alone",
            f"{vector / own['limit_ns']:.1f} times as long",
            f"{vector:.0f} and {own['limit_ns']:.0f} ns",
        ),
    ]


def fights(folder: str) -> list[Row]:
    own = rust_bench("air")
    recording = Path(folder, "fight.jsonl")
    brains = ["--brain=red=fighter-paper", "--brain=blue=fighter-paper"]
    finish(start(SPARRER, "run", "air", *brains, "--record", recording, "--json"))
    peer = finish(start(sys.executable, BENCH / "py_trees_peer.py", recording))
    air = own["air"]
    times = [size["ns_per_aircraft_second"] for size in air]
    return [
        (
            "Time per aircraft and second at 1000 v 1000, against 4 v 4",
            f"{times[-1] / times[0]:.2f} times as long",
            ", ".join(f"{ns:.0f} ns at {size['count']}" for ns, size in zip(times, air, strict=True)),
        ),
        (
            "Memory per aircraft at 1000 v 1000, against 100 v 100",
            f"{air[-1]['bytes_per_aircraft'] / air[-2]['bytes_per_aircraft']:.2f} times as much",
            ", ".join(f"{size['bytes_per_aircraft']} bytes at {size['count']}" for size in air),
        ),
        (
            "An update of `fighter-paper`, against py_trees",
            f"{peer['ns'] / own['brain_ns']:.0f} times as fast",
            f"{own['brain_ns']:.0f} ns and {peer['ns']:.0f} ns; the same goal in {peer['agreement']:.1%} of updates",
        ),
    ]


if __name__ == "__main__":
    print_rows(searches, kernel, fights)
