"""Thins a list of facts so that a reader meets nothing twice."""

from collections.abc import Iterable

from crawler.evidence.facts import Fact
from crawler.evidence.repeats import repeats


def distinct(facts: Iterable[Fact], limit: int) -> list[Fact]:
    """The first `limit` facts that repeat none before them."""
    kept: list[Fact] = []
    for fact in facts:
        if len(kept) >= limit:
            break
        if not any(repeats(fact, earlier) for earlier in kept):
            kept.append(fact)
    return kept
