"""Reads Markdown, with its tables and front matter."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from selectolax.lexbor import LexborHTMLParser

from crawler import urls
from crawler.extract.documents.document import Document, Piece, passage_of, row_of
from crawler.extract.legal import with_headings
from crawler.extract.passages import Passage, printable
from crawler.model import BlockKind

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n([\w-]+ ?[:=].*?)\n(?:\1|\.\.\.)[ \t]*\n", re.DOTALL)
_FIELD = re.compile(r"^(\w+) ?[:=][ \t]*[\"']?([^\[{>|\s].*?)[\"']?[ \t]*$", re.MULTILINE)


def read_markdown(text: str, url: str) -> Document:
    text = re.sub(r"\r+\n|\r", "\n", text)
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value for name, value in _FIELD.findall(front[2])}
        text = text[front.end() :]
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return Document(
        with_headings([passage for passage in _passages(tokens, url) if passage.has_content]),
        title=fields.get("title", ""),
        author=fields.get("author", ""),
        language=fields.get("lang", ""),
        published=fields.get("date", ""),
    )


def _passages(tokens: Sequence[Token], url: str) -> Iterator[Passage]:
    cells: list[Passage] = []
    depth, number = 0, ""
    for i, token in enumerate(tokens):
        if token.type.startswith("list_item"):
            depth += token.nesting
            number = f"{token.info}{token.markup} " if token.info else ""
        elif token.type in ("fence", "code_block"):
            yield Passage(BlockKind.CODE, printable(token.content).strip("\n"))
        elif token.type == "html_block":
            tree = LexborHTMLParser(token.content)
            tree.strip_tags(["script", "style", "template"])
            yield passage_of(
                BlockKind.PARAGRAPH, [(tree.body.text(separator=" ") if tree.body else "", None)]
            )
        elif token.type == "tr_close":
            yield row_of(cells)
            cells = []
        elif token.type == "inline":
            pieces, opening = [(number, None), *_pieces(token.children or (), url)], tokens[i - 1]
            number = ""
            if opening.tag in ("th", "td"):
                cells.append(passage_of(BlockKind.PARAGRAPH, pieces))
            elif opening.type == "heading_open":
                yield passage_of(BlockKind.HEADING, pieces, int(opening.tag[1]))
            else:
                yield passage_of(BlockKind.ITEM if depth else BlockKind.PARAGRAPH, pieces)


def _pieces(tokens: Sequence[Token], base: str) -> Iterator[Piece]:
    url, struck = None, 0
    for token in tokens:
        if token.tag == "a":
            url = urls.resolve(str(token.attrs["href"]), base) if token.nesting > 0 else None
        elif token.tag == "s":
            struck += token.nesting
        elif token.type in ("text", "code_inline") and not struck:
            yield token.content, url
        elif token.type.endswith("break") or token.content.startswith("<br"):
            yield " ", url
