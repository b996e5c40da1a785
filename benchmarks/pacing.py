"""How long a deep run takes with real pacing, over eight distant hosts of which one is slow."""

import json
import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from benchmarks.meter import measure
from benchmarks.rig import machine
from benchmarks.speed_site import HOSTS, paragraphs
from fixtures_site.server import Request, Response, Server

QUERY = "harbour dredging permits"
LATENCY_SECONDS = 0.3
SLOW_HOST_SECONDS = 3
LINKS = 8
OWN_HOST_SHARE = 0.7
OFF_TOPIC_SHARE = 0.25
REPEATS = 3


class DistantSite:
    """An endless web of articles on the query, with some on other matters. 127.0.0.1 is its search engine."""

    def __init__(self) -> None:
        self.server = Server(self._answer)

    def _answer(self, request: Request) -> Response:
        time.sleep(SLOW_HOST_SECONDS if request.host == HOSTS[0] else LATENCY_SECONDS)
        if request.path == "/search":
            found = [self.server.url(f"/page/{n}", HOSTS[n % len(HOSTS)]) for n in range(20)]
            results = [{"url": url, "title": QUERY, "content": QUERY} for url in found]
            return Response(json.dumps({"results": results}), content_type="application/json")
        if not request.path.startswith("/page/"):
            return Response("Not found", status=404)
        return Response(self._article(request.host, request.path))

    def _article(self, host: str, path: str) -> str:
        chance = random.Random(host + path)
        subject = "garden tools" if chance.random() < OFF_TOPIC_SHARE else QUERY
        texts = [f"{text} It concerns {subject}." for text in paragraphs(host + path)]
        for n in range(LINKS):
            target = host if chance.random() < OWN_HOST_SHARE else chance.choice(HOSTS)
            address = self.server.url(f"/page/{chance.randrange(10**6)}", target)
            texts[n] += f' See <a href="{address}">more on {subject}</a>.'
        body = "".join(f"<p>{text}</p>" for text in texts)
        return f'<!doctype html><html lang="en"><title>On {subject}</title><main>{body}</main>'


def _trial() -> str:
    with DistantSite().server as server, tempfile.TemporaryDirectory() as home:
        settings = {"HOME": home, "SEARCH": "searxng", "SEARXNG_URL": server.url("")}
        settings |= {"ALLOW_HOSTS": ",".join(("127.0.0.1", *HOSTS)), "ONLY_ALLOWED_HOSTS": "true"}
        settings |= {"MIN_INTERVAL_MS": "1000", "RENDER": "always"}
        env = os.environ | {f"CITECRAWL_{name}": value for name, value in settings.items()}
        cost = measure([sys.executable, "-m", "crawler", "research", "--depth", "deep", "--json", QUERY], env)
    times = defaultdict(list)
    for request in server.requests:
        if request.path.startswith("/page/"):
            times[request.host].append(request.at)
    gap = min(later - earlier for moments in times.values() for earlier, later in pairwise(moments))
    result = json.loads(cost.output)
    return f"| {cost.seconds:.1f} | {len(result['findings'])} | {len(result['visits'])} | {gap:.2f} s |"


def run(_: Path | None = None) -> None:
    print("| Seconds | Findings | Pages judged | Least time between two pages of a host |\n|---|---|---|---|")
    for _repeat in range(REPEATS):
        print(_trial(), flush=True)


if __name__ == "__main__":
    print(machine())
    run()
