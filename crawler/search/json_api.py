"""Any search API that takes `q=` and answers with a JSON list of results."""

import re
from dataclasses import dataclass, field
from typing import Any, ClassVar
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from crawler.errors import SearchError
from crawler.search.client import SearchClient, json_of
from crawler.search.provider import Hit, Query, TimeFilter, dig, hits, records, untagged

MIN_KEY_CHARS = 8

_LISTS = "results items organic_results organic web.results webPages.value data.results data hits.hits hits"
_URLS = ("url", "link", "href", "uri")
_TITLES = ("title", "name", "heading")
_SNIPPETS = ("snippet", "description", "content", "summary", "body", "text")
_COUNTS = ("searchInformation.totalResults", "total", "count", "total_results")
_KEY_NAME = re.compile(r"key|token|secret|auth|passw", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class JsonApi:
    endpoint: str = field(repr=False)
    """Its query is kept, and may hold a key."""
    time_filter: ClassVar[TimeFilter] = "none"

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        address = urlsplit(self.endpoint.strip())
        own = [pair for pair in address.query.split("&") if pair and pair.partition("=")[0] != "q"]
        url = address._replace(query="&".join([*own, urlencode({"q": query.text})])).geturl()
        response = await client.request("GET", url, headers={"Accept": "application/json"})
        if response.status_code in (401, 403):
            raise SearchError(
                f"it answered {response.status_code}; check the key in CITECRAWL_SEARCH_API_URL"
            )
        keys = [
            v for name, v in parse_qsl(address.query) if _KEY_NAME.search(name) and len(v) >= MIN_KEY_CHARS
        ]
        # A result that echoes the key, as a link to the next page does, would be stored and shown.
        return [
            hit
            for hit in parse(json_of(response))
            if not any(key in f"{unquote(hit.url)} {hit.title} {hit.snippet}" for key in keys)
        ]


def parse(reply: Any) -> list[Hit]:
    places = [reply, *(dig(reply, *path.split(".")) for path in _LISTS.split())]
    listed = next((place for place in places if isinstance(place, list)), None)
    if not listed and (dig(reply, "error") or dig(reply, "errors")):
        raise SearchError("its reply reports an error")
    if listed is None and any(dig(reply, *path.split(".")) in (0, "0") for path in _COUNTS):
        return []
    rows = [source if isinstance(source := row.get("_source"), dict) else row for row in records(listed)]
    found = hits(
        (_first(r, _URLS), untagged(_first(r, _TITLES)), untagged(_first(r, _SNIPPETS))) for r in rows
    )
    if listed and not found:
        raise SearchError(f"none of its results has a web address under {', '.join(_URLS)}")
    return found


def _first(row: dict[str, Any], names: tuple[str, ...]) -> str | None:
    return next((value for name in names if isinstance(value := row.get(name), str) and value), None)
