"""Where a connection goes behind a proxy, with a fake resolver and dialer: nothing here opens a socket."""

import socket
from ipaddress import ip_address

import pytest

from crawler.net.addresses import AddressRules, RefusedError
from crawler.net.dial import Dialer
from crawler.net.upstream import Upstream

pytestmark = pytest.mark.anyio

PUBLIC, PROXY = "93.184.216.34", "10.9.9.9"
DNS = {
    "www.a.test": [PUBLIC],
    "in.test": ["10.0.0.1"],
    "mixed.test": [PUBLIC, "10.0.0.1"],
    "me.test": ["127.0.0.1"],
}


@pytest.mark.parametrize(
    ("host", "no_proxy", "allow", "dialled"),
    [
        *[(host, "", [], PROXY) for host in ("www.a.test", "unknown.test", PUBLIC)],
        *[
            (host, "", [], None)
            for host in ("in.test", "mixed.test", "me.test", "a.localhost", "10.0.0.1", "::1")
        ],
        *[(host, "", ["127.0.0.1"], "127.0.0.1") for host in ("localhost", "me.test")],
        *[("www.a.test", entry, [], PUBLIC) for entry in ("*", "b.test, A.test", ".a.test", "*.a.test:443")],
        *[("www.a.test", entry, [], PROXY) for entry in ("w.a.test", "a.test:80")],
        (PUBLIC, "93.184.0.0/16", [], PUBLIC),
        ("in.test", "in.test", [], None),
        ("in.test", "in.test", ["in.test"], "10.0.0.1"),
    ],
)
async def test_what_can_be_judged_here_is_and_the_rest_goes_to_the_proxy(
    monkeypatch, host, no_proxy, allow, dialled
):
    async def resolve(name):
        if name not in DNS:
            raise socket.gaierror
        return [ip_address(address) for address in DNS[name]]

    async def connect(address, port):
        return str(address)

    monkeypatch.setenv("HTTPS_PROXY", f"{PROXY}:3128")
    monkeypatch.setenv("no_proxy", no_proxy)
    dialer = Dialer(AddressRules(allow), resolve, connect, Upstream.from_environment())
    try:
        reached, _ = await dialer.route("https", host, 443)
    except RefusedError:
        reached = None
    assert reached == dialled
