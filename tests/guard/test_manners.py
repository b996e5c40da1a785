"""Retries, Retry-After and pacing, as the site sees them."""

import itertools
from datetime import UTC, datetime

import anyio
import pytest

from crawler.net.retries import MAX_HOLD_SECONDS, retry_after_seconds
from fixtures_site.server import Response
from tests.harness import article, read_pages, reader_with

pytestmark = pytest.mark.anyio

PAGE = article("Tides", "The harbour is dredged twice a year.")
CHALLENGE = article(
    "Just a moment...", "Checking your browser before accessing the site. Verify you are human."
)


def hang_up(_):
    raise ConnectionResetError


def first(failure, then=PAGE):
    replies = iter([failure])
    return lambda request: reply(request) if callable(reply := next(replies, then)) else reply


def times(server, path="/"):
    return [request.at for request in server.requests if request.path == path]


def busy(status, wait):
    return Response("Busy", status, headers={"Retry-After": wait})


@pytest.mark.parametrize("render", ["always", "never"])
async def test_only_passing_faults_are_tried_again_and_not_for_ever(serve, home, render):
    cases = [
        ({"/": first(Response("<p>Oh</p>", 502))}, "ok", 2),
        ({"/": first(hang_up)}, "ok", 2),
        ({"/": first(busy(429, "1"))}, "ok", 2),
        ({"/": PAGE, "/robots.txt": first(Response("", 503), "")}, "ok", 1),
        ({"/": PAGE, "/robots.txt": first(hang_up, "")}, "ok", 1),
        ({"/": Response("", 504)}, "http_error", 3),
        ({"/": hang_up}, "network_error", 3),
        ({"/": Response(CHALLENGE, 429)}, "blocked", 1),
        ({"/": Response("", 403)}, "http_error", 1),
        ({}, "not_found", 1),
    ]
    servers = [serve(routes) for routes, _, _ in cases]
    async with reader_with(home, render=render, timeout_ms=30_000) as reader:
        results = await read_pages(reader, [server.url() for server in servers])
    seen = [(getattr(r, "outcome", "ok"), len(times(s))) for r, s in zip(results, servers, strict=True)]
    assert seen == [case[1:] for case in cases]
    assert times(servers[2])[1] - times(servers[2])[0] >= 1
    assert results[5].detail.endswith("It was tried 3 times.")


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
async def test_a_long_retry_after_is_a_miss_and_keeps_every_run_off_the_host(serve, home, path):
    server = serve({path: busy(503, "600"), "/other": PAGE})
    async with reader_with(home, render="never") as reader:
        assert "wait of 600 s" in (await read_pages(reader, server.url())).detail
        asked = len(server.requests)
        assert "wait" in (await read_pages(reader, server.url("/other"))).detail
    assert len(server.requests) == asked


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (" 7 ", 7),
        ("Thu, 01 Jan 2026 00:00:30 GMT", 30),
        ("Thu Jan  1 00:00:30 2026", 30),
        ("Wed, 01 Jan 2025 00:00:00 GMT", 0),
        ("9" * 400, MAX_HOLD_SECONDS),
        *[(header, None) for header in (None, "soon", "-1", "nan", "²")],
    ],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    assert retry_after_seconds(header, datetime(2026, 1, 1, tzinfo=UTC)) == seconds


async def test_two_runs_share_a_hosts_pace(serve, home):
    server = serve({"/": PAGE})
    async with (
        reader_with(home, render="never", min_interval_ms=400) as reader,
        anyio.create_task_group() as tasks,
    ):
        for run in "ab":
            tasks.start_soon(read_pages, reader, [server.url(f"/?{run}={n}") for n in range(2)])
    gaps = [later - earlier for earlier, later in itertools.pairwise(times(server))]
    assert len(gaps) == 3
    assert min(gaps) > 0.15


async def test_the_crawl_delay_of_a_redirects_target_is_kept_and_is_not_the_pages_time(serve, home):
    target = serve({"/": PAGE, "/robots.txt": "User-agent: *\nCrawl-delay: 2.5"})
    source = serve({"/": Response(status=301, headers={"Location": target.url()})})
    async with reader_with(home, render="never", timeout_ms=2000) as reader:
        pages = await read_pages(reader, [source.url("/?a"), source.url("/?b")])
    assert all("dredged" in page.text for page in pages)
    assert times(target)[1] - times(target)[0] > 2


async def test_an_endless_robots_txt_is_cut_and_obeyed(serve, home):
    endless = itertools.chain([b"User-agent: *\nDisallow: /private\n"], itertools.repeat(b"# more\n" * 9999))
    server = serve({"/robots.txt": Response(endless), "/": PAGE})
    async with reader_with(home, render="never") as reader:
        page, miss = await read_pages(reader, [server.url(), server.url("/private")])
    assert "dredged" in page.text
    assert miss.outcome == "robots"
