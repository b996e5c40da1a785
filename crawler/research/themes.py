"""Groups facts under headings, each a phrase or a heading that the sources themselves use."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.evidence.facts import Fact
from crawler.evidence.phrases import noun_phrases
from crawler.text.tokens import terms

MAX_THEMES = 7
MIN_FACTS_TO_GROUP = 5
MAX_HEADING_WORDS = 8


@dataclass(frozen=True, slots=True)
class _Subject:
    heading: str
    terms: frozenset[str]
    members: frozenset[int]
    """The places, among the facts being grouped, of those that speak of it."""
    quality: float


def group(facts: Sequence[Fact], background: Sequence[Fact]) -> list[tuple[str | None, list[Fact]]]:
    """Facts by subject, then those that share none. `background` shows which phrases are in common use."""
    left = set(range(len(facts)))
    groups: list[tuple[str | None, list[int]]] = []
    subjects = [*_phrases(facts, background), *_sections(facts)] if len(facts) >= MIN_FACTS_TO_GROUP else []
    while len(groups) < MAX_THEMES:
        subjects = [subject for subject in subjects if len(subject.members & left) > 1]
        if not subjects:
            break
        best = max(subjects, key=lambda subject: _merit(subject, left, len(facts)))
        groups.append((best.heading[0].upper() + best.heading[1:], sorted(best.members & left)))
        left -= best.members
        subjects = [s for s in subjects if not (s.terms <= best.terms or best.terms <= s.terms)]
    groups.sort(key=lambda group: group[1][0])
    groups += [(None, sorted(left))] if left else []
    return [(heading, [facts[i] for i in members]) for heading, members in groups]


def _merit(subject: _Subject, left: set[int], total: int) -> float:
    taken = len(subject.members & left)
    # What most facts mention is the subject of the whole report, and divides nothing.
    too_wide = len(subject.members) > max(4, 0.45 * total)
    return (
        subject.quality * min(taken, 6) * math.sqrt(taken / len(subject.members)) * (0.1 if too_wide else 1)
    )


def _phrases(facts: Sequence[Fact], background: Sequence[Fact]) -> list[_Subject]:
    spellings: defaultdict[frozenset[str], Counter[str]] = defaultdict(Counter)
    for fact in background:
        for phrase in noun_phrases(fact.evidence.quote, fact.language):
            spellings[frozenset(terms(phrase, fact.language))][phrase] += 1
    asked = frozenset[str]().union(*(fact.matched for fact in background))
    headed = [frozenset(terms(fact.heading or "", fact.language)) for fact in facts]
    in_headings = frozenset[str]().union(*headed)
    subjects = []
    for key, counts in spellings.items():
        if not key or counts.total() < 2:
            continue
        heading = counts.most_common(1)[0][0]
        members = frozenset(i for i, fact in enumerate(facts) if key <= fact.terms or key <= headed[i])
        # One short word seldom names a theme, unless the question or a source's own heading uses it.
        telling = len(key) > 1 or len(heading) > 11
        quality = 1.0 if telling else 0.6 if key <= asked or key <= in_headings else 0.3
        subjects.append(_Subject(heading, key, members, quality * min(counts.total(), 6) ** 0.3))
    return subjects


def _sections(facts: Sequence[Fact]) -> list[_Subject]:
    sections: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for i, fact in enumerate(facts):
        if fact.heading and fact.evidence.locator and len(fact.heading.split()) <= MAX_HEADING_WORDS:
            sections[fact.heading, fact.language].add(i)
    return [
        _Subject(heading, key, frozenset(members), 1.4 if len(key) > 1 else 0.7)
        for (heading, language), members in sections.items()
        if (key := frozenset(terms(heading, language)))
    ]
