"""Where nbgrader's own commands and formgrader's buttons hand over to this package."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import filter as matching
from fnmatch import fnmatch
from pathlib import Path

from nbgrader.converters import (
    Autograde,
    BaseConverter,
    GenerateAssignment,
    GenerateFeedback,
    NbGraderException,
)
from nbgrader.exchange.default import ExchangeCollect
from traitlets.config import Config

from autograder.common.errors import CourseError
from autograder.common.words import number
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.lock import exclusive
from autograder.gradebook.regrading import (
    graded_assignment,
)
from autograder.lms.intake import take_in_collected
from autograder.model.course import Course
from autograder.model.exchange import TIMESTAMP
from autograder.reports.publish import publish
from autograder.workflows.build import build_with_lock_held
from autograder.workflows.grade import grade

_stock_collect = ExchangeCollect.copy_files


def connect(config: Config, root: Path) -> None:
    """Called by the course's `nbgrader_config.py`."""
    config.CourseDirectory.root = str(root.resolve())
    # Its own steps release whatever a mistyped marker encloses.
    GenerateAssignment.start = _generate_assignment
    # No setting reaches far enough. Before any preprocessor runs, nbgrader deletes the graded copy
    # of a renamed notebook, and records a submission worth 0 for one that it cannot read.
    Autograde.start = _autograde
    # Its own page shows what cells printed, which may repeat a hidden test's inputs.
    GenerateFeedback.start = _generate_feedback
    # With --update it deletes the hand-in that it replaces.
    ExchangeCollect.copy_files = _collect


def _collect(command: ExchangeCollect) -> None:
    """Let nbgrader collect into a scratch folder, and file what arrives there."""
    layout, name = command.coursedir, command.coursedir.assignment_id
    submitted, course = layout.submitted_directory, Course(Path(layout.root).resolve())
    scratch = course.root / "submitted" / ".collecting"
    try:
        with exclusive(course):
            shutil.rmtree(scratch, ignore_errors=True)
            # nbgrader decides what to replace by the timestamps alone.
            for student in course.students(name):
                (scratch / student / name).mkdir(parents=True)
                for timestamp in course.submitted(student, name).glob(TIMESTAMP):
                    shutil.copy(timestamp, scratch / student / name)
            layout.submitted_directory = str(scratch.relative_to(course.root))
            _stock_collect(command)
            _file_collected(course, name, scratch)
    except CourseError as error:
        command.fail(str(error))
    finally:
        layout.submitted_directory = submitted


def _file_collected(course: Course, name: str, scratch: Path) -> None:
    replacements = {}
    for folder in scratch.glob(f"*/{name}"):
        student = folder.parent.name
        target = course.submitted(student, name)
        if not target.exists():
            target.parent.mkdir(exist_ok=True)
            folder.rename(target)
        elif any(path.name != TIMESTAMP for path in folder.iterdir()):
            replacements[student] = folder
    if replacements:
        take_in_collected(course, name, replacements)
    shutil.rmtree(scratch, ignore_errors=True)


def _generate_assignment(command: GenerateAssignment) -> None:
    with _course_of(command) as course, exclusive(course):
        names = _assignments(course, command)
        for note in build_with_lock_held(course, names).notes:
            command.log.warning("%s", note.text)
        command.log.info("Checked and released: %s.", ", ".join(names))


def _autograde(command: Autograde) -> None:
    pattern, excluded = command.coursedir.student_id, command.coursedir.student_id_exclude

    def is_chosen(student: str) -> bool:
        return fnmatch(student, pattern or "*") and student not in excluded.split(",")

    unreadable = []
    with _course_of(command) as course:
        for name in _assignments(course, command):
            standings = grade(course, name, force=command.force, is_chosen=is_chosen).standings
            results = [
                s for s in standings if is_chosen(s.student) and s.result.status != "missing"
            ]
            if not results:
                raise CourseError(f"There is no work in submitted/{pattern}/{name}/.")
            for standing in results:
                notes = " ".join(note.text for note in standing.result.notes)
                score = number(standing.score) or "no score"
                line = f"{standing.student}, {name}: {score}. {notes}".strip()
                command.log.info("%s", line)
                if standing.result.status == "unreadable":
                    unreadable.append(line)
        if unreadable:
            raise CourseError("\n".join([*unreadable, "Ask for the notebook again."]))


def _generate_feedback(command: GenerateFeedback) -> None:
    with _course_of(command) as course, exclusive(course):
        for name in _assignments(course, command):
            with Gradebook(course) as book:
                assignment = graded_assignment(course, name, book)
            publish(course, assignment)
            command.log.info("The feedback for %s is up to date.", name)


def _assignments(course: Course, command: BaseConverter) -> list[str]:
    pattern = command.coursedir.assignment_id
    return matching(course.assignments(), pattern) or [pattern]


@contextmanager
def _course_of(command: BaseConverter) -> Iterator[Course]:
    """The command's course. An error is reported in the way that nbgrader expects."""
    course = Course(Path(command.coursedir.root).resolve())
    try:
        yield course
    except CourseError as error:
        command.log.error("%s", error)
        raise NbGraderException(str(error)) from None
