"""Decides what each visit is worth and what to follow from it. It keeps the crawl's state, in pop order."""

from collections.abc import Sequence

from crawler import urls
from crawler.crawl import links
from crawler.crawl.filters import outside_dates, wanted_domain
from crawler.crawl.frontier import Frontier
from crawler.crawl.relevance import Relevance
from crawler.crawl.subject import upper_median
from crawler.model import Lead, Miss, Page, Request, Verdict, Visit
from crawler.neural.embeddings import Embedder
from crawler.provenance.citations import redirect_note
from crawler.provenance.publishers import Publishers, shipped
from crawler.text.fingerprints import Fingerprint, are_copies, fingerprint

THRESHOLD_SHARE = 0.45
"""Of the median score of the better half of the seeds."""


class Judge:
    def __init__(
        self,
        request: Request,
        frontier: Frontier,
        seeds: Sequence[Page],
        embedder: Embedder | None,
        publishers: Publishers | None = None,
    ) -> None:
        self._request = request
        self._frontier = frontier
        self._relevance = Relevance(request.wordings, seeds, embedder)
        self._publishers = publishers or shipped()
        self._read: set[str] = set()
        self._findings: dict[str, Fingerprint] = {}
        chosen = request.budget.threshold
        self.threshold = _threshold(self._relevance, seeds) if chosen is None else chosen

    @property
    def findings(self) -> int:
        return len(self._findings)

    def judge(self, lead: Lead, page: Page | Miss) -> Visit:
        if isinstance(page, Miss):
            return Visit(lead, Verdict.UNREAD, page.outcome, detail=page.detail)
        self._frontier.learn(page.final_url)
        score = self._relevance.score(page)
        if not lead.given and not wanted_domain(page.final_url, self._request):
            return Visit(lead, Verdict.FILTERED, score=score, detail="It leads outside the chosen domains.")
        visit = self._verdict(lead, page, score)
        if lead.given or visit.verdict in (Verdict.FINDING, Verdict.LISTING, Verdict.FILTERED):
            self._follow(lead, page, score)
        return visit

    def _verdict(self, lead: Lead, page: Page, score: float) -> Visit:
        key = urls.key(page.final_url)
        if key in self._read:
            return Visit(lead, Verdict.DUPLICATE, score=score, detail=redirect_note(page.final_url))
        self._read.add(key)
        if score < self.threshold:
            return Visit(lead, Verdict.BELOW_THRESHOLD, score=score)
        if page.listing or not page.text:
            return Visit(lead, Verdict.LISTING, score=score)
        if outside_dates(page, self._request):
            return Visit(lead, Verdict.FILTERED, score=score, detail=f"It is dated {page.published}.")
        mark = fingerprint(page.text, page.language)
        if original := next((url for url, other in self._findings.items() if are_copies(mark, other)), None):
            return Visit(lead, Verdict.DUPLICATE, score=score, copy_of=original)
        self._findings[page.final_url] = mark
        self._frontier.count_finding(page.final_url)
        return Visit(lead, Verdict.FINDING, score=score)

    def _follow(self, lead: Lead, page: Page, score: float) -> None:
        def wanted(url: str) -> bool:
            return not self._frontier.knows(url) and wanted_domain(url, self._request)

        if lead.depth < self._request.budget.max_depth:
            self._frontier.follow(lead, score, links.rank(page, wanted, self._relevance, self._publishers))


def _threshold(relevance: Relevance, seeds: Sequence[Page]) -> float:
    return max(relevance.floor, THRESHOLD_SHARE * upper_median(map(relevance.score, seeds)))
