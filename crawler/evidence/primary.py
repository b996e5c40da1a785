"""The links in a page's own text that look as if they lead to a primary document. None of them is opened."""

from urllib.parse import urlsplit

import regex

from crawler import urls
from crawler.model import Link, Page, Region

_OFFICIAL_HOST = regex.compile(
    r"(?:^|\.)(?:gov|mil|int|(?:gov|gouv|go|gob|govt|gv|parliament)\.[a-z]{2}|europa\.eu|un\.org|oecd\.org"
    r"|imf\.org|worldbank\.org|bund\.de|admin\.ch|gc\.ca|overheid\.nl)$"
)
_PAPER_HOST = regex.compile(r"(?:^|\.)(?:doi\.org|arxiv\.org|ssrn\.com)$")
_FILE = regex.compile(r"\.(?:pdf|docx?|xlsx?|csv)$", regex.IGNORECASE)
_NAMES_A_DOCUMENT = regex.compile(
    r"\b(?:Act|Bill|Directive|Regulations?|Treaty)\b|\b(?i:judge?ment|ruling|statistics|dataset|study"
    r"|(?:annual|final|full|official) (?:report|text|figures)|working paper|white paper|impact assessment"
    r"|\w*gesetz|\w*verordnung|richtlinie|urteil|règlement|décret|verordening|richtlijn)\b"
)


def primary_links(page: Page) -> list[Link]:
    """In the page's order, each address once."""
    own = {urls.key(page.url), urls.key(page.final_url)}
    found: dict[str, Link] = {}
    for link in page.links:
        if link.region is Region.MAIN and urls.key(link.url) not in own and _is_primary(link, page):
            found.setdefault(urls.key(link.url), link)
    return list(found.values())


def _is_primary(link: Link, page: Page) -> bool:
    host, path = urls.host(link.url), urlsplit(link.url).path
    if not path.strip("/"):
        return False
    if _FILE.search(path) or _PAPER_HOST.search(host):
        return True
    official, named = bool(_OFFICIAL_HOST.search(host)), bool(_NAMES_A_DOCUMENT.search(link.text))
    # A newspaper's link to its own story about an act is not the act, and not every page of a ministry is one.
    inside = host == urls.host(page.final_url)
    return (official and named) if inside else (official or named)
