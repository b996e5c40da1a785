"""Reads a parsed page into an outline, parting and joining its words as a browser shows them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler import urls
from crawler.extract.legal import BULLET, NUMBER, with_headings
from crawler.extract.numbering import markers_of, numbered
from crawler.extract.outline import Box, Outline, is_hidden
from crawler.extract.passages import CELL_SEPARATOR, NOTE_GAP, Passage, Span, printable, single_spaced, tidy
from crawler.extract.tables import Row, data_rows
from crawler.model import BlockKind

MAX_LINE_CHARS = 50
"""A line this short before a break was ended on purpose; a longer one may just be wrapped."""

_BLOCK_TAG = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure"
    "|footer|form|h[1-6r]|header|hgroup|legend|li|main|menu|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_LABEL_TAGS = ("a", "span", "time", "label", "small")
_HEADING_CLASS = re.compile(r"heading-?([1-6])\b", re.IGNORECASE)
_RAISING_STYLE = re.compile(r"vertical-align:\s*super")
_BEFORE_NOTE = re.compile(
    r"(?:[^\W\d]{4}(?<!inch|mile|feet|foot|etre|eter|iles|tres|ters)|[^\W\d][.,;”’]) ?$"
)
"""A raised number after a word or a stop points to a footnote. After a figure or a unit, it is a power."""
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


class _Place(NamedTuple):
    """What an element passes down to its content."""

    box: Box
    kind: BlockKind = BlockKind.PARAGRAPH
    level: int = 0
    link: Span | None = None
    in_code: bool = False
    bold: bool = False


@dataclass(slots=True)
class _Draft:
    """The passage being read."""

    parts: list[str] = field(default_factory=list)
    length: int = 0
    links: list[Span] = field(default_factory=list)
    cells: list[int] = field(default_factory=list)
    place: _Place | None = None
    open_link: Span | None = None
    breaks: int = 0
    at_label: bool = False
    numbered: bool = False
    bold: bool = True
    after_note: bool = False

    def append(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)

    def space(self) -> None:
        if self.parts and not self.parts[-1].endswith(" "):
            self.append(" ")

    def close_note_gap(self, following: str) -> str:
        """Takes away the space and the brackets that belonged to a footnote's mark."""
        text, rest = "".join(self.parts).rstrip(), following.lstrip()
        if text[-1:] + rest[:1] in ("()", "[]"):
            text, following = text[:-1], rest[1:]
            rest = following.lstrip()
        elif not rest.startswith(tuple(",.;:)")):
            self.after_note = not rest
            return following
        if rest.startswith(tuple(",.;:)")):
            text, following = text.rstrip(), rest
        self.parts, self.length, self.after_note = [text] if text else [], len(text), not rest
        self.links = [
            replace(s, start=min(s.start, len(text)), end=min(s.end, len(text))) for s in self.links
        ]
        return following

    def is_number(self) -> bool:
        return 0 < self.length < 16 and bool(NUMBER.fullmatch("".join(self.parts).strip()))

    def is_bullet(self) -> bool:
        return 0 < self.length < 3 and bool(BULLET.fullmatch("".join(self.parts).strip()))


def outline_of(body: LexborNode, url: str, base: str) -> Outline:
    """`url` is the page's own address, and `base` the one that its links start from."""
    walk = _Walk(url, base)
    walk.run(body)
    return Outline(with_headings(walk.passages), walk.owners, walk.boxes)


class _Walk:
    """Keeps a stack of its own, because broken pages nest deeper than Python may recurse."""

    def __init__(self, url: str, base: str) -> None:
        self.own_key, self.base = urls.key(url), base
        self.passages: list[Passage] = []
        self.owners: list[Box] = []
        self.boxes: list[Box] = []
        self.draft = _Draft()
        self.markers: dict[int, str] = {}
        self.marker = ""
        self.steps: list[tuple[LexborNode, _Place] | Callable[[], None]] = []

    def run(self, body: LexborNode) -> None:
        self._descend(body, _Place(self._open("body", {}, None)))
        while self.steps:
            step = self.steps.pop()
            if not isinstance(step, tuple):
                step()
            elif step[0].is_text_node:
                self._text(step[0].text_content or "", step[1])
            elif step[0].is_element_node:
                self._element(*step)

    def _descend(self, node: LexborNode, place: _Place) -> None:
        self.steps.extend((child, place) for child in reversed(list(node.iter(include_text=True))))

    def _element(self, node: LexborNode, place: _Place) -> None:
        tag, attributes = node.tag or "", node.attributes
        is_block = bool(_BLOCK_TAG.fullmatch(tag)) or ("-" in tag and place.box.tag != "p")
        if tag == "br":
            self._line_break(place)
        elif not is_block or re.search(r"display:\s*inline\b(?!-)", attributes.get("style") or ""):
            self._inline(node, tag, attributes, place)
        elif place.kind is BlockKind.CODE:
            if tag in ("div", "p", "li") and self.draft.parts and not self.draft.parts[-1].endswith("\n"):
                self.draft.append("\n")
            self._descend(node, place)
        elif place.kind in (BlockKind.ROW, BlockKind.HEADING) and not _ends_heading(tag, place):
            if not is_hidden(attributes):
                self._gap()
                self.steps.append(self._gap)
                self._descend(node, place)
        else:
            self._block(node, tag, attributes, place)

    def _block(self, node: LexborNode, tag: str, attributes: dict[str, str | None], place: _Place) -> None:
        kind, level = _kind_of(tag, attributes, place)
        place = place._replace(box=self._open(tag, attributes, place.box), kind=kind, level=level)
        if tag == "ol":
            self.markers |= markers_of(node)
        elif marker := self.markers.get(node.mem_id):
            # An item that opens with a list of its own shows both numbers on one line.
            self.marker = f"{self.marker} {marker}".lstrip()
        if tag == "table" and (rows := data_rows(node)) is not None:
            self.steps.extend(partial(self._row, row, place) for row in reversed(rows))
            self.steps.extend((child, place) for child in node.iter() if child.tag == "caption")
        else:
            self._descend(node, place)

    def _inline(self, node: LexborNode, tag: str, attributes: dict[str, str | None], place: _Place) -> None:
        if attributes and is_hidden(attributes):
            return
        classes = attributes.get("class") or ""
        if tag == "sup" or "super" in classes or _RAISING_STYLE.search(attributes.get("style") or ""):
            text = node.text().strip()
            # Set on the line, ten to the 25th would read as 1025.
            if self.draft.length and re.fullmatch(r"[-+−]?[0-9]+", text) and not node.css_first("a"):
                is_note = text.isdigit() and _BEFORE_NOTE.search("".join(self.draft.parts[-3:])[-8:])
                self._text(NOTE_GAP if is_note else text.translate(_RAISED), place)
                return
        if tag in ("b", "strong") or "bold" in f"{classes} {attributes.get('style')}":
            place = place._replace(bold=True)
        if tag in ("code", "kbd", "samp", "tt"):
            place = place._replace(in_code=True)
        elif tag in _LABEL_TAGS and (classes or tag != "span") and not place.in_code:
            self.draft.at_label = True
            self.steps.append(self._after_label)
        if tag in ("a", "area") and (url := self._target(attributes.get("href"))):
            place = place._replace(link=Span(0, 0, url, _label_of(node)))
            if not tidy(node.text(deep=True)) or node.css_first(".sr-only, .visually-hidden"):
                self._link(place, self.draft.length, self.draft.length)
        self._descend(node, place)

    def _target(self, href: str | None) -> str | None:
        if href is None or len(href) > urls.MAX_URL_CHARS:
            return None
        if href.startswith("#") and not urls.is_route(href[1:]):
            return None
        try:
            url = urls.resolve(href, self.base)
            return urls.without_anchor(url) if url and urls.key(url) != self.own_key else None
        except ValueError:  # browsers accept a few hosts that Python's own parser does not
            return None

    def _after_label(self) -> None:
        self.draft.at_label = True

    def _gap(self) -> None:
        self.draft.space()

    def _line_break(self, place: _Place) -> None:
        if place.kind is BlockKind.CODE:
            self.draft.append("\n")
        else:
            self.draft.space()
            self.draft.breaks += place.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM)

    def _text(self, raw: str, place: _Place) -> None:
        text = printable(raw) if place.kind is BlockKind.CODE else single_spaced(raw)
        if raw == NOTE_GAP:
            opens_cell = bool(self.draft.cells) and self.draft.cells[-1] == self.draft.length
            self.draft.after_note = place.kind is not BlockKind.CODE and not opens_cell
        elif self.draft.after_note:
            text = self.draft.close_note_gap(text)
        if not text:
            return
        if place.kind is not BlockKind.CODE:
            if text.startswith(" "):
                self.draft.space()
            if not (text := text.lstrip()):
                return
            if self.draft.breaks and self._line_has_ended(text, place):
                self._flush()
            elif self._would_glue(text, place):
                self.draft.space()
        draft = self.draft
        draft.place, draft.breaks, draft.at_label = draft.place or place, 0, False
        draft.bold &= place.bold
        self._link(place, draft.length, draft.length + len(text.rstrip()))
        draft.append(text)

    def _line_has_ended(self, following: str, place: _Place) -> bool:
        draft = self.draft
        if draft.breaks > 1 or (draft.links and (draft.links[0].start == 0 and place.link is not None)):
            return True
        if place.kind is BlockKind.ITEM or (following[0].islower() and not NUMBER.match(following)):
            return False
        return draft.length < MAX_LINE_CHARS or "".join(draft.parts[-2:]).rstrip().endswith(tuple(".!?:;。”"))

    def _would_glue(self, text: str, place: _Place) -> bool:
        """Whether only a style sheet parts this text from the last, as with a point's number or a badge."""
        draft = self.draft
        if not draft.parts or place.in_code or place.box.tag == "dt":
            return False
        last = draft.parts[-1]
        if draft.is_number() or draft.is_bullet():
            return text[0].isalpha() or last.endswith(")")
        if place.link and draft.open_link and place.link is not draft.open_link:
            return place.link.url != draft.open_link.url and text[0].isalnum() and last[-1].isalnum()
        ends_word = (len(last) > 2 and last[-3:].isalnum() and not last[-1].isupper()) or last[-1] == ":"
        starts_word = text[:2].istitle() and text[1:2].islower()
        return (
            draft.at_label and ends_word and (starts_word or (text[0].isdigit() and not last[-1].isdigit()))
        )

    def _link(self, place: _Place, start: int, end: int) -> None:
        draft = self.draft
        if place.link and place.link is draft.open_link:
            draft.links[-1] = replace(draft.links[-1], end=end)
        elif place.link:
            draft.links.append(Span(start, end, place.link.url, place.link.label))
        draft.open_link = place.link

    def _row(self, row: Row, place: _Place) -> None:
        attributes = next((cell.parent.attributes for cell in row if cell and cell.parent), {})
        place = place._replace(box=self._open("tr", attributes, place.box), kind=BlockKind.ROW, level=0)
        for cell in reversed(row):
            if cell is not None:
                self._descend(cell, place)
            self.steps.append(self._cell)

    def _cell(self) -> None:
        draft = self.draft
        if draft.cells:
            draft.space()
            draft.append(CELL_SEPARATOR.lstrip())
        draft.cells.append(draft.length)
        draft.open_link, draft.after_note = None, False

    def _open(self, tag: str, attributes: dict[str, str | None], parent: Box | None) -> Box:
        self._end_block(parent)
        box = Box(tag, attributes, parent, len(self.passages))
        self.boxes.append(box)
        self.steps.append(partial(self._close, box))
        return box

    def _close(self, box: Box) -> None:
        self._end_block(box)
        box.end = len(self.passages)
        if box.tag == "li":
            self.marker = ""

    def _end_block(self, box: Box | None) -> None:
        draft = self.draft
        waits = box is not None and box.tag not in ("body", "li", "ul", "ol", "table") and not draft.cells
        in_code = draft.place is not None and draft.place.kind is BlockKind.CODE
        if waits and not in_code and not draft.links and (draft.is_number() or draft.is_bullet()):
            # A point's number stands in a cell or box of its own, and belongs to the text that follows.
            draft.space()
            draft.numbered, draft.place, draft.breaks = True, None, 0
        elif draft.parts or draft.links or draft.cells:
            self._flush(box)

    def _flush(self, box: Box | None = None) -> None:
        draft, self.draft = self.draft, _Draft()
        place = draft.place or _Place(box or self.boxes[-1])
        text, kind = "".join(draft.parts).rstrip(), place.kind
        if kind is BlockKind.CODE:
            text, draft.links = "\n".join(line.rstrip() for line in text.splitlines()).strip("\n"), []
        elif draft.cells and draft.place is None:
            text, draft.cells = "", []
        elif kind is BlockKind.PARAGRAPH and draft.numbered:
            kind = BlockKind.ITEM
        if text or draft.links:
            links = tuple(
                span
                if span.end <= len(text)
                else replace(span, start=min(span.start, len(text)), end=len(text))
                for span in draft.links
            )
            passage = Passage(kind, text, place.level, links, tuple(draft.cells), draft.bold)
            if self.marker and text:
                passage = numbered(passage, self.marker) if kind is BlockKind.ITEM else passage
                self.marker = ""
            self.passages.append(passage)
            self.owners.append(place.box)


def _kind_of(tag: str, attributes: dict[str, str | None], outer: _Place) -> tuple[BlockKind, int]:
    if len(tag) == 2 and tag[0] == "h" and tag[1].isdigit():
        return BlockKind.HEADING, int(tag[1])
    if attributes.get("role") == "heading":
        level = attributes.get("aria-level") or ""
        return BlockKind.HEADING, int(level) if level in tuple("123456") else 2
    # Word processors export their headings as styled paragraphs.
    if tag == "p" and (styled := _HEADING_CLASS.search(attributes.get("class") or "")):
        return BlockKind.HEADING, int(styled[1])
    if tag == "pre":
        return BlockKind.CODE, 0
    if tag in ("li", "dt") or (outer.kind is BlockKind.ITEM and tag != "dd"):
        return BlockKind.ITEM, 0
    return BlockKind.PARAGRAPH, 0


def _label_of(link: LexborNode) -> str:
    if label := link.attributes.get("aria-label") or link.attributes.get("title"):
        return tidy(label)
    picture = link.css_first("[alt]")
    return tidy((picture.attributes["alt"] if picture else None) or link.text())


def _ends_heading(tag: str, place: _Place) -> bool:
    """A heading that was never closed swallows the paragraphs after it."""
    return place.kind is BlockKind.HEADING and tag in ("p", "ul", "ol", "table")
