"""robots.txt as RFC 9309 has it: fetched once per site, and remembered for a while."""

import time
from collections import OrderedDict
from dataclasses import dataclass, field, replace

import anyio
from protego import Protego

from crawler import urls
from crawler.model import Capture, Miss, Outcome
from crawler.net.http import AGENT, HttpClient

MAX_ROBOTS_BYTES = 512 * 1024
RULES_TTL_SECONDS = 3600
FAILURE_TTL_SECONDS = 10
_REMEMBERED_SITES = 2000


class Rules:
    """One robots.txt, as it applies to one crawler."""

    def __init__(self, body: bytes = b"", agent: str = AGENT) -> None:
        self._parsed = Protego.parse(body[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace"))
        self._agent = agent

    def allows(self, url: str) -> bool:
        return bool(self._parsed.can_fetch(url, self._agent))

    @property
    def delay_seconds(self) -> float:
        return float(self._parsed.crawl_delay(self._agent) or 0)


@dataclass(slots=True)
class _Site:
    lock: anyio.Lock = field(default_factory=anyio.Lock)
    answer: Rules | Miss | None = None
    expires: float = 0


class Robots:
    def __init__(self, http: HttpClient) -> None:
        self._http = http
        self._sites: OrderedDict[str, _Site] = OrderedDict()

    async def permit(self, url: str) -> float | Miss:
        """The seconds that the site asks for between pages, or why this one may not be read."""
        answer = await self._answer(urls.origin(url))
        if isinstance(answer, Miss):
            return replace(answer, url=url)
        if not answer.allows(url):
            return Miss(url, Outcome.ROBOTS, "The site's robots.txt does not allow crawlers to read it.")
        return answer.delay_seconds

    async def _answer(self, origin: str) -> Rules | Miss:
        site = self._sites.setdefault(origin, _Site())
        self._sites.move_to_end(origin)
        if len(self._sites) > _REMEMBERED_SITES:
            self._sites.popitem(last=False)
        async with site.lock:
            if site.answer is None or time.monotonic() > site.expires:
                site.answer = _interpret(origin, await self._http.get(f"{origin}/robots.txt"))
                ttl = FAILURE_TTL_SECONDS if isinstance(site.answer, Miss) else RULES_TTL_SECONDS
                site.expires = time.monotonic() + ttl
            return site.answer


def _interpret(origin: str, reply: Capture | Miss) -> Rules | Miss:
    if isinstance(reply, Capture):
        if reply.status >= 500:
            detail = f"The site's robots.txt answers {reply.status}, so nothing there may be read for now."
            return Miss(reply.url, Outcome.ROBOTS, detail)
        return Rules(reply.body if 200 <= reply.status < 300 else b"")
    if reply.outcome is Outcome.TIMEOUT:
        return replace(reply, detail="The site did not answer the request for its robots.txt in time.")
    at_this_site = urls.origin(reply.url) == origin
    if reply.outcome is Outcome.NETWORK_ERROR or (reply.outcome is Outcome.REFUSED_ADDRESS and at_this_site):
        return reply
    # A redirect that loops or may not be followed leaves the file "unavailable", like a 404.
    return Rules()
