"""`bayes-course init`: a new course folder, ready to grade in."""

from pathlib import Path

from autograder.authoring.library import library
from autograder.authoring.template import template_folder
from autograder.common.errors import CourseError
from autograder.common.files import files_in, inside, write_files
from autograder.model.course import Course

_FOLDERS = ("course", "lectures", "reference", "source", "release")
_FILES = ("course.toml", "nbgrader_config.py", ".gitignore")


def init(path: Path) -> Course:
    if path.exists() and (not path.is_dir() or any(path.glob("[!.]*"))):
        raise CourseError(f"{path} already exists and is not an empty folder. Choose a new name.")
    template = template_folder()
    files = {name: (template / name).read_bytes() for name in _FILES if not (path / name).exists()}
    for folder in _FOLDERS:
        found = files_in(template / folder)
        files |= inside(folder, {n: c for n, c in found.items() if not _is_built(n)})
    course = Course(path.resolve())
    write_files(course.root, files)
    for name in course.assignments():
        write_files(course.release(name), library())
    return course


def _is_built(name: str) -> bool:
    """The chapters use the installed `bayeslab`, the same one that grading does."""
    return "bayeslab" in name.split("/") or name.endswith(".zip")
