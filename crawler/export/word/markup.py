"""The elements of WordprocessingML that a report needs, each with its children in the schema's order.

python-docx writes neither footnotes nor links, and those are most of a report.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from lxml import etree

from crawler.plain import line, web_address

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MAX_LINK_CHARS = 2000
"""Word takes no address of much more than this."""

Element: TypeAlias = etree._Element

_LANGUAGE = re.compile(r"[a-z]{2,3}")
_EAST_ASIAN = {"ja": "ja-JP", "ko": "ko-KR", "zh": "zh-CN"}


def w(tag: str, /, *children: Element | None, **attributes: object) -> Element:
    element = etree.Element(f"{{{WORD}}}{tag}", nsmap={"w": WORD, "r": RELATIONSHIPS})
    for name, value in attributes.items():
        element.set(f"{{{WORD}}}{name}", str(value))
    element.extend([child for child in children if child is not None])
    return element


def refer(element: Element, relationship: str) -> Element:
    element.set(f"{{{RELATIONSHIPS}}}id", relationship)
    return element


class Part:
    """The body or the footnotes. Each has its own list of the addresses that it links to."""

    def __init__(self) -> None:
        self.elements: list[Element] = []
        self.links: dict[str, str] = {}

    def link(self, shown: str, url: str) -> Element:
        """Only the words, if `url` is no web address that Word can hold."""
        address = web_address(url) or ""
        if len(address) > MAX_LINK_CHARS:
            address = address.partition("#")[0]
        if not 0 < len(address) <= MAX_LINK_CHARS:
            return text(shown)
        name = self.links.setdefault(address, f"link{len(self.links) + 1}")
        return refer(w("hyperlink", text(shown, "Hyperlink")), name)


def text(words: str, style: str | None = None, language: str | None = None) -> Element:
    """A run. A space at either end is kept."""
    content = w("t")
    content.text = " " * words.startswith(" ") + line(words) + " " * words.lstrip().endswith(" ")
    content.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    backwards = is_right_to_left(words)
    properties = w(
        "rPr",
        w("rStyle", val=style) if style else None,
        w("rtl") if backwards else None,
        _language(language, backwards),
    )
    return w("r", properties if len(properties) else None, content)


def paragraph(
    style: str, *content: Element, keep_with_next: bool = False, backwards: bool = False
) -> Element:
    properties = w(
        "pPr",
        w("pStyle", val=style),
        w("keepNext") if keep_with_next else None,
        w("bidi") if backwards else None,
    )
    return w("p", properties, *content)


def note_mark(mark: Element) -> Element:
    return w("r", w("rPr", w("rStyle", val="FootnoteReference")), mark)


def table(
    widths_twips: Sequence[int], header: Sequence[str], rows: Iterable[Sequence[list[Element]]]
) -> Element:
    """Each cell is a list of paragraphs. The header is repeated on every page."""

    def row(cells: Sequence[list[Element]], is_header: bool = False) -> Element:
        sized = zip(widths_twips, cells, strict=True)
        return w(
            "tr",
            w("trPr", w("cantSplit"), w("tblHeader") if is_header else None),
            *(w("tc", w("tcPr", w("tcW", w=width, type="dxa")), *cell) for width, cell in sized),
        )

    return w(
        "tbl",
        w(
            "tblPr",
            w("tblStyle", val="ReportTable"),
            w("tblW", w=sum(widths_twips), type="dxa"),
            w("tblLayout", type="fixed"),
            w("tblLook", val="0620", firstRow=1, noHBand=1, noVBand=1),
        ),
        w("tblGrid", *(w("gridCol", w=width) for width in widths_twips)),
        row([[paragraph("TableText", text(name, "Strong"), keep_with_next=True)] for name in header], True),
        *map(row, rows),
    )


def is_right_to_left(words: str) -> bool:
    """By most of its letters."""
    directions = [unicodedata.bidirectional(char) for char in words]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def _language(code: str | None, backwards: bool) -> Element | None:
    """So that Word picks the right glyphs and dictionary. The document itself is in English."""
    if code is None or code == "en" or not _LANGUAGE.fullmatch(code):
        return None
    if code in _EAST_ASIAN:
        return w("lang", eastAsia=_EAST_ASIAN[code])
    return w("lang", bidi=code) if backwards else w("lang", val=code)
