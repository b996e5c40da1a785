"""Turns a crawl's findings into a report of verbatim, cited statements."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from crawler.evidence.anchors import passage_url
from crawler.evidence.claims import Claim, find_claims
from crawler.evidence.dates import Date
from crawler.evidence.facts import Fact, find_facts
from crawler.evidence.framing import framing
from crawler.evidence.rules import RULES
from crawler.evidence.stance import Judge
from crawler.model import CrawlResult, Page, Request
from crawler.research.account import account, limitations
from crawler.research.coverage import uncovered
from crawler.research.report import (
    Agreement,
    Dispute,
    Event,
    Figure,
    Report,
    Source,
    Statement,
    Theme,
)
from crawler.research.selection import primary_first, select, source_weights, summarize
from crawler.research.sources import describe
from crawler.research.themes import group
from crawler.research.unread import still_unread

MAX_FIGURES = 8
MAX_EVENTS = 8
MAX_DISPUTES = 6
MAX_AGREEMENTS = 5
MAX_WORDINGS = 3
MAX_VALUES_PER_FIGURE = 3
MIN_LEFT_IN_THEME = 2
MAX_SECTION_CHARS = 100


def synthesize(
    request: Request, result: CrawlResult, judge: Judge = RULES, sources: tuple[Source, ...] | None = None
) -> Report:
    """`sources` describes the findings, if the caller knows more about their publishers than we do."""
    sources = describe(result.findings) if sources is None else sources
    pages = {finding.n: finding.page for finding in result.findings}
    facts = find_facts(request.wordings, pages)
    claims = find_claims(facts, pages, judge)
    # A sentence that its page calls false is shown only with the words that say so.
    facts = [replace(fact, evidence=framing(pages[fact.source], fact.evidence)[1]) for fact in facts]
    weights = source_weights(sources)
    contested = [claim for claim in claims if claim.status == "contested"][:MAX_DISPUTES]
    consistent = [claim for claim in claims if claim.status == "consistent"]
    consistent = sorted(consistent, key=lambda claim: -claim.voices)[:MAX_AGREEMENTS]
    chosen = _apart_from(contested + consistent, select(facts, weights))
    kinds = {source.n: source.kind for source in sources}
    chosen = primary_first(chosen, kinds)
    commentary = {n for n, kind in kinds.items() if kind == "commentary"}
    statements = {fact: _statement(fact, facts, pages) for fact in chosen}

    summary = sorted(summarize(chosen, weights), key=lambda fact: fact.source in commentary)
    rest = [fact for fact in chosen if fact not in summary]
    # Figures and dates each take at most a third, so that the themes keep their substance.
    share = len(rest) // 3
    events = _events(rest, min(MAX_EVENTS, share))
    rest = [fact for fact in rest if fact not in events]
    figures = _figures(group(rest, facts), min(MAX_FIGURES, share))
    themes = group([fact for fact in rest if fact not in figures], facts, commentary)

    report = Report(
        query=request.query,
        stop_reason=result.stop_reason,
        account=account(request.budget, result),
        summary=tuple(statements[fact] for fact in summary),
        themes=tuple(Theme(heading, tuple(statements[f] for f in members)) for heading, members in themes),
        figures=tuple(Figure(_values(fact), statements[fact]) for fact in figures),
        timeline=tuple(
            Event(date.text, date.iso, statements[fact])
            for fact, date in sorted(events.items(), key=lambda event: event[1].iso or str(event[1].year))
        ),
        sources=sources,
        unread=still_unread(result),
        disputes=tuple(
            Dispute(c.reason, _wordings(c.supporting, pages), _wordings(c.contesting, pages))
            for c in contested
        ),
        agreements=tuple(Agreement(claim.voices, _wordings(claim.supporting, pages)) for claim in consistent),
        stance_method=judge.method if len(pages) > 1 else None,
        uncovered=uncovered(request.wordings, pages.values()),
    )
    return replace(report, limitations=limitations(request.budget, result, report.cited))


def _apart_from(claims: Sequence[Claim], facts: Sequence[Fact]) -> list[Fact]:
    shown = [fact for claim in claims for fact in claim.supporting + claim.contesting]
    return [fact for fact in facts if not any(_same_words(fact, other) for other in shown)]


def _same_words(one: Fact, other: Fact) -> bool:
    ours, theirs = one.evidence, other.evidence
    overlapping = one.source == other.source and ours.start < theirs.end and theirs.start < ours.end
    return overlapping or ours.quote in theirs.quote or theirs.quote in ours.quote


def _wordings(side: Sequence[Fact], pages: Mapping[int, Page]) -> tuple[Statement, ...]:
    """Shortest first, so that a sentence is cited for every passage that holds it."""
    distinct: list[Fact] = []
    for fact in sorted(side, key=lambda fact: len(fact.evidence.quote)):
        if not any(_same_words(fact, other) for other in distinct):
            distinct.append(fact)
    return tuple(_statement(fact, side, pages) for fact in distinct[:MAX_WORDINGS])


def _statement(fact: Fact, facts: Sequence[Fact], pages: Mapping[int, Page]) -> Statement:
    evidence, quote = fact.evidence, fact.evidence.quote
    starts = {fact.source: evidence.start}
    for other in sorted((other for other in facts if quote in other.evidence.quote), key=lambda f: f.source):
        starts.setdefault(other.source, other.evidence.start + other.evidence.quote.index(quote))
    links = tuple(passage_url(pages[n], start, start + len(quote)) for n, start in starts.items())
    numbered = evidence.locator and fact.heading and fact.heading not in evidence.locator
    section = fact.heading if numbered and len(fact.heading or "") <= MAX_SECTION_CHARS else None
    return Statement(quote, tuple(starts), evidence.start, evidence.end, evidence.locator, section, links)


def _events(facts: Sequence[Fact], room: int) -> dict[Fact, Date]:
    """The best fact for each date, exact dates first."""
    dated = [(fact, date) for fact in facts if (date := _event_date(fact))]
    by_date: dict[str, tuple[Fact, Date]] = {}
    for fact, date in sorted(dated, key=lambda event: not event[1].is_exact):
        key = date.iso or date.text
        # "April 2023" beside "3 April 2023" is mostly the same event, less exactly.
        if not (date.is_exact and any((other.iso or "").startswith(f"{key}-") for _, other in dated)):
            by_date.setdefault(key, (fact, date))
    return dict(list(by_date.values())[:room])


def _event_date(fact: Fact) -> Date | None:
    """The date to file a fact under. A bare year beside a figure is the period measured, not an event."""
    if exact := [date for date in fact.dates if date.is_exact]:
        return exact[0]
    years = [date for date in fact.dates if date.year]
    only_number = len(years) == 1 and sum(map(str.isdigit, fact.evidence.quote)) == sum(
        map(str.isdigit, years[0].text)
    )
    return years[0] if only_number else None


def _figures(themes: Sequence[tuple[str | None, Sequence[Fact]]], room: int) -> list[Fact]:
    """Facts with a few quantities, the strongest first, but never so many as to empty a theme."""
    spare = []
    for heading, members in themes:
        counted = [fact for fact in members if 0 < len(_values(fact)) <= MAX_VALUES_PER_FIGURE]
        kept = MIN_LEFT_IN_THEME if heading else 0
        spare += counted[: max(0, len(members) - kept)]
    return sorted(spare, key=lambda fact: -fact.score)[:room]


def _values(fact: Fact) -> tuple[str, ...]:
    quote = fact.evidence.quote
    return tuple(dict.fromkeys(q.text for q in fact.quantities if f"{q.text} confidence" not in quote))
