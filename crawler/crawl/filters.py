"""The user's domain and date filters."""

from crawler import urls
from crawler.model import Page, Request


def wanted_domain(url: str, request: Request) -> bool:
    included = not request.include_domains or any(urls.in_domain(url, d) for d in request.include_domains)
    return included and not any(urls.in_domain(url, domain) for domain in request.exclude_domains)


def outside_dates(page: Page, request: Request) -> bool:
    """Only a page that is certainly outside: one with no date, or dated only by a year that overlaps, stays."""
    if not page.published:
        return False
    return _before(page.published, request.since) or _before(request.until, page.published)


def _before(first: str | None, second: str | None) -> bool:
    """Compares ISO dates as far as both are exact."""
    return first is not None and second is not None and first[: len(second)] < second[: len(first)]
