"""Turns any final response into a page, or into a miss that says why there is none."""

import trafilatura
from selectolax.lexbor import LexborHTMLParser

from crawler import urls
from crawler.extract.access import status_miss
from crawler.extract.media import Media, decode, media_of
from crawler.model import Block, BlockKind, Capture, Link, Miss, Outcome, Page


def extract(capture: Capture) -> Page | Miss:
    if miss := status_miss(capture):
        return miss
    if media_of(capture.content_type, capture.body, capture.final_url) is not Media.HTML:
        return Miss(capture.url, Outcome.UNSUPPORTED, f"Cannot read {capture.content_type}.")
    html = decode(capture.body, "text/html; charset=utf-8" if capture.rendered else capture.content_type)
    tree = LexborHTMLParser(html)
    lines = (trafilatura.extract(html, include_comments=False, fast=True) or "").splitlines()
    blocks, start = [], 0
    for line in lines:
        blocks.append(Block(BlockKind.PARAGRAPH, start, start + len(line)))
        start += len(line) + 2
    links = tuple(
        Link(url, " ".join(a.text().split()))
        for a in tree.css("a[href]")
        if (url := urls.resolve(a.attributes["href"] or "", capture.final_url))
    )
    if not lines and not links:
        return Miss(capture.url, Outcome.UNREADABLE, "The page has no text and no links.")
    node = tree.css_first("title")
    title, text = node.text(strip=True) if node else capture.final_url, "\n\n".join(lines)
    return Page(capture.url, capture.final_url, capture.retrieved_at, title, text, text, tuple(blocks), links)
