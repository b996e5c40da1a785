"""Behind a mock office proxy, which alone knows where `site.test` is."""

import base64
import logging
import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest

from crawler.errors import SearchError, UsageError
from crawler.net.addresses import AddressRules
from crawler.search.client import SearchClient
from tests.guard.conftest import server_context
from tests.harness import article, read_pages, reader_with

pytestmark = pytest.mark.anyio

PAGE = article("Tides", "The harbour is dredged twice a year.")
TOKEN = base64.b64encode(b"ann:s3cr@t")


class Relay(BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            head = self.request.recv(65536)
            method, target, _ = head.split(b" ", 2)
            self.server.targets.append(target.decode())
            if refusal := self.server.refusal or (TOKEN not in head and b"407 Who"):
                self.request.sendall(b"HTTP/1.1 %b\r\nContent-Length: 0\r\n\r\n" % refusal)
                return
            port, _, path = target.rpartition(b":")[2].partition(b"/")
            with socket.create_connection(("127.0.0.1", int(port))) as site:
                if method == b"CONNECT":
                    self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    lines = head.replace(target, b"/" + path, 1).split(b"\r\n")
                    site.sendall(b"\r\n".join(line for line in lines if not line.startswith(b"Proxy-")))
                while data := (ready := select.select([site, self.request], [], [])[0][0]).recv(65536):
                    (self.request if ready is site else site).sendall(data)


@pytest.fixture
def proxy(monkeypatch):
    real = socket.getaddrinfo

    def resolve(host, *rest, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise socket.gaierror
        return real(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads, server.targets, server.refusal = True, [], None
        server.place = f"127.0.0.1:{server.server_address[1]}"
        for name in ("HTTPS_PROXY", "http_proxy"):
            monkeypatch.setenv(name, f"http://ann:s3cr%40t@{server.place}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def sites(serve, office):
    return [serve({"/": PAGE}), serve({"/": PAGE}, ssl_context=server_context(office, "site.test"))]


async def read(home, addresses, render="never"):
    hosts = ["site.test", "127.0.0.1"]
    async with reader_with(home, render=render, allow_hosts=hosts, timeout_ms=30_000) as reader:
        return await read_pages(reader, addresses)


async def search(url):
    client = SearchClient(AddressRules(["site.test"], only_allowed=True), 30)
    try:
        return await client.request("GET", url)
    finally:
        await client.aclose()


@pytest.mark.parametrize("render", ["always", "never"])
async def test_pages_go_through_it_and_its_password_goes_nowhere_else(
    proxy, sites, serve, home, render, caplog
):
    caplog.set_level(logging.DEBUG)
    local = serve({"/": PAGE})
    addresses = [site.url(host="site.test") for site in sites]
    pages = await read(home, [*addresses, local.url()], render)
    assert all("dredged" in page.text for page in pages)
    assert [(await search(url)).status_code for url in addresses] == [200, 200]
    assert all("site.test" in target for target in proxy.targets)
    seen = caplog.text + str([server.requests for server in (*sites, local)])
    assert "s3cr" not in seen
    assert TOKEN.decode() not in seen


@pytest.mark.parametrize(
    ("login", "refusal", "words"),
    [
        ("", None, "wants a password"),
        ("ann:wrong@", None, "did not accept the user name and password"),
        ("", b"403 No\r\nX-Squid-Error: ERR_ACCESS_DENIED 0", "refused to connect to site.test"),
    ],
)
async def test_its_refusal_is_not_taken_for_the_sites(proxy, sites, home, monkeypatch, login, refusal, words):
    proxy.refusal = refusal
    for name in ("HTTPS_PROXY", "http_proxy"):
        monkeypatch.setenv(name, f"http://{login}{proxy.place}")
    for miss in await read(home, [site.url(host="site.test") for site in sites]):
        assert miss.outcome == "network_error"
        assert f"_PROXY {words}" in miss.detail
        with pytest.raises(SearchError, match=words):
            await search(miss.url)


async def test_an_unmarked_error_over_plain_http_is_said_to_be_of_doubtful_origin(proxy, sites, home):
    proxy.refusal = b"403 No"
    miss = await read(home, sites[0].url(host="site.test"))
    assert "may have come from the proxy in HTTP_PROXY" in miss.detail


async def test_another_kind_of_proxy_is_one_clear_error(home, monkeypatch):
    monkeypatch.setenv("https_proxy", "socks5://ann:s3cret@127.0.0.1:1080")
    for attempt in (lambda: read(home, []), lambda: search("https://site.test/")):
        with pytest.raises(UsageError, match="HTTPS_PROXY does not name an http:// proxy") as raised:
            await attempt()
        assert "s3cret" not in str(raised.value)
