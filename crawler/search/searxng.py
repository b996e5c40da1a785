"""A SearXNG instance, through its JSON format."""

from dataclasses import dataclass
from typing import Any, ClassVar

from crawler.errors import SearchError
from crawler.search.client import SearchClient, json_of
from crawler.search.provider import Hit, Query, TimeFilter, hits
from crawler.search.wording import for_web_engine

MAX_QUERY_CHARS = 499
MAX_RESULT_PAGES = 3


@dataclass(frozen=True, slots=True)
class Searxng:
    base_url: str
    time_filter: ClassVar[TimeFilter] = "periods"

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        found = await self._page(client, query, 1)
        for number in range(2, MAX_RESULT_PAGES + 1):
            if not 0 < len(found) < query.count:
                break
            try:
                more = [hit for hit in await self._page(client, query, number) if hit not in found]
            except SearchError:  # The results so far are a real answer.
                break
            if not more:
                break
            found += more
        return found

    async def _page(self, client: SearchClient, query: Query, number: int) -> list[Hit]:
        params = {"q": for_web_engine(query, MAX_QUERY_CHARS), "format": "json", "pageno": str(number)}
        if query.covering_period != "all":
            params["time_range"] = query.covering_period
        endpoint = self.base_url.rstrip("/").removesuffix("/search") + "/search"
        response = await client.request("GET", endpoint, params=params)
        if response.status_code == 403:
            raise SearchError("it answered 403, as it does until `json` is added to its `search.formats`")
        return parse(json_of(response))


def parse(reply: Any) -> list[Hit]:
    results = reply.get("results") if isinstance(reply, dict) else None
    if not isinstance(results, list):
        raise SearchError("its reply holds no list of results")
    if not results and reply.get("unresponsive_engines"):
        raise SearchError("it found nothing because its engines did not answer")
    return hits((r.get("url"), r.get("title"), r.get("content")) for r in results if isinstance(r, dict))
