"""Turns a crawl's findings into a report of verbatim, cited statements."""

from crawler import urls
from crawler.model import CrawlResult, Finding, Outcome, Request
from crawler.research.account import account, limitations
from crawler.research.report import Report, Source, Statement, Theme, Unread
from crawler.text.sentences import sentence_spans
from crawler.text.tokens import query_terms, terms


def synthesize(request: Request, result: CrawlResult) -> Report:
    statements = tuple(s for finding in result.findings if (s := _best(request, finding)))
    return Report(
        query=request.query,
        stop_reason=result.stop_reason,
        account=account(request.budget, result),
        limitations=limitations(request.budget, result, frozenset(s.sources[0] for s in statements)),
        summary=statements[:3],
        themes=(Theme(None, statements[3:]),) if statements[3:] else (),
        sources=tuple(map(_source, result.findings)),
        unread=tuple(
            Unread(visit.lead.url, visit.outcome, visit.detail)
            for visit in result.visits
            if visit.outcome is not Outcome.OK
        ),
    )


def _best(request: Request, finding: Finding) -> Statement | None:
    page = finding.page
    wanted = set(query_terms(request.query, page.language))
    spans = [
        (block.start + start, block.start + end)
        for block in page.blocks
        for start, end in sentence_spans(page.text[block.start : block.end], page.language)
    ]
    if not spans:
        return None
    start, end = max(
        spans, key=lambda s: len(wanted.intersection(terms(page.text[s[0] : s[1]], page.language)))
    )
    return Statement(page.text[start:end], (finding.n,), start, end)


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
    )
