"""Turns any final response into a page, or into a miss that says why there is none."""

import re
from dataclasses import replace
from itertools import islice

from crawler.extract.access import status_miss
from crawler.extract.captions import read_captions
from crawler.extract.documents.document import Document, UnreadableError, page_of
from crawler.extract.documents.text import read_text
from crawler.extract.media import Media, decode, media_of, office_format
from crawler.extract.passages import tidy
from crawler.extract.webpage import read_webpage
from crawler.model import Capture, Miss, Outcome, Page
from crawler.net import limits
from crawler.net.videos import CAPTIONS_TYPE, video_id

_START_TAG = re.compile(rb"<[A-Za-z]")


def extract(capture: Capture) -> Page | Miss:
    if miss := status_miss(capture):
        return miss
    if not capture.body:
        local = capture.final_url.startswith("file:")
        detail = "The file is empty." if local else "The site sent an empty response."
        return Miss(capture.url, Outcome.UNREADABLE, detail)
    try:
        result = _read(capture)
    except UnreadableError as error:
        return Miss(capture.url, Outcome.UNREADABLE, str(error))
    if isinstance(result, Miss):
        return result
    return replace(result, gaps=tuple(dict.fromkeys(capture.gaps + result.gaps)))


def _read(capture: Capture) -> Page | Miss:
    if capture.content_type == CAPTIONS_TYPE and video_id(capture.final_url):
        return read_captions(capture)
    media = (
        Media.HTML if capture.rendered else media_of(capture.content_type, capture.body, capture.final_url)
    )
    if media is Media.HTML:
        if any(islice(_START_TAG.finditer(capture.body), limits.MAX_ELEMENTS, None)):
            return limits.too_many_elements(capture.url)
        return read_webpage(capture)
    if media is Media.MHTML:
        from crawler.extract.documents.mhtml import read_mhtml

        return read_mhtml(capture)
    if media is Media.OTHER:
        return Miss(capture.url, Outcome.UNSUPPORTED, _why_unsupported(capture))
    return page_of(capture, _document(media, capture))


def _document(media: Media, capture: Capture) -> Document:
    """Each format's library is loaded only when a file needs it."""
    if media is Media.PDF:
        from crawler.extract.documents.pdf import read_pdf

        return read_pdf(capture.body, capture.final_url)
    if media is Media.DOCX:
        from crawler.extract.documents.word import read_docx

        return read_docx(capture.body, capture.final_url)
    # A charset tag inside a text file is only something that the text talks about.
    text = decode(capture.body, f"text/plain; {capture.content_type}")
    if media is Media.MARKDOWN:
        from crawler.extract.documents.commonmark import read_markdown

        return read_markdown(text, capture.final_url)
    return read_text(text)


def _why_unsupported(capture: Capture) -> str:
    if name := office_format(capture.content_type, capture.body, capture.final_url):
        return f"This is {name}, which citecrawl does not read. A copy saved as PDF can be read."
    declared = tidy(capture.content_type.partition(";")[0])[:80]
    return f"This is a file of type {declared or 'unknown'}, which citecrawl does not read."
