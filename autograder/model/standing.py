"""Where a student stands on an assignment once marks and lateness are counted."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from autograder.model.assignment import Exercise
from autograder.model.results import ExerciseResult, Note, Result

# The last two are of a student who has no standing, and are seen only in the term's report.
State = Literal[
    "graded", "unmarked", "held", "unreadable", "missing", "not due", "in doubt", "not enrolled"
]
_MAKE_UP = "-makeup"


def make_up_for(assignment: str) -> str:
    return assignment + _MAKE_UP


def set_of(assignment: str) -> str:
    """The name of the set that a make-up stands for. Any other name is given back as it is."""
    return assignment.removesuffix(_MAKE_UP)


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
class MakeUp:
    """Work on another assignment that stands for a set."""

    assignment: str
    notebook: str  # its first
    lines: tuple[Line, ...]
    scale: float  # from its points to the set's


@dataclass(frozen=True)
class Standing:
    result: Result
    name: str
    notes: tuple[Note, ...]  # from the intake and from grading
    lines: tuple[Line, ...]  # none if the work is unreadable or missing, or is a make-up
    lateness: Lateness | None
    awaits_time: bool = False  # its late penalty needs a time of handing in that is not known
    has_until: datetime | None = None  # nothing is handed in, and this due date is still to come
    make_up: MakeUp | None = None
    strange_ids: tuple[str, ...] = ()  # own numbers were drawn from these, which are not theirs

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def has_work(self) -> bool:
        return self.result.status != "missing"

    @property
    def state(self) -> State:
        """The one word for where this stands, in every report."""
        if not self.has_work:
            return "not due" if self.has_until else "missing"
        if not self._counted:
            return "unreadable"
        if any(line.result.held for line in self._counted if line.score is None):
            return "held"
        return "unmarked" if self.unmarked else "graded"

    @property
    def status(self) -> str:
        """What became of the hand-in, whether or not it has been marked."""
        return self.result.status if self.has_work else self.state

    @property
    def unmarked(self) -> int:
        return sum(line.score is None for line in self._counted)

    @property
    def waiting(self) -> float:
        """What the unmarked answers are worth."""
        return self._scale * sum(x.exercise.points for x in self._counted if x.score is None)

    @property
    def is_above_maximum(self) -> bool:
        return any(line.is_above_maximum for line in self._counted)

    @property
    def earned(self) -> float:
        return self._scale * sum(line.score or 0.0 for line in self._counted)

    @property
    def penalty(self) -> float:
        return round(self.earned * self.lateness.share, 4) if self.lateness else 0.0

    @property
    def score(self) -> float | None:
        """Points so far, after any penalty. Work that could not be graded has none, not 0."""
        return round(self.earned - self.penalty, 4) if self._counted else None

    @property
    def _counted(self) -> tuple[Line, ...]:
        return self.make_up.lines if self.make_up else self.lines

    @property
    def _scale(self) -> float:
        return self.make_up.scale if self.make_up else 1.0


class WhatCounts:
    """Finds the standing that gives a student their grade."""

    def __init__(self, standings: Iterable[Standing]) -> None:
        self._standings = {(each.student, bool(each.make_up)): each for each in standings}

    def of(self, student: str, work: str) -> Standing | None:
        """Their make-up, or else what is filed under `work`: their own id, or their group's."""
        return self._standings.get((student, True)) or self._standings.get((work, False))
