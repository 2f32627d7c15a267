"""Where the grader itself may be why an exercise lost points: a limit, a refusal, a module."""

from typing import NamedTuple

from autograder.execution.first_run import NotebookRun
from autograder.model.packages import INSTRUCTORS_PACKAGES, STUDENT_PACKAGES
from autograder.repair.cells import MatchedCell
from autograder.sandbox.outside.connection import is_limit
from autograder.sandbox.outside.watchdog import TIMED_OUT

# The errors that code gets where the sandbox denies it something, or nobody answers `input()`.
_REFUSALS = {"PermissionError", "BlockingIOError", "OSError", "EOFError"}
_REFUSED = (
    "This answer may be right, but the grader refused something that it needs: a program, the "
    "network, input(), or a file that is too large or outside its folder."
)
_LEFT_OUT = "This answer may be right, but some cells were left out because of the grader's limits."


class Obstacle(NamedTuple):
    reason: str
    module: str = ""  # installing it would settle the score


def obstacle_to(run: NotebookRun, index: int, cells: list[MatchedCell]) -> Obstacle | None:
    """What stopped the test at `index` or its answer's `cells`, if it was the grader.

    Where they lacked a name, any cell that the grader stopped might have supplied it.
    """
    test = run.tests[index]
    runs = [run.cells[cell] for cell in cells if cell in run.cells]
    errors = test.raised | {each.error.kind for each in runs if each.error}
    if "NameError" in errors or isinstance(test.error, NameError):
        runs = [each for cell, each in run.cells.items() if cell.edited or each.lost]
    failures = [each.error for each in runs if each.error]

    for module in (test.module, *(failure.module for failure in failures)):
        if (package := module.partition(".")[0]) and package not in INSTRUCTORS_PACKAGES:
            return Obstacle(_for_missing(package), package)
    for lost in filter(is_limit, (test.lost, *(each.lost for each in runs))):
        remedy = " The instructor can grade again with a longer --timeout."
        text = f"This answer may be right, but the grader stopped code that {lost}."
        return Obstacle(text + remedy if lost.startswith(TIMED_OUT) else text)
    if _REFUSALS & (test.raised | {failure.kind for failure in failures}):
        return Obstacle(_REFUSED)
    return Obstacle(_LEFT_OUT) if index in run.with_cells_left_out else None


def _for_missing(package: str) -> str:
    text = f"This answer needs the module {package}, which the grader does not have."
    remedy = f"`pip install {package}` and grade again."
    if package in STUDENT_PACKAGES:
        return f"{text} The instructor can run {remedy}"
    # A student chose the name, and installing a package runs its author's code.
    return (
        f"{text} It is not one that the course lists, and may be a file that was not handed in. "
        f"If it is a package that the instructor trusts, they can run {remedy}"
    )
