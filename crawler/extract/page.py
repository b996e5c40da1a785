"""Turns any final response into a page, or into a miss that says why there is none."""

from crawler.extract.access import status_miss
from crawler.extract.media import Media, media_of
from crawler.extract.passages import tidy
from crawler.extract.webpage import read_webpage
from crawler.model import Capture, Miss, Outcome, Page

_NAMES = {
    Media.PDF: "a PDF file",
    Media.DOCX: "a Word file",
    Media.TEXT: "a plain text file",
    Media.MARKDOWN: "a Markdown file",
}


def extract(capture: Capture) -> Page | Miss:
    if miss := status_miss(capture):
        return miss
    if not capture.body:
        return Miss(capture.url, Outcome.UNREADABLE, "The site sent an empty response.")
    media = (
        Media.HTML if capture.rendered else media_of(capture.content_type, capture.body, capture.final_url)
    )
    if media is Media.HTML:
        return read_webpage(capture)
    declared = tidy(capture.content_type.partition(";")[0])[:80]
    name = _NAMES.get(media, f"a file of type {declared or 'unknown'}")
    return Miss(capture.url, Outcome.UNSUPPORTED, f"This is {name}, which citecrawl does not read.")
