"""A report as Markdown that also reads well raw. Text from pages is escaped, but only where it must be."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

import regex

from crawler.model import Outcome
from crawler.research.report import Event, Report, Source, Statement, Unread

_WHY_UNREAD = {
    Outcome.ROBOTS: "Closed to crawlers",
    Outcome.REFUSED_ADDRESS: "Address not allowed",
    Outcome.BLOCKED: "Bot check",
    Outcome.PAYWALLED: "Paywalled",
    Outcome.LOGIN_REQUIRED: "Login required",
    Outcome.NOT_FOUND: "Not found",
    Outcome.HTTP_ERROR: "HTTP error",
    Outcome.NETWORK_ERROR: "Network error",
    Outcome.TIMEOUT: "Timed out",
    Outcome.TOO_LARGE: "Too large",
    Outcome.UNSUPPORTED: "Unsupported format",
    Outcome.UNREADABLE: "Unreadable",
}

# Terminal escapes and direction overrides would let a page repaint or reorder what stands around it.
_CONTROLS = regex.compile(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]")
_MARKUP = regex.compile(
    r"[\[\]`]"
    r"|\\(?=[!-/:-@\[-`{-~]|$)"
    r"|(?<! )[*]|[*](?! )"
    r"|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])"
    r"|~(?=.*~)|(?<=~.*)~"
    r"|<(?=[A-Za-z/!?]|[^\s<>]+@)"
    r"|&(?=#?\w+;)"
    r"|(?<=(?i:https?|ftp|mailto|xmpp)):(?=\S)|(?<=\b(?i:www))\."
)
_BLOCK_MARK = regex.compile(r"^(?:\d{1,9}\K[.)](?= |$)|#(?=#*(?: |$))|>|[-+](?=[- ]|$))|(?<= )#(?=#*$)")


def render(report: Report) -> str:
    return "\n\n".join(_blocks(report)) + "\n"


def escape(text: str) -> str:
    """`text` on one line, such that Markdown shows it as it is."""
    line = _CONTROLS.sub("", " ".join(text.split())).strip()
    return _BLOCK_MARK.sub(r"\\\g<0>", _MARKUP.sub(r"\\\g<0>", line))


def _blocks(report: Report) -> Iterator[str]:
    yield f"# {escape(report.query)}"
    cited = {n for statement in report.statements for n in statement.sources}
    if cited:
        yield "Each statement is quoted word for word from the source whose number follows it."
    yield from _section("Limitations", map(escape, report.limitations))
    yield from _section("Summary", map(_statement, report.summary))
    if report.stance_method and cited:
        yield from _comparison(report, report.stance_method)
    if report.themes:
        yield "## Key findings"
    for theme in report.themes:
        if theme.heading or len(report.themes) > 1:
            yield f"### {escape(theme.heading or 'Other findings')}"
        yield bullets(map(_statement, theme.statements))
    figures = (f"**{escape('; '.join(f.values))}**: {_statement(f.statement)}" for f in report.figures)
    yield from _section("Figures", figures)
    yield from _section("Timeline", map(_event, report.timeline))
    in_order = sorted(report.sources, key=lambda source: source.n)
    yield from _section("Sources", (_source(source, source.n in cited) for source in in_order))
    yield from _section("Could not be read", map(_unread, report.unread))
    yield "## The crawl"
    yield escape(report.account)


def _comparison(report: Report, method: str) -> Iterator[str]:
    yield "## Where sources agree and disagree"
    for dispute in report.disputes:
        yield f"**Disputed.** {escape(dispute.reason)}"
        sides = {"One side": dispute.one_side, "Other side": dispute.other_side}
        yield bullets(f"{name}: {_statement(one)}" for name, side in sides.items() for one in side)
    for agreement in report.agreements:
        yield f"**Agreed** by {agreement.voices} independent voices."
        yield bullets(map(_statement, agreement.statements))
    lacking = [
        name for name, found in (("dispute", report.disputes), ("agreement", report.agreements)) if not found
    ]
    none = f"No {' or '.join(lacking)} between independent sources was found. " if lacking else ""
    yield (
        f"{none}Method: {escape(method)}. Only statements in close wording are compared, "
        "so sources may agree or differ in more than this."
    )


def _section(heading: str, items: Iterable[str]) -> Iterator[str]:
    if body := bullets(items):
        yield f"## {heading}"
        yield body


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _statement(statement: Statement) -> str:
    first, *others = (f"[{n}]" for n in statement.sources)
    place = ": ".join(escape(part) for part in (statement.locator, statement.section) if part)
    return " ".join([escape(statement.quote), first, *([f"({place})"] if place else []), *others])


def _event(event: Event) -> str:
    return f"**{escape(event.date)}**: {_statement(event.statement)}"


def _source(source: Source, cited: bool) -> str:
    names = dict.fromkeys(escape(name) for name in (source.author, source.publisher) if name)
    facts = [*names, escape(source.published or "undated"), f"read {source.retrieved_at[:10]}"]
    facts += [f"added by the user {escape(source.added)}"] if source.added else []
    facts += [] if cited else ["not quoted"]
    lines = [
        f"[{source.n}] {escape(source.title) or 'Untitled'} — {', '.join(facts)}",
        address(source.url),
        *(f"- Copy: {address(url)}" for url in source.copies),
    ]
    return "\n  ".join(lines)


def _unread(page: Unread) -> str:
    return (
        f"{_WHY_UNREAD.get(page.outcome, page.outcome)}: {address(page.url)} {escape(page.detail)}".rstrip()
    )


def address(url: str) -> str:
    return (
        "<" + regex.sub(r"[\s<>`\p{C}]|\[\d+\]", lambda match: quote(match[0], errors="replace"), url) + ">"
    )
