"""`bayes-course init`: a new course folder, from the course that comes with us or last year's."""

import json
from pathlib import Path

from autograder.authoring import next_year, template
from autograder.authoring.library import library
from autograder.common.errors import CourseError
from autograder.common.files import Files, write_files
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.settings import SETTINGS_FILE, read_settings


def init(path: Path) -> Course:
    ours = template.template_folder()
    files = template.content_of(ours) | {SETTINGS_FILE: (ours / SETTINGS_FILE).read_bytes()}
    course = _start(path, files)
    for name in course.assignments():
        notebooks = {p.name: p.read_bytes() for p in Course(ours).release(name).glob("*.ipynb")}
        write_files(course.release(name), notebooks | library())
    return course


def init_from(path: Path, last_year: Path) -> list[Note]:
    """What the instructor should know of the folder that this makes. Last year's is only read."""
    old, ours = Course(last_year.resolve()), template.template_folder()
    if not (old.root / "source").is_dir():
        raise CourseError(f"{last_year} has no source/. Give --from last year's course folder.")
    if path.resolve().is_relative_to(old.root):
        raise CourseError(f"{path} is inside {last_year}. Name a new folder beside it.")
    settings = read_settings(old)
    files, notes = next_year.carried_over(old, template.content_of(ours))
    blank = (ours / SETTINGS_FILE).read_text("utf-8")
    _start(path, files | {SETTINGS_FILE: next_year.settings_file(settings, blank).encode()})
    return [*notes, *next_year.left_to_check(old, settings)]


def _start(path: Path, files: Files) -> Course:
    if path.exists() and (not path.is_dir() or any(path.glob("[!.]*"))):
        raise CourseError(f"{path} already exists and is not an empty folder. Choose a new name.")
    shipped = template.fingerprints(template.content_of(template.template_folder()))
    files = {name: content for name, content in files.items() if not (path / name).exists()}
    write_files(path, files | {template.RECORD: json.dumps(shipped, indent=1).encode()})
    (path / "source").mkdir(exist_ok=True)
    return Course(path.resolve())
