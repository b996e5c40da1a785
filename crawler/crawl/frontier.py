"""The leads that wait to be read, best first."""

import heapq
from collections import Counter
from collections.abc import Iterable
from itertools import count

from crawler import urls
from crawler.model import Budget, Lead

DECAY = 0.8
MIN_SHARE = 5

_Entry = tuple[float, int, int, Lead]


class Frontier:
    def __init__(self, seeds: Iterable[Lead], budget: Budget) -> None:
        self._budget = budget
        self._heap: list[_Entry] = []
        self._held_back: list[_Entry] = []
        self._order = count()
        self._known: set[str] = set()
        self._findings: Counter[str] = Counter()
        self._share = max(MIN_SHARE, budget.max_findings // 2)
        for seed in seeds:
            self._push(seed, rank=0)

    def __len__(self) -> int:
        return len(self._heap) + len(self._held_back)

    def knows(self, url: str) -> bool:
        return urls.key(url) in self._known

    def learn(self, url: str) -> None:
        """An address that was reached by a redirect needs no visit of its own."""
        self._known.add(urls.key(url))

    def count_finding(self, url: str) -> None:
        self._findings[urls.publisher(url)] += 1

    def follow(self, parent: Lead, score: float, ranked: Iterable[str]) -> None:
        """Pushes the first `max_branching` of a page's links that are new."""
        if parent.depth >= self._budget.max_depth:
            return
        rank = 0
        for url in ranked:
            if rank >= self._budget.max_branching:
                break
            rank += self._push(Lead(url, parent.depth + 1, score * DECAY, parent.url), rank)

    def pop(self) -> Lead:
        """The best lead. Those of a publisher that has had its share wait until no other is left."""
        while self._heap:
            entry = heapq.heappop(self._heap)
            if self._findings[urls.publisher(entry[-1].url)] < self._share:
                return entry[-1]
            heapq.heappush(self._held_back, entry)
        return heapq.heappop(self._held_back)[-1]

    def _push(self, lead: Lead, rank: int) -> bool:
        if self.knows(lead.url):
            return False
        self.learn(lead.url)
        heapq.heappush(self._heap, (-lead.priority, rank, next(self._order), lead))
        return True
