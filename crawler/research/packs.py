"""Builds a source pack, and adds a source to one."""

import uuid
from collections.abc import Iterable, Sequence

import anyio
from anyio.to_thread import run_sync

from crawler import urls
from crawler.errors import CitecrawlError
from crawler.evidence.claims import MAX_COMPARED_FACTS
from crawler.evidence.facts import find_facts
from crawler.evidence.rules import RULES
from crawler.model import Budget, Lead, Page, Request, Verdict, now
from crawler.reader import Reader
from crawler.research.gather import OFF_TOPIC, Gathered, address_key, gather
from crawler.research.judges import judge_for, reading_seconds
from crawler.research.pack_content import best_pages, coverage_of, sources_of
from crawler.research.request import checked_query
from crawler.search.engine import Search
from crawler.search.provider import Query
from crawler.settings import Settings
from crawler.store.pack_format import Pack, PackSource, items_of, text_of
from crawler.store.packs import Json, PackStore

SEARCH_SECONDS = 20
MAX_RESULTS = 60
LINKED_SOURCES = 3

_NO_SOURCE = "The pack has no source with a fact that bears on its query."
_ONE_PUBLISHER = "All facts come from one publisher, so none is confirmed by another."
_METHOD = "Method of the coverage map: "


async def build_pack(search: Search, reader: Reader, query: str, max_sources: int | None, deep: bool) -> Pack:
    query, settings = checked_query(query), reader.settings
    wanted = max_sources or settings.max_sources_per_pack
    reader.check()
    started = anyio.current_time()
    # Some results will be unreadable or beside the point, and the rest should leave a choice.
    count = min(MAX_RESULTS, 2 * wanted + 4)
    results = await search.find([Query(query, count)], seconds=SEARCH_SECONDS)
    budget = Budget(
        max_depth=2 if deep else 0,
        max_findings=count + 2 * wanted,
        max_pages=count + 4 * wanted,
        seconds=reading_seconds(settings) - (anyio.current_time() - started),
    )
    seeds = [Lead(urls.without_anchor(hit.url)) for hit in results.hits[:count]]
    gathered = await gather(reader, Request(query, budget), seeds)
    gathered.notes.extend([*results.notes, *([] if seeds else ["Search found nothing."])])
    return await run_sync(_create, settings, query, gathered, wanted)


async def add_source(reader: Reader, pack_id: str, url: str, deep: bool) -> tuple[Pack, str]:
    """The pack, and a sentence on what was done. Raises if the page can't be read, having noted that in the pack."""
    url, settings = urls.without_anchor(urls.require(url)), reader.settings
    store = PackStore(settings.packs_folder)
    query = (await run_sync(store.get, pack_id)).query
    reader.check()
    budget = Budget(max_depth=int(deep), max_branching=2 * LINKED_SOURCES, seconds=reading_seconds(settings))
    gathered = await gather(reader, Request(query, budget), [Lead(url, given=True)], fresh=True)
    said: list[str] = []
    pack = await run_sync(store.update, pack_id, lambda data: _added(data, url, gathered, settings, said))
    if url not in gathered.pages:
        raise CitecrawlError(f"{' '.join(said)} The pack's limitations now say so; try another address.")
    return pack, " ".join(said)


def _create(settings: Settings, query: str, gathered: Gathered, wanted: int) -> Pack:
    judge = judge_for(settings)  # For the coverage map only: a model has time for one pass.
    found = gathered.findings()
    pages, scores = {n: f.page for n, f in enumerate(found)}, {n: f.score for n, f in enumerate(found)}
    facts = find_facts([query], pages)
    telling = {fact.source for fact in facts}
    chosen = {n: pages[n] for n in best_pages(scores, pages, facts, wanted, RULES)}
    sources = sources_of(query, chosen, [fact for fact in facts if fact.source in chosen], [], RULES)
    notes = gathered.left_out()
    notes += [
        f"{p.final_url} was left out: no sentence in it both bears on the query and stands alone."
        for n, p in pages.items()
        if n not in telling
    ]
    if spare := len(telling) - len(chosen):
        notes.append(f"Relevant pages left out for the limit of {wanted} sources: {spare}.")
    pack = Pack(
        pack_id=str(uuid.uuid4()),
        query=query,
        created_at=now(),
        sources=sources,
        coverage_map=coverage_of(query, sources, judge),
        limitations=[*notes, *_gaps(chosen.values()), *gathered.notes, *_standing(sources, judge.method)],
    )
    PackStore(settings.packs_folder).create(pack)
    return pack


def _added(data: Json, url: str, gathered: Gathered, settings: Settings, said: list[str]) -> Json:
    """The pack's JSON with the page in it. `said` gets a sentence for each thing done."""
    notes = gathered.left_out(but=url)
    given = gathered.pages.get(url)
    if given is None:
        said += gathered.left_out()
        return data | {"limitations": [*_kept_notes(data, set(said)), *said]}
    judge, query = judge_for(settings), text_of(data.get("query"))
    entries = items_of(data.get("sources"))
    known = [PackSource.model_validate(entry) for entry in entries]
    keys = [address_key(source.url) for source in known]
    own = {urls.key(url), urls.key(given.final_url)}
    linked = [f.page for f in gathered.findings() if urls.key(f.page.final_url) not in {*own, *keys}][
        :LINKED_SOURCES
    ]
    pages = dict(enumerate([given, *linked]))
    facts = find_facts([query] if query.strip() else [], pages)
    if query.strip() and gathered.visits[0].verdict is Verdict.BELOW_THRESHOLD:
        facts = [fact for fact in facts if fact.source]
    pages = {n: page for n, page in pages.items() if n == 0 or any(fact.source == n for fact in facts)}
    staying = [source for source, key in zip(known, keys, strict=True) if key not in own]
    first, *rest = sources_of(query, pages, facts, staying, RULES)
    places = [place for place, key in enumerate(keys) if key in own]
    entries = _with_source(entries, places, first) + [source.model_dump() for source in rest]
    said += [f"{'Replaced' if places else 'Added'} {first.url}."]
    said += [f"Added {source.url}, to which it links." for source in rest]
    if not first.facts:
        notes.append(f"{first.url} gave no facts: {OFF_TOPIC}")
        said.append(f"It gave no facts: {OFF_TOPIC}")
    sources = [PackSource.model_validate(entry) for entry in entries]
    before = {text_of(c.get("claim")): c for c in items_of(data.get("coverage_map")) if isinstance(c, dict)}
    notes += [*_gaps(pages.values()), *gathered.notes, *_standing(sources, judge.method)]
    read = own | {urls.key(address) for page in pages.values() for address in (page.url, page.final_url)}
    return data | {
        "sources": entries,
        "coverage_map": [
            before.get(c.claim, {}) | c.model_dump() for c in coverage_of(query, sources, judge)
        ],
        "limitations": [*(n for n in _kept_notes(data, set(notes)) if not _is_outdated(n, read)), *notes],
    }


def _with_source(entries: list[object], places: Sequence[int], source: PackSource) -> list[object]:
    """`source` at the first of `places`, with the fields that other tools gave those entries, or else last."""
    merged: Json = {}
    for place in places:
        merged |= entry if isinstance(entry := entries[place], dict) else {}
    rest = [entry for place, entry in enumerate(entries) if place not in places]
    rest.insert(places[0] if places else len(rest), merged | source.model_dump())
    return rest


def _kept_notes(data: Json, new: set[str]) -> list[object]:
    return [note for note in items_of(data.get("limitations")) if text_of(note) not in new]


def _is_outdated(note: object, read: set[str]) -> bool:
    """Whether it is one of ours on the pack as a whole, or on a page that has now been read."""
    text = text_of(note)
    address, _, rest = text.partition(" ")
    on_page = rest.startswith(("was not read (", "was left out: ", "gave no facts: ", "is incomplete. "))
    return text.startswith((_NO_SOURCE, _ONE_PUBLISHER, _METHOD)) or (
        on_page and address_key(address) in read
    )


def _gaps(pages: Iterable[Page]) -> list[str]:
    return [f"{page.final_url} is incomplete. {gap}" for page in pages for gap in page.gaps]


def _standing(sources: Sequence[PackSource], method: str) -> list[str]:
    publishers = {urls.publisher(urls.resolve(s.url) or "") or s.domain for s in sources if s.facts}
    if len(publishers) < 2:
        return [_ONE_PUBLISHER if publishers else _NO_SOURCE]
    many = sum(len(source.facts) for source in sources) > MAX_COMPARED_FACTS
    method += f", on the best {MAX_COMPARED_FACTS} facts only" * many
    return [
        f"{_METHOD}{method}. An isolated claim is one for which it found no match; a paraphrase can be missed."
    ]
