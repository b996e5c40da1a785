"""The reader's promises, in the browser and over plain HTTP alike."""

import socket
from itertools import pairwise

import pytest

from crawler.model import Outcome
from fixtures_site.server import Response
from tests.harness import article, read_pages, reader_with

pytestmark = pytest.mark.anyio

PAGE = article("Tides", "The harbour is dredged twice a year.")


def redirect(target, **headers):
    return Response(status=302, headers={"Location": target, **headers})


def paths(server):
    return [request.path for request in server.requests]


@pytest.mark.parametrize("render", ["always", "never"])
async def test_each_failure_is_a_miss_with_its_reason(serve, home, render):
    other = serve({"/": PAGE})
    server = serve(
        {
            "/robots.txt": Response("User-agent: citecrawl\nDisallow: /private", content_type="text/plain"),
            "/ok": PAGE,
            "/private": PAGE,
            "/to-private": redirect("/private"),
            "/to-other": redirect(other.url()),
            "/to-ftp": redirect("ftp://127.0.0.1/x"),
            "/loop": redirect("/loop"),
            "/broken": Response("<p>Sorry</p>", status=500),
            "/cut": Response(
                iter([b"<p>The harb"]), headers={"Content-Length": "5000", "Connection": "close"}
            ),
            "/picture": Response(b"\x89PNG\r\n\x1a\n\0\0", content_type="image/png"),
        }
    )
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{unused.getsockname()[1]}"
        expected = {
            server.url("/ok"): Outcome.OK,
            server.url("/missing"): Outcome.NOT_FOUND,
            server.url("/private"): Outcome.ROBOTS,
            server.url("/to-private"): Outcome.ROBOTS,
            server.url("/to-other"): Outcome.REFUSED_ADDRESS,
            server.url("/to-ftp"): Outcome.REFUSED_ADDRESS,
            server.url("/loop"): Outcome.HTTP_ERROR,
            server.url("/broken"): Outcome.HTTP_ERROR,
            server.url("/picture"): Outcome.UNSUPPORTED,
            server.url("/cut"): Outcome.NETWORK_ERROR,
            other.url(): Outcome.REFUSED_ADDRESS,
            f"http://{closed}/": Outcome.NETWORK_ERROR,
        }
        async with reader_with(
            home, render=render, allow_hosts=[f"127.0.0.1:{server.port}", closed]
        ) as reader:
            results = await read_pages(reader, list(expected))
    assert {result.url: getattr(result, "outcome", Outcome.OK) for result in results} == expected
    assert all(miss.detail for miss in results[1:])
    assert "/private" not in paths(server)
    assert paths(server).count("/robots.txt") == 1
    assert all("citecrawl" in request.headers["user-agent"] for request in server.requests)
    assert other.requests == []


@pytest.mark.parametrize(("status", "readable"), [(500, False), (503, False), (403, True), (404, True)])
async def test_robots_txt_that_fails_forbids_all_and_one_that_is_absent_allows_all(
    serve, home, status, readable
):
    server = serve({"/robots.txt": Response("User-agent: *\nDisallow: /", status=status), "/": PAGE})
    async with reader_with(home, render="never") as reader:
        result = await read_pages(reader, server.url())
    assert getattr(result, "outcome", None) == (None if readable else Outcome.ROBOTS)


@pytest.mark.parametrize(("interval_ms", "robots"), [(400, ""), (0, "User-agent: *\nCrawl-delay: 0.4")])
async def test_requests_to_one_host_are_spaced(serve, home, interval_ms, robots):
    server = serve(lambda request: Response(robots if request.path == "/robots.txt" else PAGE))
    async with reader_with(home, render="never", min_interval_ms=interval_ms) as reader:
        await read_pages(reader, [server.url(f"/{n}") for n in range(4)])
    times = [request.at for request in server.requests[1:]]
    assert len(times) == 4
    assert min(later - earlier for earlier, later in pairwise(times)) > 0.15


async def test_the_cache_serves_a_page_again_unless_it_is_off_or_the_host_is_no_longer_allowed(serve, home):
    server = serve({"/": PAGE})

    async def read_with(**fields):
        async with reader_with(home, render="never", **fields) as reader:
            return await read_pages(reader, server.url())

    assert await read_with() == await read_with()
    assert paths(server).count("/") == 1
    await read_with(cache_ttl_seconds=0)
    assert paths(server).count("/") == 2
    assert (await read_with(allow_hosts=[])).outcome is Outcome.REFUSED_ADDRESS
