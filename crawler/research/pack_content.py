"""What goes into a pack: a page as a source, and the coverage map, worked out from the pack's own facts."""

import re
from collections.abc import Iterable, Mapping, Sequence

from crawler import urls
from crawler.evidence.claims import find_claims
from crawler.evidence.confidence import confidence
from crawler.evidence.distinct import distinct
from crawler.evidence.facts import Fact, facts_as_given
from crawler.evidence.framing import Frame, framing
from crawler.evidence.mentions import amount, find_quotations, span
from crawler.evidence.primary import primary_links
from crawler.evidence.question import Question
from crawler.evidence.stance import Judge
from crawler.extract.language import language_of
from crawler.model import Block, BlockKind, Page
from crawler.store.pack_format import Coverage, PackDate, PackFact, PackNumber, PackQuote, PackSource
from crawler.text.sentences import sentence_spans
from crawler.text.tokens import language_code, terms

MAX_FACTS = 10
MAX_QUOTES = 4
MAX_NUMBERS = 10
MAX_DATES = 6
MAX_LINKS = 10
MAX_TITLE_CHARS = 300
MIN_FACTS_OF_COPY = 3
MEETING_GAIN = 1.5
SAME_PUBLISHER_GAIN = 0.8

_ORDER = ("contested", "consistent", "isolated")


def domain_of(url: str) -> str:
    return urls.host(urls.resolve(url) or "").removeprefix("www.")


def best_pages(
    scores: Mapping[int, float], pages: Mapping[int, Page], facts: Sequence[Fact], wanted: int, judge: Judge
) -> list[int]:
    """The pages with facts, by score, favouring new publishers and pages that confirm or contest one chosen."""
    open_ = sorted({fact.source for fact in facts})
    if len(open_) <= wanted:
        return open_
    meetings = [
        {fact.source for fact in (*claim.supporting, *claim.contesting)}
        for claim in find_claims(facts, pages, judge)
        if claim.status != "isolated"
    ]
    publishers = {n: urls.publisher(pages[n].final_url) for n in open_}
    chosen: list[int] = []

    def gain(n: int) -> float:
        meets = any(n in sources and not sources.isdisjoint(chosen) for sources in meetings)
        repeated = sum(publishers[other] == publishers[n] for other in chosen)
        return scores[n] * (MEETING_GAIN if meets else 1) * SAME_PUBLISHER_GAIN**repeated

    while len(chosen) < wanted:
        chosen.append(max((n for n in open_ if n not in chosen), key=gain))
    return chosen


def sources_of(
    query: str, pages: Mapping[int, Page], facts: Sequence[Fact], known: Sequence[PackSource], judge: Judge
) -> list[PackSource]:
    """Each page keeps first the facts on which it meets another source, new or `known`, then its best."""
    others = _stand_ins(known, first=max(pages, default=0) + 1)
    everything = [*facts, *facts_as_given([query], others)]
    # The facts are taken back from the claims, where a debunked sentence comes with the words that debunk it.
    rank = {
        fact: _ORDER.index(claim.status)
        for claim in find_claims(everything, {**pages, **others}, judge)
        for fact in (*claim.supporting, *claim.contesting)
    }
    sources = []
    for n, page in pages.items():
        own = sorted((fact for fact in rank if fact.source == n), key=lambda fact: -fact.score)
        kept = distinct(sorted(own, key=lambda fact: rank[fact]), MAX_FACTS)
        kept.sort(key=lambda fact: -fact.score)
        sources.append(_source(query, page, kept, distinct([*kept, *own], len(own))))
    return sources


def coverage_of(query: str, sources: Sequence[PackSource], judge: Judge) -> list[Coverage]:
    pages = _stand_ins(sources, first=0)

    def domains(facts: Iterable[Fact]) -> list[str]:
        named = (sources[fact.source] for fact in facts)
        return list(dict.fromkeys(source.domain or domain_of(source.url) for source in named))

    claims = find_claims(facts_as_given([query], pages), pages, judge)
    return [
        Coverage(
            claim=claim.lead.evidence.quote,
            mentioned_by=domains(claim.supporting),
            contested_by=domains(claim.contesting),
            status=str(claim.status),
        )
        for claim in sorted(claims, key=lambda claim: _ORDER.index(claim.status))
    ]


def _stand_ins(sources: Sequence[PackSource], first: int) -> dict[int, Page]:
    """A pack keeps no page, so each source's facts stand in for it."""
    pages = {}
    for n, source in enumerate(sources, first):
        lines = [line for fact in source.facts if (line := fact.fact.strip())]
        blocks, start = [], 0
        for line in lines:
            begin, end = _statement(line)
            blocks.append(Block(BlockKind.PARAGRAPH, start + begin, start + end))
            start += len(line) + 2
        url = urls.resolve(source.url) or urls.resolve(f"https://{source.domain}") or ""
        text = "\n\n".join(lines)
        language = language_of(text, "en")
        if len(lines) < MIN_FACTS_OF_COPY:
            # A sentence or two in common is agreement, so filler of its own keeps it from looking like a copy.
            text += "\n\n" + " ".join(f"{n}.{place}" for place in range(len(text) // 4 + 3))
        pages[n] = Page(
            url, url, source.retrieved_at, source.title, text, "", tuple(blocks), language=language
        )
    return pages


def _statement(fact: str) -> tuple[int, int]:
    """The span of a fact that is compared: all of it, or the sentence that the rest of it calls false."""
    page = Page("", "", "", "", fact)
    for line in re.finditer(r"[^\n]+", fact):
        for start, end in sentence_spans(line[0], None):
            sentence = span(page, line.start() + start, line.start() + end)
            if framing(page, sentence)[0] is Frame.DEBUNKED:
                return sentence.start, sentence.end
    return 0, len(fact)


def _source(query: str, page: Page, kept: Sequence[Fact], facts: Sequence[Fact]) -> PackSource:
    question = Question([query], language_code(page.language))
    quotations = sorted(
        find_quotations(page), key=lambda q: -len(question.matched(terms(q.context.quote, page.language)))
    )
    numbers = [
        PackNumber(value=amount(quantity, page.language), unit=quantity.unit, context=fact.evidence.quote)
        for fact in facts
        for quantity in fact.quantities
    ]
    dates = dict.fromkeys(
        (date.iso or date.text, fact.evidence.quote) for fact in facts for date in fact.dates
    )
    return PackSource(
        url=page.final_url,
        title=page.title[:MAX_TITLE_CHARS],
        domain=domain_of(page.final_url),
        retrieved_at=page.retrieved_at,
        facts=[PackFact(fact=fact.evidence.quote, confidence=confidence(fact)) for fact in kept],
        quotes=[
            PackQuote(text=q.evidence.quote, context=q.context.quote) for q in quotations[:MAX_QUOTES] if kept
        ],
        numbers=numbers[:MAX_NUMBERS],
        dates=[PackDate(date=date, event=event) for date, event in dates][:MAX_DATES],
        primary_links=[link.url for link in primary_links(page)[:MAX_LINKS]],
    )
