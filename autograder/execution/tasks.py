"""What passes between the command and its judges."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from autograder.common.python_code import words
from autograder.model.assignment import Assignment, SourceCell
from autograder.model.course import Course
from autograder.model.results import Appraisal, Note, Result
from autograder.model.settings import read_settings

DEFAULT_SECONDS = 10.0
READY = "ready"  # a judge says so once the model solution has passed every test
GRADER_FAILED = Note(
    "The grader itself failed on this submission, which may not be the student's fault. "
    "It will be tried again on the next run.",
    attention=True,
)
UNISOLATED_RISK = (
    "A listed test runs in the student's process, as in stock nbgrader. That process is still "
    "confined, but code that sets out to can read the test or fake its result."
)


@dataclass(frozen=True)
class Job:
    """What is the same for every submission of a run."""

    course: Course
    assignment: Assignment
    seconds: float = DEFAULT_SECONDS  # for each cell or test
    confined: bool = True
    secrets: tuple[Path, ...] = ()  # files outside the course that a worker must not reach
    memory: int | None = None  # the bytes that a worker may hold, if less than usual
    is_build_check: bool = False  # then the notebooks are this assignment's, however like another's

    @cached_property
    def unisolated(self) -> tuple[str, ...] | Literal["all"]:
        """The ids of the tests that the instructor lets run in the worker."""
        return read_settings(self.course).unisolated.get(self.assignment.name, ())

    def is_unisolated(self, test: SourceCell) -> bool:
        return self.unisolated == "all" or test.grade_id in self.unisolated

    def worker_files(self) -> list[Path]:
        """The files that a worker gets, with the withheld modules that unisolated tests name."""
        name = self.assignment.name
        supplies = self.course.supplies(name)
        files = self.assignment.worker_files(supplies)
        cells = (cell for notebook in self.assignment.notebooks for cell in notebook.cells)
        texts = [cell.source for cell in cells if cell.is_test and self.is_unisolated(cell)]
        while texts:
            named = words(texts.pop())
            for path in supplies:
                if (
                    path.suffix == ".py"
                    and path not in files
                    and path.with_suffix("").parts[0] in named
                ):
                    files.append(path)
                    texts.append((self.course.source(name) / path).read_text("utf-8", "replace"))
        return files


@dataclass(frozen=True)
class Task:
    """One submission."""

    student: str
    folder: Path
    appraise_only: bool = False


@dataclass(frozen=True)
class Graded:
    result: Result
    files: dict[str, bytes] = field(default_factory=dict)  # for `autograded/`, by name
    appraisal: Appraisal | None = None
