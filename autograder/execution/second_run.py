"""Running ordinary tests again beside the student's code, as a notebook would.

The first run imitates one Python process across two. Where this run gives another score, the
exercise waits. Code here can read the tests, so nothing but each score is taken from it.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import dropwhile

from autograder.common.words import counted
from autograder.execution.first_run import Step
from autograder.execution.session import WorkerSession
from autograder.execution.testing import TestPlan, TestRun, run_in_worker


def run_tests_beside_code(
    session: WorkerSession,
    script: Sequence[Step],
    tests: Mapping[int, TestPlan],
    wanted: Collection[int],
) -> dict[int, TestRun]:
    """What each of the `wanted` tests does in the worker, by its place in the source."""
    runs = {}
    needed = list(dropwhile(lambda step: step not in wanted, reversed(script)))
    for step in reversed(needed):
        if isinstance(step, str):
            session.run(step)
        elif step in wanted or not tests[step].in_judge:
            with session.workspace.lending_test_data(to_worker=True):
                runs[step] = run_in_worker(session, tests[step].cell)
    return {index: run for index, run in runs.items() if index in wanted}


def disagreement(test: TestPlan, first: TestRun, second: TestRun | None) -> str:
    """Both results in words, if they differ."""
    if second is None:
        return ""
    # A student's warnings cost nothing, so error output counts only where the test itself wrote it.
    apart = first.score(test)
    beside = 0.0 if first.wrote_to_stderr and second.wrote_to_stderr else second.score(test)
    if abs(apart - beside) < 1e-6:
        return ""

    def outcome(score: float) -> str:
        words = {0: "fails", test.cell.points: "passes"}
        return words.get(score) or f"gives {counted(round(score, 2), 'point')}"

    return (
        f"The test {outcome(apart)} when it runs apart from this code, and {outcome(beside)} when "
        "it runs beside it, as in a notebook. Beside it, code can also tamper with the test."
    )
