"""Where nbgrader's own commands and formgrader's buttons hand over to this package."""

from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Config

from autograder.authoring import handout
from autograder.authoring.generate import StampRelease
from autograder.grading.tasks import Job
from autograder.model.course import Course
from autograder.model.errors import CourseError
from autograder.model.lock import exclusive
from autograder.pages.publish import publish
from autograder.records.gradebook import Gradebook
from autograder.workflows.regrading import current_assignment, regrade


def connect(config: Config, root: Path) -> None:
    """Called by the course's `nbgrader_config.py`."""
    course = Course(root.resolve())

    class IsolatedAutograde(NbGraderPreprocessor):
        def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
            return _autograde(course, **resources["nbgrader"]), resources

    def add_library(assignment: str, **_: object) -> None:
        handout.write_files(course.release(assignment), handout.library())

    def replace_feedback(assignment: str, **_: object) -> None:
        """nbgrader's page shows what cells printed, which may repeat a hidden test's inputs."""
        with Gradebook(course) as book:
            saved = book.assignment(assignment)
        if saved:
            publish(course, saved)

    config.CourseDirectory.root = str(course.root)
    config.Autograde.sanitize_preprocessors = [IsolatedAutograde]
    config.Autograde.autograde_preprocessors = []
    config.GenerateAssignment.preprocessors.append(StampRelease)
    config.GenerateAssignment.post_convert_hook = add_library
    config.GenerateFeedback.post_convert_hook = replace_feedback


def _autograde(course: Course, student: str, assignment: str, notebook: str, **_: object) -> Any:
    with exclusive(course):
        with Gradebook(course) as book:
            job = Job(course, current_assignment(course, assignment, book))
            regrade(job, book, [student])
            result = book.result(assignment, student)
        publish(course, job.assignment)
    if result and result.status == "unreadable":
        raise CourseError(" ".join(note.text for note in result.notes))
    return nbformat.read(course.autograded(student, assignment) / f"{notebook}.ipynb", 4)
