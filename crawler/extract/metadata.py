"""What a page says about itself, in JSON-LD, meta tags and its opening lines. Nothing is guessed."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.dates import date_alone, date_at_start
from crawler.extract.legal import is_legal
from crawler.extract.passages import Passage, tidy

MAX_FIELD_CHARS = 500
OPENING_PASSAGES = 8

TITLE_SEPARATOR = re.compile(r" (?:[-|–—·•»/]|::) ")
_WORK_TYPE = re.compile(r"Article|Posting|Report|Legislation|Dataset|Book|Thesis|Document|CreativeWork")
_FILE_NAME = re.compile(r"\S+\.(xml|html?|docx?|pdf)|untitled( document)?", re.IGNORECASE)
_DATE_TAGS = (
    *("citation_publication_date", "citation_date", "article:published_time", "dc.date.issued", "dc.issued"),
    *("datepublished", "pubdate", "publishdate", "publish-date", "publication_date", "first-published-at"),
    *("dc.date", "date"),
)
_PUBLISHED = re.compile(
    r"(?:^|[.|·•,–—] )(?:(?:first )?published|posted|issued|released|publication date|date of publication"
    r"|date published|date(?=:)|veröffentlicht|publié|gepubliceerd|publicado|pubblicato)"
    r"(?: on| am| le| op| el| il)?:? ",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"By ((?:[A-Z][\w.'’-]* ){1,3}[A-Z][\w'’-]+)(?:$|,| [|·•–—])")


@dataclass(frozen=True, slots=True)
class Declared:
    """The page's machine-readable statements about itself."""

    title: str
    language: str | None
    tags: dict[str, list[str]]
    work: dict[str, Any]
    """The JSON-LD record of the page's own article."""
    times: dict[str, str]
    """The machine-readable form of each time shown, by its words."""

    def tag(self, *names: str) -> str | None:
        return _first(value for name in names for value in self.tags.get(name, ()))


def declared_in(tree: LexborHTMLParser) -> Declared:
    """Call it before scripts are removed."""
    tags: dict[str, list[str]] = {}
    for node in tree.css("meta[content]"):
        attributes = node.attributes
        name = _first(attributes.get(key) for key in ("name", "property", "itemprop", "http-equiv")) or ""
        name = re.sub(r"^govuk:", "", name.lower()).replace("dcterms.", "dc.")
        tags.setdefault(name, []).append(tidy(attributes["content"] or ""))
    dated = [
        node.attributes.get("datetime") or node.attributes.get("content") or tidy(node.text())
        for node in tree.css("[itemprop~=datePublished], time[pubdate]")
    ]
    # Several different dates belong to the several things that the page lists.
    tags["datepublished"] = dated[:1] if len(set(map(date_at_start, dated))) == 1 else []
    title = tree.css_first("title:not(svg title)")
    root = tree.root.attributes if tree.root else {}
    return Declared(
        tidy(title.text()) if title else "",
        root.get("lang")
        or root.get("xml:lang")
        or _first(tags.get("dc.language", tags.get("content-language", []))),
        tags,
        _work_in(node.text() for node in tree.css("script[type='application/ld+json']")),
        {tidy(node.text()): node.attributes["datetime"] or "" for node in tree.css("time[datetime]")},
    )


def title_of(declared: Declared, passages: Sequence[Passage]) -> str | None:
    """The title without the site's name, where a heading or a tag shows which part that is."""
    stated = _first([declared.tag("citation_title", "og:title"), _name(declared.work.get("headline"))])
    headings = [passage.text for passage in passages[:OPENING_PASSAGES] if passage.level in (1, 2)]
    site = declared.tag("og:site_name") or _name(declared.work.get("publisher"))
    titles = [title for title in (declared.title, stated) if title and not _FILE_NAME.fullmatch(title)]
    for title in titles:
        for heading in headings:
            rest = title.removeprefix(heading)
            if heading != site and rest != title and (not rest or TITLE_SEPARATOR.match(rest)):
                return heading[:MAX_FIELD_CHARS]
            if heading != site and title.endswith(f" {heading}") and len(heading) * 2 > len(title):
                return heading[:MAX_FIELD_CHARS]
    if not titles or titles[-1] == site:
        return _first([_name_of_act(passages), *headings, *titles])
    title = declared.tag("citation_title") or titles[-1]
    if site:
        name = re.escape(site)
        title = re.sub(f"{TITLE_SEPARATOR.pattern}{name}$|^{name}{TITLE_SEPARATOR.pattern}", "", title)
    first, *others = title.split(" | ")
    if (
        others
        and headings
        and len(first.split()) <= 2 < len(headings[0].split())
        and headings[0] not in title
    ):
        return headings[0][:MAX_FIELD_CHARS]  # the title only names a kind of page, such as "Press release"
    return (first if " " in first and len(first) * 3 > len(title) else title)[:MAX_FIELD_CHARS]


def description_of(declared: Declared) -> str | None:
    tagged = declared.tag("description", "og:description", "dc.description")
    return _first([tagged, _name(declared.work.get("description"))])


def author_of(declared: Declared, passages: Sequence[Passage]) -> str | None:
    tagged = (
        "; ".join(dict.fromkeys(filter(None, declared.tags.get(name, ()))))
        for name in ("citation_author", "dc.creator", "author", "article:author")
    )
    bylines = (match[1] for passage in _opening(passages) if (match := _BYLINE.match(passage.text)))
    names = [_name(declared.work.get("author")), *tagged, *bylines]
    return _first(name.removeprefix("By ") for name in names if name and "://" not in name)


def publisher_of(declared: Declared) -> str | None:
    tagged = declared.tag("citation_publisher", "dc.publisher", "og:site_name", "citation_journal_title")
    return _first([_name(declared.work.get("publisher")), tagged])


def published_of(declared: Declared, passages: Sequence[Passage]) -> str | None:
    """From a tag that names the date of publication, else from a dateline among the opening `passages`."""
    stated = [_name(declared.work.get("datePublished")), *(declared.tag(name) for name in _DATE_TAGS)]
    opening = _opening(passages)
    for passage, following in zip(opening, [*opening[1:], None], strict=False):
        if label := _PUBLISHED.search(f"{passage.text} "):
            shown = passage.text[label.end() :] or (following.text if following else "")
            stated += [declared.times.get(shown), shown]
    for passage in _beside_title(passages):
        if len(passage.text) < 100:
            # A date that stands alone under the title, or beside a byline, is the dateline.
            parts = re.split(r" [|·•–—] ", passage.text)
            stated += [declared.times.get(part) or date_alone(part) for part in parts]
    masthead = [cell for row in takewhile(lambda p: p.cells, passages[:2]) for cell in row.text.split(" | ")]
    if masthead and is_legal(passages):
        # An official journal heads each act with the date of its issue.
        stated += [cell for cell in masthead if re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", cell)]
    return _first(date_at_start(text) for text in stated if text)


def _title_position(passages: Sequence[Passage]) -> int:
    first_heading = next((i for i, passage in enumerate(passages[:3]) if passage.level), 0)
    return next((i for i, passage in enumerate(passages) if passage.level == 1), first_heading)


def _beside_title(passages: Sequence[Passage]) -> list[Passage]:
    """The lines under the title, up to the first sentence, section, table or label such as "Deadline:"."""
    following = passages[_title_position(passages) + 1 :][:3]
    return list(takewhile(lambda p: not (p.level or p.cells or p.text.endswith((".", ":"))), following))


def _opening(passages: Sequence[Passage]) -> list[Passage]:
    start = _title_position(passages)
    near = passages[max(0, start - 1) : start + OPENING_PASSAGES]
    return [passage for passage in near if len(passage.text) < 160 and not passage.is_mostly_links]


def _name_of_act(passages: Sequence[Passage]) -> str | None:
    """Official journals print a name over several lines: its kind and number, its date, its subject."""
    lines = [passage.text for passage in passages[: OPENING_PASSAGES + 2] if not passage.cells]
    for i, line in enumerate(lines):
        if re.match(r"[^\W\d]{4,}", line) and line.split()[0].isupper() and len(line.split()) > 3:
            end = i + 1
            while end < min(len(lines), i + 3) and (lines[end][0].islower() or lines[end].isupper()):
                end += 1
            # "Proposal for a" must not be lost from the name of what is not yet law.
            lead_in = i > 0 and len(lines[i - 1]) < 40 and lines[i - 1].split()[-1].isalpha()
            return " ".join(lines[i - (lead_in and lines[i - 1].split()[-1].islower()) : end])
    return None


def _work_in(scripts: Iterable[str]) -> dict[str, Any]:
    records: list[dict[str, Any]] = []
    for script in scripts:
        try:
            data = json.loads(script, strict=False)
        except (ValueError, RecursionError):
            continue
        for record in _records(data):
            records += [record, *_records(record.get("@graph")), *_records(record.get("mainEntity"))]
    works = [record for record in records if _WORK_TYPE.search(str(record.get("@type")))]
    pages = [record for record in records if "WebPage" in str(record.get("@type"))]
    work = next(iter(works + pages), {})
    named = {str(record["@id"]): record for record in records if "@id" in record and "name" in record}
    for role in ("author", "publisher"):
        if parties := _records(work.get(role)):
            work[role] = [named.get(str(party.get("@id")), party) for party in parties]
    return work


def _records(value: object) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _name(value: object) -> str | None:
    """A JSON-LD value as text: a string, a record with a name, or a list of either."""
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") or item.get("@value") if isinstance(item, dict) else item for item in items)
    return "; ".join(tidy(html.unescape(name)) for name in names if isinstance(name, str)) or None


def _first(values: Iterable[str | None]) -> str | None:
    return next((value[:MAX_FIELD_CHARS] for value in values if value), None)
