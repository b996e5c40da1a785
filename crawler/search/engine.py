"""Chooses the providers, falls back down the list, and merges what they find."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import anyio

from crawler import urls
from crawler.errors import SearchError, UsageError
from crawler.search import brave, tavily
from crawler.search.arxiv import Arxiv
from crawler.search.client import SearchClient
from crawler.search.crossref import Crossref
from crawler.search.duckduckgo import DuckDuckGo
from crawler.search.europarl import Europarl
from crawler.search.federal_register import FederalRegister
from crawler.search.govuk import GovUk
from crawler.search.json_api import JsonApi
from crawler.search.provider import Hit, Provider, Query
from crawler.search.searxng import Searxng
from crawler.search.wikipedia import Wikipedia
from crawler.settings import Settings
from crawler.tasks import task_group

_FUSION_OFFSET = 60
"""The usual constant of reciprocal rank fusion."""
OFFICIAL = ("federal_register", "govuk", "europarl", "arxiv", "crossref", "wikipedia")


@dataclass(frozen=True, slots=True)
class Results:
    hits: tuple[Hit, ...]
    notes: tuple[str, ...]
    """A sentence for each provider that failed, and for each filter that could not be applied."""
    providers: tuple[str, ...] = ()
    """Those that answered."""


def providers_for(settings: Settings) -> dict[str, Provider | str]:
    """Every provider, in the order of preference. A string names the setting that it lacks."""
    brave_key, tavily_key = settings.brave_api_key, settings.tavily_api_key
    return {
        "brave": brave.Brave(brave_key.get_secret_value()) if brave_key else brave.KEY_SETTING,
        "tavily": tavily.Tavily(tavily_key.get_secret_value()) if tavily_key else tavily.KEY_SETTING,
        "searxng": Searxng(settings.searxng_url) if settings.searxng_url else "CITECRAWL_SEARXNG_URL",
        "json": JsonApi(settings.search_api_url) if settings.search_api_url else "CITECRAWL_SEARCH_API_URL",
        "duckduckgo": DuckDuckGo(),
        "federal_register": FederalRegister(),
        "govuk": GovUk(),
        "europarl": Europarl(),
        "arxiv": Arxiv(),
        "crossref": Crossref(),
        "wikipedia": Wikipedia(),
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
        ready = {
            name: provider for name, provider in self._providers.items() if not isinstance(provider, str)
        }
        official = {name: ready.pop(name) for name in OFFICIAL if name in ready}
        return [{name: provider} for name, provider in ready.items()] + ([official] if official else [])

    async def find(
        self, queries: Sequence[Query], names: Sequence[str] = (), seconds: float = math.inf
    ) -> Results:
        """Raises `SearchError` if no provider answered. Within `seconds`, each group gets a turn."""
        failures: dict[str, str] = {}
        groups, deadline = self.plan(names), anyio.current_time() + seconds
        for group in groups:
            share = (deadline - anyio.current_time()) / (1 if group is groups[-1] else 2)
            answers = await self._ask(group, queries, failures, share)
            found = fuse([ranking for rankings in answers.values() for ranking in rankings])
            last_resort = group is not groups[0] and set(group) <= set(OFFICIAL)
            if answers and last_resort and not found:  # That says nothing of what the web holds.
                failures |= dict.fromkeys(answers, "it found nothing")
            elif answers:
                notes = [f"Search with {name} failed: {why}." for name, why in failures.items()]
                if last_resort:
                    notes.append(
                        f"With no web search, only official sources were used: {', '.join(answers)}."
                    )
                notes += _time_notes({name: group[name] for name in answers}, queries[0])
                return Results(found, tuple(notes), tuple(answers))
        causes = "; ".join(f"{name}: {why}" for name, why in failures.items())
        raise SearchError(
            f"Search failed ({causes}). Try again, choose another provider with "
            "CITECRAWL_SEARCH, or start from seed URLs."
        )

    async def _ask(
        self, group: dict[str, Provider], queries: Sequence[Query], failures: dict[str, str], seconds: float
    ) -> dict[str, list[list[Hit]]]:
        """The rankings of each provider that answered."""
        answers: dict[str, list[list[Hit]]] = {name: [] for name in group}
        failed: dict[str, str] = {}

        async def ask(name: str) -> None:
            try:
                with anyio.fail_after(seconds):
                    for query in queries:  # In turn, since services limit parallel requests.
                        answers[name].append((await group[name].search(self._client, query))[: query.count])
            except SearchError as error:
                failed[name] = str(error)
            except TimeoutError:
                failed[name] = "it did not answer in time"

        async with task_group() as tasks:
            for name in group:
                tasks.start_soon(ask, name)
        failures |= {name: failed[name] for name in group if name in failed}
        return {name: rankings for name, rankings in answers.items() if rankings}

    def _named(self, name: str) -> Provider:
        provider = self._providers.get(name)
        if provider is None:
            raise UsageError(f"{name!r} is not a search provider; choose from {', '.join(self._providers)}.")
        if isinstance(provider, str):
            raise UsageError(f"The search provider {name} is not set up; set {provider}.")
        return provider


def _time_notes(providers: dict[str, Provider], query: Query) -> Iterator[str]:
    """Says where a limit on time was not passed on as it was given."""
    by_dates = query.since or query.until
    for name, provider in providers.items():
        if provider.time_filter == "none" and (by_dates or query.period != "all"):
            yield f"Search with {name} has no time filter, so its results may be from any date."
        elif provider.time_filter == "periods" and by_dates:
            period = query.covering_period
            reach = "any date" if period == "all" else f"any time in the past {period}"
            yield f"Search with {name} takes no exact dates, so its results may be from {reach}."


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
