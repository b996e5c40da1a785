"""A page or a miss, as the JSON that commands and tools return."""

from pydantic import BaseModel

from crawler.model import BlockKind, Miss, Outcome, Page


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
