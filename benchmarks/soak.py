"""Soak: many runs at once over healthy and faulty pages, while the browser is killed now and then."""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import anyio
import psutil
from anyio.to_thread import run_sync

from benchmarks.meter import megabytes
from benchmarks.rig import loopback_settings, machine
from crawler.app import App, open_app
from crawler.model import Budget, Outcome, Request, Status, Visit
from crawler.tasks import task_group
from fixtures_site import server as http
from fixtures_site.scenarios.faults import FAULTS, ROUTES

PAGES = 2000
RUNS_AT_ONCE = 8
PAGES_PER_RUN = 50
HOSTS = 4
TIMEOUT_MS = 5000
KILL_SHARES = (0.1, 0.2, 0.45, 0.55, 0.8, 0.9)
"""How far the soak has come at each kill. The longer gaps let a browser reach its retirement."""
MAX_MEMORY_MB = 1500
MAX_GROWTH = 0.1
SAMPLE_SECONDS = 0.5

_WORDS = ("harbour", "dredging", "silt", "channel", "vessel", "permit", "tide", "berth", "levy", "survey")


def _healthy(request: http.Request) -> http.Response:
    """An article of its own for each address. Every other one is written by a script."""
    words = random.Random(request.path)
    text = "".join(
        f"<p>The {' and the '.join(words.choices(_WORDS, k=12))} were checked.</p>" for _ in range(15)
    )
    script = f"<script>setTimeout(() => document.querySelector('main').innerHTML += {json.dumps(text)}, 50)</script>"
    body = f"</main>{script}" if words.random() < 0.5 else f"{text}</main>"
    return http.Response(f'<!doctype html><html lang="en"><title>Harbour</title><main><h1>Harbour</h1>{body}')


def _addresses(servers: list[http.Server], pages: int) -> list[str]:
    faults = list(FAULTS)
    paths = [
        f"{faults[n // 10 % len(faults)]}?n={n}" if n % 10 == 9 else f"/article/{n}" for n in range(pages)
    ]
    random.Random(0).shuffle(paths)
    return [servers[n // 5 % len(servers)].url(path) for n, path in enumerate(paths)]


@dataclass
class _Record:
    visits: list[Visit] = field(default_factory=list)
    statuses: list[Status] = field(default_factory=list)
    samples: list[tuple[float, float]] = field(default_factory=list)
    """The share of the pages asked for so far, and the megabytes in use."""
    processes: set[psutil.Process] = field(default_factory=set)
    kills: int = 0


def _kill_browser(processes: list[psutil.Process]) -> bool:
    killed = False
    for process in processes:
        with suppress(psutil.Error):
            command = " ".join(process.cmdline())
            if "--remote-debugging-pipe" in command and "--type=" not in command:
                process.kill()
                killed = True
    return killed


async def _observe(record: _Record, servers: list[http.Server], pages: int) -> None:
    asked: set[str] = set()
    while True:
        for server in servers:
            while server.requests:  # Emptied, since the log would pass for a leak.
                request = server.requests.pop()
                if request.path.startswith("/article/") or "n" in request.query:
                    asked.add(request.query.get("n", request.path))
        children = await run_sync(lambda: psutil.Process().children(recursive=True))
        record.processes.update(children)
        share = len(asked) / pages
        record.samples.append((share, await run_sync(megabytes, [psutil.Process(), *children])))
        if record.kills < len(KILL_SHARES) and share >= KILL_SHARES[record.kills]:
            record.kills += _kill_browser(children)
        await anyio.sleep(SAMPLE_SECONDS)


async def _soak(home: Path, servers: list[http.Server], addresses: list[str]) -> _Record:
    record = _Record()
    size = min(PAGES_PER_RUN, -(-len(addresses) // RUNS_AT_ONCE))
    batches = (tuple(addresses[n : n + size]) for n in range(0, len(addresses), size))
    budget = Budget(max_depth=0, max_findings=size + 1, max_pages=size, seconds=3600)

    async def work(app: App) -> None:
        for seeds in batches:
            run_id = app.jobs.start(Request("harbour dredging", budget, seeds, search=False))
            await app.jobs.wait(run_id)
            record.statuses.append(app.store.runs.get(run_id).status)
            record.visits += app.store.runs.visits(run_id)

    async with open_app(loopback_settings(home, timeout_ms=TIMEOUT_MS)) as app, task_group() as observers:
        observers.start_soon(_observe, record, servers, len(addresses))
        async with task_group() as runs:
            for _ in range(RUNS_AT_ONCE):
                runs.start_soon(work, app)
        observers.cancel_scope.cancel()
    return record


def _running(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _checks(record: _Record, addresses: list[str]) -> list[tuple[bool, str]]:
    visited = Counter(visit.lead.url for visit in record.visits)
    once = sum(visited[url] == 1 for url in addresses)
    done = record.statuses.count(Status.DONE)
    healthy = [visit for visit in record.visits if "/article/" in visit.lead.url]
    lost = [visit for visit in healthy if visit.outcome is not Outcome.OK]
    reasons = "".join(f"\n       {n} x {detail}" for detail, n in Counter(v.detail for v in lost).items())
    left = sum(map(_running, record.processes))
    peak = max(size for _, size in record.samples)
    # The first quarter is warm-up. The end is left out, where runs finish and memory falls.
    warm = [size for share, size in record.samples if 0.25 <= share < 1] or [peak]
    third = max(1, len(warm) // 3)
    early, late = statistics.median(warm[:third]), statistics.median(warm[-third:])
    return [
        (once == len(addresses) == len(record.visits), f"Pages accounted for: {once} of {len(addresses)}"),
        (done == len(record.statuses), f"Runs finished: {done} of {len(record.statuses)}"),
        (not lost, f"Healthy pages lost: {len(lost)} of {len(healthy)}{reasons}"),
        (record.kills > 0, f"Browsers killed: {record.kills}"),
        (not left, f"Processes left: {left} of {len(record.processes)} seen"),
        (peak < MAX_MEMORY_MB, f"Peak memory: {peak:.0f} MB (under {MAX_MEMORY_MB})"),
        (
            late <= early * (1 + MAX_GROWTH),
            f"Median memory after warm-up: {early:.0f} MB, then {late:.0f} MB",
        ),
    ]


def run(data: Path | None = None, pages: int = PAGES) -> None:
    """Needs no data. Exits if a check fails."""
    routes = {**ROUTES, **{f"/article/{n}": _healthy for n in range(pages)}}
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = [stack.enter_context(http.Server(routes)) for _ in range(HOSTS)]
        addresses = _addresses(servers, pages)
        began = time.monotonic()
        record = anyio.run(_soak, home, servers, addresses)
    print(f"{pages} pages in {time.monotonic() - began:.0f} s, {RUNS_AT_ONCE} runs at once\n")
    for fault in FAULTS:
        outcomes = Counter(visit.outcome.value for visit in record.visits if f"{fault}?" in visit.lead.url)
        print(f"{fault:22}", ", ".join(f"{n} {outcome}" for outcome, n in outcomes.most_common()))
    print()
    checks = _checks(record, addresses)
    for passed, line in checks:
        print("ok    " if passed else "FAILED", line)
    if not all(passed for passed, _ in checks):
        raise SystemExit("The soak failed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=PAGES)
    pages = parser.parse_args().pages
    if pages < 1:
        parser.error("--pages must be at least 1")
    print(machine())
    run(pages=pages)
