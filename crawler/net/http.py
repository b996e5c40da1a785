"""Plain HTTP through the guard, for robots.txt and for pages that need no browser."""

import ssl
from collections.abc import Awaitable, Callable
from dataclasses import replace

import anyio
import httpx2

from crawler import __version__, urls
from crawler.model import Capture, Miss, Outcome, now
from crawler.net import limits
from crawler.net.failures import BROKE_OFF
from crawler.net.proxy import Guard
from crawler.net.tls import problem_in, tls_context

AGENT = "citecrawl"
USER_AGENT = f"Mozilla/5.0 (compatible; {AGENT}/{__version__}; research crawler)"

Gate = Callable[[str], Awaitable[Miss | None]]
"""Asked before each request for a page, redirects included. A miss stops the request."""


class HttpClient:
    """Keeps cookies until it is closed."""

    def __init__(self, guard: Guard, timeout_seconds: float) -> None:
        self.guard = guard
        self._timeout_seconds = timeout_seconds
        self._client = httpx2.AsyncClient(
            proxy=guard.url,
            verify=tls_context(),
            trust_env=False,
            timeout=None,
            headers={"User-Agent": USER_AGENT, "Accept": "text/html,application/pdf;q=0.9,*/*;q=0.8"},
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def get(
        self, url: str, gate: Gate | None = None, cut_at_bytes: int | None = None
    ) -> Capture | Miss:
        """Follows redirects. A miss names the address at which the chain broke."""
        with anyio.move_on_after(self._timeout_seconds):
            target = url
            for _ in range(limits.MAX_REDIRECTS + 1):
                if gate and (miss := await gate(target)):
                    return miss
                reply = await self._request(target, cut_at_bytes)
                if not isinstance(reply, str):
                    return replace(reply, url=url) if isinstance(reply, Capture) else reply
                following = urls.resolve(reply, target)
                if following is None:
                    return limits.not_web(target)
                target = following
            return limits.too_many_redirects(url)
        return limits.timed_out(url, self._timeout_seconds)

    async def _request(self, url: str, cut_at_bytes: int | None) -> Capture | Miss | str:
        """One exchange. A string is the place to which it redirects."""
        try:
            async with self._client.stream("GET", url) as response:
                headers = response.headers
                if response.status_code in limits.REDIRECT_STATUSES and "location" in headers:
                    return headers["location"]
                body = bytearray()
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if cut_at_bytes and len(body) >= cut_at_bytes:
                        del body[cut_at_bytes:]
                        break
                    if miss := limits.oversize(url, body):
                        return miss
        except httpx2.DecodingError:
            return Miss(url, Outcome.UNREADABLE, "Its compressed body is damaged.")
        except httpx2.InvalidURL:
            return Miss(url, Outcome.NETWORK_ERROR, "Its address, or the one it redirects to, is not valid.")
        except (httpx2.TransportError, ssl.SSLError) as error:
            if problem := problem_in(error):
                return Miss(url, Outcome.NETWORK_ERROR, problem)
            return self.guard.explain(url, BROKE_OFF)
        content_type, retry_after = headers.get("content-type", ""), headers.get("retry-after")
        return Capture(
            url, url, response.status_code, content_type, bytes(body), now(), retry_after=retry_after
        )
