"""Chooses the providers, falls back down the list, and merges what they find."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from crawler import urls
from crawler.errors import SearchError, UsageError
from crawler.search.client import SearchClient
from crawler.search.duckduckgo import DuckDuckGo
from crawler.search.provider import Hit, Provider, Query
from crawler.search.searxng import Searxng
from crawler.settings import Settings
from crawler.tasks import task_group

_FUSION_OFFSET = 60
"""The usual constant of reciprocal rank fusion."""


@dataclass(frozen=True, slots=True)
class Results:
    hits: tuple[Hit, ...]
    notes: tuple[str, ...]
    """A sentence for each provider that failed."""


def providers_for(settings: Settings) -> dict[str, Provider | str]:
    """Every provider, in the order of preference. A string names the setting that it lacks."""
    return {
        "searxng": Searxng(settings.searxng_url) if settings.searxng_url else "CITECRAWL_SEARXNG_URL",
        "duckduckgo": DuckDuckGo(),
    }


class Search:
    def __init__(
        self, client: SearchClient, providers: dict[str, Provider | str], chosen: Sequence[str]
    ) -> None:
        self._client = client
        self._providers = providers
        self._chosen = chosen

    def plan(self, names: Sequence[str] = ()) -> list[dict[str, Provider]]:
        """Groups of providers to ask together. A group is asked only if all before it failed."""
        if names := names or self._chosen:
            return [{name.lower(): self._named(name.lower()) for name in names}]
        return [
            {name: provider} for name, provider in self._providers.items() if not isinstance(provider, str)
        ]

    async def find(self, queries: Sequence[Query], names: Sequence[str] = ()) -> Results:
        """Raises `SearchError` if no provider answered."""
        failures: dict[str, str] = {}
        for group in self.plan(names):
            if rankings := await self._ask(group, queries, failures):
                notes = tuple(f"Search with {name} failed: {why}." for name, why in sorted(failures.items()))
                return Results(fuse(rankings), notes)
        causes = "; ".join(f"{name}: {why}" for name, why in failures.items())
        raise SearchError(
            f"Search failed ({causes}). Try again, choose another provider with CITECRAWL_SEARCH, "
            "or start from seed URLs."
        )

    async def _ask(
        self, group: dict[str, Provider], queries: Sequence[Query], failures: dict[str, str]
    ) -> list[list[Hit]]:
        answers: dict[str, list[list[Hit]]] = {name: [] for name in group}

        async def ask(name: str) -> None:
            try:
                for query in queries:  # In turn, since services limit parallel requests.
                    answers[name].append((await group[name].search(self._client, query))[: query.count])
            except SearchError as error:
                failures[name] = str(error)

        async with task_group() as tasks:
            for name in group:
                tasks.start_soon(ask, name)
        return [ranking for rankings in answers.values() for ranking in rankings]

    def _named(self, name: str) -> Provider:
        provider = self._providers.get(name)
        if provider is None:
            raise UsageError(f"{name!r} is not a search provider; choose from {', '.join(self._providers)}.")
        if isinstance(provider, str):
            raise UsageError(f"The search provider {name} is not set up; set {provider}.")
        return provider


def fuse(rankings: Sequence[Sequence[Hit]]) -> tuple[Hit, ...]:
    """Reciprocal rank fusion: what several lists place high comes first."""
    first: dict[str, Hit] = {}
    weight: dict[str, float] = defaultdict(float)
    for ranking in rankings:
        for hit in ranking:
            first.setdefault(urls.key(hit.url), hit)
        for rank, key in enumerate(dict.fromkeys(urls.key(hit.url) for hit in ranking), 1):
            weight[key] += 1 / (_FUSION_OFFSET + rank)
    return tuple(first[key] for key in sorted(first, key=lambda key: -weight[key]))
