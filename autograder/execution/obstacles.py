"""Where the grader itself may be why an exercise lost points: a limit, a refusal, a module."""

import builtins
import re
from typing import NamedTuple

from autograder.common.python_code import defined_names, global_names, imports
from autograder.execution.first_run import NotebookRun
from autograder.model.packages import INSTRUCTORS_PACKAGES, STUDENT_PACKAGES
from autograder.repair.cells import MatchedCell
from autograder.sandbox.outside.connection import is_limit
from autograder.sandbox.outside.watchdog import TIMED_OUT

# The errors that code gets where the sandbox denies it something, or nobody answers `input()`.
_REFUSALS = {"PermissionError", "BlockingIOError", "OSError", "EOFError"}
_SHELL = re.compile(r"(?:^|=)[ \t]*!(?!pip|conda)\w|^%%(?:bash|sh|script)\b", re.MULTILINE)
_REFUSED = (
    "This answer may be right, but the grader refused something that it needs: a program, the "
    "network, input(), or a file that is too large or outside its folder."
)
_LEFT_OUT = "This answer may be right, but some cells were left out because of the grader's limits."


class Obstacle(NamedTuple):
    reason: str
    module: str = ""  # installing it would settle the score


def obstacle_to(
    run: NotebookRun, index: int, cells: list[MatchedCell], test_code: str
) -> Obstacle | None:
    """What stopped the test at `index`, its answer's `cells` or any that they rely on.

    Where they lacked a name, any cell that the grader stopped might have supplied it.
    """
    test = run.tests[index]
    runs = [run.cells[cell] for cell in cells if cell in run.cells]
    errors = test.raised | {each.error.kind for each in runs if each.error}
    if "NameError" in errors or isinstance(test.error, NameError):
        cells = [cell for cell, each in run.cells.items() if cell.edited or each.lost]
    else:
        cells = _with_cells_relied_on(cells, test_code, run)
    runs = [run.cells[cell] for cell in cells if cell in run.cells]
    failures = [each.error for each in runs if each.error]

    for module in (test.module, *(failure.module for failure in failures)):
        if (package := module.partition(".")[0]) and package not in INSTRUCTORS_PACKAGES:
            return Obstacle(_for_missing(package), package)
    for lost in filter(is_limit, (test.lost, *(each.lost for each in runs))):
        remedy = " The instructor can grade again with a longer --timeout."
        text = f"This answer may be right, but the grader stopped code that {lost}."
        return Obstacle(text + remedy if lost.startswith(TIMED_OUT) else text)
    has_shell_command = any(_SHELL.search(cell.code) for cell in cells if cell.edited)
    if has_shell_command or _REFUSALS & (test.raised | {failure.kind for failure in failures}):
        return Obstacle(_REFUSED)
    return Obstacle(_LEFT_OUT) if index in run.with_cells_left_out else None


def _with_cells_relied_on(
    own: list[MatchedCell], test_code: str, run: NotebookRun
) -> list[MatchedCell]:
    """`own`, and each cell that ran before them and shares a variable that they do not set."""
    ran = list(run.cells)
    earlier = ran[: max((n for n, cell in enumerate(ran) if cell in own), default=len(ran))]
    common = {*vars(builtins), *(each.name for cell in ran for each in imports(cell.code))}
    used = set(global_names(test_code)).union(*(global_names(cell.code) for cell in own))
    used = used.difference(common, *(defined_names(cell.code) for cell in own))
    found = list(own)
    for cell in reversed(earlier):
        if cell not in own and used & (names := global_names(cell.code) - common):
            found.append(cell)
            used |= names if cell.edited else set()
    return found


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
