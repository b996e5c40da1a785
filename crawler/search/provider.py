"""What a search provider is asked, and what it answers."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, ClassVar, Literal, Protocol

from crawler import urls
from crawler.errors import SearchError
from crawler.search.client import SearchClient

Period = Literal["all", "day", "week", "month", "year"]
TimeFilter = Literal["dates", "periods", "none"]
"""The finest limit on time that a service takes."""

MAX_TITLE_CHARS = 300
MAX_SNIPPET_CHARS = 500

_DAYS: dict[Period, int] = {"day": 1, "week": 7, "month": 30, "year": 365}
_TAG = re.compile(r"</?([A-Za-z][\w:]*)[^<>]*>")


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    count: int = 10
    period: Period = "all"
    since: date | None = None
    until: date | None = None
    include_domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()

    @property
    def first_day(self) -> date | None:
        """`since`, or else the start of the period, for a service that takes only dates."""
        return self.since or (None if self.period == "all" else today() - timedelta(_DAYS[self.period]))

    @property
    def covering_period(self) -> Period:
        """The period, or else the shortest one that reaches back to `since`, for one that takes no dates."""
        if self.period != "all" or self.since is None:
            return self.period
        age = (today() - self.since).days
        return next((period for period, days in _DAYS.items() if age < days), "all")


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str
    snippet: str = ""


class Provider(Protocol):
    time_filter: ClassVar[TimeFilter]

    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        """The results, best first. Raises `SearchError` for anything but a real answer."""
        ...


def today() -> date:
    return datetime.now(UTC).date()


def hits(rows: Iterable[tuple[object, object, object]]) -> list[Hit]:
    """Hits from (url, title, snippet) as a service sent them. Rows with no web address are left out."""
    return [
        Hit(url, _line(title or url, MAX_TITLE_CHARS) or url, _line(snippet, MAX_SNIPPET_CHARS))
        for address, title, snippet in rows
        if isinstance(address, str) and (url := urls.resolve(_whole(address)))
        if len(url) <= urls.MAX_URL_CHARS
    ]


def dig(value: Any, *path: str) -> Any:
    """What lies under these keys of a reply, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def records(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list):
        raise SearchError("its reply holds no list of results")
    return [record for record in value if isinstance(record, dict)]


def untagged(value: object) -> str:
    """The text of a field that a service writes in HTML."""
    if not isinstance(value, str):
        return ""
    return html.unescape(_TAG.sub(lambda tag: " " * tag[1].endswith(("title", ":p", "br")), value))


def _whole(text: str) -> str:
    """JSON can hold half of a surrogate pair, which no UTF-8 file or reply can."""
    return text.encode(errors="ignore").decode()


def _line(value: object, max_chars: int) -> str:
    line = " ".join(_whole(value).split()) if isinstance(value, str) else ""
    return line if len(line) <= max_chars else line[:max_chars].rsplit(" ", 1)[0] + " …"
