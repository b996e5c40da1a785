"""The lines of a PDF's pages, with their places and type sizes. The only user of PDFium."""

import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from ctypes import c_double, c_int, create_string_buffer
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from crawler import urls
from crawler.extract.documents.document import SUPERSCRIPTS, Piece, UnreadableError

MAX_PAGES = 1500
CELL_GAP_EM = 1.3

# PDFium must not be entered by two threads at once, even for different files.
_LOCK = threading.Lock()
_TOKEN = re.compile(r"[0-9]+|\)|[^\s0-9)\x02\uffff]+\x02?|\x02")
_ACCENTS = dict(
    zip("¨´`ˆ˜ˇ˘˚˙¸˝", "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u030a\u0307\u0327\u030b", strict=True)
)
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?:ital)?$|cmbx", re.IGNORECASE)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# PDFium marks a hyphen at a line end as U+0002. Word's bullets are private characters of symbol fonts.
_CHARACTERS = _LIGATURES | {2: "-", 0x2010: "-", 0xF0B7: "•", 0xF0A7: "•"}
_UNMAPPED = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_TAKES_EXPONENT = re.compile(r"(?<![\w’'])(?:[kcdm]?m|ft|[a-zA-Z]|\d{1,3})[-−]?$")


class Word(NamedTuple):
    """Places are in points, turned so that the word runs from left to right and `y` grows downwards."""

    text: str
    position: int
    spaced: bool
    left: float
    right: float
    y: float
    size: float
    turns: int
    url: str | None


@dataclass(frozen=True, slots=True)
class Cell:
    """Words on one line with no wide gap between them."""

    pieces: tuple[Piece, ...]
    text: str
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Line:
    cells: tuple[Cell, ...]
    y: float
    size: float
    bold: bool
    edge: float
    """The distance to the top or bottom of the page, whichever is nearer, as a share of its height."""
    spaced: bool
    """Whether the file itself has a space at the line's end."""

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right


@dataclass(frozen=True, slots=True)
class Sheet:
    """One page."""

    lines: Sequence[Line] = ()
    fault: str = ""
    """Why its text could not be read: "scanned", "garbled" or "damaged"."""
    pictured: bool = False
    """A large picture with few words, which may prove to be only running headers."""


@dataclass(frozen=True, slots=True)
class Pdf:
    sheets: Sequence[Sheet]
    page_count: int
    properties: dict[str, str]


def open_pdf(body: bytes, url: str) -> Pdf:
    if b"%PDF-" not in body[:1024]:
        raise UnreadableError("The file was sent as a PDF, but it is not one.")
    # PDFium would rebuild what it can of a cut-off file, and the loss would pass unnoticed.
    end = body.rfind(b"%%EOF")
    if b"endobj" in body[max(end, 0) :] or end < 0:
        raise UnreadableError("The PDF is cut off before its end; download it again.")
    with _LOCK:
        try:
            document = pdfium.PdfDocument(body)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise UnreadableError("The PDF is encrypted and needs a password to open.") from error
            raise UnreadableError("The PDF is damaged and cannot be opened.") from error
        with closing(document):
            sheets = [_sheet(document, number, url) for number in range(min(len(document), MAX_PAGES))]
            properties = {key: _property(document, key) for key in ("Title", "Author", "Subject", "doi")}
            return Pdf(sheets, len(document), properties)


def _property(document: Any, key: str) -> str:
    buffer = create_string_buffer(raw.FPDF_GetMetaText(document, key.encode(), None, 0))
    raw.FPDF_GetMetaText(document, key.encode(), buffer, len(buffer))
    return buffer.raw.decode("utf-16-le", "ignore").rstrip("\0")


def _sheet(document: Any, number: int, url: str) -> Sheet:
    try:
        with closing(document[number]) as page, closing(page.get_textpage()) as textpage:
            handle = textpage.raw
            codes = (raw.FPDFText_GetUnicode(handle, i) for i in range(textpage.count_chars()))
            text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
            ink = "".join(text.split())
            # A scan may bear a typed page number or stamp.
            if len(ink) < 120 and _is_picture(page, 0.7 if ink else 0.25, bare=not ink):
                return Sheet(fault="scanned")
            if _is_garbled(ink, handle, len(text)):
                return Sheet(fault="garbled")
            words = list(_words(handle, text, list(_link_areas(document, page, url))))
            pictured = len(ink) < 600 and _is_picture(page, 0.25, bare=False)
            return Sheet(list(_lines(handle, text, words, page.get_bbox())), pictured=pictured)
    except pdfium.PdfiumError:
        return Sheet(fault="damaged")


def _is_picture(page: Any, min_share: float, bare: bool) -> bool:
    width, height = page.get_size()
    covered = shapes = 0
    for item in page.get_objects(max_depth=1):
        shapes += item.type == raw.FPDF_PAGEOBJ_PATH
        if item.type == raw.FPDF_PAGEOBJ_IMAGE or (bare and item.type == raw.FPDF_PAGEOBJ_FORM):
            left, bottom, right, top = item.get_bounds()
            covered += (right - left) * (top - bottom)
    # Letters that were turned into outlines are as unreadable as a scan.
    return bool(covered > min_share * width * height or (bare and shapes > 200))


def _is_garbled(ink: str, handle: Any, count: int) -> bool:
    """Whether the fonts fail to say which letters their glyphs stand for."""
    if len(_UNMAPPED.findall(ink)) > 0.25 * len(ink):
        return True
    sample = range(0, count, 7)
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(handle, i) == 1 for i in sample)
    # Old TeX fonts have no map either, but their codes happen to be the right letters.
    lower_case = sum(map(str.islower, ink))
    return unmapped > 0.5 * len(sample) and lower_case < 0.5 * len(ink)


def _link_areas(document: Any, page: Any, base: str) -> Iterator[tuple[float, float, float, float, str]]:
    position, link, box = c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        action = raw.FPDFLink_GetAction(link)
        if action and raw.FPDFAction_GetType(action) == raw.PDFACTION_URI:
            buffer = create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0) + 1)
            raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
            href = buffer.value.decode("utf-8", "replace")
            url = urls.resolve(f"https://{href}" if href.startswith("www.") else href, base)
            if url and raw.FPDFLink_GetAnnotRect(link, box):
                yield box.left, min(box.bottom, box.top), box.right, max(box.bottom, box.top), url


def _turned(x: float, y: float, turns: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


def _with_accents(handle: Any, text: str) -> str:
    """TeX draws an accent apart from its letter. U+FFFF takes its place, so that positions still hold."""
    letters, accent, box = list(text), raw.FS_RECTF(), raw.FS_RECTF()
    for match in re.finditer(f"[{''.join(_ACCENTS)}]", text):
        at = match.start()
        raw.FPDFText_GetLooseCharBox(handle, at, accent)
        x, y = (accent.left + accent.right) / 2, (accent.top + accent.bottom) / 2
        for i in range(min(at + 2, len(text) - 1), max(at - 100, -1), -1):
            raw.FPDFText_GetLooseCharBox(handle, i, box)
            if i != at and text[i].isalpha() and box.left < x < box.right and box.bottom < y < box.top:
                whole = unicodedata.normalize("NFC", text[i].replace("ı", "i") + _ACCENTS[match[0]])
                letters[i], letters[at] = whole[0], "\uffff"
                break
    return "".join(letters)


def _token_spans(handle: Any, text: str) -> Iterator[tuple[int, int]]:
    """A run of figures is cut where its height changes, as between a year and a footnote mark."""
    box = raw.FS_RECTF()
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        if end - start > 1 and token[0].isdecimal():
            last = None
            for i in range(start, end):
                raw.FPDFText_GetLooseCharBox(handle, i, box)
                height = box.top - box.bottom
                if last is not None and abs(height - last) > 0.1 * last:
                    yield start, i
                    start = i
                last = height
        yield start, end


def _words(handle: Any, text: str, areas: Sequence[tuple[float, float, float, float, str]]) -> Iterator[Word]:
    matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), c_double(), c_double()
    text = _with_accents(handle, text)
    for start, end in _token_spans(handle, text):
        raw.FPDFText_GetMatrix(handle, start, matrix)
        angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        size = abs(raw.FPDFText_GetFontSize(handle, start)) * math.hypot(matrix.c, matrix.d)
        if abs(angle - round(angle)) > 0.15:  # A watermark.
            continue
        turns = round(angle) % 4
        raw.FPDFText_GetCharOrigin(handle, start, x, y)
        raw.FPDFText_GetLooseCharBox(handle, end - 1, box)
        left, baseline = _turned(x.value, y.value, turns)
        right = (box.right, box.top, -box.left, -box.bottom)[turns]
        url = None
        if areas:
            across, up = (x.value + box.right) / 2, y.value + size / 4
            url = next((a[4] for a in areas if a[0] <= across <= a[2] and a[1] <= up <= a[3]), None)
        spaced = text[start - 1 : start] == " "
        yield Word(
            text[start:end],
            start,
            spaced,
            min(left, right),
            max(left, right),
            baseline,
            size or 1,
            turns,
            url,
        )


def _lines(handle: Any, text: str, words: Sequence[Word], box: Sequence[float]) -> Iterator[Line]:
    if not words:
        return
    upright = Counter(word.turns for word in words).most_common(1)[0][0]
    backwards = len(re.findall(r"[\u0590-\u06ff]", text)) > len(text) / 4
    rows: list[list[Word]] = []
    main = words[0]
    for word in words:
        em = max(word.size, main.size)
        level = rows and word.turns == main.turns and abs(word.y - main.y) < 0.6 * em
        if level and (backwards or word.left > rows[-1][-1].left - em):
            rows[-1].append(word)
            main = word if word.size > main.size else main
        else:
            rows.append([word])
            main = word
    for row in rows:
        sizes: Counter[float] = Counter()
        for word in row:
            sizes[word.size] += len(word.text)
        size = sizes.most_common(1)[0][0]
        y = next(word.y for word in row if word.size == size)
        top, bottom = sorted(_turned(box[i], box[i + 1], row[0].turns)[1] for i in (0, 2))
        edge = min(y - top, bottom - y) / max(bottom - top, 1)
        if edge < 0 or (row[0].turns != upright and edge < 0.1):  # Off the page, or a stamp up its margin.
            continue
        lettered = [word for word in row if word.text[0].isalpha()] or row
        bold = all(_is_bold(handle, lettered[i].position) for i in (0, len(lettered) // 2, -1))
        end = row[-1].position + len(row[-1].text)
        if cells := tuple(cell for cell in _cells(row, y, size, backwards) if cell.text):
            yield Line(cells, y, round(size, 1), bold, edge, text[end : end + 1] == " ")


def _is_bold(handle: Any, position: int) -> bool:
    name = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, position, name, len(name), None)
    return bool(_BOLD.search(name.value))


def _cells(row: Sequence[Word], y: float, size: float, backwards: bool) -> Iterator[Cell]:
    start = 0
    for i in range(1, len(row) + 1):
        if i == len(row) or (not backwards and row[i].left - row[i - 1].right > CELL_GAP_EM * size):
            words, start = row[start:i], i
            pieces = _pieces(words, y, size)
            text = "".join(piece for piece, _ in pieces).strip()
            yield Cell(pieces, text, min(word.left for word in words), max(word.right for word in words))


def _pieces(words: Sequence[Word], y: float, size: float) -> tuple[Piece, ...]:
    """Raised figures must not run into their neighbours: 10³ is not 103, nor "2020" and note 3 "20203"."""
    pieces: list[Piece] = []
    after_mark = False
    for previous, word in zip([words[0], *words], words, strict=False):
        text = word.text.translate(_CHARACTERS)
        if not text.isascii():
            text = re.sub("\xad$", "-", text) if word is words[-1] else text
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        spaced = word.spaced or word.left - previous.right > 0.15 * size
        mark = False
        if text.isdecimal() and word.size < 0.9 * size and y - word.y > 0.12 * size:
            before = "".join(piece for piece, _ in pieces[-3:])
            mark = spaced or not _TAKES_EXPONENT.search(before)
            text = f"[{text}]" if mark else text.translate(SUPERSCRIPTS)
        elif after_mark and text == ")" and y - word.y > 0.12 * size:
            continue
        spaced = not mark and (spaced or (after_mark and len(pieces) == 1))
        if pieces and pieces[-1][1] != word.url and spaced:
            pieces.append((" ", None))
            spaced = False
        pieces.append((" " * spaced + text, word.url))
        after_mark = mark
    return tuple(pieces)
