"""The `sparrer` command of the package. It also knows Python's worlds, and Dask."""

import logging
import os
import signal
import sys
from contextlib import ExitStack, suppress

from . import _core, _lookup
from ._cluster import Cluster
from ._task import finish


def main() -> None:
    # So that `gymnasium:MODULE:ID` finds a file in this folder, after all that is installed.
    sys.path.append(os.getcwd())
    # What a world prints must not get into a command's JSON.
    sys.stdout = sys.stderr
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # The native code listens for Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with ExitStack() as clients:

        def connect(address: str) -> Cluster:
            _lookup.require("distributed", "dask")
            from distributed import Client

            # When its scheduler dies, the client logs a traceback for each try to reach it. The command names the cause.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            client = Client(address)
            clients.callback(close, client)
            if not client.nthreads():
                print("waiting for a worker", file=sys.stderr)
            return Cluster(client, None)

        code = finish(_core.Task.command(["sparrer", *sys.argv[1:]]), connect=connect)
    sys.exit(code)


def close(client: object) -> None:
    # The results are saved by now, and closing can fail just after workers have died.
    with suppress(Exception):
        client.close()  # type: ignore[attr-defined]
