"""One assignment as students get it: the contents of `release/<assignment>/`."""

from dataclasses import dataclass

from autograder.authoring.finder_cell import with_finder_cell
from autograder.authoring.leaks import has_marked_region
from autograder.authoring.library import library
from autograder.authoring.load import load_with_release
from autograder.common.errors import CourseError
from autograder.common.files import Files, files_in, write_files
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.settings import SETTINGS_FILE, read_settings

_TAKEN = ("students", "bayeslab")  # their zips are in `release/` too


@dataclass(frozen=True)
class Release:
    assignment: Assignment
    files: Files

    def write(self, course: Course) -> None:
        folder = course.release(self.assignment.name)
        write_files(folder, self.files)
        for stale in files_in(folder).keys() - self.files.keys():
            (folder / stale).unlink()


def make_release(course: Course, name: str, site_url: str | None) -> Release:
    """In memory, and not yet checked."""
    assignment, notebooks = load_with_release(course, name)
    if name.casefold() in _TAKEN:
        raise CourseError(f"Rename source/{name}: release/{name}.zip has another use.")
    for path in read_settings(course).files_in(f"source/{name}"):
        if (file := course.source(name) / path).is_file() and has_marked_region(file):
            raise CourseError(
                f"source/{name}/{path} has a marked solution or hidden test. Take that out, "
                f"or take the file out of `files` under [handout] in {SETTINGS_FILE}."
            )
    supplies = (path.as_posix() for path in course.supplies(name))
    files = {
        path: (course.source(name) / path).read_bytes()
        for path in supplies
        if path not in assignment.withheld
    }
    files |= {n: text.encode() for n, text in assignment.student_files.items() if n.endswith(".py")}
    files |= {path: with_finder_cell(content, site_url) for path, content in notebooks.items()}
    return Release(assignment, files | library())
