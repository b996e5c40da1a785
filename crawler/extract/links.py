"""A page's links: one for each target, with its words, its context and its region."""

from collections.abc import Sequence
from itertools import islice

from crawler import urls
from crawler.extract.outline import Outline
from crawler.extract.passages import Span
from crawler.model import Link, Region

CONTEXT_CHARS = 200
MAX_ANCHOR_CHARS = 300
MAX_CARD_PASSAGES = 6

_RANK = {Region.MAIN: 0, Region.ASIDE: 1, Region.MENU: 2}


def links_of(outline: Outline, regions: Sequence[Region]) -> tuple[Link, ...]:
    """In the order of first mention. Of several links to a target, the best placed and best named is kept."""
    best: dict[str, tuple[tuple[int, bool, int], Link]] = {}
    for i, passage in enumerate(outline.passages):
        for span in passage.links:
            text = (passage.text[span.start : span.end].strip() or span.label)[:MAX_ANCHOR_CHARS]
            # A headline names its target better than a picture, a date or "Read more" does.
            rank = (_RANK[regions[i]], not passage.level, -min(len(text), 40))
            key = urls.key(span.url)
            if key not in best or rank < best[key][0]:
                best[key] = rank, Link(span.url, text, _context(outline, i, span), regions[i])
    return tuple(link for _, link in best.values())


def _context(outline: Outline, index: int, span: Span) -> str:
    passages = outline.passages
    card = _card(outline, index, span.url) if passages[index].is_mostly_links else range(index, index + 1)
    text = " ".join(passages[i].text for i in card)
    middle = sum(len(passages[i].text) + 1 for i in range(card.start, index)) + (span.start + span.end) // 2
    start = max(0, min(middle - CONTEXT_CHARS // 2, len(text) - CONTEXT_CHARS))
    end = start + CONTEXT_CHARS
    words = text[start:end].split()
    if len(words) > 2:
        cut_first = start > 0 and " " not in text[start - 1 : start + 1]
        cut_last = end < len(text) and " " not in text[end - 1 : end + 1]
        words = words[cut_first : len(words) - cut_last]
    return " ".join(words)


def _card(outline: Outline, index: int, url: str) -> range:
    """The passages that are about a bare link: its item or card, as far as no other link shares it."""
    passages = outline.passages

    def is_own(i: int) -> bool:
        return passages[i].level != 1 and all(span.url == url for span in passages[i].links)

    card = range(index, index + 1)
    box = outline.owners[index]
    while box.parent and box.end - box.start <= MAX_CARD_PASSAGES and box.tag not in ("ul", "ol", "table"):
        if not box.start <= index < box.end or not all(map(is_own, range(box.start, box.end))):
            break
        card, box = range(box.start, box.end), box.parent
    if len(card) == 1 and (passages[index].level or outline.owners[index].tag == "dt"):
        for i in islice(range(index + 1, box.end), 2):
            if passages[i].level or not is_own(i):
                break
            card = range(index, i + 1)
    return card
