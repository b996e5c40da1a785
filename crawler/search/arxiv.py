"""arXiv's preprints, through its Atom API."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import ClassVar

from lxml import etree

from crawler.errors import SearchError
from crawler.search.client import SearchClient, check_status
from crawler.search.provider import Hit, Query, TimeFilter, hits, today
from crawler.search.wording import by_keywords

INTERVAL_SECONDS = 3.0
_FOUNDED = date(1991, 1, 1)
_ATOM = "{http://www.w3.org/2005/Atom}"


@dataclass(frozen=True, slots=True)
class Arxiv:
    endpoint: str = "https://export.arxiv.org/api/query"
    time_filter: ClassVar[TimeFilter] = "dates"

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        return await by_keywords(query.text, partial(self._ask, client, query))

    async def _ask(self, client: SearchClient, query: Query, keywords: list[str]) -> list[Hit]:
        clauses = [f"all:{word}" for word in keywords]
        if query.first_day or query.until:
            first, last = max(query.first_day or _FOUNDED, _FOUNDED), query.until or today()
            clauses.append(f"submittedDate:[{first:%Y%m%d}0000 TO {last:%Y%m%d}2359]")
        params = {
            "search_query": " AND ".join(clauses),
            "max_results": str(query.count),
            "sortBy": "relevance",
        }
        response = await client.request("GET", self.endpoint, INTERVAL_SECONDS, params=params)
        check_status(response)
        return parse(response.content)


def parse(body: bytes) -> list[Hit]:
    """Each paper's PDF, since its own page holds only the abstract."""
    try:
        feed = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        feed = None
    if feed is None or feed.tag != f"{_ATOM}feed":
        raise SearchError("its reply is not an Atom feed")
    rows = []
    for entry in feed.iterfind(f"{_ATOM}entry"):
        page, pdf = entry.findtext(f"{_ATOM}id") or "", entry.find(f"{_ATOM}link[@title='pdf']")
        if "/api/errors" in page:
            raise SearchError("its reply reports an error")
        address = page if pdf is None else pdf.get("href")
        rows.append((address, entry.findtext(f"{_ATOM}title"), entry.findtext(f"{_ATOM}summary")))
    return hits(rows)
