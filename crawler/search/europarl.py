"""Texts adopted by the European Parliament, from its open data service."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from crawler import urls
from crawler.errors import SearchError
from crawler.search.client import SearchClient, json_of
from crawler.search.provider import Hit, Query, TimeFilter, dig, hits, records
from crawler.search.wording import by_keywords, language_of

INTERVAL_SECONDS = 0.6
_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "pl", "sv")
_FORMATS = ("pdf", "docx", "html", "xhtml")


@dataclass(frozen=True, slots=True)
class Europarl:
    endpoint: str = "https://data.europarl.europa.eu/api/v2/adopted-texts"
    time_filter: ClassVar[TimeFilter] = "none"

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        return await by_keywords(query.text, partial(self._ask, client, query))

    async def _ask(self, client: SearchClient, query: Query, keywords: list[str]) -> list[Hit]:
        language = code if (code := language_of(query.text)) in _LANGUAGES else "en"
        params = {
            "text": " ".join(keywords),
            "search-language": language,
            "limit": str(query.count),
            "offset": "0",
            "format": "application/ld+json",
        }
        response = await client.request("GET", self.endpoint, INTERVAL_SECONDS, params=params)
        if response.status_code == 204:
            return []
        reply = json_of(response)
        if dig(reply, "error") and not dig(reply, "data"):
            raise SearchError("its reply reports an error")
        works = records(dig(reply, "data"))
        found = hits(self._row(work, language) for work in works)
        if works and not found:
            raise SearchError("none of its results has a file that can be read")
        return found

    def _row(self, work: dict[str, Any], language: str) -> tuple[object, object, object]:
        """The file in the question's language, or else in English, or else in any."""
        files = [
            (path, expression)
            for expression in _listed(work.get("is_realized_by"))
            for manifestation in _listed(dig(expression, "is_embodied_by"))
            for kind in _FORMATS
            if isinstance(path := dig(manifestation, "is_exemplified_by"), str) and path.endswith(f".{kind}")
        ]
        if not files:
            return None, None, None

        def rank(file: tuple[str, Any]) -> tuple[bool, bool, int]:
            stem, _, kind = file[0].rpartition(".")
            return stem[-2:].lower() != language, stem[-2:].lower() != "en", _FORMATS.index(kind)

        path, expression = min(files, key=rank)
        places = (work.get("title_dcterms"), dig(expression, "title"), work.get("title"))
        titles = (dig(place, code) for code in (language, "en") for place in places)
        about = [
            value for name in ("identifier", "document_date") if isinstance(value := work.get(name), str)
        ]
        return (
            urls.resolve(path, urls.origin(self.endpoint)),
            next(filter(None, titles), None),
            ", ".join(about),
        )


def _listed(value: Any) -> list[Any]:
    """JSON-LD writes a list of one without its brackets."""
    return value if isinstance(value, list) else [value]
