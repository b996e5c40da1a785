"""What has become of each question of a batch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crawler.batch.plan import Plan
from crawler.batch.questions import Question
from crawler.model import Status
from crawler.store.runs import RunStore

WAITING = "waiting"


@dataclass(frozen=True, slots=True)
class Result:
    run_id: str | None
    """None unless a run is stored."""
    query: str
    status: str
    findings: int
    error: str | None
    line: int


def results(
    runs: RunStore, questions: Sequence[Question], plan: Plan, ended: Mapping[str, str | None]
) -> list[Result]:
    """`ended` has the error, or None, by the id of each run that has ended."""
    found = []
    for question in questions:
        task = plan.tasks.get(question)
        run = runs.find(task.run_id) if task else None
        error = (ended.get(task.run_id) if task else question.problem) or (run.error if run else None)
        status = Status.FAILED if error else run.status if run else WAITING
        run_id, findings = (run.id, run.findings) if run else (None, 0)
        found.append(Result(run_id, question.query, status, findings, error, question.line))
    return found
