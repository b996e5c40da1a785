"""Reads a Word file (DOCX) as it shows with all changes accepted.

The XML is read directly: python-docx gives neither footnotes, list numbers nor tracked insertions, and it
unpacks every part of a file without limit.
"""

import posixpath
import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from lxml.etree import Element, XMLParser, XMLSyntaxError, _Element, fromstring

from crawler import urls
from crawler.extract.documents.document import (
    SUPERSCRIPTS,
    Document,
    Piece,
    UnreadableError,
    passage_of,
    row_of,
)
from crawler.extract.legal import with_headings
from crawler.extract.passages import Passage
from crawler.model import BlockKind

MAX_PART_BYTES = 40_000_000
MAX_COLUMNS = 60

_UNSHOWN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "txbxContent")
_SIGNS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


def read_docx(body: bytes, url: str) -> Document:
    if body.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableError("The Word file is encrypted and needs a password to open.")
    try:
        with ZipFile(BytesIO(body)) as archive:
            return _Reading(archive, url).document()
    except (BadZipFile, zlib.error, EOFError, XMLSyntaxError, RuntimeError, ValueError, OSError) as error:
        raise UnreadableError("The Word file is damaged or cut off; download it again.") from error


def _name(node: _Element) -> str:
    return str(node.tag).rpartition("}")[2]


def _attribute(node: _Element | None, name: str) -> str:
    """Namespaces are ignored throughout, because Word's strict and usual formats differ only in those."""
    items = node.items() if node is not None else ()
    return next((str(value) for key, value in items if str(key).rpartition("}")[2] == name), "")


def _find(node: _Element | None, path: str) -> _Element | None:
    return None if node is None else node.find("/".join(f"{{*}}{step}" for step in path.split("/")))


def _value(node: _Element | None, path: str) -> str:
    return _attribute(_find(node, path), "val")


def _integer(text: str, default: int = 0) -> int:
    return int(text) if text.isdecimal() and len(text) < 5 else default


def _is_on(node: _Element | None) -> bool:
    return node is not None and _attribute(node, "val") not in ("0", "false", "off")


def _is_a(relationship: _Element, kind: str) -> bool:
    return _attribute(relationship, "Type").endswith(f"/{kind}")


def _counter(count: int, form: str) -> str:
    text = str(count)
    if form.endswith("Letter"):
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif form.endswith("Roman"):
        text = ""
        for worth, sign in _ROMAN:
            times, count = divmod(count, worth)
            text += sign * times
    return text.upper() if form.startswith("upper") else text


class _Reading:
    """One pass through one file, which counts list items and notes as it goes."""

    def __init__(self, archive: ZipFile, url: str) -> None:
        self._archive, self._url = archive, url
        roots = (_attribute(r, "Target") for r in self._part("_rels/.rels") if _is_a(r, "officeDocument"))
        self._main = next(roots, "word/document.xml").lstrip("/")
        self._styles = {_attribute(style, "styleId"): style for style in self._part("word/styles.xml")}
        numbering = self._part("word/numbering.xml")
        self._lists = {_attribute(n, "numId"): n for n in numbering.iterfind("{*}num")}
        self._schemes = {_attribute(n, "abstractNumId"): n for n in numbering.iterfind("{*}abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}
        self._notes: dict[tuple[str, str], int] = {}
        self._targets = self._targets_of(self._main)

    def document(self) -> Document:
        body = _find(self._part(self._main), "body")
        if body is None:
            raise UnreadableError("The file was sent as a Word document, but it is not one.")
        passages = with_headings([passage for passage in self._blocks(body) if passage.has_content])
        passages += self._note_passages()
        properties = self._part("docProps/core.xml")
        return Document(
            passages,
            title=properties.findtext("{*}title") or "",
            author=properties.findtext("{*}creator") or "",
            language=properties.findtext("{*}language") or "",
        )

    def _part(self, name: str) -> _Element:
        if name not in self._archive.namelist():
            return Element("absent")
        with self._archive.open(name) as stream:
            data = stream.read(MAX_PART_BYTES + 1)
        if len(data) > MAX_PART_BYTES:
            raise UnreadableError(f"The Word file's text unpacks to over {MAX_PART_BYTES // 10**6} MB.")
        return fromstring(data, XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))

    def _targets_of(self, part: str) -> dict[str, str | None]:
        folder, name = posixpath.split(part)
        links = (r for r in self._part(f"{folder}/_rels/{name}.rels") if _is_a(r, "hyperlink"))
        return {_attribute(r, "Id"): urls.resolve(_attribute(r, "Target"), self._url) for r in links}

    def _note_passages(self) -> Iterator[Passage]:
        for kind in ("footnote", "endnote"):
            self._targets = self._targets_of(f"word/{kind}s.xml")
            for note in self._part(f"word/{kind}s.xml"):
                if number := self._notes.get((kind, _attribute(note, "id"))):
                    yield passage_of(BlockKind.PARAGRAPH, [(f"[{number}] ", None), *self._flat(note)])

    def _children(self, parent: _Element, *names: str) -> Iterator[_Element]:
        """Looks through content controls and other wrappers."""
        for node in parent:
            if _name(node) in names:
                yield node
            elif _name(node) not in _UNSHOWN:
                yield from self._children(node, *names)

    def _blocks(self, parent: _Element) -> Iterator[Passage]:
        for node in self._children(parent, "p", "tbl"):
            if _name(node) == "tbl":
                yield from self._rows(node)
            else:
                yield self._paragraph(node)
                for box in self._children(node, "txbxContent"):
                    yield from self._blocks(box)

    def _rows(self, table: _Element) -> Iterator[Passage]:
        empty = Passage(BlockKind.PARAGRAPH, "")
        for row in self._children(table, "tr"):
            cells = list(self._children(row, "tc"))
            if _find(row, "trPr/del") is not None:
                continue
            if len(cells) == 1 and not _value(cells[0], "tcPr/gridSpan"):  # A box around ordinary text.
                yield from self._blocks(cells[0])
                continue
            line = [empty] * min(_integer(_value(row, "trPr/gridBefore")), MAX_COLUMNS)
            for cell in cells:
                line.append(passage_of(BlockKind.PARAGRAPH, self._flat(cell)))
                line += [empty] * (min(_integer(_value(cell, "tcPr/gridSpan")), MAX_COLUMNS) - 1)
            if any(cell.text for cell in line):
                yield row_of(line)

    def _flat(self, parent: _Element) -> list[Piece]:
        pieces: list[Piece] = []
        for paragraph in self._children(parent, "p"):
            pieces += [(f" {self._marker(paragraph) or ''} ", None), *self._pieces(paragraph)]
        return pieces

    def _lineage(self, paragraph: _Element) -> Iterator[_Element]:
        """The paragraph, its style, and the styles which that one is based on."""
        yield paragraph
        name = _value(paragraph, "pPr/pStyle")
        for _ in range(10):
            if (style := self._styles.get(name)) is None or not name:
                return
            yield style
            name = _value(style, "basedOn")

    def _inherited(self, paragraph: _Element, path: str) -> str:
        return next(filter(None, (_value(node, path) for node in self._lineage(paragraph))), "")

    def _paragraph(self, node: _Element) -> Passage:
        marker = self._marker(node)
        pieces = list(self._pieces(node))
        if any(text.strip() for text, _ in pieces):
            pieces.insert(0, (f"{marker or ''} ", None))
        style = self._inherited(node, "name").lower()
        named = re.fullmatch(r"heading (\d)", style)
        outline = _integer(self._inherited(node, "pPr/outlineLvl"), 9) + 1
        level = 1 if style == "title" else int(named[1]) + 1 if named else outline + 1
        if level <= 10:
            return passage_of(BlockKind.HEADING, pieces, min(level, 6))
        runs = [run for run in self._children(node, "r") if (run.findtext("{*}t") or "").strip()]
        bold = all(_is_on(_find(run, "rPr/b")) for run in runs)
        return passage_of(BlockKind.PARAGRAPH if marker is None else BlockKind.ITEM, pieces, bold=bold)

    def _marker(self, paragraph: _Element) -> str | None:
        """The number that Word puts before a paragraph: empty for a bullet, None outside a list."""
        own = self._lists.get(self._inherited(paragraph, "pPr/numPr/numId"))
        scheme_id = _value(own, "abstractNumId")
        if own is None or (scheme := self._schemes.get(scheme_id)) is None:
            return None
        depth = _integer(self._inherited(paragraph, "pPr/numPr/ilvl"))
        levels = {_integer(_attribute(level, "ilvl")): level for level in scheme.iterfind("{*}lvl")}
        if _value(levels.get(depth), "numFmt") in ("bullet", "none", ""):
            return ""
        starts = {n: _integer(_value(level, "start"), 1) for n, level in levels.items()}
        restarts = {
            _integer(_attribute(override, "ilvl")): _integer(start)
            for override in own.iterfind("{*}lvlOverride")
            if (start := _value(override, "startOverride"))
        }
        starts |= restarts
        key = f"list {_attribute(own, 'numId')}" if restarts else scheme_id
        counts = self._counts[key] = {n: c for n, c in self._counts.get(key, {}).items() if n <= depth}
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1

        def counter(place: re.Match[str]) -> str:
            n = int(place[1]) - 1
            return _counter(counts.get(n, starts.get(n, 1)), _value(levels.get(n), "numFmt"))

        return re.sub(r"%(\d)", counter, _value(levels[depth], "lvlText")[:80])

    def _pieces(self, parent: _Element, url: str | None = None) -> Iterator[Piece]:
        field = None
        for node in self._children(parent, "r", "hyperlink", "oMath"):
            if _name(node) == "hyperlink":
                yield from self._pieces(node, self._targets.get(_attribute(node, "id")))
                continue
            if _name(node) == "oMath":
                yield "".join(text.text or "" for text in node.iter("{*}t")), None
                continue
            style = self._styles.get(_value(node, "rPr/rStyle") or "\0")
            if _is_on(_find(node, "rPr/vanish")) or _is_on(_find(style, "rPr/vanish")):
                continue
            raised = _value(node, "rPr/vertAlign") == "superscript"
            for child in node:
                name, text = _name(child), child.text or ""
                if name == "t":
                    yield text.translate(SUPERSCRIPTS) if raised else text, url or field
                elif name in _SIGNS:
                    yield _SIGNS[name], None
                elif name in ("footnoteReference", "endnoteReference"):
                    key = name.removesuffix("Reference"), _attribute(child, "id")
                    yield f"[{self._notes.setdefault(key, len(self._notes) + 1)}]", None
                elif name == "instrText" and (link := re.search(r'HYPERLINK\s+"([^"]+)"', text)):
                    field = urls.resolve(link[1], self._url)
                elif name == "fldChar" and _attribute(child, "fldCharType") == "end":
                    field = None
