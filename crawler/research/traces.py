"""What an ended run leaves in the history and, if it was asked to, in memory."""

from crawler.research.run import load
from crawler.store.folder import Store


def leave_traces(store: Store, run_id: str) -> None:
    run = load(store.runs, run_id)
    request, report = run.record.request, run.report
    addresses = {source.n: source.url for source in report.sources}
    outcome = f"Run {run_id}: {run.record.status}; sources: {len(addresses)}."
    store.history.add("deep_research", request.query, outcome, addresses.values())
    if request.save_memory and report.summary:
        quotes = [f'"{statement.quote}" ({addresses[statement.sources[0]]})' for statement in report.summary]
        store.memory.save(
            f"research: {request.query}", "\n".join(quotes), ["research"], f"research://runs/{run_id}"
        )
