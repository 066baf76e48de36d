"""Times searches on two Dask workers of one thread each, against two threads. Both must give the same champion."""

import statistics
import tempfile
from typing import Any

from distributed import Client, LocalCluster

import sparrer

ROUNDS = 3
SHORT = {"tuning.generations": 0, "test.starts": 2, "report": {"front": 0, "starts": 1}}
SEARCHES = {"air": {"search.generations": 3, "validation.starts": 20}, "hunt": {"search.generations": 10}}


def search(experiment: str, **where: Any) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as folder:
        settings = {**SHORT, **SEARCHES[experiment]}
        found = sparrer.evolve(experiment, out=folder, settings=settings, progress=False, **where)
    return found.data["seconds"], found.text


if __name__ == "__main__":
    local = LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None)
    with local, Client(local) as client:
        sparrer.compare("duel", "fighter", runs=8, executor=client)
        for experiment in SEARCHES:
            pairs = [(search(experiment, threads=2), search(experiment, executor=client)) for _ in range(ROUNDS)]
            assert len({text for pair in pairs for _, text in pair}) == 1, "the champions differ"
            threads, workers = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
            measured = f"{workers:.1f} s and {threads:.1f} s"
            print(
                f"| `{experiment}` on two Dask workers, against two threads | {threads / workers:.0%} as fast | {measured} |"
            )
