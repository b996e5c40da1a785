"""Facts: the statements of a set of pages that bear on a question, best first.

This is where every view of the evidence starts. A view chooses among facts; it does not read pages itself.
"""

import math
from collections import Counter, defaultdict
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
MIN_SHARE_OF_BEST = 0.45
IMPLIED = 0.55
NEARBY = 0.3


@dataclass(frozen=True, slots=True)
class Fact:
    source: int
    evidence: Evidence
    language: str
    heading: str | None
    terms: frozenset[str]
    matched: frozenset[str]
    """The terms of the question that it has."""
    coverage: float
    """From 0 to 1: the share of the question that those terms make up."""
    score: float
    """How well it bears on the question and how much it tells. Comparable within one call only."""
    quantities: tuple[Quantity, ...]
    dates: tuple[Date, ...]


@dataclass(frozen=True, slots=True, eq=False)
class _Candidate:
    source: int
    evidence: Evidence
    heading: str | None
    terms: frozenset[str]
    matched: frozenset[str]
    credit: Mapping[str, float]
    """For each term of the question: 1 if the statement has it, and less if only its surroundings do."""


def find_facts(wordings: Sequence[str], pages: Mapping[int, Page]) -> list[Fact]:
    """The facts in `pages`, which are keyed by citation number, for a question in one or more wordings."""
    codes = {n: language_code(page.language) for n, page in pages.items()}
    questions = {code: Question(wordings, code) for code in codes.values()}
    candidates = {n: list(_candidates(n, page, questions[codes[n]])) for n, page in pages.items()}
    bearings: dict[_Candidate, float] = {}
    coverages: dict[_Candidate, float] = {}
    for code, question in questions.items():
        alike = [candidate for n in pages if codes[n] == code for candidate in candidates[n]]
        weights = question.weights([candidate.matched for candidate in alike])
        bearings |= {candidate: question.coverage(candidate.credit, weights) for candidate in alike}
        coverages |= {c: question.coverage(dict.fromkeys(c.matched, 1.0), weights) for c in alike}
    floor = max(MIN_BEARING, MIN_SHARE_OF_BEST * max(bearings.values(), default=0))
    kept: list[_Candidate] = []
    for own in candidates.values():
        kept += sorted((c for c in own if bearings[c] >= floor), key=lambda c: -bearings[c])[
            :MAX_FACTS_PER_PAGE
        ]
    typical = _typicality(kept)
    facts = [_fact(c, pages[c.source], coverages[c], bearings[c] * (0.6 + 0.4 * typical[c])) for c in kept]
    # With no word of the question in it, a statement needs a figure or a date to earn its place.
    return sorted((f for f in facts if f.matched or f.quantities or f.dates), key=lambda fact: -fact.score)


def _candidates(n: int, page: Page, question: Question) -> Iterator[_Candidate]:
    read = [
        (paragraph, [frozenset(terms(evidence.quote, page.language)) for evidence in paragraph.statements])
        for paragraph in paragraphs(page)
    ]
    in_paragraphs = [question.matched(frozenset().union(*own)) for _, own in read]
    sections: defaultdict[str | None, list[frozenset[str]]] = defaultdict(list)
    for (paragraph, _), matched in zip(read, in_paragraphs, strict=True):
        sections[paragraph.heading].append(matched)
    of_page = _implied(in_paragraphs, question.matched(terms(page.title, page.language)))
    of_section = {
        heading: _implied(matches, question.matched(terms(heading or "", page.language)))
        for heading, matches in sections.items()
    }
    for (paragraph, own), in_paragraph in zip(read, in_paragraphs, strict=True):
        around = (of_page, of_section[paragraph.heading], dict.fromkeys(in_paragraph, NEARBY))
        nearby = {term: max(credit.get(term, 0) for credit in around) for each in around for term in each}
        for evidence, its in zip(paragraph.statements, own, strict=True):
            matched = question.matched(its)
            yield _Candidate(
                n, evidence, paragraph.heading, its, matched, nearby | dict.fromkeys(matched, 1.0)
            )


def _implied(in_paragraphs: Sequence[frozenset[str]], in_heading: frozenset[str]) -> dict[str, float]:
    """A text need not name its subject in each sentence: a term over it, or all through it, is implied."""
    spread = Counter(term for matched in in_paragraphs for term in matched)
    credit = {
        term: IMPLIED * min(1, 3 * count / max(6, len(in_paragraphs))) for term, count in spread.items()
    }
    return credit | dict.fromkeys(in_heading, IMPLIED)


def _typicality(candidates: Sequence[_Candidate]) -> dict[_Candidate, float]:
    """From 0 to 1: how far a statement's words, beyond the question's, are those of the other answers."""
    counts = Counter(term for candidate in candidates for term in candidate.terms)
    raw = {
        c: math.fsum(math.log(counts[term]) for term in c.terms - c.matched) / (len(c.terms - c.matched) + 4)
        for c in candidates
    }
    best = max(raw.values(), default=0) or 1
    return {candidate: value / best for candidate, value in raw.items()}


def _fact(candidate: _Candidate, page: Page, coverage: float, bearing: float) -> Fact:
    quote, code = candidate.evidence.quote, language_code(page.language)
    quantities = tuple(find_quantities(quote, page.language))
    dates = tuple(date for date in find_dates(quote, page.language) if not date.names_an_act)
    score = bearing * worth(quote, code, quantities, dates)
    return Fact(
        candidate.source,
        candidate.evidence,
        code,
        candidate.heading,
        candidate.terms,
        candidate.matched,
        coverage,
        score,
        quantities,
        dates,
    )
