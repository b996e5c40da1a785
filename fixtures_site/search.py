"""The site's search engine: BM25 over the indexed pages."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from fixtures_site.content import Page
from fixtures_site.markup import to_text

RESULTS_PER_PAGE = 10
SNIPPET_CHARS = 200
TERM_SATURATION = 1.2
LENGTH_WEIGHT = 0.75
STOP_WORDS = re.compile(r"a|an|and|are|do|does|for|has|how|in|is|it|of|on|the|to|was|what|with")
UNSPACED = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]+")
ENDING = re.compile(r"(?<=\w{3})(?:ions?|ing|ed|es|e|s)$")


def terms(text: str) -> list[str]:
    """Words without their English endings, and pairs of characters for Japanese."""
    pairs = [run[start : start + 2] for run in UNSPACED.findall(text) for start in range(len(run) - 1)]
    words = re.findall(r"\w+", UNSPACED.sub(" ", text.casefold()))
    return pairs + [ENDING.sub("", word) for word in words if not STOP_WORDS.fullmatch(word)]


def snippet(page: Page) -> str:
    text = to_text(page.body)
    return text if len(text) <= SNIPPET_CHARS else text[:SNIPPET_CHARS].rsplit(" ", 1)[0] + " …"


class Index:
    def __init__(self, pages: Iterable[Page]) -> None:
        self._counts = {page: Counter(terms(f"{page.title} {to_text(page.body)}")) for page in pages}
        self._pages_with = Counter(term for counts in self._counts.values() for term in counts)
        self._mean_length = sum(counts.total() for counts in self._counts.values()) / len(self._counts)

    def search(self, query: str) -> list[tuple[Page, float]]:
        """Every page that shares a term with the query, best first."""
        wanted = terms(query)
        scored = ((page, self._score(wanted, counts)) for page, counts in self._counts.items())
        return sorted((hit for hit in scored if hit[1] > 0), key=lambda hit: -hit[1])

    def _score(self, wanted: list[str], counts: Counter[str]) -> float:
        damping = TERM_SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * counts.total() / self._mean_length)
        return sum(
            self._rarity(term) * counts[term] * (TERM_SATURATION + 1) / (counts[term] + damping)
            for term in wanted
        )

    def _rarity(self, term: str) -> float:
        holders = self._pages_with[term]
        return math.log(1 + (len(self._counts) - holders + 0.5) / (holders + 0.5))
