"""How many of the right pages the crawl finds, beside simpler ways. Pages are held in memory, not rendered."""

import heapq
from collections import deque
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from statistics import mean

import anyio
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import Corpus, Topic
from benchmarks.rig import data_folder
from crawler.crawl.frontier import DECAY
from crawler.crawl.loop import crawl
from crawler.crawl.window import Halt
from crawler.model import Budget, Lead, Page, Region, Request, Verdict, Visit

BUDGET = Budget(max_depth=3, max_branching=4, max_pages=100)
TOP = 25
LITERAL_THRESHOLD = 0.05

Method = Callable[[Corpus, Topic], list[str]]
"""Gives the addresses of its findings, best first."""


def search_alone(_: Corpus, topic: Topic) -> list[str]:
    return list(topic.seeds)


def breadth_first(corpus: Corpus, topic: Topic) -> list[str]:
    """Every page is a finding, in the order of reading."""
    queue, known, found = deque((url, 0) for url in topic.seeds), set(topic.seeds), list[str]()
    while queue and len(found) < BUDGET.max_findings:
        url, depth = queue.popleft()
        found.append(url)
        if depth < BUDGET.max_depth:
            queue += [(target, depth + 1) for target in _first_links(corpus.page(url), known)]
    return found


def literal_loop(corpus: Corpus, topic: Topic) -> list[str]:
    """The crawl's rules and no more: first links, whole-page cosine and a fixed threshold."""
    vectors = TfidfVectorizer(stop_words="english")
    vectors.fit([topic.query, *(corpus.page(url).text for url in topic.seeds)])
    query, order, known = vectors.transform([topic.query]), count(), set(topic.seeds)
    heap = [(-1.0, next(order), 0, url) for url in topic.seeds]
    found: dict[str, float] = {}
    for _ in range(BUDGET.max_pages):
        if not heap or len(found) >= BUDGET.max_findings:
            break
        *_, depth, url = heapq.heappop(heap)
        page = corpus.page(url)
        score = float((vectors.transform([f"{page.title} {page.text}"]) @ query.T).sum())
        if score >= LITERAL_THRESHOLD:
            found[url] = score
            for target in _first_links(page, known) if depth < BUDGET.max_depth else ():
                heapq.heappush(heap, (-score * DECAY, next(order), depth + 1, target))
    return sorted(found, key=lambda url: -found[url])


def citecrawl(corpus: Corpus, topic: Topic) -> list[str]:
    async def read(url: str) -> Page:
        return corpus.page(url)

    visits: list[Visit] = []
    seeds = [Lead(url) for url in topic.seeds]
    anyio.run(lambda: crawl(Request(topic.query, BUDGET), seeds, read, visits.append, Halt()))
    findings = [visit for visit in visits if visit.verdict is Verdict.FINDING]
    return [visit.lead.url for visit in sorted(findings, key=lambda visit: -(visit.score or 0))]


def _first_links(page: Page, known: set[str]) -> list[str]:
    """The first new ones, which become known. The simple methods are spared the menu, to be fair rivals."""
    new = (link.url for link in page.links if link.region is Region.MAIN and link.url not in known)
    first = list(islice(new, BUDGET.max_branching))
    known.update(first)
    return first


def figures(corpus: Corpus, method: Method) -> tuple[float, float, float]:
    """Means over the topics: relevant findings, precision, and relevant findings among the top ones."""
    hits = [[url in topic.relevant for url in method(corpus, topic)] for topic in corpus.topics]
    return (
        mean(sum(row) for row in hits),
        mean(sum(row) / max(1, len(row)) for row in hits),
        mean(sum(row[:TOP]) for row in hits),
    )


def run(data: Path) -> None:
    print(f"| Corpus | Method | Relevant findings | Precision | Relevant in the top {TOP} |")
    print("|---|---|---|---|---|")
    for name in ("wikispeedia", "cisi"):
        corpus = Corpus(data, name)
        for method in (search_alone, breadth_first, literal_loop, citecrawl):
            relevant, precision, top = figures(corpus, method)
            label = method.__name__.replace("_", " ")
            print(f"| {name} | {label} | {relevant:.1f} | {precision:.2f} | {top:.1f} |", flush=True)


if __name__ == "__main__":
    run(data_folder(__doc__))
