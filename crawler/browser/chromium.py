"""The one Chromium process: started when first needed, started again if it dies."""

import logging
from contextlib import suppress

import anyio
from playwright.async_api import Browser, Error, Playwright, async_playwright

from crawler.browser import egress
from crawler.browser.find import find_browser
from crawler.browser.install import is_root
from crawler.errors import BrowserError
from crawler.net.proxy import Guard

LAUNCH_SECONDS = 30
CLOSE_SECONDS = 5

_FLAGS = (
    # Turned off here and not by routing requests, which would turn off the HTTP cache too.
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--autoplay-policy=user-gesture-required",
    "--disable-gpu",
)

log = logging.getLogger(__name__)


class Chromium:
    def __init__(self, setting: str | None, guard: Guard) -> None:
        self._setting = setting
        self._guard = guard
        self._lock = anyio.Lock()
        self._driver: Playwright | None = None
        self._browser: Browser | None = None
        self.sandboxed = False

    async def get(self) -> Browser:
        async with self._lock:
            if self._browser is None or not self._browser.is_connected():
                path = find_browser(self._setting)
                # A launch that is abandoned half-way would leave a process that nobody closes.
                with anyio.CancelScope(shield=True):
                    self._driver = self._driver or await async_playwright().start()
                    self._browser = await self._launch(self._driver, path)
            assert self._browser
            return self._browser

    async def aclose(self) -> None:
        with anyio.move_on_after(CLOSE_SECONDS, shield=True), suppress(Error):
            if self._browser:
                await self._browser.close()
        with anyio.move_on_after(CLOSE_SECONDS, shield=True):
            if self._driver:
                await self._driver.stop()
        self._browser = self._driver = None

    async def _launch(self, driver: Playwright, path: str) -> Browser:
        # Chromium has no sandbox for root, nor where the system withholds user namespaces.
        for sandbox in (False,) if is_root() else (True, False):
            try:
                browser = await driver.chromium.launch(
                    executable_path=path,
                    args=[*_FLAGS, *egress.flags(self._guard)],
                    proxy=egress.proxy(self._guard),
                    chromium_sandbox=sandbox,
                    timeout=LAUNCH_SECONDS * 1000,
                    handle_sigint=False,
                    handle_sigterm=False,
                )
            except Error as error:
                failure = error.message.splitlines()[0].removeprefix("BrowserType.launch: ")
                continue
            self.sandboxed = sandbox
            if not sandbox and not is_root():
                log.warning("This machine does not allow Chromium's sandbox, so pages run without it.")
            return browser
        raise BrowserError(
            f"The browser {path} did not start ({failure}); "
            "set CITECRAWL_BROWSER to a working Chromium, Chrome or Edge."
        )
