"""Lays the trails out as an indented tree, a row to a page, so that titles stay readable at any depth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crawler.export.html.text import shorten
from crawler.export.html.trails import Step
from crawler.plain import unbroken

WIDTH_PX = 720
ROW_PX = 28
ROLE_X_PX = 572
MAX_MARKS = 6
ROWS_PER_STRIP = 6
"""A printer can't break a picture between its rows, so it is drawn in strips that join without a seam."""

_FONT_PX = 13
_MARGIN_PX = 14
_INDENT_PX = 34
_MAX_INDENT_PX = 300
_BEND_PX = 8


@dataclass(frozen=True, slots=True)
class Row:
    step: Step
    x: int
    y: int
    title: str


@dataclass(frozen=True, slots=True)
class Strip:
    rows: tuple[Row, ...]
    lines: str
    """The data of an SVG path."""


def strips(origins: Sequence[Step]) -> list[Strip]:
    placed = [each for origin in origins for each in _walk(origin, ())]
    deepest = max((len(rails) for _, rails in placed), default=0)
    indent = max(1, min(_INDENT_PX, _MAX_INDENT_PX // max(1, deepest)))
    return [_strip(placed[at : at + ROWS_PER_STRIP], indent) for at in range(0, len(placed), ROWS_PER_STRIP)]


def _walk(step: Step, rails: tuple[bool, ...]) -> Iterator[tuple[Step, tuple[bool, ...]]]:
    """`rails` says of each page before this one whether its line runs on below this row."""
    yield step, rails
    for onward in step.onward:
        yield from _walk(onward, (*rails, onward is not step.onward[-1]))


def _strip(placed: Sequence[tuple[Step, tuple[bool, ...]]], indent: int) -> Strip:
    rows: list[Row] = []
    lines: list[str] = []
    half = ROW_PX // 2
    for position, (step, rails) in enumerate(placed):
        x, top = _MARGIN_PX + indent * len(rails), position * ROW_PX
        lines += (f"M{_MARGIN_PX + indent * level} {top}v{ROW_PX}" for level, on in enumerate(rails) if on)
        if rails:
            lines.append(f"M{x - indent} {top}v{half - _BEND_PX}q0 {_BEND_PX} {_BEND_PX} {_BEND_PX}H{x}")
        if step.onward:
            lines.append(f"M{x} {top + half}v{half}")
        room_ems = (ROLE_X_PX - x - 3 * _MARGIN_PX) / _FONT_PX
        rows.append(Row(step, x, top + half, shorten(unbroken(step.title), room_ems)))
    return Strip(tuple(rows), "".join(lines))
