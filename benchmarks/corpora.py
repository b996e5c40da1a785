"""Labelled collections as linked sites held in memory, each behind a BM25 search."""

import gzip
import json
import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.rig import data_file
from crawler.extract.links import CONTEXT_CHARS
from crawler.model import Link, Page, Region
from fixtures_site.search import LENGTH_WEIGHT, RESULTS_PER_PAGE, TERM_SATURATION, terms

SITE = "http://corpus.test"
MENU = ("Home", "About", "Contact", "Help", "Recent changes", "Privacy")


@dataclass(frozen=True, slots=True)
class Topic:
    query: str
    relevant: frozenset[str]
    seeds: tuple[str, ...]


class Corpus:
    def __init__(self, data: Path, name: str) -> None:
        self._documents = {_url(row["id"]): row for row in _rows(data, f"{name}/documents.jsonl.gz")}
        self._pages = {link.url: _menu_page(link) for link in _menu()}
        queries = _rows(data, f"{name}/queries.jsonl.gz")
        results = self._search([row["query"] for row in queries])
        self.topics = [
            Topic(row["query"], frozenset(map(_url, row["relevant"])), seeds)
            for row, seeds in zip(queries, results, strict=True)
        ]

    def page(self, url: str) -> Page:
        """Its menu comes first. Its other links follow in the order in which its text names them."""
        if url not in self._pages:
            row = self._documents[url]
            text = "\n\n".join(row["paragraphs"])
            lowered = text.lower()
            targets = [target for target in map(_url, row["links"]) if target in self._documents]
            placed = [_link(target, self._documents[target]["title"], text, lowered) for target in targets]
            links = (*_menu(), *(link for _, link in sorted(placed, key=lambda pair: pair[0])))
            self._pages[url] = Page(url, url, "", row["title"], text, links=links, language="en")
        return self._pages[url]

    def _search(self, queries: list[str]) -> list[tuple[str, ...]]:
        wanted = {term for query in queries for term in terms(query)}
        holders: dict[str, dict[str, int]] = {term: {} for term in wanted}
        lengths = {}
        known: dict[str, list[str]] = {}
        for url, row in self._documents.items():
            lengths[url] = 0
            for word, count in Counter(" ".join([row["title"], *row["paragraphs"]]).split()).items():
                if word not in known:
                    known[word] = terms(word)
                for term in known[word]:
                    lengths[url] += count
                    if term in wanted:
                        holders[term][url] = holders[term].get(url, 0) + count
        mean_length = sum(lengths.values()) / len(lengths)

        def search(query: str) -> tuple[str, ...]:
            scores: dict[str, float] = {}
            for counts in (holders[term] for term in terms(query)):
                rarity = math.log(1 + (len(lengths) - len(counts) + 0.5) / (len(counts) + 0.5))
                for url, count in counts.items():
                    damping = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths[url] / mean_length
                    scores[url] = scores.get(url, 0) + rarity * count / (count + TERM_SATURATION * damping)
            return tuple(sorted(scores, key=lambda url: -scores[url])[:RESULTS_PER_PAGE])

        return [search(query) for query in queries]


def _rows(data: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(data_file(data, name), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _url(name: str) -> str:
    return f"{SITE}/pages/{name}"


def _menu() -> list[Link]:
    return [Link(f"{SITE}/{name.lower().replace(' ', '-')}", name, name, Region.MENU) for name in MENU]


def _menu_page(link: Link) -> Page:
    text = "This site is kept by volunteers. Write to us if a page is out of date."
    return Page(link.url, link.url, "", link.text, text, links=tuple(_menu()), language="en")


def _link(url: str, title: str, text: str, lowered: str) -> tuple[int, Link]:
    """With its place in the text. A target that the text never names is listed at the end, with no context."""
    name = title.partition(" (")[0].lower()
    at = lowered.find(name)
    while at > 0 and lowered[at - 1].isalnum():
        at = lowered.find(name, at + 1)
    if at < 0:
        return len(text), Link(url, title, title)
    start, end = text.rfind("\n", 0, at) + 1, (text + "\n").find("\n", at)
    start = max(start, min(at + (len(name) - CONTEXT_CHARS) // 2, end - CONTEXT_CHARS))
    return at, Link(url, title, text[start : min(end, start + CONTEXT_CHARS)])
