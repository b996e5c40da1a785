"""Finds a sentence that is set as a lead-in and a list, as the provisions of an act are."""

from collections.abc import Sequence

import regex

from crawler.model import Block, BlockKind, Page
from crawler.text.sentences import sentence_spans

MAX_PROVISION_CHARS = 900
MAX_POINTS = 12

_GOES_ON = regex.compile(r"[;,](?: (?:and|or|und|oder|et|ou|en|of))?$|[\p{Ll}\d)]$")
_LETTERED = regex.compile(r"\(?(?:[a-z]{1,4}|\d{1,2})\) ")


def provision_at(page: Page, blocks: Sequence[Block], position: int) -> tuple[int, int] | None:
    """From the lead-in in this block to the end of its list. Only a whole list is taken: a part could mislead."""
    lead = blocks[position]
    if lead.kind not in (BlockKind.PARAGRAPH, BlockKind.ITEM) or page.text[lead.end - 1 : lead.end] != ":":
        return None
    start = lead.start + list(sentence_spans(page.text[lead.start : lead.end], page.language))[-1][0]
    following = blocks[position + 1 : position + 2 + MAX_POINTS]
    for count, block in enumerate(following[:MAX_POINTS], 1):
        text = page.text[block.start : block.end]
        if block.end - start > MAX_PROVISION_CHARS or not _is_point(page, block):
            return None
        if text.endswith("."):
            # After a full stop, another lettered point shows that the list goes on.
            goes_on = any(_LETTERED.match(page.text, after.start) for after in following[count : count + 1])
            return (start, block.end) if count > 1 and not goes_on else None
        if not _GOES_ON.search(text):
            return None
    return None


def _is_point(page: Page, block: Block) -> bool:
    return block.kind is BlockKind.ITEM or bool(_LETTERED.match(page.text, block.start))
