"""Cuts a page into statements: spans of its text that can be quoted alone."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from crawler.evidence.anchors import second_at
from crawler.evidence.provisions import provision_at
from crawler.evidence.standalone import MIN_WORDS, is_prose, leans_back
from crawler.model import Block, BlockKind, Evidence, Page
from crawler.text.sentences import sentence_spans
from crawler.text.tokens import terms

MAX_QUOTE_CHARS = 650
MAX_JOINED_CHARS = 480
MAX_LOCATOR_CHARS = 80
MAX_PAGES_UNDER_HEADING = 3

_DIVISION = regex.compile(
    r"(?i:article|artikel|artículo|articolo|section|sec\.|§|rule|annexe?|anhang|bijlage|schedule)"
    r"\s?(?:\d+[a-z]?(?:\.\d+)*|[IVXL]+|premier)\b|第[\d一二三四五六七八九十百]+条"
)
_MARKER = regex.compile(
    r"(?:[-•*–]\s|\(?\d{1,3}(?:\.\d+)*[.)]\s(?=[\p{Lu}\"“„(])|\(?[a-z]{1,3}\)\s|\[\d+\]\s?|\s)*"
    r"(?:\p{Lu}{3}[\p{Lu} ,.]*(?:\([\w ]+\))?\s[—–-]\s|(?:SUMMARY|ABSTRACT):\s)?"  # A dateline, or a form's label.
)
_NUMBERING = regex.compile(rf"^(?:\d+(?:\.\d+)*\.\s|\d+(?:\.\d+)+\s|(?>{_DIVISION.pattern})[\s.:—–-]+(?=\w))")
_FOOTNOTE = regex.compile(r"(?<=[.。][\"”]?)(?:\s?\[\d+\])+$")
_UNFINISHED = regex.compile(r"[;,](?: (?:and|or|und|oder|et|ou|en|of))?$")
_ENDS_SENTENCE = regex.compile(r"[.!?。！？][\"”]?$")
_GERUND = regex.compile(r"(?!During|Following|According|Pending|Notwithstanding)\p{Lu}\p{Ll}+ing\b")
_ANNOUNCES = regex.compile(r"(?<=\b(?i:the)) following\b| as follows\b")
_CELL = regex.compile(r"[^|]+")
_LINE = regex.compile(r"[^\n]+")


@dataclass(frozen=True, slots=True)
class Paragraph:
    """The statements of one paragraph, list item or table cell, and the heading that they stand under."""

    heading: str | None
    statements: tuple[Evidence, ...]


def paragraphs(page: Page) -> Iterator[Paragraph]:
    """The paragraphs that hold a statement, in order. Two statements overlap when one takes in the other."""
    heading = locator = None
    titles_division = False
    heading_page = 0
    page_heading = _page_heading(page)
    text = ""
    blocks = page.blocks or _plain_blocks(page.text)
    for position, block in enumerate(blocks):
        # An item after "...;" or "...; and" ends a sentence that began above it, and so does "Installing ...".
        continued = block.kind is BlockKind.ITEM and bool(_UNFINISHED.search(text[-8:]))
        text = page.text[block.start : block.end]
        continued |= block.kind is BlockKind.ITEM and bool(_GERUND.match(text, _trim(text, 0, len(text))[0]))
        division = _DIVISION.match(text)
        number = bisect_right(page.page_starts, block.start)
        if block.kind is BlockKind.HEADING or (division and division.end() == len(text)):
            heading_page = number
            heading = _NUMBERING.sub("", text).rstrip(" ¶#§:")
            # "Article 5" finds the place better than the title that follows it.
            if not titles_division or division:
                locator = division[0] if division else text.rstrip(" ¶#§:")
            if (
                not division
                and not titles_division
                and (block == page_heading or len(text) > MAX_LOCATOR_CHARS)
            ):
                locator = None
            titles_division = division is not None and division.end() == len(text)
            continue
        titles_division = False
        # A PDF's headings are told by their type, so one far behind may be only a bold line on the cover.
        if number - heading_page > MAX_PAGES_UNDER_HEADING and not _DIVISION.fullmatch(locator or ""):
            heading = locator = None
        for start, end in _prose_spans(page.text, block):
            found = tuple(_statements(page, start, end, locator)) or _speech(page, start, end)
            if found := tuple(e for e in found if not continued or e.start > _trim(page.text, start, end)[0]):
                yield Paragraph(heading, found)
        if span := provision_at(page, blocks, position):
            start, end = _trim(page.text, *span)
            if _opens_well(page.text[start:end], page.language):
                evidence = Evidence(page.text[start:end], start, end, _place(page, start, locator))
                yield Paragraph(heading, (evidence,))


def timestamp_at(page: Page, offset: int) -> str:
    """When the caption that holds this place of a video's text is shown: "4:05" or "1:04:05"."""
    at = second_at(page, offset)
    hours, minutes, seconds = at // 3600, at // 60 % 60, at % 60
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _speech(page: Page, start: int, end: int) -> tuple[Evidence, ...]:
    """Captions without punctuation have no sentences, so each stretch of them is quoted whole."""
    said = page.text[start:end]
    if not page.cues or len(said) > MAX_QUOTE_CHARS or _ENDS_SENTENCE.search(said):
        return ()
    is_enough = len(terms(said, page.language)) >= MIN_WORDS
    return (Evidence(said, start, end, timestamp_at(page, start)),) if is_enough else ()


def _plain_blocks(text: str) -> list[Block]:
    return [Block(BlockKind.PARAGRAPH, *line.span()) for line in _LINE.finditer(text)]


def _page_heading(page: Page) -> Block | None:
    """The heading that titles the whole page, and so locates nothing in it."""
    headings = [block for block in page.blocks if block.kind is BlockKind.HEADING]
    if not headings:
        return None
    first, text = headings[0], page.text[headings[0].start : headings[0].end]
    return first if first.level == 1 or page.title.startswith(text) else None


def _prose_spans(text: str, block: Block) -> list[tuple[int, int]]:
    if block.kind is BlockKind.ROW:
        return [cell.span() for cell in _CELL.finditer(text, block.start, block.end)]
    return [] if block.kind is BlockKind.CODE else [(block.start, block.end)]


def _statements(page: Page, offset: int, limit: int, locator: str | None) -> Iterator[Evidence]:
    anchor = None  # Where the last sentence that stood alone began, while those after it lean on it.
    for first, last in sentence_spans(page.text[offset:limit], page.language):
        start, end = _trim(page.text, offset + first, offset + last)
        sentence = page.text[start:end]
        # Broadcasters write their captions in capitals.
        worded = sentence.capitalize() if page.cues and sentence.isupper() else sentence
        if len(sentence) > MAX_QUOTE_CHARS or not is_prose(worded, page.language):
            anchor = None
        elif not leans_back(worded, page.language):
            anchor = start
            yield Evidence(sentence, start, end, _place(page, start, locator))
        elif anchor is not None:
            if end - anchor <= MAX_JOINED_CHARS:
                yield Evidence(page.text[anchor:end], anchor, end, _place(page, anchor, locator))
            anchor = None


def _opens_well(provision: str, language: str | None) -> bool:
    """Whether its lead-in and first point make a sentence. "The following" points only to the list."""
    lead, point, *_ = provision.split("\n\n")
    point = _UNFINISHED.sub("", _MARKER.sub("", point, count=1))
    sentence = _ANNOUNCES.sub("", f"{lead} {point}.")
    return is_prose(sentence, language) and not leans_back(lead, language)


def _place(page: Page, start: int, locator: str | None) -> str | None:
    """In a PDF, the page on which the quote begins, and its article if it has one: "p. 12, Article 5"."""
    if page.cues:
        return timestamp_at(page, start)
    if not page.page_starts:
        return locator
    number = f"p. {bisect_right(page.page_starts, start)}"
    return f"{number}, {locator}" if locator and _DIVISION.fullmatch(locator) else number


def _trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Leaves out a list marker before a sentence and a footnote mark after it."""
    marker = _MARKER.match(text, start, end)
    footnote = _FOOTNOTE.search(text, start, end) if text[end - 1] == "]" else None
    return marker.end() if marker else start, footnote.start() if footnote else end
