"""What a search provider is asked, and what it answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Protocol

from crawler import urls
from crawler.search.client import SearchClient

Period = Literal["all", "day", "week", "month", "year"]


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    count: int = 10
    period: Period = "all"


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str
    snippet: str = ""


class Provider(Protocol):
    async def search(self, client: SearchClient, query: Query) -> list[Hit]:
        """The results, best first. Raises `SearchError` for anything but a real answer."""
        ...


def hits(rows: Iterable[tuple[object, object, object]]) -> list[Hit]:
    """Hits from (url, title, snippet) as a service sent them. Rows with no web address are left out."""
    return [
        Hit(url, _line(title) or url, _line(snippet))
        for address, title, snippet in rows
        if isinstance(address, str) and (url := urls.resolve(address))
    ]


def without_operators(text: str) -> str:
    """Engines take a word that starts with one of these for a command: another engine, a language, a jump."""
    return " ".join(word for written in text.split() if (word := written.lstrip("!\\:<")))


def _line(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""
