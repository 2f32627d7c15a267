"""`bayes-course grade`: take in, grade what changed, and write feedback and reports."""

from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path

from autograder.authoring.editions import with_declaration
from autograder.authoring.load import source_digest
from autograder.common.errors import CourseError
from autograder.common.terminal import say, with_progress_bar
from autograder.execution.appraisals import appraise_all
from autograder.execution.pool import grade_in_batches
from autograder.execution.tasks import Job, Task
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.lock import exclusive
from autograder.gradebook.regrading import (
    Pending,
    current_assignment,
    find_pending,
    follow_renamed,
    forget_departed,
    job_for,
    save_job,
    store_results,
)
from autograder.gradebook.standings import notes_on_class
from autograder.lms.canvas.address import Address, has_token, read_address
from autograder.lms.intake import choose_versions, take_in, versions_to_appraise
from autograder.lms.roster import enrolments
from autograder.lms.roster.records import load_roster
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.settings import TOKEN_VARIABLE, read_settings
from autograder.reports.moves import moves
from autograder.reports.publish import EarlyFeedback, publish
from autograder.reports.similarity.listing import read_similar
from autograder.reports.terminal import GradingRun
lazy from autograder.lms.canvas.fetching import take_in_canvas


def grade(
    course: Course,
    name: str,
    download: Path | None = None,
    sheet: Path | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    force: bool = False,
    unconfined: bool = False,
    solutions: bool | None = None,
    present_figures: bool | None = None,
    canvas: str | None = None,
    is_chosen: Callable[[str], bool] = lambda student: True,
) -> GradingRun:
    """Where each student stands, once every stage has run. `nbgrader autograde` calls this too."""
    # A wrong name or a fault in the course file is better found before anything is written.
    source_digest(course, name)
    read_settings(course)
    address = None if download or sheet else _address(course, name, canvas)
    grades = course.reports(name) / "grades.csv"
    with exclusive(course):
        with Gradebook(course) as book:
            assignment = with_declaration(current_assignment(course, name, book), present_figures)
            job = job_for(course, assignment, book, timeout, confined=not unconfined)

            _take_in_work(course, assignment, download, sheet, address)
            follow_renamed(course, name, book)
            _refuse_if_empty(course, name, book)
            forget_departed(course, name, book)

            appraisals = appraise_all(job, versions_to_appraise(course, name), jobs)
            choose_versions(course, name, appraisals)

            students = list(filter(is_chosen, course.students(name)))
            pending = find_pending(job, book, students, force)
            _grade_and_store(job, book, pending, jobs, solutions)
            notes = notes_on_class(course, name, book)

        before = grades.read_bytes() if grades.is_file() else b""
        standings = publish(course, assignment, solutions)
        causes = {student: each.cause for student, each in pending.items()}
        moved = list(moves(before, grades.read_bytes(), causes)) if before else []
        similar = read_similar(course, name)
        return GradingRun(assignment, standings, list(causes), moved, notes, similar)


def _take_in_work(
    course: Course,
    assignment: Assignment,
    download: Path | None,
    sheet: Path | None,
    address: Address | None,
) -> None:
    if address:
        say(take_in_canvas(course, assignment, address).text)
    else:
        take_in(course, assignment, download, sheet)


def _refuse_if_empty(course: Course, name: str, book: Gradebook) -> None:
    if not (course.students(name) or enrolments(course, name) or book.fingerprints(name)):
        raise CourseError(
            f"There is nothing to grade in submitted/<student>/{name}/. "
            f"Give the download too: bayes-course grade {name} ZIP_OR_FOLDER"
        )


def _grade_and_store(
    job: Job,
    book: Gradebook,
    pending: Mapping[str, Pending],
    jobs: int | None,
    solutions: bool | None,
) -> None:
    """The judges grade, while this process stores each batch and writes its feedback."""
    course, assignment = job.course, job.assignment
    tasks = [Task(student, course.submitted(student, assignment.name)) for student in pending]
    feedback = None
    with closing(grade_in_batches(job, tasks, jobs)) as batches:
        for batch in with_progress_bar(batches, len(tasks), "Grading", steps=len):
            # Not before the judges have passed the model solution: a broken test changes nothing.
            if feedback is None:
                save_job(job, book)
                feedback = EarlyFeedback(course, assignment, book, solutions)
            feedback.write(store_results(job, book, batch, pending))
    if not tasks and book.assignment(assignment.name) != assignment:
        book.save_assignment(assignment)


def _address(course: Course, name: str, given: str | None) -> Address | None:
    """Where to fetch from. The remembered address is used only while there is a token."""
    if given is not None:
        return read_address(given)
    remembered = load_roster(course, name).canvas_url
    if remembered and not has_token():
        say(f"{TOKEN_VARIABLE} is not set, so nothing new is fetched from Canvas.", attention=True)
    return read_address(remembered) if remembered and has_token() else None
