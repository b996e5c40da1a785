"""What a page says about itself, in JSON-LD, meta tags and its opening lines. Nothing is guessed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.dates import date_alone, date_at_start
from crawler.extract.jsonld import Record, is_not_free, name_of, own_records, records_in
from crawler.extract.legal import is_legal
from crawler.extract.passages import Passage, tidy

MAX_FIELD_CHARS = 500
OPENING_PASSAGES = 8

_CELEX = re.compile(r"\b\d{5}[A-Z]{1,2}\d{4}\b")
"""The EU's number for a legal text, which older pages give in place of its name."""
_NUMBERED_ACT = re.compile(r"\D{5,60}\d+/\d+\S* \w")
TITLE_SEPARATOR = re.compile(r" (?:[-|–—·•»/]|::) ")
_FILE_NAME = re.compile(r"\S+\.(xml|html?|docx?|pdf)|untitled( document)?", re.IGNORECASE)
_DATE_TAGS = (
    *("citation_publication_date", "citation_date", "article:published_time", "dc.date.issued", "dc.issued"),
    *("datepublished", "pubdate", "publishdate", "publish-date", "publication_date", "first-published-at"),
    *("citation_online_date", "prism.publicationdate", "og:published_time", "parsely-pub-date"),
)
_VAGUE_DATE_TAGS = ("dc.date", "date")
_MODIFIED_TAGS = ("dc.modified", "dc.date.modified", "article:modified_time", "last-modified", "datemodified")
_OTHER_MATTER = re.compile(r"\b(related|comments?|sidebar|teaser|review)\b", re.IGNORECASE)
_OTHER_DATE = re.compile(
    r"\b(updated?|modified|revised|reviewed|deadline|closes|starts|when)\W*$", re.IGNORECASE
)
_EVENT = re.compile(
    r"\b(venue|location|where|register|registration|agenda|speakers?|tickets)\b", re.IGNORECASE
)
_PUBLISHED = re.compile(
    r"(?:^|[.|·•,–—] )(?:(?:first )?published|posted|issued|released|publication date|date of publication"
    r"|date published|date(?=:)|veröffentlicht|publié|gepubliceerd|publicado|pubblicato)"
    r"(?: on| am| le| op| el| il)?:? ",
    re.IGNORECASE,
)
_PERSON = r"(?:[A-ZÀ-Þ][\w.'’-]* ){1,3}(?:(?:van|von|de|der|den) )*[A-ZÀ-Þ][\w'’-]+"
_AND = r"(?:,? (?:and|und|et|&) |, )"
_BODY = re.compile(
    r"\b(Department|Ministry|Office|Agency|Commi\w+|Council|Institute|Cent(er|re)|Bureau|Administration|Board"
    r"|Authority|Services?|Association|Society|Foundation|University|Affairs|Programme|Organi[sz]ation)\b"
)
_BYLINE = re.compile(
    rf"(?:By|Written by|Authors?:|Von|Par) ({_PERSON}(?:(?:, {_PERSON})*,? (?:and|und|et|&) {_PERSON})?)"
    r"(?:$|,| [|·•–—])"
)


@dataclass(frozen=True, slots=True)
class Declared:
    """The page's machine-readable statements about itself."""

    title: str
    language: str | None
    tags: dict[str, list[str]]
    work: Record
    """The JSON-LD record of the page's own article, else that of the page."""
    page: Record
    item_types: tuple[str, ...]
    """The microdata types of the page or its one article."""
    canonical: str | None
    for_subscribers: bool
    about_event: bool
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
        if not _is_other_matter(node)
    ]
    # Several different dates belong to the several things that the page lists.
    tags["datepublished"] = dated[:1] if len(set(map(date_at_start, dated))) == 1 else []
    title = tree.css_first("title:not(svg title)")
    root = tree.root.attributes if tree.root else {}
    names = [*(tidy(node.text()) for node in tree.css("title, h1")), *tags.get("og:title", ())]
    records = records_in(node.text() for node in tree.css("script[type='application/ld+json']"))
    work, page = own_records(records, " ".join(names))
    items = tree.css(":is(html, body, main)[itemtype], [itemtype]:has(h1)")
    item_types = tuple(tidy(node.attributes["itemtype"] or "").rpartition("/")[2] for node in items)
    canonical = tree.css_first("link[rel~=canonical i][href]")
    kinds = [*(str(record.get("@type")) for record in records), *item_types, *tags.get("og:type", ())]
    return Declared(
        tidy(title.text()) if title else "",
        root.get("lang")
        or root.get("xml:lang")
        or _first(tags.get("dc.language", tags.get("content-language", []))),
        tags,
        work,
        page,
        item_types,
        canonical.attributes["href"] if canonical else None,
        is_not_free(work) or is_not_free(page),
        any("event" in kind.lower() for kind in kinds),
        {tidy(node.text()): node.attributes["datetime"] or "" for node in tree.css("time[datetime]")},
    )


def _is_other_matter(node: LexborNode) -> bool:
    """Whether it stands in a sidebar, a comment or a teaser, and so is about something else."""
    holder = node.parent
    while holder is not None and holder.tag not in ("body", "head", "main"):
        names = f"{holder.attributes.get('class')} {holder.attributes.get('itemtype')}"
        if holder.tag in ("aside", "nav") or _OTHER_MATTER.search(names):
            return holder.css_first("h1") is None
        holder = holder.parent
    return False


def title_of(declared: Declared, passages: Sequence[Passage]) -> str | None:
    """The title without the site's name, where a heading or a tag shows which part that is."""
    stated = _first([declared.tag("citation_title", "og:title"), name_of(declared.work.get("headline"))])
    headings = [passage.text for passage in passages[:OPENING_PASSAGES] if passage.level in (1, 2)]
    site = declared.tag("og:site_name") or name_of(declared.work.get("publisher"))
    titles = [title for title in (declared.title, stated) if title and not _FILE_NAME.fullmatch(title)]
    if titles and _CELEX.search(titles[-1]):
        numbered = (p.text for p in passages[:OPENING_PASSAGES] if _NUMBERED_ACT.match(p.text))
        return _first([_name_of_act(passages), *numbered, titles[-1]])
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
    return _first([tagged, name_of(declared.work.get("description"))])


def author_of(declared: Declared, passages: Sequence[Passage]) -> str | None:
    tagged = (
        "; ".join(dict.fromkeys(filter(None, declared.tags.get(name, ()))))
        for name in ("citation_author", "dc.creator", "author", "article:author")
    )
    bylines = (match[1] for passage in opening_of(passages) if (match := _BYLINE.match(passage.text)))
    names = [name_of(declared.work.get("author")), *tagged, *bylines]
    return _first(_authors(name) for name in names if name and "://" not in name)


def _authors(names: str) -> str:
    """Parts "Ann Reed and Bo Marsh", but neither "Reed, Ann" nor the name of a body."""
    names = re.sub(r"^by:? ", "", names, flags=re.IGNORECASE)
    parts = re.split(_AND, names)
    are_people = all(re.fullmatch(_PERSON, part) for part in parts) and not _BODY.search(names)
    # With one comma and no "and", it may be a surname and given names, or a name and a post.
    return "; ".join(parts) if are_people and (len(parts) > 2 or "," not in names) else names


def publisher_of(declared: Declared, title: str, menus: Sequence[Passage]) -> str | None:
    tagged = declared.tag(
        "citation_publisher",
        "dc.publisher",
        "og:site_name",
        "citation_journal_title",
        "citation_technical_report_institution",
        "citation_dissertation_institution",
    )
    return _first([name_of(declared.work.get("publisher")), tagged, _site_name(declared, title, menus)])


def _site_name(declared: Declared, title: str, menus: Sequence[Passage]) -> str | None:
    """The end of the title tag, if the masthead or the footer bears that name too."""
    rest = (declared.title or "").removeprefix(title)
    name = TITLE_SEPARATOR.split(rest)[-1].strip() if TITLE_SEPARATOR.match(rest) else ""
    return name if name and any(name in passage.text for passage in menus) else None


def published_of(declared: Declared, passages: Sequence[Passage]) -> str | None:
    """From a tag that names the date of publication, else from a dateline among the opening `passages`."""
    stated = [name_of(declared.work.get("datePublished")), *(declared.tag(name) for name in _DATE_TAGS)]
    stated.append(name_of(declared.page.get("datePublished")))
    modified = [name_of(declared.work.get("dateModified")), *map(declared.tag, _MODIFIED_TAGS)]
    other_dates = {date_at_start(text) for text in modified if text}
    unlabelled = [declared.tag(name) for name in _VAGUE_DATE_TAGS]
    opening = opening_of(passages)
    for passage, following in zip(opening, [*opening[1:], None], strict=False):
        if label := _PUBLISHED.search(f"{passage.text} "):
            shown = passage.text[label.end() :] or (following.text if following else "")
            stated += [declared.times.get(shown), shown]
    for passage in _beside_title(passages):
        if _OTHER_DATE.search(passage.text):
            break
        if len(passage.text) < 100:
            # A date that stands alone under the title, or beside a byline, is the dateline.
            parts = re.split(r" [|·•–—] ", passage.text)
            unlabelled += [declared.times.get(part) or date_alone(part) for part in parts]
    if not declared.about_event and not any(_EVENT.match(passage.text) for passage in opening):
        stated += [text for text in unlabelled if text and date_at_start(text) not in other_dates]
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


def opening_of(passages: Sequence[Passage], until_prose: bool = False) -> list[Passage]:
    """The short lines around the title, up to the first link to another story."""
    start = _title_position(passages)
    near = passages[max(0, start - 1) : start + OPENING_PASSAGES]
    if until_prose:
        return list(takewhile(lambda p: len(p.text) < 100 and not p.text.endswith("."), near[start > 0 :]))
    own = [*near[:2], *takewhile(lambda p: not (p.level and p.is_mostly_links), near[2:])]
    return [passage for passage in own if len(passage.text) < 160 and not _is_headline(passage)]


def _is_headline(passage: Passage) -> bool:
    return passage.is_mostly_links and not _BYLINE.match(passage.text)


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


def _first(values: Iterable[str | None]) -> str | None:
    return next((value[:MAX_FIELD_CHARS] for value in values if value), None)
