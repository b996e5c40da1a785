"""Runs one of crawl4ai's two focused crawlers. Reads a job as JSON, and writes each topic's findings as JSON.

The pages are static, so they come over plain HTTP.
"""

import asyncio
import inspect
import json
import sys
from contextlib import redirect_stdout
from functools import lru_cache
from itertools import islice
from types import SimpleNamespace
from typing import Any

refused: list[str] = []


def keep_to_loopback(event: str, arguments: tuple[Any, ...]) -> None:
    """Attempts are noted too, since crawl4ai swallows most errors."""
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event == "socket.getaddrinfo":
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        refused.append(str(host))
        raise PermissionError(f"{host} is not the benchmark's server")


async def best_first(crawler: Any, topic: dict[str, Any], job: dict[str, Any]) -> list[str]:
    from crawl4ai import BestFirstCrawlingStrategy, CrawlerRunConfig, KeywordRelevanceScorer

    scorer, seeds = KeywordRelevanceScorer(topic["stems"]), topic["seeds"]
    # It takes one start address. A state to resume from puts all the seeds in one queue, under one budget.
    queue = [{"score": -scorer.score(url), "depth": 0, "url": url, "parent_url": None} for url in seeds]
    strategy = BestFirstCrawlingStrategy(
        max_depth=job["max_depth"],
        max_pages=job["max_pages"],
        url_scorer=scorer,
        resume_state={"queue_items": queue, "depths": dict.fromkeys(seeds, 0)},
    )
    # It looks only at links, and `prefetch` skips the rest.
    config = CrawlerRunConfig(deep_crawl_strategy=strategy, prefetch=True, mean_delay=0, max_range=0)
    pages = [page for page in await crawler.arun(seeds[0], config=config) if page.success]
    return [page.url for page in sorted(pages, key=lambda page: -page.metadata["score"])]


async def adaptive(crawler: Any, topic: dict[str, Any], job: dict[str, Any]) -> list[str]:
    from crawl4ai import AdaptiveConfig, AdaptiveCrawler
    from crawl4ai.adaptive_crawler import StatisticalStrategy
    from crawl4ai.models import Link

    first, *others = topic["seeds"]
    unread = iter(others)

    class Strategy(StatisticalStrategy):  # type: ignore[misc]
        async def rank_links(self, state: Any, config: Any) -> Any:
            """It takes one start address, so the other seeds come first. No link takes two turns."""
            if seeds := [(Link(href=url), 1.0) for url in islice(unread, config.top_k_links)]:
                return seeds
            best: dict[str, Any] = {}
            for link, score in await super().rank_links(state, config):
                best.setdefault(link.href, (link, score))
            return list(best.values())

        async def calculate_confidence(self, state: Any) -> float:
            return 0.0  # Or it would stop long before its budget is spent.

        def _calculate_novelty(self, link: Any, state: Any) -> float:
            return 0.0  # It has no weight here, and is slow.

    config = AdaptiveConfig(
        max_pages=job["max_pages"],
        max_depth=job["max_pages"],  # It counts rounds, not links from a seed.
        top_k_links=job["max_branching"],
        min_gain_threshold=0,
        relevance_weight=1,
        novelty_weight=0,
        authority_weight=0,
    )
    crawl = AdaptiveCrawler(crawler, config, Strategy())
    state = await crawl.digest(first, " ".join(topic["words"]))
    return [page["url"] for page in crawl.get_relevant_content(top_k=len(state.knowledge_base))]


def save_time() -> None:
    """Changes no result: link previews are cached in memory, not in files, and so is a config's signature."""
    from crawl4ai import AsyncUrlSeeder, async_configs

    previews: dict[tuple[str, str], str] = {}

    async def get(_: Any, kind: str, url: str) -> Any:
        return json.loads(previews.get((kind, url), "null"))

    async def put(_: Any, kind: str, url: str, preview: Any) -> None:
        previews[kind, url] = json.dumps(preview)

    AsyncUrlSeeder._cache_get, AsyncUrlSeeder._cache_set = get, put
    async_configs.inspect = SimpleNamespace(**vars(inspect) | {"signature": lru_cache(8)(inspect.signature)})


async def main(job: dict[str, Any]) -> list[list[str]]:
    from crawl4ai import AsyncWebCrawler, CrawlerRunConfig
    from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy

    save_time()
    CrawlerRunConfig.set_defaults(verbose=False)
    method = {"best-first": best_first, "adaptive": adaptive}[job["method"]]
    async with AsyncWebCrawler(crawler_strategy=AsyncHTTPCrawlerStrategy()) as crawler:
        rankings = [await method(crawler, topic, job) for topic in job["topics"]]
    return [ranking[: job["max_findings"]] for ranking in rankings]


if __name__ == "__main__":
    sys.addaudithook(keep_to_loopback)
    with redirect_stdout(sys.stderr):
        findings = asyncio.run(main(json.load(sys.stdin)))
    if refused:
        sys.exit(f"crawl4ai tried to reach {', '.join(sorted(set(refused)))}.")
    print(json.dumps(findings))
