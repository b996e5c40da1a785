"""Tells tables of data from tables used for layout, and puts the cells of the former in line."""

from selectolax.lexbor import LexborNode

from crawler.extract.legal import BULLET, NUMBER
from crawler.extract.passages import tidy

MAX_COLUMNS = 60
MAX_BLOCKS_IN_CELL = 6

Row = list[LexborNode | None]


def data_rows(table: LexborNode) -> list[Row] | None:
    """The cells by row and column, None where a span covers the place. None for a layout table."""
    if table.attributes.get("role") in ("presentation", "none") or table.css_first(":is(td, th) table"):
        return None
    rows = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in table.css("tr")]
    if all(len(row) < 2 for row in rows):
        return None
    if table.css_first("th") is None and (
        all(_is_point(row) for row in rows) or any(_holds_a_page(cell) for row in rows for cell in row)
    ):
        return None
    return _in_line(rows)


def _is_point(row: list[LexborNode]) -> bool:
    texts = [text for cell in row if (text := tidy(cell.text()))]
    return not texts or (len(texts) == 2 and bool(NUMBER.fullmatch(texts[0]) or BULLET.fullmatch(texts[0])))


def _holds_a_page(cell: LexborNode) -> bool:
    if cell.css_first("h1, h2, pre, nav") or len(cell.css("p > a[href]:first-child")) > 2:
        return True
    return len(cell.css("p, br, li")) > MAX_BLOCKS_IN_CELL


def _in_line(rows: list[list[LexborNode]]) -> list[Row]:
    grid = []
    covered_until: dict[int, int] = {}
    for number, cells in enumerate(rows):
        row: Row = []
        for cell in cells:
            while covered_until.get(len(row), 0) > number:
                row.append(None)
            for offset in range(min(_span(cell, "colspan"), max(1, MAX_COLUMNS - len(row)))):
                covered_until[len(row)] = number + _span(cell, "rowspan")
                row.append(None if offset else cell)
        grid.append(row)
    width = min(max(map(len, grid)), MAX_COLUMNS)
    return [row + [None] * (width - len(row)) for row in grid]


def _span(cell: LexborNode, attribute: str) -> int:
    value = (cell.attributes.get(attribute) or "").strip()[:4]
    return max(1, int(value)) if value.isdecimal() else 1
