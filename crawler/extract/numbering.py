"""The numbers that a browser puts before the items of an ordered list, which are in no text node."""

import re
from dataclasses import replace

from selectolax.lexbor import LexborNode

from crawler.extract.legal import NUMBER
from crawler.extract.passages import Passage

_STYLE = re.compile(r"list-style(?:-type)?:[^;]*?\b(none|disc|circle|square|decimal|(?:lower|upper)-\w+)")
_CLASS = re.compile(r"\b(none|unstyled|(?:lower|upper)-?(?:alpha|latin|roman))\b")
_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_OWN_NUMBER = re.compile(rf"(?:{NUMBER.pattern}|\d+(?:\.\d+)+) ")
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def markers_of(ordered: LexborNode) -> dict[int, str]:
    """Each item's number as shown, such as "3." or "b.", by the `mem_id` of its node."""
    items = [child for child in ordered.iter() if child.tag == "li"]
    step = -1 if "reversed" in ordered.attributes else 1
    number = _integer(ordered, "start", len(items) if step < 0 else 1)
    markers = {}
    for item in items:
        number = _integer(item, "value", number)
        style = _style_of(item) or _style_of(ordered) or "decimal"
        if style.startswith(("decimal", "lower", "upper")):
            markers[item.mem_id] = f"{_spelt(number, style)}."
        number += step
    return markers


def numbered(passage: Passage, marker: str) -> Passage:
    """Unchanged if it spells out a number of its own, or is an entry in a list of links."""
    if _OWN_NUMBER.match(passage.text) or passage.is_mostly_links:
        return passage
    shift = len(marker) + 1
    links = tuple(replace(span, start=span.start + shift, end=span.end + shift) for span in passage.links)
    return replace(passage, text=f"{marker} {passage.text}", links=links)


def _integer(node: LexborNode, attribute: str, default: int) -> int:
    match = re.match(r"\s*(-?[0-9]{1,9})", node.attributes.get(attribute) or "")
    return int(match[1]) if match else default


def _style_of(node: LexborNode) -> str | None:
    attributes = node.attributes
    match = _STYLE.search(attributes.get("style") or "") or _CLASS.search(attributes.get("class") or "")
    return match[1] if match else _TYPES.get(attributes.get("type") or "")


def _spelt(number: int, style: str) -> str:
    if not 0 < number < 4000 or not style.endswith(("alpha", "latin", "roman")):
        return str(number)
    text = ""
    if style.endswith("roman"):
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            text += letters * count
    while number:
        number, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) + text
    return text.upper() if style.startswith("upper") else text
