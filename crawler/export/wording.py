"""The words that the report has in every format. All of it is plain text, for each format to escape."""

import re
from collections.abc import Iterable

from crawler.model import Kind, Outcome
from crawler.research.report import Agreement, Report, Source, Statement, Theme

PREAMBLE = "Each statement is quoted word for word from the source whose number follows it."

LIMITATIONS = "Limitations"
SUMMARY = "Summary"
FINDINGS = "Key findings"
COMPARISON = "Where sources agree and disagree"
FIGURES = "Figures"
TIMELINE = "Timeline"
UNCOVERED = "Not covered"
UNREAD = "Could not be read"
SOURCES = "Sources"
CRAWL = "The crawl"

FIGURE_COLUMNS = ("Figure", "Statement")
DISPUTED = "Disputed."
SIDES = ("One side", "Other side")
KINDS: dict[Kind, str] = {"primary": "Primary sources", "commentary": "Commentary", "unknown": "Kind unknown"}

WHY_UNREAD = {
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

_FOOTNOTE_MARK = re.compile(r"(?<=[a-zA-Z.,;:)”])\[([1-9][0-9]{0,2})\](?![\w(\[])")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def theme_heading(theme: Theme, report: Report) -> str | None:
    """None for a lone group without a subject, which stands directly under the section's heading."""
    return theme.heading or ("Other findings" if len(report.themes) > 1 else None)


def printed(quote: str) -> str:
    """With its page's footnote marks raised, as the page prints them, so that none passes for a citation."""
    return _FOOTNOTE_MARK.sub(lambda mark: mark[1].translate(_RAISED), quote)


def place(statement: Statement) -> str:
    """Where it stands in its first source, such as "Article 5: Returns". Empty if that is not known."""
    return ": ".join(part for part in (statement.locator, statement.section) if part)


def compares(report: Report) -> bool:
    return bool(report.stance_method and report.cited)


def agreed(agreement: Agreement) -> str:
    return f"Agreed by {agreement.voices} independent voices."


def comparison_note(report: Report) -> str:
    found = {"dispute": report.disputes, "agreement": report.agreements}
    lacking = " or ".join(name for name, some in found.items() if not some)
    return (f"No {lacking} between independent sources was found. " if lacking else "") + (
        f"Method: {report.stance_method}. Only statements in close wording are compared, "
        "so sources may agree or differ in more than this."
    )


def uncovered_note(report: Report) -> str:
    parts = "; ".join(f"“{part}”" for part in report.uncovered)
    return (
        f"No source has these words of the question: {parts}. A source may still put the matter in other "
        "words. To look further, ask about that part alone, or add another wording."
    )


def by_kind(report: Report) -> list[tuple[str, list[Source]]]:
    """The sources in the order of their numbers, under headings, the primary ones first."""
    in_order = sorted(report.sources, key=lambda source: source.n)
    groups = [(heading, [s for s in in_order if s.kind == kind]) for kind, heading in KINDS.items()]
    return [(heading, sources) for heading, sources in groups if sources]


def imprint(source: Source) -> str:
    """Who published it and when, and when it was read."""
    facts = [*dict.fromkeys(name for name in (source.author, source.publisher) if name)]
    facts += [source.published or "undated", f"read {source.retrieved_at[:10]}"]
    facts += [f"added by the user {source.added}"] if source.added else []
    return ", ".join(facts)


def annotation(source: Source, report: Report) -> str:
    """Why it is of its kind, how much the report rests on it, and who cites whom."""
    quotes = sum(source.n in statement.sources for statement in report.statements)
    said = [source.kind_reason, {0: "Not quoted.", 1: "Quoted once."}.get(quotes, f"Quoted {quotes} times.")]
    if source.cites:
        said.append(f"Links to {numbered(source.cites)}.")
    if citing := [other.n for other in report.sources if source.n in other.cites]:
        said.append(f"Linked from {numbered(citing)}.")
    return " ".join(said)


def numbered(numbers: Iterable[int]) -> str:
    *others, last = map(str, sorted(numbers))
    return f"sources {', '.join(others)} and {last}" if others else f"source {last}"
