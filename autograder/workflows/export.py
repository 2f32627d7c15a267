"""`bayes-course export`: grades and feedback, as a sheet and a zip or straight to Canvas."""

from collections.abc import Callable, Iterator
from pathlib import Path

from autograder.common.errors import CourseError
from autograder.common.files import Files, write_whole
from autograder.common.words import listed
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.lock import exclusive
from autograder.gradebook.regrading import graded_assignment
from autograder.gradebook.standings import notes_on_class
from autograder.lms.canvas.address import read_address
from autograder.lms.export.destination import check_destination, feedback_zip_for
from autograder.lms.export.feedback_zip import write_feedback_zip
from autograder.lms.export.grade_column import find_column
from autograder.lms.export.upload import fill_in, upload_steps
from autograder.lms.intake import take_in_sheet
from autograder.lms.roster.people import has_wrong_sheet
from autograder.lms.roster.records import load_roster
from autograder.lms.roster.sheet import read_sheet
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.standing import Standing, make_up_for
from autograder.reports.feedback_notebook import feedback_notebook
from autograder.reports.publish import publish
lazy from autograder.lms.canvas.posting import Posting


def export(
    course: Course,
    name: str,
    sheet: Path,
    out: Path,
    column: str | None = None,
    solutions: bool | None = None,
) -> list[Note]:
    """Write `out` and, beside it, the feedback zip. The notes say what was done and left."""
    check_destination(course, name, sheet, out)
    grade_sheet = read_sheet(sheet)
    with exclusive(course):
        assignment = _graded(course, name)
        roster = take_in_sheet(course, name, grade_sheet)
        roster.column = roster.column if column is None else column
        target = find_column(grade_sheet, assignment, roster.column or None)
        if has_wrong_sheet(roster):
            raise CourseError(
                f"{sheet} is the worksheet of another assignment, so the grades would go "
                f"there. Download the grading worksheet of {name}."
            )
        roster.save(course)
        standings = publish(course, assignment, solutions)
        filled, notes = fill_in(
            course, grade_sheet, target, roster, standings, assignment.max_score
        )
        platform, feedback = grade_sheet.platform, feedback_zip_for(out)
        files = _feedback_files(course, name, standings, as_notebooks=platform.renames_feedback)
        # The zip goes first, as it is what marks `out` as an export that may be replaced.
        notes += write_feedback_zip(feedback, roster, platform, files)
        write_whole(out, grade_sheet.table.to_bytes())
        if unfinished := [standing.student for standing in standings if standing.unmarked]:
            text = f"The feedback of {listed(unfinished)} lacks marks. Export again after marking."
            notes.append(Note(text, attention=True))
        to_settle = _to_settle(course, name)
    if sheet.suffix.lower() in (".xls", ".tsv", ".txt") and out.suffix.lower() == ".csv":
        text = f"{out} has the form of {sheet.name}. If the platform refuses it, rename it "
        notes.append(Note(f"{text}{out.stem}{sheet.suffix}."))
    steps = (
        upload_steps(grade_sheet, out, feedback)
        if filled
        else [Note("No grade is ready to upload.")]
    )
    return [Note(f"Wrote {out}, a {platform.name} sheet."), *notes, *to_settle, *steps]


def export_to_canvas(
    course: Course,
    name: str,
    url: str | None,
    agrees: Callable[[list[Note], int], bool],
    overwrite: bool = False,
    solutions: bool | None = None,
) -> Note:
    """`agrees` is given the notes on what will change, and for how many students."""
    with exclusive(course):
        assignment = _graded(course, name)
        if not (url := url or load_roster(course, name).canvas_url):
            raise CourseError("Give --sheet and --out, or --canvas and the assignment's address.")

        posting = Posting(course, assignment, read_address(url))
        standings = publish(course, assignment, solutions)
        notes = posting.plan(standings, lambda each: _pages_of(course, name, each), overwrite)
        students = sum(len(post.students) for post in posting.changes)
        if agrees(notes + _to_settle(course, name), students) and students:
            return posting.send()
    return Note("Nothing was posted." if students else "There is nothing new to post.")


def _graded(course: Course, name: str) -> Assignment:
    """The assignment, provided that its grades still hold, and so do its make-up's."""
    with Gradebook(course) as book:
        if course.students(make_up_for(name)):
            graded_assignment(course, make_up_for(name), book)
        return graded_assignment(course, name, book)


def _to_settle(course: Course, name: str) -> list[Note]:
    with Gradebook(course) as book:
        names = [name, *({make_up_for(name)} & set(course.assignments()))]
        notes = (note for each in names for note in notes_on_class(course, each, book))
        return [note for note in dict.fromkeys(notes) if note.attention]


def _pages_of(course: Course, name: str, standing: Standing) -> Files:
    counted = standing.make_up.assignment if standing.make_up else name
    pages = sorted(course.feedback(standing.student, counted).glob("*.html"))
    return {page.stem: page.read_bytes() for page in pages}


def _feedback_files(
    course: Course, name: str, standings: list[Standing], as_notebooks: bool
) -> Iterator[tuple[Standing, str, bytes]]:
    for standing in (each for each in standings if each.has_work):
        pages = _pages_of(course, name, standing)
        if as_notebooks:
            yield standing, f"{name}-feedback.ipynb", feedback_notebook(pages.values())
        else:
            yield from ((standing, f"{stem}-feedback.html", page) for stem, page in pages.items())
