"""Checks a claim: searches for it and for its rebuttal, reads both sets of pages, and weighs what they say."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

import anyio
from anyio.to_thread import run_sync
from pydantic import BaseModel, Field

from crawler import urls
from crawler.errors import SearchError, UsageError
from crawler.export.markdown import address, escape
from crawler.model import Miss, Outcome, Page, Region
from crawler.reader import Reader
from crawler.research.judges import judge_for
from crawler.search.engine import Search
from crawler.search.provider import Query

if TYPE_CHECKING:
    from crawler.evidence.stance import Judge

MAX_CLAIM_CHARS = 500
MIN_LINK_CLOSENESS = 0.4
SEARCH_SECONDS = 20
READ_UNTIL_SECONDS = {"rules": 40, "nli": 32}
"""Counted from the start. The model needs the difference."""

_REBUTTAL_WORDS = {"en": "false myth fact check", "de": "falsch Faktencheck", "fr": "faux vérification"}
_HEADINGS = {"supports": "Supports", "contradicts": "Contradicts", "related": "Related, for you to judge"}


class Quote(BaseModel):
    url: str
    title: str
    published: str | None
    quote: str = Field(description="Verbatim")
    stance: Literal["supports", "contradicts", "related"] = Field(description="related: no side was decided")
    reason: str
    decided_by: Literal["rules", "model"] | None
    voice: int = Field(description="The same for pages of one publisher and for copies of one article")


class UnreadPage(BaseModel):
    url: str
    outcome: Outcome
    detail: str


class FactCheck(BaseModel):
    claim: str
    verdict: Literal["SUPPORTED", "CONTRADICTED", "MIXED", "INCONCLUSIVE"] = Field(
        description="What the pages that were read say, which is not proof"
    )
    confidence: Literal["high", "medium", "low"] = Field(description="Three voices or more, two, or fewer")
    method: str
    explanation: str
    supporting_voices: int
    contradicting_voices: int
    evidence: list[Quote]
    queries: list[str]
    pages_read: int
    unread: list[UnreadPage]
    notes: list[str]


async def fact_check(search: Search, reader: Reader, claim: str, depth: int) -> FactCheck:
    """`depth` is the number of results to read from each of the two searches, and of links to follow."""
    started = anyio.current_time()
    claim = " ".join(claim.split())
    if not any(map(str.isalpha, claim)) or len(claim) > MAX_CLAIM_CHARS:
        raise UsageError(
            f"Give the claim as one statement in words, of at most {MAX_CLAIM_CHARS} characters."
        )
    reader.check()
    judge = await run_sync(judge_for, reader.settings)
    queries = await run_sync(_queries, claim)
    addresses, notes = await _search(search, queries, depth)
    deadline = max(started + READ_UNTIL_SECONDS[reader.settings.stance], anyio.current_time() + 5)
    async with reader.session() as session:
        results = await session.read_within(addresses, deadline - anyio.current_time())
        # The page that search finds often only cites the one that has the figure.
        cited = await run_sync(_cited, claim, results, depth)
        results += await session.read_within(cited, deadline - anyio.current_time())
    return await run_sync(assess, claim, results, judge, queries, notes)


def _queries(claim: str) -> list[str]:
    from crawler.text.tokens import query_language

    return [claim, f"{claim.rstrip('.')} {_REBUTTAL_WORDS.get(query_language(claim), _REBUTTAL_WORDS['en'])}"]


def _cited(claim: str, results: Sequence[Page | Miss], count: int) -> list[str]:
    """The links in the pages' own text that come closest to the claim and have not been tried."""
    from crawler.evidence.rules import closeness
    from crawler.evidence.stance import Pair
    from crawler.text.tokens import language_code

    pages = [page for page in results if isinstance(page, Page)]
    known = {urls.key(one.url) for one in results} | {urls.key(page.final_url) for page in pages}
    ranked = []
    for page in pages:
        code = language_code(page.language)
        for link in page.links:
            if link.region is Region.MAIN and urls.key(link.url) not in known:
                around = closeness(Pair(claim, f"{link.text} {link.context}", code))
                if around >= MIN_LINK_CLOSENESS:
                    ranked.append((-around - closeness(Pair(claim, link.text, code)), link.url))
    return list({urls.key(url): urls.without_anchor(url) for _, url in sorted(ranked)}.values())[:count]


async def _search(search: Search, queries: Sequence[str], depth: int) -> tuple[list[str], list[str]]:
    """The addresses to read and what went wrong. The first search must work; the second may fail."""
    found: dict[str, str] = {}
    notes: list[str] = []
    deadline = anyio.current_time() + SEARCH_SECONDS
    for position, query in enumerate(queries):
        try:
            # The two searches share many results, so the second looks further down for new ones.
            wanted = Query(query, depth + len(found))
            results = await search.find([wanted], seconds=deadline - anyio.current_time())
        except SearchError as error:
            if not position:
                raise
            notes.append(f"No rebuttal was searched for, so the verdict may be one-sided. {error}")
        else:
            notes += results.notes
            new = [hit.url for hit in results.hits if urls.key(hit.url) not in found]
            found |= {urls.key(url): urls.without_anchor(url) for url in new[:depth]}
    return list(found.values()), list(dict.fromkeys(notes if found else [*notes, "Search found nothing."]))


def assess(
    claim: str,
    results: Sequence[Page | Miss],
    judge: "Judge",
    queries: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> FactCheck:
    from crawler.evidence.verdict import weigh

    read = {urls.key(page.final_url): page for page in results if isinstance(page, Page)}
    pages = {n: page for n, page in enumerate(read.values(), 1) if not page.listing}
    weighing = weigh(claim, pages, judge)
    pro, con = weighing.voices("supports"), weighing.voices("contradicts")
    explanation = f"Pages read: {len(read)}. Independent voices for the claim: {pro}; against it: {con}."
    if weighing.read_by_model:
        explanation += f" Passages read by the model: {weighing.read_by_model}."
    if not pro and not con:
        explanation += (
            " No passage was found to state or deny it plainly, which does not make it true or false."
        )
    return FactCheck(
        claim=claim,
        verdict=weighing.verdict,
        confidence=weighing.confidence,
        method=judge.method,
        explanation=explanation,
        supporting_voices=pro,
        contradicting_voices=con,
        evidence=[
            Quote(
                url=pages[witness.source].final_url,
                title=pages[witness.source].title,
                published=pages[witness.source].published,
                quote=witness.evidence.quote,
                stance=witness.ruling.stance,
                reason=witness.ruling.reason,
                decided_by=None if witness.ruling.stance == "related" else witness.ruling.by,
                voice=witness.voice,
            )
            for witness in weighing.witnesses
        ],
        queries=list(queries),
        pages_read=len(read),
        unread=[
            UnreadPage(url=m.url, outcome=m.outcome, detail=m.detail) for m in results if isinstance(m, Miss)
        ],
        notes=list(notes),
    )


def render(check: FactCheck) -> str:
    return "\n\n".join(_blocks(check))


def _blocks(check: FactCheck) -> Iterator[str]:
    yield f"# Fact check: {escape(check.claim)}"
    yield f"**{check.verdict}**, {check.confidence} confidence. Method: {escape(check.method)}."
    yield check.explanation
    yield from map(escape, check.notes)
    for stance, heading in _HEADINGS.items():
        if quotes := [quote for quote in check.evidence if quote.stance == stance]:
            yield f"## {heading}"
            yield "\n".join(map(_quote, quotes))
    if check.unread:
        yield "## Could not be read"
        yield "\n".join(
            f"- {address(page.url)} ({page.outcome}) {escape(page.detail)}" for page in check.unread
        )


def _quote(quote: Quote) -> str:
    source = f"{escape(quote.title) or 'Untitled'}, {escape(quote.published or 'undated')}"
    why = f" This source {escape(quote.reason)}." if quote.reason else ""
    return f"- “{escape(quote.quote)}”\n  {source}, {address(quote.url)}.{why}"
