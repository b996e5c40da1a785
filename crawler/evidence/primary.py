"""The links in a page's own text that look as if they lead to a primary document. None of them is opened."""

from crawler import urls
from crawler.model import Link, Page
from crawler.provenance.citations import leads_to_document
from crawler.provenance.publishers import shipped


def primary_links(page: Page) -> list[Link]:
    """In the page's order, each address once."""
    found: dict[str, Link] = {}
    for link in page.links:
        if leads_to_document(link, page, shipped()):
            found.setdefault(urls.key(link.url), link)
    return list(found.values())
