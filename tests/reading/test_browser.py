"""Rendering in real Chromium."""

import psutil
import pytest

from crawler.browser.find import find_browser
from crawler.errors import BrowserError
from fixtures_site.server import Response
from tests.harness import alive, article, read_pages, reader_with, until

WRITE = "document.querySelector('main').insertAdjacentHTML('beforeend', `<p>${text}</p>`)"


def scripted(script):
    return article(
        "Tides", "The harbour is dredged.", after=f"<script>const write = text => {WRITE}; {script}</script>"
    )


def test_text_that_a_script_fetches_after_a_timer_is_read(read, serve):
    script = "setTimeout(() => fetch('/data').then(r => r.text()).then(write), 400)"
    server = serve({"/": scripted(script), "/data": "Silt builds up each winter."})
    assert "Silt builds up each winter." in read(server.url()).text


def test_a_page_that_never_rests_is_still_read(read, serve):
    server = serve({"/": scripted("const beat = () => { fetch('/beat'); setTimeout(beat, 200) }; beat()")})
    assert "The harbour is dredged." in read(server.url()).text


def test_a_script_that_moves_on_is_followed_and_links_resolve_from_there(read, serve):
    moved = article("Annexes", 'The rules are set out in <a href="../b/annex">the annex</a> to this notice.')
    server = serve({"/": scripted("location.replace('/new/a/page')"), "/new/a/page": moved})
    page = read(server.url())
    assert (page.url, page.final_url) == (server.url(), server.url("/new/a/page"))
    assert [link.url for link in page.links] == [server.url("/new/b/annex")]


def test_of_many_pages_at_once_none_gets_anothers_text(read, serve):
    server = serve(
        lambda _: Response(scripted("setTimeout(write, 50, `Marker ${location.pathname} is here.`)"))
    )
    pages = read([server.url(f"/{n}") for n in range(20)])
    assert [page.text.partition("Marker ")[2] for page in pages] == [f"/{n} is here." for n in range(20)]


@pytest.mark.anyio
async def test_cookies_and_storage_last_for_a_run_and_no_process_outlasts_the_reader(serve, home):
    script = (
        "write(`Seen: ${document.cookie}/${localStorage.a}.`); document.cookie = 'a=1'; localStorage.a = 2"
    )
    server = serve(lambda _: Response(scripted(script)))
    before = set(psutil.Process().children(recursive=True))
    async with reader_with(home) as reader:
        assert set(psutil.Process().children(recursive=True)) <= before, "nothing starts until it is needed"
        async with reader.session() as session:
            await session.read(server.url("/first"))
            assert "Seen: a=1/2." in (await session.read(server.url("/second"))).text
        assert "Seen: /undefined." in (await read_pages(reader, server.url("/third"))).text
        started = set(psutil.Process().children(recursive=True)) - before
    assert started
    until(lambda: not alive(started))


def test_a_headless_shell_is_preferred_and_none_at_all_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr("crawler.browser.find._MAC_APPS", ())
    with pytest.raises(BrowserError, match="citecrawl install-browser"):
        find_browser()
    for name in ("microsoft-edge", "chromium", "chromium-headless-shell"):
        (tmp_path / name).touch(0o755)
        assert find_browser() == str(tmp_path / name)
