"""The simple ways to find pages. Each gives the addresses of its findings, best first."""

import heapq
from collections import deque
from itertools import count, islice

from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import Topic
from crawler.crawl.frontier import DECAY
from crawler.crawl.window import Read
from crawler.model import Budget, Miss, Page, Region

BUDGET = Budget(max_depth=3, max_branching=4, max_pages=100)
LITERAL_THRESHOLD = 0.05


async def breadth_first(read: Read, topic: Topic) -> list[str]:
    """Every page is a finding, in the order of discovery, so the last ones need not be read."""
    queue, known, found = deque((url, 0) for url in topic.seeds), set(topic.seeds), list(topic.seeds)
    while queue and len(found) < BUDGET.max_findings:
        url, depth = queue.popleft()
        if depth < BUDGET.max_depth:
            targets = _first_links(await read(url), known)
            found += targets
            queue += [(target, depth + 1) for target in targets]
    return found[: BUDGET.max_findings]


async def literal_loop(read: Read, topic: Topic) -> list[str]:
    """The crawl's rules and no more: first links, whole-page cosine and a fixed threshold."""
    seeds = [await read(url) for url in topic.seeds]
    vectors = TfidfVectorizer(stop_words="english")
    vectors.fit([topic.query, *(page.text for page in seeds if isinstance(page, Page))])
    query, order, known = vectors.transform([topic.query]), count(), set(topic.seeds)
    heap = [(-1.0, next(order), 0, url) for url in topic.seeds]
    found: dict[str, float] = {}
    for _ in range(BUDGET.max_pages):
        if not heap or len(found) >= BUDGET.max_findings:
            break
        *_, depth, url = heapq.heappop(heap)
        page = await read(url)
        if isinstance(page, Miss):
            continue
        score = float((vectors.transform([f"{page.title} {page.text}"]) @ query.T).sum())
        if score >= LITERAL_THRESHOLD:
            found[url] = score
            for target in _first_links(page, known) if depth < BUDGET.max_depth else ():
                heapq.heappush(heap, (-score * DECAY, next(order), depth + 1, target))
    return sorted(found, key=lambda url: -found[url])


def _first_links(page: Page | Miss, known: set[str]) -> list[str]:
    """The first new ones, which become known. The simple methods are spared the menu, to be fair rivals."""
    links = page.links if isinstance(page, Page) else ()
    new = (link.url for link in links if link.region is not Region.MENU and link.url not in known)
    first = list(islice(new, BUDGET.max_branching))
    known.update(first)
    return first
