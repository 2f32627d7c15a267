"""`bayes-course export`: the platform's sheet with the grades filled in, and the feedback zip."""

from pathlib import Path

from autograder.lms.feedback_zip import write_feedback_zip
from autograder.lms.grade_column import find_column
from autograder.lms.intake import take_in_sheet
from autograder.lms.people import has_other_numbers
from autograder.lms.roster import class_notes
from autograder.lms.sheet import read_sheet
from autograder.lms.upload import fill_in
from autograder.lms.wording import listed
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.errors import CourseError
from autograder.model.files import write_whole
from autograder.model.lock import exclusive
from autograder.model.results import Note
from autograder.pages.publish import publish
from autograder.records.gradebook import Gradebook
from autograder.workflows.regrading import out_of_date


def export(
    course: Course,
    name: str,
    sheet: Path,
    out: Path,
    column: str | None = None,
    solutions: bool | None = None,
) -> list[Note]:
    """Write `out` and, beside it, the feedback zip. The notes say what was done and left."""
    if out.suffix.lower() in (".xlsx", ".zip") or out.is_dir():
        raise CourseError(f"The sheet is written as text, not as {out}. Use --out {name}.csv.")
    grade_sheet = read_sheet(sheet)
    with exclusive(course):
        assignment = _graded(course, name)
        target = find_column(grade_sheet, assignment, column)
        register = take_in_sheet(course, name, grade_sheet)
        if has_other_numbers(register):
            raise CourseError(
                f"{sheet} is the worksheet of another assignment, and Moodle would put the grades "
                f"there. Download the grading worksheet of {name}."
            )
        register.save(course)
        standings = publish(course, assignment, solutions)
        notes = fill_in(grade_sheet, target, register, standings, assignment.max_score)
        write_whole(out, grade_sheet.table.to_bytes())
        pages = out.with_name(f"{out.stem}-feedback.zip")
        notes += write_feedback_zip(course, register, grade_sheet.platform, pages)
        to_settle = [note for note in class_notes(course, name) if note.attention]
    return [Note(f"Wrote {out}, for {grade_sheet.platform.name}."), *notes, *to_settle]


def _graded(course: Course, name: str) -> Assignment:
    """The assignment as it was graded, provided that those grades still hold."""
    with Gradebook(course) as book:
        stale, assignment = out_of_date(course, name, book), book.assignment(name)
    if assignment is None:
        raise CourseError(f"{name} has not been graded. Run `bayes-course grade {name}` first.")
    if stale:
        raise CourseError(
            f"The work or the tests have changed since grading, for {listed(stale)}. "
            f"Run `bayes-course grade {name}` first."
        )
    return assignment
