"""Turns what a user or a model typed into a checked `Request`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from crawler import urls
from crawler.errors import UsageError
from crawler.model import Budget, Request

MAX_QUERY_CHARS = 2000
MAX_SEEDS = 500
MAX_WORDINGS = 10

PRESETS = {
    "quick": Budget(search_results=5, max_depth=1, max_branching=2, max_findings=10),
    "standard": Budget(),
    "deep": Budget(search_results=20, max_depth=3, max_branching=4),
}
_RANGES = {
    "max_depth": (0, 20),
    "max_branching": (0, 1000),
    "max_findings": (1, 10_000),
    "max_pages": (1, 100_000),
    "seconds": (0.1, 86_400),
    "threshold": (0, 1),
}


def checked_query(text: str | None, name: str = "query") -> str:
    # Lone surrogates are how Python hands over arguments that were not in the terminal's encoding.
    if re.search("[\ud800-\udfff]", text or ""):
        raise UsageError(f"The {name} is not valid text; set the terminal to UTF-8 and try again.")
    query = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text or "").split())
    if not query:
        raise UsageError(f"The {name} is empty; say in a few words what you want to find out.")
    if not any(character.isalnum() for character in query):
        raise UsageError(f"The {name} {query[:40]!r} has no words in it; say what you want to find out.")
    if len(query) > MAX_QUERY_CHARS:
        raise UsageError(f"The {name} is longer than {MAX_QUERY_CHARS:,} characters; shorten it.")
    return query


def make_budget(depth: str = "standard", **limits: float | None) -> Budget:
    """A preset, with the single limits that are not None laid over it."""
    if depth not in PRESETS:
        raise UsageError(f"{depth!r} is not a depth; choose from {', '.join(PRESETS)}.")
    chosen = {name: value for name, value in limits.items() if value is not None}
    for name, value in chosen.items():
        low, high = _RANGES[name]
        if not low <= value <= high:
            raise UsageError(f"{name.replace('_', '-')} is {value:g}; it must be from {low:,} to {high:,}.")
    return replace(PRESETS[depth], **chosen)  # type: ignore[arg-type]


def make_request(
    query: str | None,
    budget: Budget,
    *,
    seeds: Iterable[str] = (),
    search: bool = True,
    providers: Iterable[str] = (),
    also: Iterable[str] = (),
    include_domains: Iterable[str] = (),
    exclude_domains: Iterable[str] = (),
    since: str | None = None,
    until: str | None = None,
    save_memory: bool = False,
) -> Request:
    request = Request(
        query=checked_query(query),
        budget=budget,
        seeds=tuple(urls.without_anchor(urls.require(seed)) for seed in seeds),
        search=search,
        providers=listed(providers),
        also=tuple(checked_query(wording, "other wording") for wording in also),
        include_domains=tuple(map(_domain, listed(include_domains))),
        exclude_domains=tuple(map(_domain, listed(exclude_domains))),
        since=_date(since, "since"),
        until=_date(until, "until"),
        save_memory=save_memory,
    )
    if not search and not request.seeds:
        raise UsageError("Without search there is nowhere to start; give at least one seed URL.")
    if len(request.seeds) > MAX_SEEDS or len(request.also) > MAX_WORDINGS:
        raise UsageError(
            f"A run takes at most {MAX_SEEDS} seeds and {MAX_WORDINGS} other wordings; give fewer."
        )
    if request.since and request.until and request.since[: len(request.until)] > request.until:
        raise UsageError(f"since ({since}) is later than until ({until}); swap them.")
    return request


def listed(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(part.strip() for value in values for part in value.split(",") if part.strip())


def _domain(text: str) -> str:
    url = urls.resolve(text if "://" in text else f"http://{text.lstrip('*.')}")
    if url is None:
        raise UsageError(f"{text!r} is not a domain; write it like europa.eu")
    return urls.host(url).removeprefix("www.")


def _date(text: str | None, name: str) -> str | None:
    if not text:
        return None
    match = re.fullmatch(r"([0-9]{4})(?:-([0-9]{2})(?:-([0-9]{2}))?)?", text.strip())
    try:
        if match and date(*(int(part or 1) for part in match.groups())):
            return match[0]
    except ValueError:
        pass
    raise UsageError(f"{name} is {text!r}, which is not a date; write it like 2025, 2025-03 or 2025-03-04.")
