"""How long one batch takes on one worker and on two, in the browser and with real pacing."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path
from shutil import which

from benchmarks.pacing import QUERY, DistantSite
from benchmarks.rig import machine
from benchmarks.speed_site import HOSTS
from crawler import extras

QUERIES = 8
PAGES = 12
AT_ONCE = 2

_COMMAND = (sys.executable, "-m", "crawler")


@contextmanager
def _ready(command: Sequence[str], log: Path, env: dict[str, str]) -> Iterator[None]:
    """Both Redis and a worker say "Ready" when they are."""
    with log.open("w") as out, subprocess.Popen(command, env=env, stdout=out, stderr=out) as process:
        try:
            while "Ready" not in log.read_text():
                if process.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.1)
            yield
        finally:
            process.terminate()


def _trial(workers: int, queries: int, pages: int) -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with ExitStack() as stack:
        server = stack.enter_context(DistantSite().server)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def env(home: str) -> dict[str, str]:
            settings = {"HOME": str(folder / home), "BROKER": f"redis://127.0.0.1:{port}"}
            settings |= {"ALLOW_HOSTS": ",".join(HOSTS), "ONLY_ALLOWED_HOSTS": "true"}
            settings |= {"MIN_INTERVAL_MS": "1000", "RENDER": "always"}
            return os.environ | {f"CITECRAWL_{name}": value for name, value in settings.items()}

        redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        stack.enter_context(_ready(redis, folder / "redis.log", dict(os.environ)))
        for n in range(workers):
            worker = [*_COMMAND, "worker", "--at-once", str(AT_ONCE)]
            stack.enter_context(_ready(worker, folder / f"{n}.log", env(str(n))))
        # Each query has pages of its own, on hosts that all of them share.
        seeds = ([server.url(f"/page/{n}", host) for host in HOSTS] for n in range(queries))
        rows = (f"{QUERY},{' '.join(addresses)}" for addresses in seeds)
        (folder / "batch.csv").write_text("\n".join(["query,seed", *rows]))
        batch = [*_COMMAND, "batch", str(folder / "batch.csv"), "--no-search", "--max-pages", str(pages)]
        began = time.monotonic()
        subprocess.run(batch, env=env("submitter"), check=True, capture_output=True)
        seconds = time.monotonic() - began
        runs = json.loads(subprocess.check_output([*_COMMAND, "runs", "--json"], env=env("submitter")))
    times = defaultdict(list)
    for request in server.requests:
        if request.path.startswith("/page/"):
            times[request.host].append(request.at)
    gap = min(later - earlier for moments in times.values() for earlier, later in pairwise(moments))
    return f"| {workers} | {seconds:.1f} | {len(runs)} | {sum(map(len, times.values()))} | {gap:.2f} s |"


def run(_: Path | None = None, queries: int = QUERIES, pages: int = PAGES) -> None:
    if not (extras.installed("cluster") and which("redis-server")):
        print("Skipped: it needs the `cluster` extra and redis-server.")
        return
    print("| Workers | Seconds | Runs stored | Pages requested | Least time between two pages of a host |")
    print("|---|---|---|---|---|")
    for workers in (1, 2):
        print(_trial(workers, queries, pages), flush=True)


if __name__ == "__main__":
    print(machine())
    run()
