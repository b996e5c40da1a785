"""Finds the rows and the header in a file of questions, which is a plain list or a table."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from crawler.batch.columns import COLUMNS, column
from crawler.errors import UsageError
from crawler.extract.media import decode
from crawler.research.request import PRESETS

MAX_FILE_BYTES = 10_000_000
MAX_TITLE_ROWS = 20

_DELIMITERS = ",;\t|"
_PADDING = ",;\t "
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
_COMMENT = re.compile(r"\s*#+(\s|$)")
"""With its space, since a question may open with a hashtag."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    text: str
    cells: tuple[str, ...]
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class Sheet:
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    notes: tuple[str, ...]


def read_sheet(path: Path) -> Sheet:
    lines = re.findall(r".*\n", re.sub(r"\r\n?|[\u2028\u2029]", "\n", _text_of(path)) + "\n")
    delimiters = _DELIMITERS
    if declared := re.fullmatch(r'"?sep=([^"\n])"?[,;\t ]*\n', lines[0], re.IGNORECASE):  # Excel's hint.
        delimiters, lines[0] = declared[1], "\n"
    is_csv = bool(declared) or path.suffix.lower() in (".csv", ".tsv")
    if found := _header(lines, delimiters, is_csv):
        return _table(lines, *found)
    if any(_has_columns(lines, delimiter) for delimiter in (delimiters if is_csv else "\t")):
        raise UsageError(
            f"{path} has several columns, but none named `query`; put that name above the questions. "
            "If each whole line is a question, save the file as .txt, with no tabs."
        )
    if is_csv:
        note = "No line is the header `query`, so every line is read as a question."
        return _sheet(("query",), list(_rows(lines, None)), [note])
    rows = [Row(n, line, (line.strip(),)) for n, line in enumerate(lines, 1) if line.strip(_PADDING + "\n")]
    return _sheet(("query",), rows, [])


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            body = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path} can't be read ({error.strerror}); check the name.") from error
    if len(body) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is over {MAX_FILE_BYTES // 1_000_000} MB; split it.")
    text = decode(body, "text/plain")
    if "\0" in text or body.startswith(_NOT_TEXT):
        raise UsageError(f"{path} is not a text file; save it as CSV or plain text.")
    return re.sub("[\ufeff\u200b\x1a]", "", text)


def _rows(lines: Sequence[str], delimiter: str | None, start: int = 0) -> Iterator[Row]:
    """Those that are not empty. Without a delimiter, each has one cell, whatever commas it holds."""
    while start < len(lines):
        rest = (lines[n] for n in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter or "\0", skipinitialspace=True, strict=True)
        try:
            cells, end, problem = next(reader), start + reader.line_num, None
        except csv.Error:  # Its own line alone, so that a stray quote swallows no other row.
            (cells, problem), end = _despite_quotes(lines[start], delimiter), start + 1
        cells = [cell.strip() if delimiter else cell.strip().rstrip(_PADDING) for cell in cells]
        if any(cell.strip(_PADDING) for cell in cells):
            yield Row(start + 1, "".join(lines[start:end]), tuple(cells), problem)
        start = end


def _despite_quotes(line: str, delimiter: str | None) -> tuple[list[str], str | None]:
    """Quotes that do not enclose a whole cell are part of its text, as in: "AI Act" penalties."""
    cells = []
    for part in line.split(delimiter) if delimiter else [line.rstrip(_PADDING + "\n")]:
        cell = part.strip()
        if cell.startswith('"') and cell.count('"') % 2:
            return [line.strip()], "A quote is opened and not closed where its cell ends; close or remove it."
        enclosed = re.fullmatch(r'"((?:[^"]|"")*)"', cell)
        cells.append(enclosed[1].replace('""', '"') if enclosed else cell)
    return cells, None


def _header(lines: Sequence[str], delimiters: str, is_csv: bool) -> tuple[Row, str] | None:
    """With its delimiter. A title may be "Questions" too, so the row that names the most columns wins."""
    found = []
    for delimiter in delimiters:
        top = list(
            islice((r for r in _rows(lines, delimiter) if not _COMMENT.match(r.text)), MAX_TITLE_ROWS + 1)
        )
        found += [
            (row, delimiter)
            for n, row in enumerate(top)
            if _is_header(row, top[:n], top[n + 1 :], delimiter, is_csv)
        ]

    def merit(candidate: tuple[Row, str]) -> tuple[int, bool, int]:
        cells = [cell.lower() for cell in candidate[0].cells if cell]
        return len({column(cell) for cell in cells} & set(COLUMNS)), "query" in cells, len(cells)

    return max(found, key=merit, default=None)


def _is_header(row: Row, above: Sequence[Row], below: Sequence[Row], delimiter: str, is_csv: bool) -> bool:
    """Tells a header from a question that holds the word "query", perhaps between commas."""
    names = [column(cell) for cell in row.cells if cell]
    if "query" not in names:
        return False
    if len(names) == 1:
        return not above or (is_csv and not any("?" in title.text for title in above))
    if all(name in COLUMNS for name in names) or not _spaced(row, delimiter):
        return True
    if re.search(r"\?|[,;] (and|or) ", row.text):
        return False
    fits = bool(below) and all(len(other.cells) == len(row.cells) for other in below)
    return fits or (is_csv and (not above or sum(name in COLUMNS for name in names) > 1))


def _spaced(row: Row, delimiter: str) -> bool:
    """People put a space after a comma, and spreadsheets do not."""
    return delimiter != "\t" and f"{delimiter} " in row.text


def _has_columns(lines: Sequence[str], delimiter: str) -> bool:
    rows = [row for row in _rows(lines, delimiter) if not _COMMENT.match(row.text)]
    split = [row for row in rows if sum(map(bool, row.cells)) > 1]
    if any(column(cell) in (*COLUMNS[1:], *PRESETS) for row in split[:1] for cell in row.cells[-1:]):
        return True
    between_cells = re.compile(r"\t" if delimiter == "\t" else rf"{re.escape(delimiter)}(?!\s|\d{{3}}\b)")
    unquoted = (re.sub(r'"[^"]*"', "x", row.text) for row in split)
    return 2 * sum(bool(between_cells.search(text)) for text in unquoted) > len(rows)


def _table(lines: Sequence[str], header: Row, delimiter: str) -> Sheet:
    names = [column(cell) for cell in header.cells]
    body = _rows(lines, delimiter if len(names) > 1 else None, header.line - 1 + header.text.count("\n"))
    rows = [
        replace(row, problem=row.problem or _misfit(row, header, delimiter))
        for row in body
        if [column(cell) for cell in row.cells] != names  # Files that were joined repeat their header.
    ]
    titled = any(_rows(lines[: header.line - 1], delimiter))
    notes = [f"Line {header.line} is the header; what stands above it is skipped."] if titled else []
    return _sheet(header.cells, rows, notes)


def _misfit(row: Row, header: Row, delimiter: str) -> str | None:
    cure = f"put quotes around a cell that holds {delimiter!r}."
    if any(row.cells[len(header.cells) :]):
        return f"It has more cells than the header; {cure}"
    # A column of free text would take the second half of a question without complaint.
    names = [column(cell) for cell in header.cells]
    at = names.index("query")
    if any(row.cells[at + 1 : at + 2]) and names[at + 1] not in set(COLUMNS) - {"also"}:
        query = row.cells[at]
        cut = delimiter == "," and f"{query}, " in row.text and not query.endswith("?")
        if cut and not _spaced(header, delimiter):
            return f"Its question may go on after {query[-30:]!r}; {cure}"
    return None


def _sheet(header: tuple[str, ...], rows: list[Row], notes: list[str]) -> Sheet:
    """Says what is left out or joined, so that no question is lost in silence."""
    if comments := [str(row.line) for row in rows if _COMMENT.match(row.text)]:
        notes.append(f"Skipped as a comment: line {', '.join(comments)}.")
    rows = [row for row in rows if not _COMMENT.match(row.text)]
    for row in rows:
        cells = zip(map(column, header), row.cells, strict=False)
        if any("\n" in cell and name not in ("seed", "also") for name, cell in cells):
            last = row.line + row.text.count("\n") - 1
            notes.append(f"Lines {row.line} to {last} are one row, since quotes enclose the line breaks.")
    return Sheet(header, tuple(rows), tuple(notes))
