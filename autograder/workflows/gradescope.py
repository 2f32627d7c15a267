"""`bayes-course gradescope`: one assignment as the zip that Gradescope grades with."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from autograder.authoring.editions import with_declaration
from autograder.authoring.gradescope import SETUP
from autograder.authoring.gradescope.package import package
from autograder.authoring.load import source_digest
from autograder.authoring.release import make_release
from autograder.authoring.verify import check_scores
from autograder.common.errors import CourseError
from autograder.common.files import write_zip
from autograder.common.words import counted, number
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.lock import exclusive
from autograder.gradebook.regrading import current_assignment, job_for
from autograder.lms.export.destination import is_the_courses
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.settings import read_settings


def gradescope(
    course: Course,
    name: str,
    out: Path,
    timeout: float | None = None,
    memory: int = 768,
    packages: Sequence[str] = (),
    unconfined: bool = False,
    present_figures: bool | None = None,
) -> list[Note]:
    source_digest(course, name)  # refuses a mistyped name
    advice = f"Choose another name, such as --out {name}-gradescope.zip."
    if is_the_courses(out, course, name, _is_earlier_package):
        raise CourseError(f"{out} belongs to the course. {advice}")
    if out.suffix.lower() != ".zip":
        raise CourseError(f"Gradescope takes a .zip, not {out}. {advice}")
    if out.exists() and not _is_earlier_package(out):
        raise CourseError(
            f"{out} exists, and is not an autograder that this command made. {advice}"
        )
    settings = read_settings(course)
    with exclusive(course):
        with Gradebook(course) as book:
            assignment = with_declaration(current_assignment(course, name, book), present_figures)
            job = job_for(course, assignment, book, timeout, confined=not unconfined)
        files = package(job, memory, packages)
        check_scores(job, make_release(course, name, settings.site_url).files)
    write_zip(out, files.items())

    written = [exercise for exercise in assignment.exercises if exercise.written]
    points = assignment.max_score - sum(exercise.points for exercise in written)
    notes = [
        Note(f"Wrote {out}. It holds the solutions, so upload it only as the autograder."),
        Note(f"On Gradescope, set Autograder Points to {number(points)}."),
    ]
    if written:
        questions = (f"\n  {each.title} ({counted(each.points, 'point')})" for each in written)
        notes.append(Note(f"Enable manual grading, and add to the outline:{''.join(questions)}"))
    if name in settings.due:
        notes.append(Note("Set the due date there too. The zip takes nothing off for lateness."))
    return notes


def _is_earlier_package(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, SETUP).exists()
