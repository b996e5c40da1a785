"""Crossref: journal articles, books and reports that have a DOI."""

from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import quote

from crawler.search.client import SearchClient, json_of
from crawler.search.provider import Hit, Query, TimeFilter, dig, hits, records, untagged
from crawler.search.wording import keywords

INTERVAL_SECONDS = 1.0
MAX_KEYWORDS = 20


@dataclass(frozen=True, slots=True)
class Crossref:
    endpoint: str = "https://api.crossref.org/works"
    time_filter: ClassVar[TimeFilter] = "dates"

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        params = {
            "query": " ".join(keywords(query.text, MAX_KEYWORDS)),
            "rows": str(query.count),
            "select": "DOI,title,abstract",
        }
        days = (("from", query.first_day), ("until", query.until))
        if bounds := [f"{name}-pub-date:{day}" for name, day in days if day]:
            params["filter"] = ",".join(bounds)
        reply = json_of(await client.request("GET", self.endpoint, INTERVAL_SECONDS, params=params))
        return hits(
            (
                f"https://doi.org/{quote(doi, errors='ignore')}",
                _title(r.get("title")),
                untagged(r.get("abstract")),
            )
            for r in records(dig(reply, "message", "items"))
            if isinstance(doi := r.get("DOI"), str)
        )


def _title(titles: object) -> str:
    return untagged(titles[0] if isinstance(titles, list) and titles else titles)
