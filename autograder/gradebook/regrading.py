"""Bringing the gradebook and `autograded/` up to date with `source/` and `submitted/`."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from autograder.authoring.editions import with_editions
from autograder.authoring.load import is_current, load_assignment, source_digest
from autograder.common.errors import CourseError
from autograder.common.files import write_whole
from autograder.common.words import counted
from autograder.execution.edition_holds import keeping_scores
from autograder.execution.fingerprints import TRY_AGAIN, Fingerprint
from autograder.execution.tasks import DEFAULT_SECONDS, GRADER_FAILED, Graded, Job
from autograder.gradebook.gradebook import Choices, Gradebook
from autograder.lms.roster import former_ids
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.exchange import TIMESTAMP
from autograder.model.results import Result
from autograder.model.stamp import stamp_key
from autograder.submission.files import HandedIn


class Pending(NamedTuple):
    """A submission that has to be graded."""

    fingerprint: Fingerprint
    cause: str  # what changed since it was last graded


def current_assignment(course: Course, name: str, book: Gradebook) -> Assignment:
    """The gradebook's copy if the source is unchanged, which spares importing nbgrader."""
    saved = book.assignment(name)
    if saved and is_current(course, saved):
        return saved
    return with_editions(course, load_assignment(course, name), saved)


def graded_assignment(course: Course, name: str, book: Gradebook) -> Assignment:
    """The assignment as it was graded, provided that those grades still hold."""
    assignment, advice = book.assignment(name), f"Run `bayes-course grade {name}` first."
    if assignment and name not in course.assignments():
        raise CourseError(
            f"source/{name} is gone. Put it back, for its grades to count. If they should not, "
            f"move submitted/*/{name} out of the course folder too."
        )
    if assignment is None or not book.fingerprints(name):
        source_digest(course, name)  # refuses a mistyped name
        raise CourseError(f"No work has been graded for {name}. {advice}")
    if stale := _out_of_date(course, assignment, book):
        raise CourseError(
            f"The work, the tests or bayes-course itself changed since grading "
            f"({counted(len(stale), 'student')}). {advice} It keeps the marks given so far."
        )
    return assignment


def _out_of_date(course: Course, saved: Assignment, book: Gradebook) -> list[str]:
    """Those whom `grade`, with the same options, would grade again."""
    name, recorded = saved.name, book.fingerprints(saved.name)
    source = replace(saved, digest=source_digest(course, name))
    common = Fingerprint.of_job(Job(course, source))._replace(settings="")
    return [
        student
        for student in course.students(name)
        if Fingerprint.parse(recorded.get(student, ""))._replace(settings="")
        != common.with_work(HandedIn.in_folder(course.submitted(student, name)))
    ]


def job_for(
    course: Course,
    assignment: Assignment,
    book: Gradebook,
    timeout: float | None = None,
    confined: bool = True,
) -> Job:
    """The job, with the time limit that is given, or else remembered, or else usual."""
    seconds = timeout or book.choices(assignment.name).timeout or DEFAULT_SECONDS
    others = (book.assignment(name) for name in course.assignments() if name != assignment.name)
    stamps = {
        stamp_key(edition.stamp): other.name
        for other in filter(None, others)
        for edition in (*other.earlier, *other.present_editions())
    }
    return Job(course, assignment, seconds, confined, other_stamps=stamps)


def find_pending(
    job: Job, book: Gradebook, students: Sequence[str], force: bool = False
) -> dict[str, Pending]:
    """The students whose result is out of date."""
    name, common = job.assignment.name, Fingerprint.of_job(job)
    recorded = book.fingerprints(name)
    pending = {}
    for student in students:
        now = common.with_work(HandedIn.in_folder(job.course.submitted(student, name)))
        if force or recorded.get(student) != str(now) or _lacks_files(job, book, student):
            before = Fingerprint.parse(recorded.get(student, ""))
            pending[student] = Pending(now, now.changes_since(before))
    return pending


def save_job(job: Job, book: Gradebook) -> None:
    book.save_assignment(job.assignment)
    book.remember(job.assignment.name, Choices(timeout=job.seconds))


def store_results(
    job: Job, book: Gradebook, batch: Sequence[Graded], pending: Mapping[str, Pending]
) -> list[Result]:
    """The batch's results, once they are in `autograded/` and the gradebook."""
    # The files come first: the row in the gradebook is what says that this student is done.
    for graded in batch:
        _write_autograded(job, graded)
    results = [graded.result for graded in batch]
    if job.assignment.earlier:
        name = job.assignment.name
        results = [keeping_scores(new, book.result(name, new.student)) for new in results]
    book.record(job.assignment, [(each, _fingerprint(each, pending)) for each in results])
    return results


def forget_departed(course: Course, name: str, book: Gradebook) -> None:
    for student in book.fingerprints(name).keys() - set(course.students(name)):
        _remove_autograded(course, student, name)
        book.forget(name, student)


def follow_renamed(course: Course, name: str, book: Gradebook) -> None:
    """Results and marks follow work that has turned out to be another id's."""
    for old, new in former_ids(course, name).items():
        _remove_autograded(course, old, name)
        book.rename(name, old, new)


def _fingerprint(result: Result, pending: Mapping[str, Pending]) -> str:
    fingerprint = pending[result.student].fingerprint
    if any(each.missing_module for each in result.exercises) or GRADER_FAILED in result.notes:
        fingerprint = fingerprint._replace(settings=TRY_AGAIN)
    return str(fingerprint)


def _remove_autograded(course: Course, student: str, name: str) -> None:
    folder = course.autograded(student, name)
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # it holds their other assignments
        folder.parent.rmdir()


def _lacks_files(job: Job, book: Gradebook, student: str) -> bool:
    folder = job.course.autograded(student, job.assignment.name)
    if all((folder / f"{notebook.name}.ipynb").is_file() for notebook in job.assignment.notebooks):
        return False
    result = book.result(job.assignment.name, student)
    return result is None or result.status != "unreadable"


def _write_autograded(job: Job, graded: Graded) -> None:
    folder = job.course.autograded(graded.result.student, job.assignment.name)
    if not graded.files:
        _remove_autograded(job.course, graded.result.student, job.assignment.name)
    elif TIMESTAMP not in graded.files:
        (folder / TIMESTAMP).unlink(missing_ok=True)
    for name, content in graded.files.items():
        write_whole(folder / name, content)
