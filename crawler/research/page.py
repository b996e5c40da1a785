"""A page or a miss, as the JSON that commands and tools return."""

import re

from pydantic import BaseModel

from crawler.model import BlockKind, Miss, Outcome, Page

MAX_LABEL_CHARS = 500
MAX_LINK_CHARS = 2000

_LABELS = ("title", "description", "author", "publisher", "doi")


class LinkJson(BaseModel):
    url: str
    text: str


class PageJson(BaseModel):
    url: str
    final_url: str | None = None
    outcome: Outcome
    detail: str | None = None
    title: str | None = None
    description: str | None = None
    author: str | None = None
    publisher: str | None = None
    published: str | None = None
    language: str | None = None
    canonical_url: str | None = None
    doi: str | None = None
    retrieved_at: str | None = None
    text: str = ""
    markdown: str = ""
    headings: list[str] = []
    links: list[LinkJson] = []
    gaps: list[str] = []


def page_json(page: Page | Miss) -> PageJson:
    if isinstance(page, Miss):
        return PageJson(url=page.url, outcome=page.outcome, detail=page.detail)
    shared = {name: getattr(page, name) for name in PageJson.model_fields if hasattr(page, name)}
    shared["links"] = [LinkJson(url=link.url, text=link.text) for link in page.links]
    headings = [
        page.text[block.start : block.end] for block in page.blocks if block.kind is BlockKind.HEADING
    ]
    return PageJson(
        outcome=Outcome.OK, headings=[page.headline, *headings] if page.headline else headings, **shared
    )


def abridged(page: PageJson) -> PageJson:
    """With bounds on what can't be cut into several replies, since a page may make its title a book long."""
    labels = {name: value[:MAX_LABEL_CHARS] for name in _LABELS if (value := getattr(page, name))}
    return page.model_copy(
        update={
            **labels,
            "headings": [heading[:MAX_LABEL_CHARS] for heading in page.headings],
            "links": [
                LinkJson(url=link.url, text=link.text[:MAX_LABEL_CHARS])
                for link in page.links
                if len(link.url) <= MAX_LINK_CHARS
            ],
        }
    )


def page_markdown(page: PageJson, plain: bool = False) -> str:
    from crawler.export.markdown import escape

    if page.outcome is not Outcome.OK:
        return f"Not read ({page.outcome}): <{page.url}> {escape(page.detail or '')}"
    about = {
        "Title": page.title,
        "Author": page.author,
        "Publisher": page.publisher,
        "Published": page.published,
        "Language": page.language,
        "Description": page.description,
        "Retrieved": page.retrieved_at,
        "Incomplete": " ".join(page.gaps),
    }
    lists = {
        "Headings": [escape(heading) for heading in page.headings],
        "Links": [f"{escape(link.text)} <{link.url}>".strip() for link in page.links],
    }
    blocks = [
        "\n".join([f"- URL: <{page.final_url}>", *(f"- {k}: {escape(v)}" for k, v in about.items() if v)]),
        (_fenced(page.text) if plain else page.markdown).strip("\n"),
        *(
            f"{name}:\n\n" + "\n".join(f"- {item}" for item in items)
            for name, items in lists.items()
            if items
        ),
    ]
    return "\n\n".join(filter(None, blocks))


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
