"""Kills a recording link at random moments, and measures what each format has lost. It takes another build's path as its argument."""

import csv
import io
import json
import random
import re
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

from interop import entity_state
from programs import SPARRER, Row, print_rows

KILLS = 50
VISITORS = 20
FORMATS = ["jsonl", "csv", "acmi", "zip.acmi", "html"]
TICK_S = 0.1
PROGRAM = Path(sys.argv[1]) if sys.argv[1:] else SPARRER


def reach(path: Path) -> float:
    """The time of its last frame. It raises an error if the file does not open."""
    if path.suffix == ".csv":
        heading, *rows = csv.reader(io.StringIO(path.read_text()), strict=True)
        if any(len(row) != len(heading) for row in rows):
            raise ValueError(f"{path} has a row that is cut")
        return int(rows[-1][0]) * TICK_S
    if path.suffix == ".html":
        return float(json.loads(re.findall(r'(?s)"times":(\[.*?\]).*</html>\s*$', path.read_text())[0])[-1])
    if path.name.endswith(".zip.acmi"):
        with zipfile.ZipFile(path) as archive:
            archive.read(archive.namelist()[0])
    return float(
        json.loads(subprocess.check_output([PROGRAM, "inspect", path, "--json"], stderr=subprocess.DEVNULL))["last_s"]
    )


def losses(stem: Path, life_s: float) -> list[float]:
    """For each format, the seconds between its last frame and the kill."""
    paths = [stem.with_suffix(f".{extension}") for extension in FORMATS]
    with socket.socket(type=socket.SOCK_DGRAM) as peer:
        peer.bind(("127.0.0.1", 0))
        flags = f"--listen=127.0.0.1:0 --send=127.0.0.1:{peer.getsockname()[1]}"
        origin = ["--set=origin.latitude_deg=0", "--set=origin.longitude_deg=0"]
        words = [str(PROGRAM), "link", "air", *flags.split(), *origin, *(f"--record={path}" for path in paths)]
        with subprocess.Popen(words, stderr=subprocess.DEVNULL) as link:
            address, began = peer.recvfrom(2048)[1], time.monotonic()
            while (now := time.monotonic() - began) < life_s:
                for number in range(VISITORS):
                    peer.sendto(entity_state(number, now), address)
                time.sleep(min(0.2, life_s - now))
            link.kill()
            killed = time.monotonic() - began
    return [killed - reach(path) for path in paths]


def kills(folder: str) -> list[Row]:
    moments = random.Random(1)
    lost = [losses(Path(folder, str(count)), moments.uniform(0, 8)) for count in range(KILLS)]
    return [
        (f"`link --record a.{extension}`, killed {KILLS} times", f"at most {max(each):.2f} s lost", "every file opens")
        for extension, each in zip(FORMATS, zip(*lost, strict=True), strict=True)
    ]


if __name__ == "__main__":
    print_rows(kills)
