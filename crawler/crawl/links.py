"""Which of a page's links are worth following, best first."""

import re
from collections import Counter
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from crawler import urls
from crawler.crawl.relevance import Relevance
from crawler.model import Link, Page, Region
from crawler.text.rarity import MAX_RARITY, term_rarity
from crawler.text.tokens import terms

MAX_PATH_SEGMENTS = 15

_NO_TEXT = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|ico|tiff?|mp[34]|m4[av]|mov|avi|webm|wav|ogg|zip|gz|tgz|bz2|xz|7z|rar|tar"
    r"|exe|msi|dmg|apk|iso|css|js|woff2?|ttf|ics|rss|atom|epub|xlsx?|pptx?)$",
    re.IGNORECASE,
)
_NO_SOURCE = re.compile(
    r"/(log-?(in|out)|sign-?(in|out|up)|wp-login|cart|basket|checkout|sharer|shareArticle|intent/\w+|feed)"
    r"(\.\w+)?/?$",
    re.IGNORECASE,
)
_NO_SOURCE_QUERY = re.compile(r"(^|&)(action=(edit|history|login)|replytocom=|share=)")
_REGION_WEIGHT = {Region.MAIN: 1.0, Region.ASIDE: 0.5, Region.MENU: 0.2}
_UNMATCHED = 0.1
"""What a link is worth when none of its words is in the query: its page vouches for it."""
_KINSHIP_WEIGHT = 6.0
_RARITY_WEIGHT = 1.5
"""An anchor with a rare word names something particular, and one of common words a page about everything."""
_MEANING_WEIGHT = 6.0
MAX_EMBEDDED_LINKS = 64
"""The best ones by their words. It bounds what one page can cost."""


def is_trap(url: str) -> bool:
    """A file without text, an account page, a share button, or a path that grows without end."""
    parts = urlsplit(url)
    segments = [segment for segment in parts.path.split("/") if segment]
    words = Counter(segment for segment in segments if not segment.isdigit())
    return bool(
        len(url) > urls.MAX_URL_CHARS
        or len(segments) > MAX_PATH_SEGMENTS
        or max(words.values(), default=0) >= 3
        or _NO_TEXT.search(parts.path)
        or _NO_SOURCE.search(parts.path)
        or _NO_SOURCE_QUERY.search(parts.query)
    )


def rank(page: Page, wanted: Callable[[str], bool], relevance: Relevance) -> list[str]:
    """By anchor, nearby words, path and region; equal ones stay in page order.

    A menu link that has nothing of the query is left out, unless menus are all that the page has.
    """
    links = [link for link in page.links if wanted(link.url) and not is_trap(link.url)]
    menu_only = all(link.region is Region.MENU for link in page.links)

    def worth(link: Link) -> float:
        parts = urlsplit(link.url)
        path = re.sub(r"[\W_]+", " ", unquote(f"{parts.path} {parts.query} {parts.fragment}"))
        anchor = relevance.coverage(f"{link.text} {path}", page.language)
        nearby = relevance.coverage(link.context, page.language)
        value = _UNMATCHED + anchor + nearby / 2
        if link.region is not Region.MENU:
            rarest = max((term_rarity(t, page.language) for t in terms(link.text, page.language)), default=0)
            value += _KINSHIP_WEIGHT * relevance.kinship(link.text, page.language)
            value += _RARITY_WEIGHT * rarest / MAX_RARITY
        return value * _REGION_WEIGHT[link.region]

    ranked = sorted(((worth(link), link) for link in links), key=lambda pair: -pair[0])
    if meaning := relevance.meaning(page.language):
        best = ranked[:MAX_EMBEDDED_LINKS]
        cosines = meaning.cosines([link.text for _, link in best])
        for i, ((value, link), cosine) in enumerate(zip(best, cosines, strict=True)):
            if link.region is not Region.MENU:
                ranked[i] = (value + _MEANING_WEIGHT * max(0, cosine) * _REGION_WEIGHT[link.region], link)
        ranked.sort(key=lambda pair: -pair[0])
    least = 0 if menu_only else _UNMATCHED * _REGION_WEIGHT[Region.MENU]
    return [urls.without_anchor(link.url) for value, link in ranked if value > least]
