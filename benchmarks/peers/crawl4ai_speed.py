"""Reads addresses with crawl4ai, and prints each page's Markdown: BROWSER AT_ONCE DELAY_SECONDS URL..."""

import asyncio
import json
import sys
from typing import Any

from crawl4ai import AsyncWebCrawler, BrowserConfig, CacheMode, CrawlerRunConfig, SemaphoreDispatcher
from crawl4ai.browser_manager import BrowserManager


async def main(browser: str, at_once: str, delay_seconds: str, *addresses: str) -> None:
    build = BrowserManager._build_browser_args  # It has no public option for the browser's path.

    def with_path(manager: Any) -> dict[str, Any]:
        return {**build(manager), "executable_path": browser}

    BrowserManager._build_browser_args = with_path
    config = CrawlerRunConfig(
        cache_mode=CacheMode.BYPASS, delay_before_return_html=float(delay_seconds), verbose=False
    )
    dispatcher = SemaphoreDispatcher(semaphore_count=int(at_once), max_session_permit=int(at_once))
    async with AsyncWebCrawler(config=BrowserConfig(light_mode=True, verbose=False)) as crawler:
        for page in await crawler.arun_many(list(addresses), config=config, dispatcher=dispatcher):
            print(json.dumps({"url": page.url, "text": str(page.markdown or "")}))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
