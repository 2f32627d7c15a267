"""What passes between the command and its judges."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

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
    trial_listing: tuple[str, ...] = ()  # tests to take as unisolated, to see if that is enough
    other_stamps: dict[str, str] = field(default_factory=dict)  # the set of each, by `stamp_key`

    @cached_property
    def unisolated(self) -> tuple[str, ...] | Literal["all"]:
        """The ids of the tests that the instructor lets run in the worker."""
        return read_settings(self.course).unisolated.get(self.assignment.name, ())

    def is_unisolated(self, test: SourceCell) -> bool:
        return self.unisolated == "all" or test.grade_id in (*self.unisolated, *self.trial_listing)

    def handed_out_files(self) -> list[Path]:
        """The files that students get beside the notebooks, which are all that a worker has."""
        supplies = self.course.supplies(self.assignment.name)
        return [path for path in supplies if path.as_posix() not in self.assignment.withheld]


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
