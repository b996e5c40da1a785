"""A question keeps its run's id until its batch has ended."""

from pathlib import Path

from crawler.batch.plan import planned
from crawler.batch.questions import Question
from crawler.model import Request


def ids(home, *queries, file="questions.txt", restart=False):
    questions = [Question(line, query, Request(query)) for line, query in enumerate(queries, 1)]
    with planned(home, Path(file), questions, restart) as plan:
        return [task.run_id for task in plan.tasks.values()]


def test_moving_adding_and_repeating_rows_leaves_the_others_their_runs(home):
    a, b = ids(home, "a", "b")
    later = ids(home, "b", "new", "a", "a")
    assert (later[0], later[2], len(set(later))) == (b, a, 4)


def test_a_restart_and_another_file_get_runs_of_their_own(home):
    assert len({*ids(home, "a"), *ids(home, "a", file="other.txt"), *ids(home, "a", restart=True)}) == 3
