"""Reads a PDF into whole paragraphs, across its lines, columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from crawler.extract.documents.document import Document, Piece, UnreadableError, passage_of, row_of
from crawler.extract.documents.pdf_layout import columns_of, notes_start, without_margins
from crawler.extract.documents.pdf_lines import Line, Pdf, open_pdf
from crawler.extract.documents.wrapping import Spelling, ends_sentence, starts_item
from crawler.extract.legal import BULLET, MAX_TITLE_CHARS, NUMBER, division_level, with_headings
from crawler.extract.passages import Passage
from crawler.model import BlockKind

_FAULTS = {
    "scanned": "scanned or pictures only, and citecrawl does no text recognition (OCR)",
    "garbled": "set in fonts that do not say which letters they draw, so that the text comes out as garbage",
    "damaged": "damaged",
}
_CAPTION = re.compile(r"(?:Table|Figure|Fig\.|Box|Chart|Tabel|Tabelle|Tableau|Abbildung|Figuur) \d+[:.]")
_LABEL = re.compile(r"[A-Z][A-Z ]{3,40}: ")
_SECTION = re.compile(r"\d+\.(?:\d+\.?)* \w")
_HANGING = re.compile(r"[“‘\"]?\(?\w{1,3} [a-z]{3,9}[.)]|[\d.]{1,5}|\w+:")
"""What else hangs before a paragraph: "1 bis.", "2.1", "Subject:"."""
_LEADER = re.compile(r" ?\.{4,}")
_HANGUL = re.compile(r"[가-힣]")


@dataclass(slots=True)
class _Block:
    """The lines of one passage, each with the index of its page."""

    lines: list[tuple[int, Line]]
    note: bool = False
    tops_column: bool = False
    full: bool = True
    """Whether its last line reaches the column's edge, as one that runs on does."""

    @property
    def first(self) -> Line:
        return self.lines[0][1]

    @property
    def last(self) -> Line:
        return self.lines[-1][1]


@dataclass(slots=True)
class _Type:
    """How the document is set: the size of its body text, and the usual line spacing of each size."""

    body_size: float
    leading: dict[float, float] = field(default_factory=dict)


def read_pdf(body: bytes, url: str) -> Document:
    pdf = open_pdf(body, url)
    pages = without_margins([sheet.lines for sheet in pdf.sheets])
    faults = [
        "scanned" if sheet.pictured and not lines else sheet.fault
        for sheet, lines in zip(pdf.sheets, pages, strict=True)
    ]
    if not any(pages) and not any(faults):
        pages = [list(sheet.lines) for sheet in pdf.sheets]
    if not any(pages):
        reason = _FAULTS[max(_FAULTS, key=faults.count)] if any(faults) else "blank"
        raise UnreadableError(f"The PDF's pages are {reason}.")
    columns = [columns_of(lines) for lines in pages]
    setting = _type_of([column for page in columns for column in page])
    blocks = _joined([b for number, page in enumerate(columns) for b in _page_blocks(number, page, setting)])
    spelling = Spelling([line.text for block in blocks for _, line in block.lines])
    sizes = sorted({b.first.size for b in blocks if _is_heading(b, setting)}, reverse=True)
    passages: list[Passage] = []
    starts: list[int] = []
    offset = 0
    for block in blocks:
        passage, turns = _passage(block, spelling)
        if not passage.has_content:
            continue
        if _is_heading(block, setting):
            level = min(sizes.index(block.first.size) + 1, 5)
            passage = replace(passage, kind=BlockKind.HEADING, level=level)
        for number, at in turns:
            starts += [offset + at] * (number + 1 - len(starts))
        passages.append(passage)
        offset += len(passage.text) + 2
    starts += [offset - 2] * (len(pages) - len(starts))
    front = next(sheet.lines for sheet in pdf.sheets if sheet.lines)
    margins = [line.text for line in front if line not in next(lines for lines in pages if lines)]
    return Document(
        with_headings(passages),
        title=pdf.properties["Title"],
        author=pdf.properties["Author"],
        imprint=" ".join([f"doi:{pdf.properties['doi']}", pdf.properties["Subject"], *margins]),
        page_starts=tuple(starts),
        gaps=tuple(_gaps(pdf, faults)),
    )


def _gaps(pdf: Pdf, faults: Sequence[str]) -> Iterator[str]:
    for fault, reason in _FAULTS.items():
        numbers = [number for number, found in enumerate(faults, 1) if found == fault]
        runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
        named = ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)
        if len(numbers) == 1:
            yield f"Page {named} of {pdf.page_count} was not read: it is {reason.replace('pictures', 'a picture')}."
        elif numbers:
            yield f"Pages {named} of {pdf.page_count} were not read: they are {reason}."
    if pdf.page_count > len(pdf.sheets):
        yield f"Only the first {len(pdf.sheets):,} of {pdf.page_count:,} pages were read."


def _type_of(columns: Sequence[Sequence[Line]]) -> _Type:
    sizes: Counter[float] = Counter()
    steps: defaultdict[float, Counter[int]] = defaultdict(Counter)
    for column in columns:
        for line in column:
            sizes[line.size] += len(line.text)
        for above, line in pairwise(column):
            if above.size == line.size and not ends_sentence(above.text) and len(above.text) > 20:
                steps[line.size][round(line.y - above.y)] += 1
    leading = {size: min(seen.most_common(1)[0][0], 2.5 * size) for size, seen in steps.items()}
    return _Type(sizes.most_common(1)[0][0], leading)


def _page_blocks(number: int, columns: Sequence[Sequence[Line]], setting: _Type) -> Iterator[_Block]:
    page = [line for column in columns for line in column]
    for column in columns:
        notes = notes_start(column, page, setting.body_size)
        blocks: list[_Block] = []
        for i, line in enumerate(column):
            near = column[max(0, i - 5) : i + 6]
            edge = max(other.right for other in near if abs(other.size - line.size) < 1)
            if not i or i == notes or _parts(blocks[-1], line, setting):
                blocks.append(_Block([], note=i >= notes, tops_column=not i))
            blocks[-1].lines.append((number, line))
            following = column[i + 1].text.partition(" ")[0] if i + 1 < len(column) else "x" * 12
            room = (min(len(following), 30) + 4) * 0.55 * line.size
            if not ends_sentence(line.text):  # Words tied by no-break spaces leave wider gaps.
                room = max(room, 0.25 * (edge - line.left))
            blocks[-1].full = edge - line.right < room
        yield from blocks


def _is_row(line: Line) -> bool:
    first = line.cells[0].text
    marked = NUMBER.fullmatch(first) or BULLET.fullmatch(first) or _HANGING.fullmatch(first)
    return len(line.cells) > (2 if marked else 1)


def _parts(block: _Block, line: Line, setting: _Type) -> bool:
    """Whether `line` begins a new passage under `block`."""
    above, text = block.last, line.text
    step, closed = line.y - above.y, ends_sentence(above.text)
    usual = setting.leading.get(line.size, 1.3 * line.size)
    runs_on = not closed and text[0].islower() and not starts_item(text)
    if (block.note and re.match(r"\[\d+\] ", text)) or (closed and _LABEL.match(text)):
        return True
    if _is_row(line) or _is_row(above):
        # A justified line can have gaps as wide as a table's.
        return not (runs_on and block.full and _is_row(line) != _is_row(above) and len(above.cells) < 2)
    if runs_on and step < 1.3 * max(usual, 1.6 * line.size) and abs(line.size - above.size) < 2.5:
        return False
    if step > 1.2 * usual + 0.5 or (abs(line.size - above.size) > 0.6 and (closed or not block.full)):
        return True
    if abs(line.size - above.size) > 0.2 * line.size:
        return True
    if line.bold != above.bold and (closed or (above.bold and block.first.bold)):
        return True
    if starts_item(text) and (closed or text[0] == "•" or above.text.endswith((" and", " or", ","))):
        return closed or text[0] == "•" or not block.full or starts_item(block.first.text)
    if division_level(above.text) and len(block.lines) == 1:
        return True
    if closed:
        hanging = len(block.lines) == 1 and starts_item(above.text)
        indented = line.left - above.left > 0.6 * line.size and not hanging
        return indented or not block.full or bool(division_level(text) and not ends_sentence(text))
    centred = (
        abs(line.left + line.right - above.left - above.right) < line.size and line.size > setting.body_size
    )
    if centred and above.text.isupper() != text.isupper():
        return True
    return not (block.full or centred or above.text[-1] in "-–/,")


def _joined(blocks: Sequence[_Block]) -> list[_Block]:
    """Joins a paragraph that breaks off to its rest, past any notes, tables and captions in between."""
    joined: list[_Block] = []
    taken: set[int] = set()
    for i, block in enumerate(blocks):
        if i in taken:
            continue
        at = i
        while (rest := _rest_of(block, blocks, at)) is not None and rest not in taken:
            page, next_page = block.lines[-1][0], blocks[rest].lines[0][0]
            between = [j for j in range(at + 1, rest) if j not in taken and blocks[j].lines[0][0] == page]
            if next_page > page:
                # Offsets give the page, so all else on this one must stand before the text runs over.
                between = [j for j in range(i + 1, rest) if j not in taken and blocks[j].lines[0][0] == page]
                if between and block.lines[0][0] < page:
                    cut = _last_sentence_start(block, page)
                    if cut is None:
                        break
                    joined.append(replace(block, lines=block.lines[:cut]))
                    block = replace(block, lines=block.lines[cut:])
                joined += [blocks[j] for j in between]
                taken.update(between)
            block = replace(block, lines=block.lines + blocks[rest].lines, full=blocks[rest].full)
            taken.add(rest)
            at = rest
        joined.append(block)
    return joined


def _last_sentence_start(block: _Block, page: int) -> int | None:
    """The index of the last line on the page that opens a sentence. A line is split to make one."""
    for i in range(len(block.lines) - 1, 0, -1):
        number, line = block.lines[i]
        if number != page:
            break
        pieces = [piece for cell in line.cells for piece in ((" ", None), *cell.pieces)]
        for n in range(len(pieces) - 1, 1, -1):
            if re.fullmatch(r" ?[^\W\d]{4,}\.", pieces[n - 1][0]) and pieces[n][0].strip()[:1].isupper():
                cells = [
                    replace(line.cells[0], pieces=tuple(part), text="".join(text for text, _ in part).strip())
                    for part in (pieces[:n], pieces[n:])
                ]
                block.lines[i : i + 1] = [(number, replace(line, cells=(cell,))) for cell in cells]
                return i + 1
        if ends_sentence(block.lines[i - 1][1].text):
            return i
    return None


def _rest_of(block: _Block, blocks: Sequence[_Block], at: int) -> int | None:
    page, last = block.lines[-1]
    if _is_row(last) or ends_sentence(last.text) or division_level(last.text):
        return None
    if len(block.lines) == 1 and len(last.text) < 25:
        return None
    for i in range(at + 1, min(len(blocks), at + 120)):
        other, first = blocks[i], blocks[i].first
        if other.lines[0][0] > page + 1:
            break
        if block.note:
            if other.lines[0][0] == page and first.size == last.size and first.text[0].islower():
                return i
            continue
        if other.note or _is_row(first) or _CAPTION.match(first.text) or first.size < last.size - 0.6:
            continue
        if first.size > last.size + 0.6 or first.bold != last.bold:
            break
        moved = i > at + 1 or other.tops_column
        if not moved or starts_item(first.text) or division_level(first.text):
            break
        if first.text[0].islower() or (block.full and not last.bold and len(last.text) >= 20):
            return i
        break
    return None


def _is_heading(block: _Block, setting: _Type) -> bool:
    text = " ".join(line.text for _, line in block.lines[:5])
    if block.note or _is_row(block.first) or len(block.lines) > 4 or len(text) > MAX_TITLE_CHARS:
        return False
    large = block.first.size > (1.05 if block.first.bold else 1.15) * setting.body_size
    numbered = _SECTION.match(text) and all(line.bold for _, line in block.lines)
    return bool(large or numbered) and text[-1] not in ".,;" and sum(map(str.isalpha, text)) > 2


def _passage(block: _Block, spelling: Spelling) -> tuple[Passage, list[tuple[int, int]]]:
    """The passage, and each of its pages with the offset at which that page takes over."""
    turns = [(block.lines[0][0], 0)]
    if len(block.lines) == 1 and _is_row(block.first):
        cells = [[(_LEADER.sub("", text), url) for text, url in cell.pieces] for cell in block.first.cells]
        return row_of([passage_of(BlockKind.PARAGRAPH, cell) for cell in cells]), turns
    pieces: list[Piece] = []
    above = None
    for number, line in block.lines:
        if above:
            cut, space = spelling.joint(above.text, line.text)
            if _HANGUL.match(above.text[-1]) and _HANGUL.match(line.text) and not above.spaced:
                space = ""  # Korean lines break anywhere, also inside a word.
            text, url = pieces.pop()
            pieces += [(text[: len(text) - cut], url), (space, None)]
        if number != turns[-1][0]:
            turns.append((number, len(passage_of(BlockKind.PARAGRAPH, pieces).text)))
        for i, cell in enumerate(line.cells):
            (text, url), *others = cell.pieces
            pieces += [(" " * bool(i), None), (text.lstrip(), url), *others]
        above = line
    bold = all(line.bold for _, line in block.lines) and any(map(str.isalpha, block.first.text))
    bullet = BULLET.fullmatch(block.first.text.partition(" ")[0])
    if bullet:
        pieces[1] = (pieces[1][0][1:], pieces[1][1])
        turns[1:] = [(number, max(0, at - 2)) for number, at in turns[1:]]
    return passage_of(BlockKind.ITEM if bullet else BlockKind.PARAGRAPH, pieces, bold=bold), turns
