"""Where a student stands on an assignment once marks and lateness are counted."""

from dataclasses import dataclass

from autograder.model.assignment import Exercise
from autograder.model.results import ExerciseResult, Note, Result


@dataclass(frozen=True)
class Mark:
    """What a person decided about one exercise, here or in formgrader."""

    score: float | None = None  # nbgrader's manual score
    extra_credit: float = 0.0
    comment: str = ""  # for an overridden automatic score, the reason
    rubric: tuple[str, ...] = ()  # the texts of the rubric items that were awarded
    reopened: bool = False  # the answer changed after it was marked, and awaits a new mark
    marker: str = ""  # who gave the score, if that is known. Students are not told


@dataclass(frozen=True)
class Lateness:
    share: float  # of the score that is taken off, from 0 to 1
    text: str  # "2 days late (due 2 March 2026, 23:59 CET): 20% off"
    attention: bool = False  # the penalty could not be worked out for certain
    left_to_platform: bool = False  # which takes a penalty of its own


@dataclass(frozen=True)
class Enrolment:
    """What the learning platform says of one student for one assignment."""

    name: str = ""
    marked_late: bool = False
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Line:
    """One exercise of one student."""

    exercise: Exercise
    result: ExerciseResult
    mark: Mark

    @property
    def score(self) -> float | None:
        """None while it waits for a marker: a written or held answer, or a reopened mark."""
        if self.mark.reopened:
            return None
        score = self.result.score if self.mark.score is None else self.mark.score
        return None if score is None else score + self.mark.extra_credit

    @property
    def is_above_maximum(self) -> bool:
        """It was typed so in formgrader, or the exercise has since been made worth 0."""
        return (self.mark.score or 0.0) > self.exercise.points


@dataclass(frozen=True)
class Standing:
    result: Result
    name: str
    notes: tuple[Note, ...]  # from the intake and from grading
    lines: tuple[Line, ...]  # none if the work is unreadable or missing
    lateness: Lateness | None

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def unmarked(self) -> int:
        return sum(line.score is None for line in self.lines)

    @property
    def is_above_maximum(self) -> bool:
        return any(line.is_above_maximum for line in self.lines)

    @property
    def earned(self) -> float:
        return sum(line.score or 0.0 for line in self.lines)

    @property
    def penalty(self) -> float:
        return round(self.earned * self.lateness.share, 4) if self.lateness else 0.0

    @property
    def score(self) -> float | None:
        """Points so far, after any penalty. Work that could not be graded has none, not 0."""
        return round(self.earned - self.penalty, 4) if self.lines else None
