"""Running a notebook with only its visible tests, as its student could."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.execution.findings import cell_fault
from autograder.execution.first_run import NotebookRun, run_up_to_each_test
from autograder.execution.releases import Releases
from autograder.execution.session import WorkerSession
from autograder.model.assignment import Edition
from autograder.model.results import Note
from autograder.repair.repairer import Repaired
from autograder.sandbox.outside.connection import CellRun
from autograder.submission.notebook import Notebook

# Self-checks are silent while this is set.
_AS_A_STUDENT = "del __import__('os').environ['NBGRADER_EXECUTION']"


@dataclass(frozen=True)
class SelfCheck:
    title: str
    faults: list[str]  # the errors of the answer, and of the check itself
    printed: str


@dataclass(frozen=True)
class Preview:
    read: list[str]  # the files that will be graded
    notes: list[Note]
    checks: list[SelfCheck]


def self_checks(
    releases: Releases, copy: Notebook, own_files: Mapping[Path, bytes]
) -> tuple[list[Note], list[SelfCheck]]:
    """The repairs that the copy needs, and what its visible tests say."""
    _, notebook = releases.of(copy)
    repaired = notebook.repairer.repair(releases.without_old_points(copy))
    checks = notebook.in_new_worker(lambda new: _run(new, notebook.edition, repaired), own_files)
    return repaired.notes, checks


def _run(session: WorkerSession, edition: Edition, repaired: Repaired) -> list[SelfCheck]:
    cells = edition.notebook.cells
    checks: dict[int, CellRun] = {}
    done = NotebookRun()
    session.run(_AS_A_STUDENT)
    for index in run_up_to_each_test(session, repaired.actions, done):
        checks[index] = session.run(cells[index].released, is_test=True)
        session.bridge().has_seen_inputs = False  # it had no hidden ones
    titles = {exercise.id: exercise.title for exercise in edition.exercises}
    found = []
    for index, check in sorted(checks.items()):
        typed = repaired.answers[index].typed
        runs = (run for cell, run in done.cells.items() if cell in typed)
        faults = [f"Your code {fault}" for run in runs if (fault := cell_fault(run))]
        faults += [f"The check {fault}"] if (fault := cell_fault(check)) else []
        found.append(SelfCheck(titles[cells[index].grade_id], faults, check.printed.strip()))
    return found
