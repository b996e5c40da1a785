"""Facts: the statements of a set of pages that bear on a question, best first.

This is where every view of the evidence starts. A view chooses among facts; it does not read pages itself.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from crawler.evidence.dates import Date, find_dates
from crawler.evidence.numbers import Quantity, find_quantities
from crawler.evidence.question import Question, subject_of
from crawler.evidence.statements import paragraphs
from crawler.evidence.worth import worth
from crawler.model import Evidence, Page
from crawler.text.tokens import language_code, terms

MAX_FACTS_PER_PAGE = 80
LEADS_PER_PAGE = 3
MIN_BEARING = 0.25
MIN_SHARE_OF_BEST = 0.45
TOP_FEW = 8
ASTRAY = 0.3
IMPLIED = 0.55
NEARBY = 0.3
SHORT_PAGE_PARAGRAPHS = 60
LONG_PAGE_CHARS = 20_000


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
    own: Mapping[str, float]
    """A credit up to 1 for each term of the question that the statement has."""
    credit: Mapping[str, float]
    """The same, with part credit for the terms that only its surroundings have."""
    in_heading: Mapping[str, float]
    opens_paragraph: bool
    two_sentences: bool


def find_facts(wordings: Sequence[str], pages: Mapping[int, Page]) -> list[Fact]:
    """The facts in `pages`, which are keyed by citation number, for a question in one or more wordings.

    With no wording, what the pages are mostly about ranks their statements, and shuts none out.
    """
    asked = bool(wordings)
    wordings = wordings or [subject_of(pages.values())]
    codes = {n: language_code(page.language) for n, page in pages.items()}
    questions = {code: Question(wordings, code) for code in codes.values()}
    candidates = {n: list(_candidates(n, page, questions[codes[n]])) for n, page in pages.items()}
    weights = {
        code: question.weights([c.matched for n in pages if codes[n] == code for c in candidates[n]])
        for code, question in questions.items()
    }

    def coverage(candidate: _Candidate, credit: Mapping[str, float]) -> float:
        code = codes[candidate.source]
        return questions[code].coverage(credit, weights[code])

    astray = _astray(pages, {n: questions[codes[n]] for n in pages})
    bearings = {
        c: coverage(c, c.credit) * (ASTRAY if n in astray else 1) + (0 if asked else MIN_BEARING)
        for n, own in candidates.items()
        for c in own
    }
    floor = max(MIN_BEARING, MIN_SHARE_OF_BEST * near_best(bearings.values())) if asked else 0
    # The crawl found each page relevant, so its best few statements need clear only the lower bar.
    leads = {
        candidate
        for own in candidates.values()
        for candidate in sorted(own, key=lambda c: -bearings[c])[:LEADS_PER_PAGE]
        if bearings[candidate] >= MIN_BEARING
    }
    bearings = {
        c: b * (1 + 0.3 * coverage(c, c.in_heading)) for c, b in bearings.items() if b >= floor or c in leads
    }
    kept: list[_Candidate] = []
    for own in candidates.values():
        kept += sorted((c for c in own if c in bearings), key=lambda c: -bearings[c])[:MAX_FACTS_PER_PAGE]
    typical = _typicality(kept)
    facts = [
        _fact(c, pages[c.source], coverage(c, c.own), bearings[c] * (0.6 + 0.4 * typical[c])) for c in kept
    ]
    # With no word of the question in it, a statement needs a figure or a date to earn its place.
    facts = [f for f in facts if f.coverage or f.quantities or f.dates or not asked]
    return sorted(facts, key=lambda fact: -fact.score)


def facts_as_given(wordings: Sequence[str], pages: Mapping[int, Page]) -> list[Fact]:
    """Each block of `pages` as one fact, best first: for statements that were chosen before, as a pack's were."""
    facts = []
    for n, page in pages.items():
        question = Question(wordings or [""], language_code(page.language))
        weights = question.weights([])
        for block in page.blocks:
            evidence = Evidence(page.text[block.start : block.end], block.start, block.end)
            its = frozenset(terms(evidence.quote, page.language))
            own = question.credit(its)
            candidate = _Candidate(n, evidence, None, its, question.matched(its), own, own, {}, True, False)
            coverage = question.coverage(own, weights)
            facts.append(_fact(candidate, page, coverage, MIN_BEARING + coverage))
    return sorted(facts, key=lambda fact: -fact.score)


def near_best(scores: Iterable[float]) -> float:
    """The mean of the top few, so that one outlier does not set the bar for all."""
    return fmean(heapq.nlargest(TOP_FEW, scores) or [0])


def _astray(pages: Mapping[int, Page], questions: Mapping[int, Question]) -> set[int]:
    """The pages that lack the name asked about, where few have it: they tell of the same thing elsewhere."""
    lacking = {
        n
        for n, page in pages.items()
        if (name := questions[n].name)
        and name not in questions[n].matched(set(terms(f"{page.title} {page.text}", page.language)))
    }
    # Where many have it, the rest take it as read, as a country's own laws do not name the country.
    if len(lacking) == len(pages) or len(lacking) < len(pages) / 2:
        return set()
    # A long text has room to name its subject, and holds most other words by chance.
    return {n for n in lacking if len(lacking) >= len(pages) * 3 / 4 or len(pages[n].text) > LONG_PAGE_CHARS}


def _candidates(n: int, page: Page, question: Question) -> Iterator[_Candidate]:
    read = [
        (paragraph, [frozenset(terms(evidence.quote, page.language)) for evidence in paragraph.statements])
        for paragraph in paragraphs(page)
    ]
    in_paragraphs = [question.matched(frozenset().union(*own)) for _, own in read]
    sections: defaultdict[str | None, list[frozenset[str]]] = defaultdict(list)
    for (paragraph, _), matched in zip(read, in_paragraphs, strict=True):
        sections[paragraph.heading].append(matched)
    in_headings = {heading: question.matched(terms(heading or "", page.language)) for heading in sections}
    of_page = _implied(in_paragraphs, question.matched(terms(page.title, page.language)))
    of_section = {heading: _implied(matches, in_headings[heading]) for heading, matches in sections.items()}
    # What the question asks of this page, beyond what the whole page is about.
    focus = question.telling({term for term, credit in of_page.items() if credit < IMPLIED})
    for (paragraph, all_terms), in_paragraph in zip(read, in_paragraphs, strict=True):
        around = _highest(of_page, of_section[paragraph.heading], dict.fromkeys(in_paragraph, NEARBY))
        first_ends = {evidence.start: evidence.end for evidence in reversed(paragraph.statements)}
        for evidence, its in zip(paragraph.statements, all_terms, strict=True):
            own = question.credit(its)
            # A long document has many subjects, so there neither the surroundings nor its main subject will do.
            in_focus = not focus or any(term in own or around.get(term, 0) >= NEARBY for term in focus)
            if (own and in_focus) or len(read) <= SHORT_PAGE_PARAGRAPHS:
                yield _Candidate(
                    source=n,
                    evidence=evidence,
                    heading=paragraph.heading,
                    terms=its,
                    matched=question.matched(its),
                    own=own,
                    credit=_highest(around, own),
                    in_heading=dict.fromkeys(in_headings[paragraph.heading] if evidence.locator else (), 1.0),
                    opens_paragraph=evidence.start == paragraph.statements[0].start,
                    two_sentences=first_ends[evidence.start] < evidence.end,
                )


def _highest(*credits: Mapping[str, float]) -> dict[str, float]:
    return {term: max(credit.get(term, 0) for credit in credits) for each in credits for term in each}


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
    # In mid-paragraph, a sentence that hardly names the subject usually counts on the one before.
    in_passing = coverage < 0.3 and not candidate.opens_paragraph
    # A second sentence must add enough to be worth its room.
    bearing *= (0.8 if in_passing else 1) * (0.9 if candidate.two_sentences else 1)
    return Fact(
        source=candidate.source,
        evidence=candidate.evidence,
        language=code,
        heading=candidate.heading,
        terms=candidate.terms,
        matched=candidate.matched,
        coverage=coverage,
        score=bearing * worth(quote, code, quantities, dates),
        quantities=quantities,
        dates=dates,
    )
