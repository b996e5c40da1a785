"""How close pages and anchors are to the query in meaning, by a sentence model's embeddings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from crawler.crawl.subject import MAX_LIKENESS, upper_median
from crawler.model import Page
from crawler.neural.embeddings import Embedder

OPENING_CHARS = 600
ANCHOR_CHARS = 100
QUERY_SHARE = 0.65
"""Of the direction that stands for the subject. The seeds give the rest."""
UNRELATED = 0.1
"""The cosine that texts on different subjects reach."""
MIN_USUAL_COSINE = 0.35

_Vector = NDArray[np.float32]


class Meaning:
    """Fixed from the query's wordings and the relevant seeds."""

    def __init__(self, embedder: Embedder, wordings: Sequence[str], seeds: Sequence[Page]) -> None:
        self._embedder = embedder
        openings = embedder.embed([_opening(page) for page in seeds])
        total = openings.sum(axis=0)
        asked = embedder.embed(wordings)
        # A wording that the model can't read is far from the seeds, and so counts for little.
        query = _unit(np.maximum(asked @ total, 0) @ asked)
        self._centre = _centre(query, total)
        # A seed is compared with the others only, or it would be rewarded for resembling itself.
        self._seed_cosines = {
            page.final_url: float(opening @ _centre(query, total - opening))
            for page, opening in zip(seeds, openings, strict=True)
        }
        self._usual = max(MIN_USUAL_COSINE, upper_median(self._seed_cosines.values()))
        self._anchors: dict[str, float] = {}

    def likeness(self, page: Page) -> float:
        """0 for a page on another subject, and 1 for one that is as close as a good seed."""
        cosine = self._seed_cosines.get(page.final_url)
        if cosine is None:
            cosine = float(self._embedder.embed([_opening(page)])[0] @ self._centre)
        return min(MAX_LIKENESS, max(0.0, cosine - UNRELATED) / (self._usual - UNRELATED))

    def cosines(self, anchors: Sequence[str]) -> list[float]:
        """Each anchor is embedded once in a crawl, since a site repeats them from page to page."""
        if new := [anchor for anchor in dict.fromkeys(anchors) if anchor not in self._anchors]:
            rows = self._embedder.embed([anchor[:ANCHOR_CHARS] for anchor in new])
            self._anchors.update(zip(new, (rows @ self._centre).tolist(), strict=True))
        return [self._anchors[anchor] for anchor in anchors]


def _opening(page: Page) -> str:
    return f"{page.title}. {page.text[:OPENING_CHARS]}"


def _centre(query: _Vector, seeds: _Vector) -> _Vector:
    return _unit(QUERY_SHARE * query + (1 - QUERY_SHARE) * _unit(seeds))


def _unit(vector: _Vector) -> _Vector:
    return vector / (float(np.linalg.norm(vector)) or 1)
