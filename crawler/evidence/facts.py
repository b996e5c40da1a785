"""Facts: the statements of a set of pages that bear on a question, best first.

This is where every view of the evidence starts. A view chooses among facts; it does not read pages itself.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from crawler.evidence.dates import Date, find_dates
from crawler.evidence.numbers import Quantity, find_quantities
from crawler.evidence.question import Question
from crawler.evidence.statements import paragraphs
from crawler.evidence.worth import worth
from crawler.model import Evidence, Page
from crawler.text.tokens import language_code, terms

MAX_FACTS_PER_PAGE = 80
MIN_BEARING = 0.25
MIN_SHARE_OF_BEST = 0.4


@dataclass(frozen=True, slots=True)
class Fact:
    source: int
    evidence: Evidence
    language: str
    heading: str | None
    terms: frozenset[str]
    matched: frozenset[str]
    """The terms of the question that it has."""
    score: float
    """How well it bears on the question and how much it tells. Comparable within one call only."""
    quantities: tuple[Quantity, ...]
    dates: tuple[Date, ...]


@dataclass(frozen=True, slots=True)
class _Candidate:
    source: int
    evidence: Evidence
    heading: str | None
    terms: frozenset[str]
    matched: frozenset[str]
    in_paragraph: frozenset[str]
    in_heading: frozenset[str]
    in_title: frozenset[str]


def find_facts(wordings: Sequence[str], pages: Mapping[int, Page]) -> list[Fact]:
    """The facts in `pages`, which are keyed by citation number, for a question in one or more wordings."""
    codes = {n: language_code(page.language) for n, page in pages.items()}
    questions = {code: Question(wordings, code) for code in codes.values()}
    candidates = {n: list(_candidates(n, page, questions[codes[n]])) for n, page in pages.items()}
    bearings: dict[_Candidate, float] = {}
    for code, question in questions.items():
        alike = [candidate for n in pages if codes[n] == code for candidate in candidates[n]]
        weights = question.weights([candidate.matched for candidate in alike])
        bearings |= {c: _bearing(c, question, weights) for c in alike if c.matched or c.in_heading}
    floor = max(MIN_BEARING, MIN_SHARE_OF_BEST * max(bearings.values(), default=0))
    kept = [
        candidate
        for own in candidates.values()
        for candidate in sorted((c for c in own if bearings.get(c, 0) >= floor), key=lambda c: -bearings[c])[
            :MAX_FACTS_PER_PAGE
        ]
    ]
    typical = _typicality(kept)
    facts = [_fact(c, pages[c.source], bearings[c] * (0.75 + 0.25 * typical[c])) for c in kept]
    return sorted(facts, key=lambda fact: -fact.score)


def _candidates(n: int, page: Page, question: Question) -> Iterator[_Candidate]:
    in_title = question.matched(terms(page.title, page.language))
    for paragraph in paragraphs(page):
        in_heading = question.matched(terms(paragraph.heading or "", page.language))
        own = [frozenset(terms(evidence.quote, page.language)) for evidence in paragraph.statements]
        in_paragraph = question.matched(frozenset().union(*own))
        for evidence, its in zip(paragraph.statements, own, strict=True):
            matched = question.matched(its)
            yield _Candidate(n, evidence, paragraph.heading, its, matched, in_paragraph, in_heading, in_title)


def _bearing(candidate: _Candidate, question: Question, weights: Mapping[str, float]) -> float:
    """The share of the question that a statement covers. A term that is only near it counts in part."""
    credit = (
        dict.fromkeys(candidate.in_paragraph, 0.3)
        | dict.fromkeys(candidate.in_title, 0.4)
        | dict.fromkeys(candidate.in_heading, 0.6)
        | dict.fromkeys(candidate.matched, 1.0)
    )
    return question.coverage(credit, weights)


def _typicality(candidates: Sequence[_Candidate]) -> dict[_Candidate, float]:
    """From 0 to 1: how far a statement's other words are those that the rest of the answers use too."""
    counts = Counter(term for candidate in candidates for term in candidate.terms)
    raw = {c: math.fsum(math.log(counts[term]) for term in c.terms) / (len(c.terms) + 5) for c in candidates}
    best = max(raw.values(), default=0) or 1
    return {candidate: value / best for candidate, value in raw.items()}


def _fact(candidate: _Candidate, page: Page, bearing: float) -> Fact:
    quote, code = candidate.evidence.quote, language_code(page.language)
    quantities = tuple(find_quantities(quote, page.language))
    dates = tuple(date for date in find_dates(quote, page.language) if not date.names_an_act)
    score = bearing * worth(quote, code, has_quantity=bool(quantities), has_date=bool(dates))
    return Fact(
        candidate.source,
        candidate.evidence,
        code,
        candidate.heading,
        candidate.terms,
        candidate.matched,
        score,
        quantities,
        dates,
    )
