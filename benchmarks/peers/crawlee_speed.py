"""Reads addresses with Crawlee, and prints each page's visible text: BROWSER AT_ONCE DELAY_SECONDS URL..."""

import asyncio
import json
import sys

from crawlee import ConcurrencySettings
from crawlee.crawlers import PlaywrightCrawler, PlaywrightCrawlingContext
from crawlee.storage_clients import MemoryStorageClient


async def main(browser: str, at_once: str, delay_seconds: str, *addresses: str) -> None:
    async def read(context: PlaywrightCrawlingContext) -> None:
        await asyncio.sleep(float(delay_seconds))
        print(json.dumps({"url": context.request.url, "text": await context.page.inner_text("body")}))

    tabs = int(at_once)
    crawler = PlaywrightCrawler(
        request_handler=read,
        browser_launch_options={"executable_path": browser, "chromium_sandbox": False},
        fingerprint_generator=None,
        goto_options={"wait_until": "domcontentloaded"},
        concurrency_settings=ConcurrencySettings(
            min_concurrency=tabs, desired_concurrency=tabs, max_concurrency=tabs
        ),
        storage_client=MemoryStorageClient(),
        configure_logging=False,
    )
    await crawler.run(list(addresses))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
