"""Tells when two texts are copies of one article."""

import zlib
from itertools import islice

from crawler.text.tokens import terms

SHINGLE_TERMS = 3
COPY_OVERLAP = 0.75
SAMPLE_SHINGLES = 32

Fingerprint = frozenset[int]


def fingerprint(text: str, language: str | None) -> Fingerprint:
    found = terms(text, language)
    starts = range(max(1, len(found) - SHINGLE_TERMS + 1))
    return frozenset(zlib.crc32(" ".join(found[i : i + SHINGLE_TERMS]).encode()) for i in starts)


def are_copies(first: Fingerprint, second: Fingerprint) -> bool:
    """Measured against the longer one, so that an act is no copy of a page that quotes from it."""
    needed = COPY_OVERLAP * max(len(first), len(second))
    # Each finding is compared with all before it. A copy misses a whole sample once in 4**32 times.
    if min(len(first), len(second)) < needed or second.isdisjoint(islice(first, SAMPLE_SHINGLES)):
        return False
    return len(first & second) >= needed
