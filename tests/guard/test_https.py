"""Certificates, and the limits that the guard can't see inside a tunnel."""

import gzip
import itertools
import time
from datetime import UTC, datetime

import pytest
import trustme

from crawler.net import tls
from crawler.net.robots import Robots
from fixtures_site.server import Response
from tests.guard.conftest import server_context
from tests.harness import article, read_pages, reader_with

pytestmark = pytest.mark.anyio

TEXT = "The harbour is dredged twice a year."
LONG_AGO = {"not_before": datetime(2001, 1, 1, tzinfo=UTC), "not_after": datetime(2002, 1, 1, tzinfo=UTC)}


def script(text):
    source = f'document.querySelector("main").insertAdjacentHTML("beforeend", "<p>{text}</p>")'
    return {"/": article("Tides", TEXT), "/a.js": Response(source, content_type="text/javascript")}


@pytest.fixture
def bad(serve, office):
    contexts = {
        tls.UNTRUSTED: server_context(trustme.CA()),
        tls.EXPIRED: server_context(office, **LONG_AGO),
        tls.WRONG_NAME: server_context(office, "other.test"),
    }
    return {reason: serve(script("Forged."), ssl_context=context) for reason, context in contexts.items()}


@pytest.mark.parametrize("render", ["always", "never"])
async def test_a_bad_certificate_is_a_miss_in_plain_words_and_is_not_tried_again(bad, home, render):
    async with reader_with(home, render=render) as reader:
        misses = await read_pages(reader, [server.url() for server in bad.values()])
    assert [(miss.outcome, miss.detail) for miss in misses] == [("network_error", reason) for reason in bad]


async def test_chromium_accepts_the_offices_authority_and_no_bad_certificate(
    serve, office, bad, home, monkeypatch
):
    async def permit(self, url):
        return 0

    monkeypatch.setattr(Robots, "permit", permit)  # Or the request for robots.txt would fail first.
    assets = serve(script("The tide turns at noon."), ssl_context=server_context(office))
    tags = "".join(f'<script src="{server.url("/a.js")}"></script>' for server in (assets, *bad.values()))
    site = serve({"/": article("Tides", TEXT, after=tags)}, ssl_context=server_context(office))
    async with reader_with(home, timeout_ms=30_000) as reader:
        page, *misses = await read_pages(reader, [server.url() for server in (site, *bad.values())])
    assert "The tide turns at noon." in page.text
    assert [(miss.outcome, miss.detail) for miss in misses] == [("network_error", reason) for reason in bad]
    assert [server.requests for server in bad.values()] == [[], [], []]


async def test_a_host_that_was_vouched_for_is_verified_at_each_connection(serve, office, home):
    site = serve({"/": article("Tides", TEXT)}, ssl_context=server_context(office))
    async with reader_with(home, timeout_ms=30_000, cache_ttl_seconds=0) as reader:
        assert TEXT in (await read_pages(reader, site.url())).text
        site.ssl_context = server_context(office, "other.test")
        assert (await read_pages(reader, site.url())).detail == tls.WRONG_NAME


@pytest.mark.parametrize("render", ["always", "never"])
async def test_a_bomb_a_drip_and_a_loop_are_misses(serve, office, home, render):
    def drip():
        while True:
            time.sleep(0.1)
            yield b"<p>more</p>"

    squeezed = gzip.compress(b"<p>" + b"a" * 60_000_000, 1)
    routes = {
        # It never ends, so only a reader that stops at the limit can call it too large.
        "/bomb": lambda _: Response(
            itertools.chain([squeezed[:-8]], iter(lambda: time.sleep(0.1) or b"", None)),
            headers={"Content-Encoding": "gzip"},
        ),
        "/loop": Response(status=302, headers={"Location": "/loop"}),
        "/drip": lambda _: Response(drip()),
    }
    sites = [serve(routes), serve(routes, ssl_context=server_context(office))]
    async with reader_with(home, render=render, timeout_ms=60_000) as reader:
        misses = await read_pages(reader, [site.url(path) for site in sites for path in ("/bomb", "/loop")])
    assert [miss.outcome for miss in misses] == ["too_large", "http_error"] * 2
    async with reader_with(home, render=render, timeout_ms=1000) as reader:
        misses = await read_pages(reader, [site.url("/drip") for site in sites])
    assert [miss.outcome for miss in misses] == ["timeout"] * 2
