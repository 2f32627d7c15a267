"""Telling the instructor why a test does not give the model solution full marks, and what to do."""

import re
from collections.abc import Mapping

from autograder.common.errors import CourseError
from autograder.common.python_code import imported_packages
from autograder.execution.tasks import UNISOLATED_RISK, Job
from autograder.execution.testing import TestRun
from autograder.model.assignment import SourceCell, SourceNotebook, cell_place
from autograder.model.packages import INSTRUCTORS_PACKAGES
from autograder.model.settings import how_to_set, read_settings
from autograder.sandbox.outside.connection import CellError
from autograder.sandbox.outside.watchdog import TIMED_OUT

_CORRECT = "Correct the solution or the test."


def in_cell(job: Job, notebook: SourceNotebook, cell: SourceCell, text: str) -> CourseError:
    name = cell.grade_id or notebook.cells.index(cell) + 1
    return CourseError(f"{cell_place(job.assignment.name, notebook.name, name)}: {text}")


def cell_error(job: Job, error: CellError, harm: str = "the test after it fails") -> str:
    remedy = file_remedy(job, error.kind, error.message)
    remedy = remedy or f"Correct it, since {harm}."
    return f"line {error.line} raises {error.kind}: {error.message.rstrip('.')}. {remedy}"


def file_remedy(job: Job, kind: str, message: str) -> str:
    if held := _held_back_in(job, kind, message):
        listed = [*read_settings(job.course).files, f"source/{job.assignment.name}/{held}"]
        return (
            f"Students do not get {held}. If it holds the solution, write that in the cell. If "
            "they may use it, name it in the question, or "
            + how_to_set(job.course, "handout", {"files": listed})
        )
    if kind != "FileNotFoundError" and not (kind == "PermissionError" and ": '" in message):
        return ""
    return (
        "During grading, code can open only the files beside its notebook. Copy the data into "
        f"source/{job.assignment.name}/, and open it by a path relative to that folder."
    )


def _held_back_in(job: Job, kind: str, message: str) -> str:
    """The held-back file or module that an error is about, or its folder. Empty if none."""
    missing = re.search(r"'(?:\./)?([^']+)'|(\S+) not found", message)
    if not missing or kind not in ("FileNotFoundError", "ModuleNotFoundError"):
        return ""
    name = missing[1] or missing[2]
    if kind == "ModuleNotFoundError":
        name = name.replace(".", "/")
    held = job.assignment.withheld
    if any(path.startswith(f"{name.rstrip('/')}/") for path in held):
        return name
    return next((path for path in held if path in (name, f"{name}.py")), "")


def wrong_score(cell: SourceCell, run: TestRun) -> str:
    """For a test that ran without an error."""
    if run.lost:
        return f"during this test the model solution {run.lost}. {over_limit(run.lost)}"
    steps = getattr(run.value, "steps", ())
    reasons = "".join(f" {s.label}: {s.message}" for s in steps if s.earned < s.possible)
    given = f"{run.value:g}" if isinstance(run.value, float) else run.value
    return (
        f"the test gives the model solution {given}, but the cell is worth "
        f"{cell.points:g}.{reasons} Correct the solution, the test or the cell's points."
    )


def over_limit(lost: str) -> str:
    """The way through, where the model solution lost its worker."""
    if lost.startswith(TIMED_OUT):
        return "Make it quicker, or divide it among several cells: each has that limit."
    return "Change it, since no setting allows that."


def failed_check(cell: SourceCell, run: TestRun) -> str:
    failure = f"{type(run.error).__name__}: {run.error}".rstrip(": ")
    return f"the model solution fails this test at {_line(cell, run.line)} ({failure})."


def remedy(job: Job, cell: SourceCell, run: TestRun) -> str:
    """`run` is the test's failure in the worker."""
    is_listed = job.is_unisolated(cell)
    if found := [name for name in imported_packages(cell.source) if name in INSTRUCTORS_PACKAGES]:
        return f"A test under [unisolated] cannot import {found[0]}." if is_listed else _CORRECT
    if advice := file_remedy(job, type(run.error).__name__, str(run.error)):
        return advice
    if is_listed:
        return _CORRECT
    return (
        f"{_CORRECT} If the assignment has no model solution, or passes only in JupyterLab, "
        + _how_to_list(job, "all")
    )


def refused_comparison(kind: str) -> str:
    return (
        f"it compares a student's {kind} object with a value of its own, and such an object's own "
        "comparison is never believed. Compare plain data from it instead, such as an attribute."
    )


def cannot_run_isolated(job: Job, notebook: SourceNotebook, test: SourceCell, why: str) -> str:
    text = f"the test passes beside the student's code, but cannot run isolated: {why}"
    return str(in_cell(job, notebook, test, text))


def needs_listing(job: Job, obstacles: Mapping[str, str]) -> str:
    """`obstacles` says, for each test that passes only in the worker, why."""
    advice = _how_to_list(job, list(dict.fromkeys([*job.unisolated, *obstacles])))
    return "\n".join([*obstacles.values(), f"Rewrite that, or {advice}"])


def _how_to_list(job: Job, tests: str | list[str]) -> str:
    advice = how_to_set(job.course, "unisolated", {job.assignment.name: tests})
    return f"{advice}\n{UNISOLATED_RISK}"


def _line(cell: SourceCell, number: int) -> str:
    text = "".join(cell.source.splitlines()[number - 1 : number]).strip()
    return f"line {number}, `{text}`"
