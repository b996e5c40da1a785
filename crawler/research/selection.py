"""Chooses the facts that a report shows, and which of them make its summary."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from crawler.evidence.facts import Fact, near_best
from crawler.evidence.repeats import overlap, repeats
from crawler.model import Kind
from crawler.research.report import Source

MIN_ROOM = 20
MAX_ROOM = 50
MAX_SUMMARY = 5
FAIR_SHARE_OF_BEST = 0.25
GOOD_SHARE_OF_BEST = 0.45
KIND_WEIGHTS = {"primary": 1.0, "unknown": 0.8, "commentary": 0.6}


def select(facts: Sequence[Fact], weights: Mapping[int, float]) -> list[Fact]:
    """The best fact of each source, one for each word of the question still missing, a few with dates, then the rest.

    None repeats another.
    """
    sources = {fact.source for fact in facts}
    room = max(len(sources), min(MAX_ROOM, max(MIN_ROOM, 15 + len(sources))))
    top = near_best(fact.score for fact in facts)
    likeness = dict.fromkeys(range(len(facts)), 0.0)  # Of each fact still open, to the nearest one chosen.
    shown: Counter[int] = Counter()
    chosen: list[Fact] = []

    def gain(index: int) -> float:
        fact = facts[index]
        return (
            fact.score * weights[fact.source] * (1 - 0.6 * likeness[index]) / (1 + 0.06 * shown[fact.source])
        )

    while len(chosen) < room:
        fair = [i for i in likeness if facts[i].score >= FAIR_SHARE_OF_BEST * top]
        open_ = [i for i in fair if not shown[facts[i].source]]
        if not open_:
            said = frozenset[str]().union(*(fact.matched for fact in chosen))
            open_ = [i for i in fair if facts[i].matched - said]
        if not open_ and sum(map(_is_dated, chosen)) < room // 7:
            open_ = [i for i in fair if _is_dated(facts[i])]
        open_ = open_ or [i for i in fair if facts[i].score >= GOOD_SHARE_OF_BEST * top]
        if not open_:
            break
        best = facts[max(open_, key=gain)]
        chosen.append(best)
        shown[best.source] += 1
        likeness = {
            i: max(nearest, overlap(facts[i], best))
            for i, nearest in likeness.items()
            if not repeats(facts[i], best)
        }
    return sorted(chosen, key=lambda fact: -fact.score * weights[fact.source])


def summarize(chosen: Sequence[Fact], weights: Mapping[int, float]) -> list[Fact]:
    """A few strong facts that between them answer as much of the question as they can."""
    size = min(len(chosen), MAX_SUMMARY, max(3, len(chosen) // 6))
    summary: list[Fact] = []

    def gain(fact: Fact) -> float:
        fresh = fact.matched.difference(*(other.matched for other in summary))
        likeness = max((overlap(fact, other) for other in summary), default=0)
        same_source = sum(other.source == fact.source for other in summary)
        novelty = (
            (1 + 0.25 * len(fresh) / (len(fact.matched) or 1)) * (1 - 0.7 * likeness) * 0.85**same_source
        )
        # A summary has no page around it, so its sentences must name their subject, the first most of all.
        directness = (0.2 + fact.coverage) ** (0.6 if summary else 1.5)
        return float(fact.score * weights[fact.source] * novelty * directness)

    while len(summary) < size:
        summary.append(max((fact for fact in chosen if fact not in summary), key=gain))
    # Of two provisions in like words, a text gives the rule first and the special case later.
    for i, j in combinations(range(size), 2):
        one, other = summary[i], summary[j]
        if (
            one.source == other.source
            and other.evidence.start < one.evidence.start
            and overlap(one, other) > 0.5
        ):
            summary[i], summary[j] = other, one
    return summary


def primary_first(facts: Sequence[Fact], kinds: Mapping[int, Kind]) -> list[Fact]:
    return sorted(facts, key=lambda fact: -KIND_WEIGHTS[kinds[fact.source]])


def _is_dated(fact: Fact) -> bool:
    return any(date.is_exact for date in fact.dates)


def source_weights(sources: Sequence[Source]) -> dict[int, float]:
    """How much each source's facts count, by its score in the crawl and its kind."""
    best = max((source.score for source in sources), default=0) or 1
    return {source.n: (0.6 + 0.4 * source.score / best) * KIND_WEIGHTS[source.kind] for source in sources}
