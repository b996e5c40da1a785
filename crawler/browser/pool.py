"""The pool: a bounded number of tabs, kept for reuse in one context per run.

A context holds cookies, storage and the HTTP cache, so it serves one run and is closed with it.
"""

from contextlib import suppress

import anyio
from playwright.async_api import BrowserContext, Error

from crawler.browser.chromium import CLOSE_SECONDS, Chromium
from crawler.browser.scripts import script
from crawler.browser.tab import Tab
from crawler.model import Capture, Miss, Outcome
from crawler.net import limits
from crawler.net.http import USER_AGENT, Gate
from crawler.net.proxy import Guard

MAX_TABS = 8
ATTEMPTS = 2


class BrowserPool:
    def __init__(self, setting: str | None, guard: Guard, timeout_seconds: float) -> None:
        self.chromium = Chromium(setting, guard)
        self.guard = guard
        self.timeout_seconds = timeout_seconds
        self._slots = anyio.Semaphore(MAX_TABS)
        self._idle: list[Tab] = []
        self._busy = 0

    async def aclose(self) -> None:
        await self.chromium.aclose()

    async def render(self, context: "Context", url: str, gate: Gate, permit: Gate) -> Capture | Miss:
        """Each request for the page passes `gate`, and each for a frame passes `permit`."""
        async with self._slots:
            self._busy += 1
            try:
                for _ in range(ATTEMPTS):
                    # The tab or the whole browser died, perhaps over another page: once more in a new one.
                    with suppress(Error):
                        return await self._attempt(await context.get(self.chromium), url, gate, permit)
            finally:
                self._busy -= 1
        return Miss(url, Outcome.UNREADABLE, "The browser crashed on it, twice.")

    async def release(self, context: "Context") -> None:
        self._idle = [tab for tab in self._idle if tab.page.context is not context.current]
        await context.aclose()

    async def _attempt(self, context: BrowserContext, url: str, gate: Gate, permit: Gate) -> Capture | Miss:
        tab = await self._tab(context, url)
        try:
            with anyio.move_on_after(self.timeout_seconds):
                return await tab.read(url, gate, permit, self.timeout_seconds)
            return limits.timed_out(url, self.timeout_seconds)
        finally:
            if tab.reusable:
                self._idle.append(tab)
            else:
                await tab.aclose()

    async def _tab(self, context: BrowserContext, url: str) -> Tab:
        """An idle tab that last showed this site, which saves starting a renderer; else a new one."""
        for tab in self._idle:
            if tab.page.context is context and tab.suits(url):
                self._idle.remove(tab)
                return tab
        if self._idle and len(self._idle) + self._busy > MAX_TABS:
            await self._idle.pop(0).aclose()
        return await Tab.open(context, self.guard)


class Context:
    """One run's browser context, opened when first needed and again after the browser died."""

    def __init__(self) -> None:
        self._lock = anyio.Lock()
        self.current: BrowserContext | None = None

    async def get(self, chromium: Chromium) -> BrowserContext:
        async with self._lock:
            browser = await chromium.get()
            if self.current is None or self.current.browser is not browser:
                with anyio.CancelScope(shield=True):
                    context = await browser.new_context(
                        user_agent=USER_AGENT,
                        accept_downloads=False,
                        service_workers="block",
                        viewport={"width": 1280, "height": 900},
                    )
                    await context.add_init_script(script("watch"))
                    self.current = context
            assert self.current
            return self.current

    async def aclose(self) -> None:
        with anyio.move_on_after(CLOSE_SECONDS, shield=True), suppress(Error):
            if self.current:
                await self.current.close()
