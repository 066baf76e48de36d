"""The benchmarks of the link and of ACMI. With the argument `score`, a brain's score over the link and in fast time."""

import json
import math
import os
import socket
import statistics
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import SPARRER, Row, finish, print_rows, rust_bench, start

ENTITIES = 1000
RATE = 5
SECONDS = 20


def free_ports(count: int) -> list[int]:
    sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(count)]
    for each in sockets:
        each.bind(("127.0.0.1", 0))
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def entity_state(number: int, now: float) -> bytes:
    """Hostile aircraft on a grid of 80 km at latitude and longitude 0, all flying east, within Red's radar range."""
    place = (6_386_137.0, 2000.0 * (number % 40) + 200 * now, 3000.0 * (number // 40 - 12))
    header = struct.pack(">4BI2H", 7, 1, 1, 1, int(now * 2**31 / 3600) * 2, 144, 0)
    identity = struct.pack(">3H2B2BH4B8x", 1, 1, number + 1, 1, 0, 1, 2, 0, 1, 0, 0, 0)
    return header + identity + struct.pack(">3f3d16xB55x", 0, 200, 0, *place, 2)


def crowded_link(_: str) -> list[Row]:
    with socket.socket(type=socket.SOCK_DGRAM) as peer:
        peer.bind(("127.0.0.1", 0))
        flags = f"--listen=127.0.0.1:0 --send=127.0.0.1:{peer.getsockname()[1]} --set=duration_s={SECONDS}"
        link = start(
            SPARRER,
            "link",
            "air",
            "--json",
            "--set=origin.latitude_deg=0",
            "--set=origin.longitude_deg=0",
            *flags.split(),
        )
        address, began, sent = peer.recvfrom(2048)[1], time.monotonic(), ENTITIES * RATE * (SECONDS - 1)
        for count in range(sent):
            now = count / ENTITIES / RATE
            if count % 50 == 0:
                time.sleep(max(0, began + now - time.monotonic()))
            peer.sendto(entity_state(count % ENTITIES, now), address)
        ended = finish(link)
    return [
        (
            f"A link that hears {ended['peak_entities']} entities, {RATE} times a second each",
            f"{ended['processor_s'] / SECONDS:.1%} of one core",
            f"{ended['received']} of {sent} received; at most {1000 * ended['peak_lag_s']:.1f} ms behind",
        )
    ]


def acmi(folder: str) -> list[Row]:
    path = Path(folder, "long.acmi")
    settings = [f"--set={side}.{setting}" for side in ("red", "blue") for setting in ("count=40", "missiles=0")]
    finish(start(SPARRER, "run", "air", *settings, "--set=duration_s=2000", "--record", path, "--json"))
    times = rust_bench("acmi", path)
    ours, theirs = (times["bytes"] / 1e6 / times[reader] for reader in ("ours", "tacview"))
    return [
        (
            "Reading ACMI, against the `tacview` crate",
            f"{ours / theirs:.2f} times as fast",
            f"{ours:.0f} and {theirs:.0f} MB/s",
        ),
    ]


def linked_fight(brain: str, seed: int, ports: list[int]) -> float:
    words = [
        f"--side={side} --listen={own} --send={other} --seed={seed + index}"
        for index, (side, own, other) in enumerate([("red", *ports), ("blue", *ports[::-1])])
    ]
    links = [
        start(SPARRER, "link", "air", "--json", "--speed=50", f"--brain={own}", *flags.split())
        for own, flags in zip([brain, "fighter"], words, strict=True)
    ]
    red, blue = map(finish, links)
    if sorted(red["lost"]) != sorted(blue["lost"]):
        sys.exit(f"seed {seed}: the two ends disagree")
    return float(red["metrics"]["red.won"])


def scores(fights: int) -> None:
    print("\n| Red's brain | Over the link | In fast time |\n|---|---|---|")
    for brain in ("fighter", "ace"):
        ports = free_ports(2 * fights)
        with ThreadPoolExecutor(5 * (os.cpu_count() or 1)) as pool:
            won = list(
                pool.map(
                    linked_fight, [brain] * fights, range(0, 2 * fights, 2), [ports[at::fights] for at in range(fights)]
                )
            )
        fast = json.loads(
            subprocess.check_output([SPARRER, "compare", "air", brain, "--runs=400", "--seed=2", "--json"])
        )["results"][0]
        half_width = 2 * statistics.stdev(won) / math.sqrt(fights)
        print(
            f"| `{brain}` | {statistics.mean(won):.2f} ± {half_width:.2f} | {fast['mean']:.2f} ± {fast['ci95']:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    if sys.argv[1:] == ["score"]:
        scores(60)
    else:
        print_rows(crowded_link, acmi)
