"""Checking that an assignment's model solution scores 100% and a blank notebook 0."""

import tempfile
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path
from threading import Event
from typing import NamedTuple

from autograder.common.errors import CourseError
from autograder.common.files import Files, write_files
from autograder.execution.pool import grade_all
from autograder.execution.tasks import Job, Task
from autograder.model.assignment import cell_place
from autograder.model.settings import SETTINGS_FILE


class Checked(NamedTuple):
    has_model: bool  # with `[unisolated]` "all", there need be no model solution
    cautions: list[str]  # where a test could take a wrong method for the right one


def check_scores(job: Job, release: Files, stop: Event | None = None) -> Checked:
    """Grade the model solution and a blank, by the same path as any submission."""
    assignment, job = job.assignment, replace(job, is_build_check=True)
    names = [f"{notebook.name}.ipynb" for notebook in assignment.notebooks]
    source = job.course.source(assignment.name)
    _refuse_unknown_tests(job)
    with tempfile.TemporaryDirectory() as folder:
        model, blank = (Task(name, Path(folder, name)) for name in ("model", "blank"))
        solved = [*names, *assignment.student_files]
        write_files(model.folder, {name: (source / name).read_bytes() for name in solved})
        write_files(blank.folder, {name: release[name] for name in names})
        both = grade_all(job, [model, blank], 1, stop)
        results = {graded.result.student: graded.result for graded in both}
    for result in results.values():
        if result.status == "unreadable":
            reasons = " ".join(note.text for note in result.notes)
            raise CourseError(
                f"{assignment.name} could not be graded as a submission: {reasons} Students' "
                "copies would fail too, so there is no way to release it until that is mended."
            )
    model_score, blank_score = (
        sum(each.offered or 0 for each in results[name].exercises) for name in ("model", "blank")
    )
    if job.unisolated == "all" and model_score <= blank_score:
        return Checked(False, [])
    for name, released in assignment.student_files.items():
        if released and released == decode_source((source / name).read_bytes()):
            raise CourseError(
                f"source/{assignment.name}/{name} would go out with its solution. "
                "Put that between `### BEGIN SOLUTION` and `### END SOLUTION`."
            )
    cautions = []
    for exercise, full, empty in zip(
        assignment.exercises, results["model"].exercises, results["blank"].exercises, strict=True
    ):
        where = cell_place(assignment.name, *exercise.key)
        if full.is_below(exercise.points - 1e-6) and not exercise.written:
            raise CourseError(
                f"{where}: the model solution scores {full.offered:g} of {exercise.points:g} "
                f"when graded as a submission. {full.problem} "
                "Make the test give one result each time."
            )
        if said := " ".join(step.message for step in full.steps if step.message):
            cautions.append(f"{where}: {said}")
        if empty.offered:
            raise CourseError(
                f"{where}: a blank notebook scores {empty.offered:g}, not 0. Mark the answer's "
                "cell as an answer, keep all of the solution between its BEGIN and END lines, and "
                "make sure that the test uses it."
            )
    return Checked(True, cautions)


def _refuse_unknown_tests(job: Job) -> None:
    tests = [exercise.id for exercise in job.assignment.exercises if not exercise.written]
    if job.unisolated != "all" and (unknown := [n for n in job.unisolated if n not in tests]):
        raise CourseError(
            f"{SETTINGS_FILE} lists {unknown[0]} under [unisolated], but {job.assignment.name} has "
            f"no such test. Remove or correct it. Its tests are: {', '.join(tests) or 'none'}."
        )
