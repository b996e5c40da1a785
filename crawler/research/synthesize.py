"""Turns a crawl's findings into a report of verbatim, cited statements."""

from collections.abc import Sequence

from crawler import urls
from crawler.evidence.dates import Date
from crawler.evidence.facts import Fact, find_facts
from crawler.model import CrawlResult, Finding, Request
from crawler.research.account import account, limitations, still_unread
from crawler.research.report import Event, Figure, Report, Source, Statement, Theme, Unread
from crawler.research.selection import select, summarize
from crawler.research.themes import group

MAX_FIGURES = 8
MAX_EVENTS = 8
MAX_VALUES_PER_FIGURE = 3
MIN_LEFT_IN_THEME = 2
MAX_SECTION_CHARS = 100


def synthesize(request: Request, result: CrawlResult) -> Report:
    facts = find_facts(request.wordings, {finding.n: finding.page for finding in result.findings})
    relevance = {finding.n: finding.score for finding in result.findings}
    chosen = select(facts, relevance)
    statements = {fact: _statement(fact, facts) for fact in chosen}

    summary = summarize(chosen, relevance)
    rest = [fact for fact in chosen if fact not in summary]
    # Figures and dates each take at most a third, so that the themes keep their substance.
    share = len(rest) // 3
    events = _events(rest, min(MAX_EVENTS, share))
    rest = [fact for fact in rest if fact not in events]
    figures = _figures(group(rest, facts), min(MAX_FIGURES, share))
    themes = group([fact for fact in rest if fact not in figures], facts)

    cited = frozenset(n for statement in statements.values() for n in statement.sources)
    return Report(
        query=request.query,
        stop_reason=result.stop_reason,
        account=account(request.budget, result),
        limitations=limitations(request.budget, result, cited),
        summary=tuple(statements[fact] for fact in summary),
        themes=tuple(Theme(heading, tuple(statements[f] for f in members)) for heading, members in themes),
        figures=tuple(Figure(_values(fact), statements[fact]) for fact in figures),
        timeline=tuple(
            Event(date.text, date.iso, statements[fact])
            for fact, date in sorted(events.items(), key=lambda event: event[1].iso or str(event[1].year))
        ),
        sources=tuple(map(_source, result.findings)),
        unread=tuple(Unread(visit.lead.url, visit.outcome, visit.detail) for visit in still_unread(result)),
    )


def _statement(fact: Fact, facts: Sequence[Fact]) -> Statement:
    evidence = fact.evidence
    others = sorted(
        {other.source for other in facts if evidence.quote in other.evidence.quote} - {fact.source}
    )
    numbered = evidence.locator and fact.heading and fact.heading not in evidence.locator
    section = fact.heading if numbered and len(fact.heading or "") <= MAX_SECTION_CHARS else None
    sources = (fact.source, *others)
    return Statement(evidence.quote, sources, evidence.start, evidence.end, evidence.locator, section)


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
    return tuple(dict.fromkeys(quantity.text for quantity in fact.quantities))


def _source(finding: Finding) -> Source:
    page = finding.page
    return Source(
        n=finding.n,
        url=page.final_url,
        title=page.title,
        score=finding.score,
        depth=finding.depth,
        parent_url=finding.parent_url,
        published=page.published,
        retrieved_at=page.retrieved_at,
        publisher=page.publisher or urls.publisher(page.final_url),
        author=page.author,
        copies=finding.copies,
        added=finding.added,
    )
