"""GOV.UK: the United Kingdom government's guidance, policy papers and statistics."""

from dataclasses import dataclass
from typing import ClassVar

from crawler import urls
from crawler.search.client import SearchClient, json_of
from crawler.search.provider import Hit, Query, TimeFilter, dig, hits, records
from crawler.search.wording import keywords

INTERVAL_SECONDS = 0.1
MAX_KEYWORDS = 20


@dataclass(frozen=True, slots=True)
class GovUk:
    endpoint: str = "https://www.gov.uk/api/search.json"
    time_filter: ClassVar[TimeFilter] = "dates"

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        params = {
            "q": " ".join(keywords(query.text, MAX_KEYWORDS)),
            "count": str(query.count),
            "fields": "title,description,link",
        }
        if bounds := [
            f"{name}:{day}" for name, day in (("from", query.first_day), ("to", query.until)) if day
        ]:
            params["filter_public_timestamp"] = ",".join(bounds)
        reply = json_of(await client.request("GET", self.endpoint, INTERVAL_SECONDS, params=params))
        return hits(
            (urls.resolve(link, self.endpoint), r.get("title"), r.get("description"))
            for r in records(dig(reply, "results"))
            if isinstance(link := r.get("link"), str) and link
        )
