"""A stored run as its user sees it: the report, and the JSON that commands and tools return."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field, TypeAdapter

from crawler.errors import UsageError
from crawler.model import CrawlResult, Finding, Form, Kind, Outcome, Status, StopReason, Verdict, Visit
from crawler.provenance.publishers import load_publishers, shipped
from crawler.research.report import Report, Statement
from crawler.store.runs import RunRecord, RunStore

if TYPE_CHECKING:
    from crawler.evidence.stance import Judge

_REPORT = TypeAdapter(Report)


class FindingJson(BaseModel):
    n: int = Field(description="Its citation number")
    url: str
    title: str
    score: float
    depth: int
    parent_url: str | None
    published: str | None
    retrieved_at: str
    publisher: str
    author: str | None
    kind: Kind
    kind_reason: str
    form: Form | None = Field(description="What it is, where the page shows that")
    cites: list[int] = Field(description="The numbers of the other sources that its text links to")
    copies: list[str] = Field(description="Other addresses that carry the same text")
    added: str | None = Field(description="How the user added it; null if the crawl found it")


class StatementJson(BaseModel):
    quote: str = Field(description="Verbatim, from the first of its sources")
    sources: list[int]
    locator: str | None
    url: str | None = Field(description="Opens the passage in the first of its sources")


class VisitJson(BaseModel):
    url: str
    depth: int
    parent_url: str | None
    priority: float
    score: float | None
    outcome: Outcome
    verdict: Verdict
    detail: str


class RunJson(BaseModel):
    run_id: str
    query: str
    status: Status
    stop_reason: StopReason | None
    created_at: str
    error: str | None
    findings: list[FindingJson]
    statements: list[StatementJson]
    limitations: list[str]
    uncovered: list[str] = Field(description="The parts of the question that no source has")
    report: str = Field(description="The report as Markdown")


class FullRunJson(RunJson):
    visits: list[VisitJson]


@dataclass(frozen=True, slots=True)
class Run:
    record: RunRecord
    report: Report
    markdown: str
    visits: tuple[Visit, ...]

    def as_json(self) -> FullRunJson:
        record, report = self.record, self.report
        return FullRunJson(
            run_id=record.id,
            query=record.request.query,
            status=record.status,
            stop_reason=record.stop_reason,
            created_at=record.created_at,
            error=record.error,
            findings=[FindingJson.model_validate(source, from_attributes=True) for source in report.sources],
            statements=[_statement_json(statement) for statement in report.statements],
            limitations=list(report.limitations),
            uncovered=list(report.uncovered),
            report=self.markdown,
            visits=[_visit_json(visit) for visit in self.visits],
        )


def load(runs: RunStore, run_id: str, judge: "Judge | None" = None) -> Run:
    """An ended run comes back as it was stored. An unfinished one gets a report on what it has so far."""
    record = runs.get(run_id)
    visits = runs.visits(record.id)
    if record.status is not Status.RUNNING and (stored := runs.report(record.id)):
        return Run(record, _REPORT.validate_json(stored[0]), stored[1], visits)
    return Run(record, *_write(runs, record, runs.findings(record.id), visits, judge), visits)


def conclude(
    runs: RunStore,
    record: RunRecord,
    findings: tuple[Finding, ...] | None = None,
    judge: "Judge | None" = None,
) -> None:
    """Writes the report of a run that has ended as `record` says, on its own findings or the given ones."""
    findings = runs.findings(record.id) if findings is None else findings
    report, markdown = _write(runs, record, findings, runs.visits(record.id), judge)
    runs.finish(record, findings, _REPORT.dump_json(report).decode(), markdown)


def _write(
    runs: RunStore,
    record: RunRecord,
    findings: tuple[Finding, ...],
    visits: tuple[Visit, ...],
    judge: "Judge | None",
) -> tuple[Report, str]:
    # Imported late: showing a stored run needs none of the text libraries.
    from crawler.evidence.rules import RULES
    from crawler.export.markdown import render
    from crawler.research.sources import describe
    from crawler.research.synthesize import synthesize

    notes = (*record.notes, record.error) if record.error else record.notes
    try:
        publishers = load_publishers(runs.folder)
    except UsageError as error:  # A list that was spoilt during the crawl must not cost its report.
        publishers, notes = shipped(), (*notes, f"Your publisher list was not used. {error}")
    result = CrawlResult(findings, visits, record.stop_reason, notes)
    report = synthesize(record.request, result, judge or RULES, describe(findings, publishers, visits))
    return report, render(report)


def _statement_json(statement: Statement) -> StatementJson:
    return StatementJson(
        quote=statement.quote,
        sources=list(statement.sources),
        locator=statement.locator,
        url=next(iter(statement.links), None),
    )


def _visit_json(visit: Visit) -> VisitJson:
    lead = visit.lead
    return VisitJson(
        url=lead.url,
        depth=lead.depth,
        parent_url=lead.parent_url,
        priority=lead.priority,
        score=visit.score,
        outcome=visit.outcome,
        verdict=visit.verdict,
        detail=visit.detail,
    )
