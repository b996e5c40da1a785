"""Wikipedia, in the language of the question. Its references lead on to primary documents."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar
from urllib.parse import quote

from crawler import urls
from crawler.errors import SearchError
from crawler.search.client import SearchClient, json_of
from crawler.search.provider import Hit, Query, TimeFilter, dig, hits, records, untagged
from crawler.search.wording import by_keywords, language_of

INTERVAL_SECONDS = 6.0
"""It allows ten requests a minute from a client that gives no contact address."""


@dataclass(frozen=True, slots=True)
class Wikipedia:
    endpoint: str = "https://{language}.wikipedia.org/w/api.php"
    time_filter: ClassVar[TimeFilter] = "none"

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        return await by_keywords(query.text, partial(self._ask, client, query))

    async def _ask(self, client: SearchClient, query: Query, keywords: list[str]) -> list[Hit]:
        endpoint = self.endpoint.format(language=language_of(query.text))
        params = {
            "action": "query",
            "list": "search",
            "srsearch": " ".join(keywords),
            "srlimit": str(query.count),
            "format": "json",
        }
        reply = json_of(await client.request("GET", endpoint, INTERVAL_SECONDS, params=params))
        if dig(reply, "error"):
            raise SearchError("its reply reports an error")
        return hits(
            (f"{urls.origin(endpoint)}/wiki/{_path(title)}", title, untagged(r.get("snippet")))
            for r in records(dig(reply, "query", "search"))
            if isinstance(title := r.get("title"), str)
        )


def _path(title: str) -> str:
    return quote(title.replace(" ", "_"), safe="/:(),", errors="ignore")
