"""Reads plain text, joining lines that were only broken to fit a width."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from crawler.extract.documents.document import Document, passage_of, row_of
from crawler.extract.documents.wrapping import Spelling, ends_sentence, starts_item
from crawler.extract.legal import BULLET, division_level, with_headings
from crawler.extract.passages import Passage, tidy
from crawler.model import BlockKind

MAX_WRAP_CHARS = 135
MAX_TITLE_CHARS = 120

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_RULE = re.compile(r"([-=~_*])\1{2,}")


def read_text(text: str) -> Document:
    text = _COLOUR_CODE.sub("", text)
    lines = textwrap.dedent("\n".join(re.sub(r"\r+\n", "\n", text).splitlines())).split("\n")
    lines = [line.rstrip() if tidy(line) else "" for line in lines]
    spelling = Spelling([line.strip() for line in lines])
    stanzas = [list(group) for filled, group in groupby(lines, bool) if filled]
    passages = [
        passage for stanza in stanzas for passage in _passages(stanza, spelling) if passage.has_content
    ]
    if len(passages) > 1 and _is_title(passages[0]):
        passages[0] = passage_of(BlockKind.HEADING, [(passages[0].text, None)], 1)
    return Document(with_headings(passages))


def _is_title(first: Passage) -> bool:
    plain = first.kind is BlockKind.PARAGRAPH and not division_level(first.text)
    return (
        plain
        and len(first.text) <= MAX_TITLE_CHARS
        and not ends_sentence(first.text)
        and first.text[-1] != ","
    )


def _passages(lines: Sequence[str], spelling: Spelling) -> Iterator[Passage]:
    if len(lines) > 1 and len({line.count("\t") for line in lines}) == 1 and all(map(_is_row, lines)):
        for line in lines:
            yield row_of([passage_of(BlockKind.PARAGRAPH, [(cell, None)]) for cell in line.split("\t")])
        return
    width = max((len(line) for line in lines if " " in line.strip()), default=0)
    parts: list[str] = []
    above = ""
    for line in lines:
        words = tidy(line)
        if _RULE.fullmatch(words):
            if len(parts) == 1 and len(parts[0]) <= MAX_TITLE_CHARS and not ends_sentence(parts[0]):
                yield passage_of(BlockKind.HEADING, [(parts.pop(), None)], 1 if words[0] == "=" else 2)
            above = ""
            continue
        if above and _runs_on(above, line, width):
            cut, space = spelling.joint(parts[-1], words)
            parts[-1] = parts[-1][: len(parts[-1]) - cut] + space
        elif parts:
            yield _paragraph("".join(parts))
            parts = []
        parts.append(words)
        above = line
    if parts:
        yield _paragraph("".join(parts))


def _is_row(line: str) -> bool:
    return "\t" in line.strip() and not starts_item(tidy(line))


def _runs_on(above: str, line: str, width: int) -> bool:
    before, words = tidy(above), tidy(line)
    closed = ends_sentence(before)
    full = width <= MAX_WRAP_CHARS and len(above) + len(words.partition(" ")[0]) + 1 >= 0.9 * width
    if starts_item(words):
        return full and not closed and not starts_item(before) and not BULLET.match(words) and words[0] == "("
    if division_level(before) or (closed and division_level(words) and not ends_sentence(words)):
        return False
    if not closed:
        return full or words[0].islower() or before[-1] == ","
    indented = len(line) - len(line.lstrip()) > len(above) - len(above.lstrip()) and not starts_item(before)
    return full and not indented


def _paragraph(text: str) -> Passage:
    marker, _, rest = text.partition(" ")
    if rest and BULLET.fullmatch(marker):
        return passage_of(BlockKind.ITEM, [(rest, None)])
    return passage_of(BlockKind.PARAGRAPH, [(text, None)])
