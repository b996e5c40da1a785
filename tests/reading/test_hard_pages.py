"""Pages that other crawlers misread, in real Chromium and with no setting for any of them."""

import base64
import hashlib
import io
import re
import time
from contextlib import ExitStack

import anyio
import pytest
from playwright.async_api import CDPSession
from reportlab.pdfgen.canvas import Canvas

from crawler.model import Outcome, Page
from fixtures_site.scenarios import interactive, layered, scripted
from fixtures_site.scenarios.layered import CLOSING
from fixtures_site.scenarios.scripted import LATE, OPENING
from fixtures_site.server import Response, Server
from tests.harness import read_pages, reader_with

ANSWERS = {
    "/consent": ["Reject all"],
    "/consent-german": ["Nur notwendige Cookies"],
    "/consent-french": ["Continuer sans accepter →"],
    "/consent-japanese": ["拒否する"],
    "/consent-late": ["Decline"],
    "/consent-in-shadow": ["Reject all"],
    "/consent-in-frame": ["Reject all"],
    "/consent-closable": ["×"],
    "/consent-or-nothing": ["Accept"],
    "/consent-insisted": ["Reject", "Accept"],
}
ROWS = {
    "/infinite-scroll": 40,
    "/sentinel": 40,
    "/inner-scroll": 40,
    "/load-more": 40,
    "/lazy-sections": 6,
    "/virtual-list": 80,
}


def pdf():
    file = io.BytesIO()
    canvas = Canvas(file)
    canvas.drawString(72, 700, LATE)
    canvas.save()
    headers = {"Content-Disposition": "attachment"}
    return Response(file.getvalue(), content_type="application/pdf", headers=headers)


def web_socket(request):
    def frames():
        time.sleep(0.6)
        yield bytes([0x81, len(LATE)]) + LATE.encode()

    key = f"{request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
    headers = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Accept": accept}
    return Response(frames(), 101, "", {**headers, "Content-Length": "0"})


@pytest.fixture(scope="module")
def servers():
    socket = scripted.page("new WebSocket(`ws://${location.host}/socket`).onmessage = (e) => write(e.data)")
    routes = {**scripted.ROUTES, **layered.ROUTES, **interactive.ROUTES}
    routes |= {"/download": pdf(), "/web-socket": socket, "/socket": web_socket}
    with ExitStack() as stack:
        # Chromium opens six connections to a host, and the endless replies would use them up.
        yield [stack.enter_context(Server(routes)) for _ in range(3)]


@pytest.fixture(scope="module")
def pages(read, servers):
    other = servers[1]
    slow = ["/loading-shell", "/long-poll", "/interstitial-503"]
    paths = [*slow, *(path for path in scripted.ARRIVALS if path not in slow), *ROWS, *ANSWERS]
    paths += ["/endless-scroll", "/web-socket", "/legacy-script", "/always-loading", "/base", "/moved"]
    paths += [
        "/hash-routes#/doc/1",
        "/hash-routes#!/doc/2",
        "/script-to-file",
        "/refresh-to-file",
        "/too-deep",
    ]
    paths += ["/consent-needless", "/real-buttons", "/about-cookies", "/shadow-roots", "/srcdoc", "/frameset"]
    paths += ["/advertising", "/hidden", "/folded"]
    paths += [
        f"/framing?src={path}" for path in ("/inner/page", "/private", "/to-private", "/gone", "/download")
    ]
    addresses = {path: servers[2 if "held" in path else 0].url(path) for path in paths}
    addresses["cross-origin frame"] = servers[0].url(f"/framing?src={other.url('/inner/page')}")
    addresses["other host"] = servers[0].url(f"/moved-to-host?to={other.url('/new/a/page')}")
    return dict(zip(addresses, read(list(addresses.values())), strict=True))


def links(page):
    return [link.url for link in page.links]


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text, re.DOTALL)


def pressed(page):
    return re.findall(r"Pressed: (.*?)\.", page.text)


def vessels(page):
    return [int(number) for number in re.findall(r"Vessel (\d+)", page.text)]


@pytest.mark.parametrize("path", [*scripted.ARRIVALS, "/web-socket"])
def test_late_text_is_read_and_the_time_limit_is_not_waited_for(pages, path):
    assert LATE in pages[path].text
    assert pages[path].gaps == (), "a page that runs out of time says so here"


def test_a_static_article_is_read_with_the_paragraph_that_a_script_adds(pages):
    assert in_order(pages["/added-paragraph"].text, OPENING, LATE)


@pytest.mark.parametrize("path", ["/scripts-forbidden", "/sandboxed"])
def test_a_policy_that_forbids_scripts_is_obeyed(pages, path):
    assert "Never" not in pages[path].text


def test_an_external_script_inherits_the_legacy_encoding_of_its_page(pages):
    assert "Канал обмелел." in pages["/legacy-script"].text


def test_a_shell_that_never_fills_does_not_pass_for_a_whole_page(pages):
    result = pages["/always-loading"]
    assert not isinstance(result, Page) or "loading" in " ".join(result.gaps)


def test_a_page_that_breaks_the_snapshot_is_a_miss_that_says_so(pages):
    assert pages["/too-deep"].outcome is Outcome.UNREADABLE


@pytest.mark.anyio
async def test_a_page_that_runs_out_of_time_is_read_as_it_stands(servers, home):
    async with reader_with(home, timeout_ms=4000) as reader:
        page = await read_pages(reader, servers[1].url("/never-parsed"))
    assert OPENING in page.text
    assert "time ran out" in page.gaps[0]


def test_hash_routes_are_pages_and_anchors_are_not(pages, servers):
    first, second = pages["/hash-routes#/doc/1"], pages["/hash-routes#!/doc/2"]
    assert "record at #/doc/1." in first.text
    assert "record at #!/doc/2." in second.text
    assert links(first) == [second.final_url] == [servers[0].url("/hash-routes#!/doc/2")]


@pytest.mark.parametrize(("path", "host"), [("/base", 0), ("/moved", 0), ("other host", 1)])
def test_links_resolve_as_the_browser_resolves_them(pages, servers, path, host):
    assert links(pages[path]) == [servers[host].url("/new/b/annex")]


@pytest.mark.parametrize("path", ["/script-to-file", "/refresh-to-file"])
def test_a_page_that_moves_on_to_a_pdf_is_read_as_that_pdf(pages, servers, path):
    assert (pages[path].final_url, pages[path].text) == (servers[0].url("/download"), LATE)


def test_shadow_roots_and_slots_are_read_as_they_are_drawn(pages):
    text = pages["/shadow-roots"].text
    assert in_order(text, OPENING, "first buoy", "second buoy", "third buoy", CLOSING)
    assert "Unslotted" not in text
    assert "fallback" not in text


@pytest.mark.parametrize("path", ["/framing?src=/inner/page", "cross-origin frame", "/srcdoc"])
def test_a_frame_is_read_in_its_place(pages, path):
    assert in_order(pages[path].text, OPENING, LATE, CLOSING)


def test_the_links_of_a_frame_resolve_against_the_frame(pages, servers):
    assert links(pages["cross-origin frame"]) == [servers[1].url("/inner/annex")]


def test_a_frameset_is_one_page(pages, servers):
    assert LATE in pages["/frameset"].text
    assert set(links(pages["/frameset"])) == {servers[0].url("/charts"), servers[0].url("/inner/annex")}


def test_advertising_frames_are_left_out(pages):
    assert in_order(pages["/advertising"].text, OPENING, CLOSING)
    assert "yacht" not in pages["/advertising"].text
    assert pages["/advertising"].gaps == ()


@pytest.mark.parametrize(
    ("source", "reason"),
    [("/private", "robots.txt"), ("/to-private", "robots.txt"), ("/gone", "404"), ("/download", "a file")],
)
def test_a_frame_that_may_not_or_cannot_be_read_is_named_and_not_quoted(pages, servers, source, reason):
    page = pages[f"/framing?src={source}"]
    assert page.text == f"{OPENING}\n\n{CLOSING}"
    assert in_order(page.gaps[0], source, reason)
    assert servers[0].url(source) in links(page)
    assert "/private" not in [request.path for request in servers[0].requests]


@pytest.mark.parametrize("name", layered.HIDDEN)
def test_text_that_a_person_cannot_see_is_left_out(pages, name):
    assert in_order(pages["/hidden"].text, OPENING, CLOSING)
    assert name not in pages["/hidden"].text


@pytest.mark.parametrize("name", layered.FOLDED)
def test_text_that_a_person_can_open_or_scroll_to_is_kept(pages, name):
    assert f"the {name} buoy" in pages["/folded"].text


def test_the_links_of_a_drop_down_menu_are_kept_and_a_hidden_trap_is_not(pages, servers):
    assert links(pages["/folded"]) == [servers[0].url("/tariffs")]
    assert links(pages["/hidden"]) == []


@pytest.mark.parametrize("path", ANSWERS)
def test_consent_is_declined_else_closed_and_given_only_as_the_last_way_in(pages, path):
    assert pressed(pages[path]) == ANSWERS[path]
    assert LATE in pages[path].text
    assert "partners" not in pages[path].text


def test_consent_is_not_given_when_the_article_is_there_without_it(pages):
    assert pages["/consent-needless"].text == OPENING


def test_the_buttons_of_a_real_form_are_never_pressed(pages):
    assert "These terms cover cookies." in pages["/real-buttons"].text
    assert pressed(pages["/real-buttons"]) == []


def test_a_page_about_cookies_keeps_its_words(pages):
    assert "A site must ask before it sets cookies." in pages["/about-cookies"].text


@pytest.mark.parametrize("path", ROWS)
def test_a_list_that_loads_on_demand_is_read_whole_in_order_and_once(pages, servers, path):
    assert vessels(pages[path]) == list(range(ROWS[path]))
    assert (pages[path].final_url, pages[path].gaps) == (servers[0].url(path), ())


def test_an_endless_list_is_read_up_to_a_bound_that_is_stated(pages):
    page = pages["/endless-scroll"]
    assert vessels(page) == list(range(130))
    assert "12 further batches" in page.gaps[0]


def test_a_script_that_is_requested_while_the_crawler_stalls_is_waited_for(read, serve, monkeypatch):
    send = CDPSession.send

    async def stalled(self, method, params=None):
        await anyio.sleep(0.35 if method == "Runtime.evaluate" else 0)
        return await send(self, method, params)

    monkeypatch.setattr(CDPSession, "send", stalled)
    server = serve(scripted.ROUTES)
    assert all(
        LATE in page.text for page in read([server.url("/late-script-tag"), server.url("/dynamic-import")])
    )
