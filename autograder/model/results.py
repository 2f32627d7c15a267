"""What grading found. All of it is plain text that the student may be shown, unless private."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from autograder.common.stored import Stored, stored_as
from autograder.model.assignment import Key

Status = Literal["graded", "repaired", "unreadable", "missing"]


@stored_as("text attention")
@dataclass(frozen=True)
class Note:
    """Something repaired or refused, worded for both the student and the instructor."""

    text: str
    attention: bool = False  # it was a guess, so the instructor should look


@stored_as("name hint chapter section")
@dataclass(frozen=True)
class WrongMethod:
    """A wrong method that an answer matches, with all that a page says about it."""

    name: str
    hint: str
    chapter: int | None = None
    section: str = ""  # the heading to reread, if any


@stored_as("label earned possible message given methods descriptions recognisable doubt")
@dataclass(frozen=True)
class StepResult:
    """One separately credited part of an exercise."""

    label: str  # "P(flagged)", "impossible evidence"
    earned: float
    possible: float
    message: str = ""  # what went wrong; never the answer or a hidden input
    given: str = ""  # the student's value, where the step is about one
    methods: tuple[str, ...] = ()  # the keys of the wrong methods that the answer matches
    wrong_methods: tuple[WrongMethod, ...] = ()  # what to say of each
    recognisable: tuple[str, ...] = ()  # the names of all those that the answer was checked for
    doubt: str = ""  # why a person must decide on the exercise. `earned` is then only offered

    def scaled(self, old: float, new: float) -> Self:
        """With the same share of an exercise whose points go from `old` to `new`."""
        return replace(self, earned=self.earned * new / old, possible=self.possible * new / old)


class Score(float):
    """A test cell's final value: part credit to nbgrader, and the reasons for it to us."""

    steps: tuple[StepResult, ...]
    own_id: str  # the name or id that the exercise's numbers were drawn from, if any
    drawn: dict[str, object]  # those numbers

    def __new__(
        cls, *steps: StepResult, own_id: str = "", drawn: dict[str, object] | None = None
    ) -> Self:
        score = super().__new__(cls, round(sum(step.earned for step in steps), 6))
        score.steps, score.own_id, score.drawn = steps, own_id, drawn or {}
        return score

    def out_of(self, points: float) -> Score:
        """The same result, with each step keeping its share of a new total."""
        total = sum(step.possible for step in self.steps)
        # A cell left at 0 points is an oversight, which `build` reports from the unscaled score.
        if points == 0 or total in (0, points):
            return self
        steps = (step.scaled(total, points) for step in self.steps)
        return Score(*steps, own_id=self.own_id, drawn=self.drawn)

    def __repr__(self) -> str:
        return repr(float(self))


@stored_as("kind text rows")
@dataclass(frozen=True)
class Output:
    """One thing that a code cell showed. A notice says what was left out."""

    kind: Literal["text", "markdown", "picture", "table", "notice"]
    text: str = ""  # for a picture, a PNG or JPEG data URI
    rows: tuple[tuple[str, ...], ...] = ()


@stored_as(
    "notebook id score answer answer_is_code problem steps pictures edition",
    "held automatic missing_module later saved rerun rerun_is_private own_numbers",
)
@dataclass(frozen=True)
class ExerciseResult:
    notebook: str
    id: str
    score: float | None  # None if it waits for a person: a written answer, or one that is `held`
    answer: str  # the student's own text; empty if they wrote nothing
    answer_is_code: bool
    problem: str = ""  # why it failed as a whole: a time-out, an error, a failed test
    steps: tuple[StepResult, ...] = ()
    pictures: tuple[str, ...] = ()  # PNG or JPEG data URIs, pasted into a written answer
    edition: str = ""  # the earlier edition whose figures it was graded by
    held: str = ""  # why a person must decide on an answer that was tested
    automatic: float | None = None  # what the tests gave a held answer
    missing_module: str = ""  # the one that it is held for
    later: tuple[str, ...] = ()  # the code of the later cells that a held answer is in doubt over
    saved: tuple[Output, ...] = ()  # in the notebook as handed in, so perhaps stale or forged
    rerun: tuple[Output, ...] = ()  # from the grader's run
    rerun_is_private: bool = False  # it came after a test's calls, so it could repeat hidden inputs
    own_numbers: str = ""  # the givens that were drawn for this student

    @property
    def key(self) -> Key:
        return self.notebook, self.id

    @property
    def outputs_for_student(self) -> tuple[Output, ...]:
        """The saved outputs or, if there are none, the grader's, unless those are private."""
        return self.saved or (() if self.rerun_is_private else self.rerun)

    def scaled(self, old: float, new: float) -> Self:
        """With the same share of an exercise whose points go from `old` to `new`."""
        if old == new or not old:
            return self

        def scale(points: float | None) -> float | None:
            return points and round(points * new / old, 6)

        steps = tuple(step.scaled(old, new) for step in self.steps)
        return replace(self, score=scale(self.score), automatic=scale(self.automatic), steps=steps)

    @property
    def offered(self) -> float | None:
        """What the tests gave, whether or not it stands."""
        return self.automatic if self.held else self.score

    def is_below(self, points: float) -> bool:
        return self.offered is not None and self.offered < points - 1e-9

    def held_for(self, reason: str) -> Self:
        held = f"{self.held} {reason}".strip()
        return replace(self, score=None, automatic=self.offered, held=held)


@stored_as("basis fault answers is_handout files graded_part")
@dataclass(frozen=True)
class Appraisal:
    """What the grader can tell of a hand-in without running it."""

    basis: str = ""  # a digest of the files and the tests that it was made from; empty if none yet
    fault: str = ""  # why no notebook of the assignment could be read
    answers: int = 0
    is_handout: bool = False  # it has the assignment's cells, not only names that it asks for
    files: int = 0
    graded_part: str = ""  # a digest of those files that a grade would depend on


@stored_as("student status notes exercises own_ids timestamp")
@dataclass(frozen=True)
class Result(Stored):
    student: str
    status: Status
    notes: tuple[Note, ...] = ()
    exercises: tuple[ExerciseResult, ...] = ()  # none if unreadable or missing, else all of them
    own_ids: tuple[str, ...] = ()
    timestamp: str | None = None  # from timestamp.txt: ISO 8601, naive UTC
