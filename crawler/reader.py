"""The one way from an address to a `Page` or a `Miss`: cache, robots.txt, pacing, fetch, extract."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from importlib import import_module

import anyio
from anyio.to_thread import run_sync

from crawler import __version__, urls
from crawler.browser.find import find_browser
from crawler.browser.pool import BrowserPool, Context
from crawler.extract.thin import has_grown, may_grow
from crawler.extract.whole import as_whole
from crawler.model import Capture, Miss, Outcome, Page
from crawler.net.addresses import AddressRules
from crawler.net.dial import Dialer
from crawler.net.http import HttpClient
from crawler.net.pacing import Pacer
from crawler.net.proxy import Guard
from crawler.net.retries import Retries, held
from crawler.net.robots import Robots
from crawler.net.upstream import Upstream
from crawler.net.videos import video_id, watch_url
from crawler.settings import Settings
from crawler.store.pages import PageStore
from crawler.tasks import task_group
from crawler.workers import Extractor

MAX_CRAWL_DELAY_SECONDS = 60
READS_AT_ONCE = 128
TURN_SHARE = 0.25
"""The share of its time that a page may spend waiting for a host's turn, once it has begun to load."""
MAX_POSTPONEMENTS = 3


@dataclass(frozen=True, slots=True)
class _Postponed(Miss):
    """The turn of the host at `url` is too far off to wait for on the page's clock."""

    interval_seconds: float


@dataclass(frozen=True, slots=True)
class Reader:
    """What all runs of a process share. Pages are read in a `session`."""

    settings: Settings
    pages: PageStore
    guard: Guard
    robots: Robots
    browser: BrowserPool
    extractor: Extractor
    queue: Pacer
    """Spaces reads before they take a tab, so that no tab sits waiting for its host."""
    pacer: Pacer
    """Spaces the requests themselves, since reads can bunch up again while they wait for a tab."""

    def check(self) -> None:
        """Raises if a browser is needed and there is none."""
        if self.settings.render != "never":
            find_browser(self.settings.browser)

    async def warm(self) -> None:
        """Starts what the first page will need, for a caller that has something else to wait for."""
        await self.extractor.warm()
        if self.settings.render == "always":
            await self.browser.warm()

    @asynccontextmanager
    async def session(self, run_id: str | None = None, fresh: bool = False) -> AsyncIterator["Session"]:
        """Cookies last as long as the session. With a `run_id`, every outcome is stored for that run."""
        session = Session(self, run_id, fresh)
        try:
            yield session
        finally:
            with anyio.CancelScope(shield=True):
                await session.aclose()


@asynccontextmanager
async def open_reader(
    settings: Settings, pages: PageStore, pacers: tuple[Pacer, Pacer] | None = None
) -> AsyncIterator[Reader]:
    """`pacers` are the reader's `queue` and `pacer`, for a process that shares its turns with others."""
    seconds = settings.timeout_ms / 1000
    stack = AsyncExitStack()
    try:
        rules = AddressRules(settings.allow_hosts, settings.only_allowed_hosts)
        guard = await stack.enter_async_context(Guard(Dialer(rules, upstream=Upstream.from_environment())))
        http, browser, extractor = (
            HttpClient(guard, seconds),
            BrowserPool(settings.browser, guard, seconds),
            Extractor(),
        )
        for part in (http, browser, extractor):
            stack.push_async_callback(part.aclose)

        async def is_bot_check(capture: Capture) -> bool:
            return _is_bot_check(await extractor.extract(capture))

        pacers = pacers or (Pacer(seconds), Pacer(seconds))
        robots = Robots(http, pacers, seconds, is_bot_check)
        yield Reader(settings, pages, guard, robots, browser, extractor, *pacers)
    finally:
        with anyio.CancelScope(shield=True):
            await stack.aclose()


def _is_bot_check(result: Page | Miss) -> bool:
    return isinstance(result, Miss) and result.outcome is Outcome.BLOCKED


class Session:
    def __init__(self, reader: Reader, run_id: str | None, fresh: bool) -> None:
        self._reader = reader
        self._run_id = run_id
        self._fresh = fresh
        self._context = Context()
        self._scripted: set[str] = set()
        """The origins whose pages have been seen to need the browser."""
        self._http = HttpClient(reader.guard, reader.settings.timeout_ms / 1000)

    async def aclose(self) -> None:
        await self._reader.browser.release(self._context)
        await self._http.aclose()

    async def read(self, url: str, *, whole: bool = False, languages: Sequence[str] = ()) -> Page | Miss:
        """`whole` keeps menus and footers in the text. `languages` chooses among a video's captions."""
        reader, run_id = self._reader, self._run_id
        if run_id and (stored := await run_sync(reader.pages.replay, run_id, url)):
            return stored
        # Another release or render mode may make something else of the same address.
        key = f"{__version__} {reader.settings.render} {urls.without_anchor(url)}"
        key += " whole" * whole + "".join(f" {code}" for code in languages)
        if not self._fresh and not reader.guard.refusal(url):
            cached = await run_sync(reader.pages.cached, key, url)
            if cached and not reader.guard.refusal(cached.final_url):
                await run_sync(reader.pages.keep, cached, None, None, run_id)
                return cached
        video = video_id(url)
        capture, result = await (self._watch(url, video, languages) if video else self._open(url, whole))
        if isinstance(result, Page):
            assert isinstance(capture, Capture)
            await run_sync(reader.pages.keep, result, capture, key, run_id)
        elif run_id:
            await run_sync(reader.pages.keep_miss, result, run_id)
        return result

    async def read_all(self, addresses: Sequence[str], deliver: Callable[[Page | Miss], None]) -> None:
        """Reads concurrently, and delivers the outcomes in the order of the addresses."""
        done: dict[int, Page | Miss] = {}
        delivered = 0
        waiting = iter(enumerate(addresses))

        async def work() -> None:
            nonlocal delivered
            for position, url in waiting:
                done[position] = await self.read(url)
                while delivered in done:
                    deliver(done.pop(delivered))
                    delivered += 1

        async with task_group() as tasks:
            for _ in addresses[:READS_AT_ONCE]:
                tasks.start_soon(work)

    async def read_within(self, addresses: Sequence[str], seconds: float) -> list[Page | Miss]:
        """Reads concurrently, in the order given. What is not read in time is a miss that says so."""
        results: list[Page | Miss] = [
            Miss(url, Outcome.TIMEOUT, "The time for this answer ran out before it was read.")
            for url in addresses
        ]

        async def read(position: int) -> None:
            results[position] = await self.read(addresses[position])

        with anyio.move_on_after(seconds):
            async with task_group() as tasks:
                for position in range(len(addresses)):
                    tasks.start_soon(read, position)
        return results

    async def _watch(
        self, url: str, video: str, languages: Sequence[str]
    ) -> tuple[Capture | Miss, Page | Miss]:
        """A video's page holds none of its speech, so it is read through its captions."""
        reader, settings = self._reader, self._reader.settings
        await run_sync(import_module, "crawler.net.youtube")  # Off the event loop.
        from crawler.net.youtube import fetch_captions

        if seconds := await reader.pacer.wait(watch_url(video), settings.min_interval_ms / 1000):
            return held(url, seconds), held(url, seconds)
        await reader.extractor.warm()
        capture = await fetch_captions(url, video, languages, reader.guard, settings.timeout_ms / 1000)
        return capture, capture if isinstance(capture, Miss) else await reader.extractor.extract(capture)

    async def _open(self, url: str, whole: bool) -> tuple[Capture | Miss, Page | Miss]:
        """In the browser, over plain HTTP, or first the one and then the other, as `RENDER` says."""
        mode, origin = self._reader.settings.render, urls.origin(url)
        if mode != "auto":
            return await self._try(url, whole, render=mode == "always")
        if origin in self._scripted or urls.is_route(url.partition("#")[2]):
            return await self._try(url, whole, render=True)
        capture, sent = await self._try(url, whole, render=False)
        if isinstance(capture, Miss) or not may_grow(capture, sent):
            return capture, sent
        capture, rendered = await self._try(url, whole, render=True)
        if has_grown(sent, rendered):
            self._scripted.add(origin)
        return capture, rendered

    async def _try(self, url: str, whole: bool, render: bool) -> tuple[Capture | Miss, Page | Miss]:
        """What the last try brought, and what was made of it."""
        reader = self._reader
        retries = Retries((reader.queue, reader.pacer), reader.settings.timeout_ms / 1000)
        while True:
            capture = await self._fetch(url, render)
            if isinstance(capture, Capture):
                if video := video_id(capture.final_url):
                    return await self._watch(url, video, ())
                capture = as_whole(capture) if whole else capture
            result = capture if isinstance(capture, Miss) else await reader.extractor.extract(capture)
            if isinstance(result, Page):
                return capture, result
            if isinstance(capture, Capture) and capture.status >= 400:
                result = replace(result, detail=result.detail + reader.guard.caveat(capture.final_url))
            if _is_bot_check(result) or not await retries.again(capture):
                return capture, retries.final(result)

    async def _fetch(self, url: str, render: bool) -> Capture | Miss:
        reader = self._reader
        interval = await self._interval(url)
        if isinstance(interval, Miss):
            return interval
        await reader.extractor.warm()
        if seconds := await reader.queue.wait(url, interval):
            return held(url, seconds)
        turns: list[str] = []
        while isinstance(result := await self._load(url, turns, render), _Postponed):
            if seconds := await reader.pacer.wait(result.url, result.interval_seconds):
                result = held(result.url, seconds)
                break
            turns.append(urls.origin(result.url))
        if isinstance(result, Miss) and result.url != url:
            moved = url.partition("#")[0] != result.url
            return replace(
                result, url=url, detail=f"It leads to {result.url[:200]}. " * moved + result.detail
            )
        return result

    async def _load(self, url: str, turns: Sequence[str], render: bool) -> Capture | Miss:
        """`turns` names the origins whose turn has been waited for."""
        reader = self._reader
        last_origin = None
        may_postpone = len(turns) < MAX_POSTPONEMENTS
        patience = reader.settings.timeout_ms / 1000 * TURN_SHARE if may_postpone else None

        async def gate(target: str) -> Miss | None:
            nonlocal last_origin
            interval = await self._interval(target)
            if isinstance(interval, Miss):
                return interval
            previous, last_origin = last_origin, urls.origin(target)
            if last_origin in (previous, *turns):  # A redirect within a site is part of the same page.
                return None
            with anyio.move_on_after(patience):
                seconds = await reader.pacer.wait(target, interval)
                return held(target, seconds) if seconds else None
            return _Postponed(target, Outcome.TIMEOUT, "The site's turn did not come in time.", interval)

        if not render:
            return await self._http.get(url, gate)
        return await reader.browser.render(self._context, url, gate, self._permit)

    async def _permit(self, url: str) -> Miss | None:
        """Why a frame may not be read, if it may not. Being part of its page, it is not paced."""
        answer = self._reader.guard.refusal(url) or await self._reader.robots.permit(url)
        return answer if isinstance(answer, Miss) else None

    async def _interval(self, url: str) -> float | Miss:
        """The seconds to leave after a request for this page, or why it may not be requested."""
        reader = self._reader
        delay = reader.guard.refusal(url) or await reader.robots.permit(url)
        if isinstance(delay, Miss):
            return delay
        if delay > MAX_CRAWL_DELAY_SECONDS:
            return Miss(
                url, Outcome.ROBOTS, f"The site's robots.txt asks for {delay:g} seconds between pages."
            )
        return max(delay, reader.settings.min_interval_ms / 1000)
