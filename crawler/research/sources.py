"""What a report says about each of its sources."""

from collections.abc import Sequence

from crawler import urls
from crawler.model import Finding
from crawler.research.report import Source


def describe(findings: Sequence[Finding]) -> tuple[Source, ...]:
    return tuple(map(_source, findings))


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
        doi=page.doi,
        language=page.language,
    )
