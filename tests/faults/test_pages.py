"""Pages that loop or swell cost only themselves."""

import ssl

import anyio
import pytest
import trustme

from crawler.model import Miss
from fixtures_site.scenarios.faults import ROUTES, SENTENCE
from fixtures_site.server import Server
from tests.harness import read_pages, reader_with

LOOPS = ("/loop-before-load", "/loop-after-load", "/loop-in-frame")
HOGS = ("/endless-arrays", "/endless-buffers", "/swelling-resource")


@pytest.fixture(scope="module")
def server():
    with Server(ROUTES) as server:
        yield server


@pytest.fixture(scope="module")
def outcomes(server, read):
    paths = (*HOGS, "/many-elements", "/long-text", "/healthy")
    return dict(zip(paths, read([server.url(path) for path in paths]), strict=True))


@pytest.mark.parametrize("path", HOGS)
def test_a_page_that_takes_memory_without_end_is_too_large(outcomes, path):
    assert outcomes[path].outcome == "too_large"
    assert "500 MB of memory" in outcomes[path].detail


@pytest.mark.parametrize(("path", "limit"), [("/many-elements", "300,000 elements"), ("/long-text", "25 MB")])
def test_a_dom_over_its_limit_is_refused_by_name(outcomes, path, limit):
    assert outcomes[path].outcome == "too_large"
    assert limit in outcomes[path].detail


def test_the_page_beside_them_is_read(outcomes):
    assert SENTENCE in outcomes["/healthy"].text


@pytest.mark.anyio
async def test_a_resource_that_swells_is_stopped_over_https_too(serve, home, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "office.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "office.pem"))
    async with reader_with(home, timeout_ms=30_000) as reader:
        miss = await read_pages(reader, serve(ROUTES, ssl_context=context).url("/swelling-resource"))
    assert "500 MB of memory" in miss.detail


def test_the_limit_on_elements_holds_without_a_browser(server, home):
    async def read():
        async with reader_with(home, render="never") as reader:
            return await read_pages(reader, server.url("/many-elements"))

    assert "300,000 elements" in anyio.run(read).detail


@pytest.mark.anyio
async def test_an_endless_loop_is_a_timeout_and_the_pages_beside_and_after_it_are_read(server, home):
    async with reader_with(home, timeout_ms=5000) as reader:
        *loops, beside = await read_pages(reader, [server.url(path) for path in (*LOOPS, "/healthy")])
        after = await read_pages(reader, server.url("/healthy?after"))
    assert loops[0].outcome == "timeout"
    for late in loops[1:]:  # A page may be read before its loop begins, or without its frame.
        assert late.outcome == "timeout" if isinstance(late, Miss) else SENTENCE in late.text
    assert SENTENCE in beside.text
    assert SENTENCE in after.text


def test_a_loop_left_behind_in_a_tab_does_not_cost_the_next_page(serve, home):
    traps = ("/loop-on-leaving", "/loop-before-leaving", "/loop-in-worker")
    texts = []

    async def read_in_turn(reader, server, trap):
        async with reader.session() as session:
            await session.read(server.url(trap))
            texts.append((await session.read(server.url("/healthy"))).text)

    async def read():
        async with reader_with(home, timeout_ms=20_000) as reader, anyio.create_task_group() as tasks:
            for trap in traps:
                tasks.start_soon(read_in_turn, reader, serve(ROUTES), trap)

    anyio.run(read)
    assert texts == [SENTENCE] * len(traps)
