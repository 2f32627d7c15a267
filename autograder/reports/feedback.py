"""Each student's feedback: one self-contained page for each notebook."""

import shutil
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from autograder.common.files import write_whole
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.exchange import SECRET, TIMESTAMP
from autograder.model.settings import read_settings
from autograder.model.standing import Standing
from autograder.reports.freshness import first_line, opens_with
lazy from autograder.reports.rendering import render


class Feedback:
    def __init__(self, course: Course, assignment: Assignment, solutions: bool) -> None:
        self._course, self._assignment, self._solutions = course, assignment, solutions
        self._course_title = read_settings(course).title
        self._common = first_line(assignment, solutions, self._course_title)

    def update(self, standing: Standing) -> bytes:
        """Bring one student's pages up to date, and return their first line."""
        lines = [(line.mark, line.exercise.rubric) for line in standing.lines]
        current = first_line(
            self._common, standing.result, standing.name, standing.notes, standing.lateness, lines
        )
        folder = self._course.feedback(standing.student, self._assignment.name)
        pages = {folder / f"{nb.name}.html": nb.name for nb in self._assignment.notebooks}
        if not standing.has_work or all(opens_with(p, current) for p in pages):
            return current

        _remove_pages(folder, keeping=set(pages))
        folder.mkdir(parents=True, exist_ok=True)
        self._prepare_release(standing, folder)
        for path, notebook in pages.items():
            page = render(
                "feedback.html",
                course_title=self._course_title,
                assignment=self._assignment,
                notebook=notebook,
                standing=standing,
                lines=[line for line in standing.lines if line.exercise.notebook == notebook],
                solutions=self._solutions,
            )
            write_whole(path, current + page)
        return current

    def copy_make_up(self, standing: Standing, make_up: str) -> None:
        """Put a make-up's pages in place of the set's, from where nbgrader releases them."""
        source = self._course.feedback(standing.student, make_up)
        folder = self._course.feedback(standing.student, self._assignment.name)
        pages = {folder / page.name: page for page in source.glob("*.html") if opens_with(page)}
        _remove_pages(folder, keeping=set(pages))
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / TIMESTAMP).exists():
            self._prepare_release(standing, folder)
        for path, page in pages.items():
            write_whole(path, page.read_bytes())

    def keep_only(self, students: set[str]) -> None:
        """Remove our pages for work that is no longer in the gradebook."""
        for folder in self._course.root.glob("feedback/*"):
            if folder.name not in students:
                _remove_feedback(folder / self._assignment.name)

    def _prepare_release(self, standing: Standing, folder: Path) -> None:
        """`nbgrader release_feedback` stops for everyone if one folder lacks either file."""
        given = self._course.submitted(standing.student, self._assignment.name) / SECRET
        secret = b""
        if given.is_file() and not given.is_symlink():
            with given.open("rb") as file:
                secret = file.read(1024)
        if not (secret and secret.isascii()):
            # Work from outside the exchange has none. Students cannot guess the source's digest.
            seed = first_line(self._assignment.digest, standing.student)
            secret = blake2b(seed).hexdigest().encode()
        # The pages are written after these, so an interrupted run writes these again.
        (folder / SECRET).write_bytes(secret)
        (folder / TIMESTAMP).write_bytes((standing.result.timestamp or "").encode())


def _remove_feedback(folder: Path) -> None:
    """Other people's files stay, and with them the two that `release_feedback` needs."""
    _remove_pages(folder, keeping=set())
    if folder.is_dir() and {path.name for path in folder.iterdir()} <= {SECRET, TIMESTAMP}:
        shutil.rmtree(folder)
        with suppress(OSError):  # it holds their other assignments
            folder.parent.rmdir()


def _remove_pages(folder: Path, keeping: set[Path]) -> None:
    for page in folder.iterdir() if folder.is_dir() else ():
        if page.suffix == ".html" and page not in keeping and opens_with(page):
            page.unlink()
