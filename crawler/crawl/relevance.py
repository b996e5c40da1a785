"""Scores pages and links against the query, with weights fixed from the seeds."""

import math
from collections.abc import Collection, Sequence
from functools import cache

from crawler.model import Page
from crawler.text.passages import PASSAGE_TERMS, passages
from crawler.text.rarity import rarities
from crawler.text.tfidf import Weights
from crawler.text.tokens import terms

BEST_PASSAGES = 3
FIT_PASSAGES_PER_SEED = 200

_Query = dict[str, float]
"""A wording's terms, each with its share of the weight."""


class Relevance:
    def __init__(self, wordings: Sequence[str], seeds: Sequence[Page]) -> None:
        sample = []
        for page in seeds:
            found = _passages(page)
            sample += found[:: math.ceil(len(found) / FIT_PASSAGES_PER_SEED) or 1]
        self._weights = Weights(sample)
        self._wordings = wordings
        self._queries = cache(self._queries_in)

    def score(self, page: Page) -> float:
        """From 0 to 1. It rests on the page's best passages, so that length neither helps nor hurts much."""
        found, title = _passages(page), terms(page.title, page.language)
        best = max((self._score(query, found, title) for query in self._queries(page.language)), default=0.0)
        return round(best, 4)

    def coverage(self, text: str, language: str | None) -> float:
        """The share of the query's weight that a short text holds."""
        present = set(terms(text, language))
        return max((_covered(query, present) for query in self._queries(language)), default=0.0)

    def _score(self, query: _Query, found: list[list[str]], title: list[str]) -> float:
        if not found:
            return 0.0
        cosines = self._weights.cosines(list(query), found)
        # Cosine alone favours a stub that repeats the query, or a passage that repeats one of its words.
        matches = [
            cosine * _covered(query, {*passage, *title}) * min(1, 2 * len(passage) / PASSAGE_TERMS)
            for cosine, passage in zip(cosines, found, strict=True)
        ]
        best = sorted(matches, reverse=True)[:BEST_PASSAGES]
        strength = math.sqrt((best[0] + sum(best) / len(best)) / 2)
        named = _covered(query, set(title).union(*found))
        return strength * math.sqrt(named) * (0.8 + 0.2 * _covered(query, title))

    def _queries_in(self, language: str | None) -> list[_Query]:
        queries = []
        for wording in self._wordings:
            if rarity := rarities(wording, language):
                idf = self._weights.idf(list(rarity))
                weights = {term: value * math.sqrt(idf[term]) for term, value in rarity.items()}
                queries.append({term: value / sum(weights.values()) for term, value in weights.items()})
        return queries


def _covered(query: _Query, present: Collection[str]) -> float:
    return sum(share for term, share in query.items() if term in present)


def _passages(page: Page) -> list[list[str]]:
    """A listing is scored on its anchors too."""
    anchors = [link.text for link in page.links if link.text not in page.text] if page.listing else []
    return passages("\n\n".join([page.text, *anchors]), page.language)
