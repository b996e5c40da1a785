"""Small pages, and shorthands for reading them."""

from crawler.extract.page import extract
from crawler.model import Page
from tests.builders import make_capture

PROSE = [
    "The water board said on Monday that the new levy would be charged on every household in the valley.",
    "Farmers objected that the levy takes no account of the wells which they have dug at their own cost.",
    "A review of the scheme is due within two years, and the board has promised to publish all of its data.",
    "Until then, households that use less than the average will be able to claim a part of the levy back.",
]
ARTICLE = "".join(f"<p>{sentence}</p>" for sentence in PROSE)
MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "News", "About", "Contact"))


def attempt(body, head="", **fields):
    return extract(make_capture(f"<!doctype html><html><head>{head}</head><body>{body}</body>", **fields))


def read(body, head="", **fields):
    page = attempt(body, head, **fields)
    assert isinstance(page, Page), page
    return page


def blocks(page):
    return [(f"{block.kind}{block.level or ''}", page.text[block.start : block.end]) for block in page.blocks]


def links(page):
    return {link.url.removeprefix("http://example.test"): link for link in page.links}
