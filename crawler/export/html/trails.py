"""How each source was reached: trees that lead from search, the seeds and the user to the sources."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from crawler import urls
from crawler.export.html.text import KIND_NAMES
from crawler.model import Page, Verdict, Visit
from crawler.research.report import Source
from crawler.research.run import Run

_ROLES = {
    Verdict.FINDING: "Taken out",
    Verdict.LISTING: "Listing",
    Verdict.BELOW_THRESHOLD: "Not relevant",
    Verdict.DUPLICATE: "Already seen",
    Verdict.FILTERED: "Filtered out",
    Verdict.UNREAD: "Not readable",
}


@dataclass(slots=True)
class Step:
    """An origin, a source, or a page on the way to one."""

    title: str
    role: str = ""
    source: Source | None = None
    onward: list["Step"] = field(default_factory=list)
    passed_over: int = 0
    """Pages that were read from here and led to no source."""
    unread: int = 0
    """Pages that were tried from here and could not be read."""


def trails(run: Run, pages: Mapping[int, Page]) -> list[Step]:
    """The origins that anything came from. Every source stands once, and every other visit stands or is counted."""
    search, seeds, user = Step("Search"), Step("Seeds given by the user"), Step("Added by the user")
    visits = {visit.lead.url: visit for visit in run.visits}
    steps: dict[str, Step] = {}
    for source in sorted(run.report.sources, key=lambda source: source.n):
        step = Step(source.title or "Untitled", KIND_NAMES[source.kind], source)
        # A visit goes by the address that was asked for, and a source by the one that answered.
        url = pages[source.n].url if source.n in pages else source.url
        if source.added:
            user.onward.append(step)
        elif url in visits and url not in steps:
            steps[url] = step
        else:
            (seeds if url in run.record.request.seeds else search).onward.append(step)

    on_the_way = {visit.lead.url for url in steps for visit in _way_back(url, visits)}
    read = {page.url: page for page in pages.values()}
    for url, visit in visits.items():
        if url in on_the_way and url not in steps:
            steps[url] = Step(_name(visit, read), _ROLES[visit.verdict])

    for url, visit in visits.items():
        way = list(_way_back(url, visits))
        origin = seeds if way[-1].lead.given else search
        parent = next((steps[v.lead.url] for v in way[1:] if v.lead.url in steps), origin)
        if url in steps:
            parent.onward.append(steps[url])
        elif visit.verdict is Verdict.UNREAD:
            parent.unread += 1
        else:
            parent.passed_over += 1
    return [step for step in (search, seeds, user) if step.onward or step.passed_over or step.unread]


def _way_back(url: str, visits: Mapping[str, Visit]) -> Iterator[Visit]:
    """The visit to this address, then each that led to it."""
    visit = visits[url]
    yield visit
    while (parent := visits.get(visit.lead.parent_url or "")) and parent.lead.depth < visit.lead.depth:
        yield (visit := parent)


def _name(visit: Visit, read: Mapping[str, Page]) -> str:
    """A run keeps only its sources' pages, so another page goes by the link to it, or by its address."""
    parent, wanted = read.get(visit.lead.parent_url or ""), urls.key(visit.lead.url)
    anchors = (link.text for link in (parent.links if parent else ()) if urls.key(link.url) == wanted)
    return max(anchors, key=len, default="") or visit.lead.url.partition("://")[2]
