"""Finds the JSON-LD record that is about the page itself, among those about its site and its neighbours."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from crawler.extract.passages import tidy

Record = dict[str, Any]

_WORK_TYPE = re.compile(r"Article|Posting|Report|Legislation|Dataset|Book|Thesis|Document|CreativeWork")
_WRAPPING = re.compile(
    r"\A\s*(?://|/\*)?\s*<!(?:\[CDATA\[|--)(?:\s*\*/)?|(?://|/\*)?\s*(?:\]\]|--)>[\s*/]*\Z"
)


def records_in(scripts: Iterable[str]) -> list[Record]:
    records: list[Record] = []
    for script in scripts:
        try:
            data = json.loads(_WRAPPING.sub("", script).strip().rstrip(";"), strict=False)
        except (ValueError, RecursionError):
            continue
        for top in records_of(data):
            for record in (top, *records_of(top.get("@graph"))):
                records += [record, *records_of(record.get("mainEntity"))]
    return records


def own_records(records: Sequence[Record], titles: str) -> tuple[Record, Record]:
    """The records of the page's article and of the page, each empty if there is none."""
    works = [record for record in records if _WORK_TYPE.search(str(record.get("@type")))]
    names = [(name_of(work.get("headline") or work.get("name")) or "").casefold() for work in works]
    if len(set(filter(None, names))) > 1:
        # Several works are a list of stories. At most the one that the page is named after is its own.
        works = [work for work, name in zip(works, names, strict=True) if name and name in titles.casefold()]
    page = next((record for record in records if any(t.endswith("Page") for t in types_of(record))), {})
    work = dict(works[0] if works else page)
    named = {str(record["@id"]): record for record in records if "@id" in record and "name" in record}
    for role in ("author", "publisher"):
        if parties := work.get(role):
            work[role] = [
                named.get(str(party.get("@id")), party) if isinstance(party, dict) else party
                for party in _listed(parties)
            ]
    return work, page


def is_not_free(record: Record) -> bool:
    parts = (record, *records_of(record.get("hasPart")))
    return any(str(part.get("isAccessibleForFree")).lower().endswith("false") for part in parts)


def types_of(record: Record) -> list[str]:
    """Without the vocabulary's address or prefix."""
    types = (name for name in _listed(record.get("@type")) if isinstance(name, str))
    return [short for name in types if (short := tidy(re.split(r"[/:#]", name)[-1]))]


def records_of(value: object) -> list[Record]:
    return [item for item in _listed(value) if isinstance(item, dict)]


def name_of(value: object) -> str | None:
    """A value as text: a string, a record with a name, or a list of either."""
    names = (_record_name(item) if isinstance(item, dict) else item for item in _listed(value))
    tidied = (tidy(html.unescape(name)) for name in names if isinstance(name, str))
    return "; ".join(dict.fromkeys(filter(None, tidied))) or None


def _record_name(record: Record) -> object:
    parts = (part for key in ("givenName", "familyName") if isinstance(part := record.get(key), str))
    return record.get("name") or record.get("@value") or record.get("value") or " ".join(parts)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
