"""The address rules, with a fake resolver and dialer: nothing here opens a socket."""

from ipaddress import ip_address

import pytest

from crawler.errors import UsageError
from crawler.net.addresses import AddressRules, RefusedError, canonical_host
from crawler.net.dial import Dialer

pytestmark = pytest.mark.anyio

PUBLIC = "93.184.216.34"


async def dial(host, port=443, *, allow=(), only=False, dns=None):
    """The names that were resolved and the addresses that were dialled."""
    resolved, dialled = [], []

    async def resolve(name):
        resolved.append(name)
        return [ip_address(address) for address in dns[name]]

    async def connect(address, port):
        dialled.append(str(address))

    try:
        await Dialer(AddressRules(allow, only), resolve, connect).dial(canonical_host(host), port)
    except RefusedError:
        assert not dialled
    return resolved, dialled


@pytest.mark.parametrize(
    "host",
    """127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 0 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254
    100.64.0.1 192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255 168.63.129.16 localhost LOCALHOST. a.localhost
    ①②⑦.0.0.1 [::] [::1] [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [::127.0.0.1] [64:ff9b::a00:1] [64:ff9b:1::1]
    [2002:7f00:1::] [2001::1] [fc00::1] [fd00:ec2::254] [fe80::1] [fec0::1] [ff02::1] [2001:db8::1]""".split(),  # noqa: SIM905
)
async def test_no_spelling_of_a_non_public_address_is_dialled(host):
    assert await dial(host) == ([], [])


@pytest.mark.parametrize("address", [PUBLIC, "2606:4700::1111", "64:ff9b::5db8:d822"])
async def test_a_name_is_resolved_once_and_that_address_is_dialled(address):
    assert await dial("a.test", dns={"a.test": [address]}) == (["a.test"], [address])


async def test_only_the_public_addresses_of_a_name_are_dialled():
    assert (await dial("a.test", dns={"a.test": ["10.0.0.1", PUBLIC]}))[1] == [PUBLIC]
    assert (await dial("a.test", dns={"a.test": ["::ffff:10.0.0.1"]}))[1] == []


@pytest.mark.parametrize(
    "entry", ["wiki.corp.test", "WIKI.corp.test:443", "*.corp.test", "10.0.0.0/8", "10.1.2.3"]
)
async def test_allow_hosts_opens_what_it_names(entry):
    assert (await dial("wiki.corp.test", allow=[entry], dns={"wiki.corp.test": ["10.1.2.3"]}))[1] == [
        "10.1.2.3"
    ]


@pytest.mark.parametrize("entry", ["corp.test", "wiki.corp.test:80", "10.2.0.0/16", "[::1]:443"])
async def test_allow_hosts_opens_nothing_else(entry):
    assert (await dial("wiki.corp.test", allow=[entry], dns={"wiki.corp.test": ["10.1.2.3"]}))[1] == []


@pytest.mark.parametrize("host", ["a.test", PUBLIC])
async def test_with_only_allowed_hosts_nothing_else_is_even_resolved(host):
    assert await dial(host, allow=["127.0.0.0/8", "b.test"], only=True) == ([], [])


@pytest.mark.parametrize("entry", ["http://a.test/", "10.0.0.0/99", "a b", "a.test:70000"])
def test_a_bad_entry_is_named(entry):
    with pytest.raises(UsageError, match="CITECRAWL_ALLOW_HOSTS holds"):
        AddressRules([entry])
