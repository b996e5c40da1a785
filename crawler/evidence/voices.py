"""Which pages speak independently. One publisher is one voice, and so are copies of one article."""

from collections.abc import Mapping
from itertools import combinations

from crawler import urls
from crawler.model import Page
from crawler.text.fingerprints import are_copies, fingerprint


def voices(pages: Mapping[int, Page]) -> dict[int, int]:
    """For each page, the lowest number among the pages that share its voice."""
    marks = {n: fingerprint(page.text, page.language) for n, page in pages.items()}
    # A file from the user has no publisher to go by.
    owners = {n: urls.publisher(page.final_url) or page.final_url for n, page in pages.items()}
    voice = {n: n for n in pages}
    for one, other in combinations(pages, 2):
        if voice[one] != voice[other] and (
            owners[one] == owners[other] or are_copies(marks[one], marks[other])
        ):
            kept, merged = sorted((voice[one], voice[other]))
            voice = {n: kept if its == merged else its for n, its in voice.items()}
    return voice
