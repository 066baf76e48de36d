"""Sets this build's time for brains that use nothing new against another build's. Usage: against.py OTHER [THIS]"""

import statistics
import sys

from programs import SPARRER, finish, start

ROUNDS = 5
CASES = {
    "`fighter-paper` on both sides": "compare air fighter-paper --brain blue=fighter-paper --runs 100",
    "`chaser`": "compare hunt chaser --runs 200",
}

builds = [sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else SPARRER]
for name, command in CASES.items():
    ratios = []
    for _ in range(ROUNDS):
        # Both run at once, so that they meet the same machine.
        running = [start(build, *command.split(), "--threads=1", "--json") for build in builds]
        other, own = (finish(process)["processor_s"] for process in running)
        ratios.append(own / other)
    spread = f"{min(ratios):.2f} to {max(ratios):.2f} in {ROUNDS} rounds"
    print(f"| {name}, against the other build | {statistics.median(ratios):.2f} times as long | {spread} |")
