"""The United States Federal Register: rules, proposed rules, notices and presidential documents."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from crawler.search.client import SearchClient, json_of
from crawler.search.provider import Hit, Query, TimeFilter, dig, hits, records, untagged
from crawler.search.wording import by_keywords

INTERVAL_SECONDS = 0.2
_ADDRESSES = ("body_html_url", "raw_text_url", "pdf_url", "html_url")
"""Best first. The pages made for people turn crawlers away."""


@dataclass(frozen=True, slots=True)
class FederalRegister:
    endpoint: str = "https://www.federalregister.gov/api/v1/documents.json"
    time_filter: ClassVar[TimeFilter] = "dates"

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        return await by_keywords(query.text, partial(self._ask, client, query))

    async def _ask(self, client: SearchClient, query: Query, keywords: list[str]) -> list[Hit]:
        params = {
            "conditions[term]": " ".join(keywords),
            "order": "relevance",
            "per_page": str(max(2, query.count)),  # It takes 1 for 20.
            "fields[]": ["title", "abstract", *_ADDRESSES],
        }
        for bound, day in (("gte", query.first_day), ("lte", query.until)):
            if day:
                params[f"conditions[publication_date][{bound}]"] = day.isoformat()
        reply = json_of(await client.request("GET", self.endpoint, INTERVAL_SECONDS, params=params))
        if dig(reply, "count") == 0:
            return []
        return hits(
            (next(filter(None, map(r.get, _ADDRESSES)), None), r.get("title"), untagged(r.get("abstract")))
            for r in records(dig(reply, "results"))
        )
