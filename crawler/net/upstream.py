"""An office's proxy, as `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY` describe it."""

import base64
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_network
from typing import Self
from urllib.parse import unquote
from urllib.request import getproxies_environment

from crawler.errors import UsageError
from crawler.net.addresses import authority, known_addresses

# The last @ ends the password, so one that was not percent-encoded works too.
_PROXY_URL = re.compile(
    r"(?:http://|(?![\w+.-]+://))(?:(?P<login>.*)@)?(?P<host>\[[\da-f:.]+\]|[\w.-]+)(?::(?P<port>\d{1,5}))?/?",
    re.IGNORECASE,
)
_OWN_ERROR = re.compile(rb"x-squid-error:|proxy-status:.*;\s*error=", re.IGNORECASE)


class ProxyError(Exception):
    """The proxy stood between us and the site. The message says how."""


@dataclass(frozen=True, slots=True)
class Proxy:
    variable: str
    host: str
    port: int
    authorization: str | None = field(default=None, repr=False)

    @property
    def url(self) -> str:
        return f"http://{authority(self.host, self.port)}"

    @property
    def header_lines(self) -> list[bytes]:
        return [f"Proxy-Authorization: {self.authorization}".encode()] if self.authorization else []

    def error(self, what_it_did: str) -> ProxyError:
        return ProxyError(f"The proxy in {self.variable} {what_it_did}.")

    def refusal(self, status: int, host: str) -> ProxyError:
        if status == 407 and self.authorization:
            return self.error("did not accept the user name and password (HTTP 407)")
        if status == 407:
            return self.error("wants a password (HTTP 407); write it as http://user:password@host:port")
        return self.error(
            f"{'could not' if status >= 500 else 'refused to'} connect to {host} (HTTP {status})"
        )


def is_own_answer(status: int, headers: Sequence[bytes]) -> bool:
    """Whether a proxy marks its reply to a plain HTTP request as its own, not the site's."""
    return status in (407, 511) or (status >= 400 and any(map(_OWN_ERROR.match, headers)))


@dataclass(frozen=True, slots=True)
class Upstream:
    proxies: Mapping[str, Proxy] = field(default_factory=dict)
    """By the scheme of the site's address."""
    exempt: Sequence[str] = ()

    @classmethod
    def from_environment(cls) -> Self:
        found = getproxies_environment()
        names = {scheme: scheme if scheme in found else "all" for scheme in ("https", "http")}
        proxies = {scheme: _proxy(name, found[name]) for scheme, name in names.items() if name in found}
        return cls(proxies, found.get("no", "").lower().replace(",", " ").split())

    def proxy_for(self, scheme: str, host: str, port: int) -> Proxy | None:
        is_local = any(address.is_loopback for address in known_addresses(host))
        if is_local or any(_exempts(entry, host, port) for entry in self.exempt):
            return None
        return self.proxies.get(scheme)


def _proxy(name: str, url: str) -> Proxy:
    variable = f"{name.upper()}_PROXY"
    match = _PROXY_URL.fullmatch(url.strip())
    if match is None or not 0 < int(match["port"] or 80) < 65536:
        # The value is not repeated, since it may hold a password.
        raise UsageError(
            f"{variable} does not name an http:// proxy, and no other kind (such as SOCKS) is supported; "
            "write it as http://host:port or unset it."
        )
    user, _, password = (match["login"] or "").partition(":")
    token = base64.b64encode(f"{unquote(user)}:{unquote(password)}".encode(errors="replace")).decode()
    return Proxy(
        variable, match["host"].strip("[]"), int(match["port"] or 80), f"Basic {token}" if user else None
    )


def _exempts(entry: str, host: str, port: int) -> bool:
    with suppress(ValueError):
        network = ip_network(entry.strip("[]"), strict=False)
        return any(address in network for address in known_addresses(host))
    name = entry.removesuffix(f":{port}").lstrip("*").strip(".[]")
    return entry == "*" or host == name or host.endswith(f".{name}")
