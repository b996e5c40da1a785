"""A page on an allowed server reaches a second server only if that is allowed too."""

import select
import socket
import time
from types import SimpleNamespace

import anyio
import pytest

from fixtures_site.scenarios import escapes
from fixtures_site.server import Response, Server
from tests.harness import article, read_pages, reader_with

WAYS = {
    *(
        "redirect",
        "navigation",
        "refresh",
        "frame",
        "form",
        "script",
        "style",
        "import",
        "prefetch",
        "preload",
    ),
    *("fetch", "fetch-redirect", "beacon", "worker", "shared-worker", "websocket", "events"),
}
PAGES = ("/parts", "/peer", "/by-script", "/by-refresh", "/by-redirect")


def is_waiting(listener):
    return bool(select.select([listener], [], [], 0)[0])


def visit(home, allowed):
    """When it is not allowed, the second server is a bare socket, at which even a connection would show."""
    routes = {}
    with (
        Server(routes) as first,
        Server(lambda _: Response(article("Other", "Nothing much."))) as second,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        tcp_port = tcp.getsockname()[1]
        other = second.url("") if allowed else f"http://127.0.0.1:{tcp_port}"
        routes.update(escapes.routes(other, udp.getsockname()[1], tcp_port))
        routes["/linger"] = lambda _: time.sleep(1.5) or ""
        ports = [first.port, second.port, tcp_port] if allowed else [first.port]

        async def read():
            hosts = [f"127.0.0.1:{port}" for port in ports]
            async with reader_with(home, allow_hosts=hosts, timeout_ms=30_000) as reader:
                return await read_pages(reader, [first.url(path) for path in PAGES])

        return SimpleNamespace(
            results=anyio.run(read),
            first={request.path[1:] for request in first.requests},
            second={request.path[1:] for request in second.requests},
            tcp=is_waiting(tcp),
            udp=is_waiting(udp),
        )


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    return visit(tmp_path_factory.mktemp("home"), allowed=False)


@pytest.fixture(scope="module")
def allowed(tmp_path_factory):
    return visit(tmp_path_factory.mktemp("home"), allowed=True)


def test_no_connection_reaches_a_server_that_is_not_allowed(refused):
    assert {"worker.js", "shared-worker.js", "bounce", "tried-webrtc"} <= refused.first
    assert not refused.tcp


def test_a_page_is_read_though_its_parts_are_refused_and_one_that_only_leads_there_is_a_miss(refused):
    assert "dredged" in refused.results[0].text
    assert [miss.outcome for miss in refused.results[2:]] == ["refused_address"] * 3


def test_the_same_pages_reach_it_once_it_is_allowed(allowed):
    assert WAYS - allowed.second == set()


def test_popups_and_service_workers_are_off_even_then(allowed):
    assert not {"popup", "service-worker"} & allowed.second


def test_webrtc_over_tcp_obeys_the_same_rules(refused, allowed):
    assert (refused.tcp, allowed.tcp) == (False, True)


def test_webrtc_and_webtransport_send_no_udp(refused, allowed):
    for run in (refused, allowed):
        assert {"tried-webrtc", "tried-webtransport"} <= run.first
        assert not run.udp
