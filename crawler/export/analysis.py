"""Insights and comparisons as Markdown."""

from crawler.export.markdown import document, escape, section
from crawler.export.outline import address, labelled, nested, note
from crawler.research.analysis_results import Cited, Comparison, Insights


def render_insights(insights: Insights) -> str:
    points = (
        f"{escape(point.quote)} ({_place(point.locator)}score {point.score:.2f}, {point.confidence} confidence)"
        for point in insights.key_points
    )
    names = (
        f"{escape(e.name)} ({f'{e.kind}, ' * (e.kind != 'name')}{e.mentions}×)" for e in insights.entities
    )
    return document(
        _title("Insights", insights.goal),
        f"Words: {insights.word_count:,}. Reading time: about {insights.reading_time_minutes} min.",
        section("Key points", points),
        section("Statistics", labelled((s.text, s.context) for s in insights.statistics)),
        section("Dates", labelled((d.date, d.event) for d in insights.dates)),
        section("Quotations", map(escape, dict.fromkeys(q.context for q in insights.quotes))),
        section("Names", names),
        section("Limitations", map(note, insights.limitations)),
    )


def render_comparison(comparison: Comparison, whole: bool = True) -> str:
    """`whole` is false for one part of a long result, whose lists say nothing of the other parts."""
    counts = f" Points of consensus: {len(comparison.consensus)}. Contradictions: {len(comparison.contradictions)}."
    contradictions = (
        nested(
            escape(c.reason[:1].upper() + c.reason[1:]),
            [*map(_cited, c.quotes), *(f"Against: {_cited(q)}" for q in c.against)],
        )
        for c in comparison.contradictions
    )
    return document(
        _title("Comparison", comparison.focus),
        f"Method: {escape(comparison.method)}.{counts * whole}" if comparison.method else "",
        section("Sources", (f"[{s.n}] {escape(s.title)} {address(s.url)}" for s in comparison.sources)),
        section(
            "Could not be read",
            (f"{address(u.url)} ({u.outcome}) {escape(u.detail)}" for u in comparison.unread),
        ),
        section("Contradictions", contradictions),
        section(
            "Consensus",
            (nested(_cited(a.quotes[0]), map(_cited, a.quotes[1:])) for a in comparison.consensus),
        ),
        section("Unique points", map(_cited, comparison.unique_points)),
        section("Limitations", map(note, comparison.limitations)),
    )


def _title(name: str, subject: str | None) -> str:
    return f"# {name}: {escape(subject)}" if subject else f"# {name}"


def _place(locator: str | None) -> str:
    return f"{escape(locator)}; " if locator else ""


def _cited(cited: Cited) -> str:
    return f"{escape(cited.quote)} [{cited.source}]" + (
        f" ({escape(cited.locator)})" if cited.locator else ""
    )
