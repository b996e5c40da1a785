"""The Tavily search API."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from crawler.errors import SearchError
from crawler.search.client import SearchClient, header_key, json_of
from crawler.search.provider import Hit, Query, TimeFilter, dig, hits, records
from crawler.search.wording import clipped

KEY_SETTING = "CITECRAWL_TAVILY_API_KEY"
MAX_QUERY_CHARS = 400
MAX_RESULTS = 20
INTERVAL_SECONDS = 0.6


@dataclass(frozen=True, slots=True)
class Tavily:
    key: str = field(repr=False)
    endpoint: str = "https://api.tavily.com/search"
    time_filter: ClassVar[TimeFilter] = "dates"

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        by_dates = query.since or query.until
        fields = {
            "query": clipped(query.text, MAX_QUERY_CHARS),
            "max_results": min(query.count, MAX_RESULTS),
            "search_depth": "basic",
            "time_range": not by_dates and query.period != "all" and query.period,
            "start_date": by_dates and query.first_day and query.first_day.isoformat(),
            "end_date": query.until and query.until.isoformat(),
            "include_domains": query.include_domains,
            "exclude_domains": query.exclude_domains,
        }
        response = await client.request(
            "POST",
            self.endpoint,
            INTERVAL_SECONDS,
            json={name: value for name, value in fields.items() if value},
            headers={"Authorization": f"Bearer {header_key(self.key, KEY_SETTING)}"},
        )
        if response.status_code in (401, 403):
            raise SearchError(f"it does not accept the key in {KEY_SETTING}")
        if response.status_code in (432, 433):
            raise SearchError(f"the key's plan has reached its limit ({response.status_code})")
        return parse(json_of(response))


def parse(reply: Any) -> list[Hit]:
    return hits((r.get("url"), r.get("title"), r.get("content")) for r in records(dig(reply, "results")))
