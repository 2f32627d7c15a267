"""Joins results, marks, the roster and deadlines into where each student stands."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from autograder.gradebook.database import storable
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import StoredMark
from autograder.gradebook.reopening import answers
from autograder.gradebook.rubric import Rubric
from autograder.lms.roster import class_notes, enrolments
from autograder.lms.roster.deadlines import Deadlines
from autograder.model.assignment import Assignment, Exercise, Key, RubricItem
from autograder.model.course import Course
from autograder.model.results import ExerciseResult, Note, Result
from autograder.model.settings import SETTINGS_FILE, read_settings
from autograder.model.standing import Enrolment, Line, Mark, Standing

_UNMARKED = Mark()
_T = TypeVar("_T")


def notes_on_class(course: Course, name: str, book: Gradebook) -> list[Note]:
    notes = class_notes(course, name)
    if book.has_due_date(name) and name not in read_settings(course).due:
        text = (
            f"The due date that nbgrader has for {name}, and its extensions, take nothing off. "
            f"For late penalties, put the date under [due] in {SETTINGS_FILE}."
        )
        notes.append(Note(text, attention=True))
    return notes


class Standings:
    def __init__(self, course: Course, assignment: Assignment, book: Gradebook) -> None:
        self._assignment, self._book = assignment, book
        self._enrolled = enrolments(course, assignment.name)
        self._deadlines = Deadlines(course)
        self._marks = book.marks(assignment)
        rubrics = self._marks.rubrics
        self._exercises = {e.key: _with_rubric(e, rubrics[e.key]) for e in assignment.exercises}

    def __iter__(self) -> Iterator[Standing]:
        missing = dict(self._enrolled)
        for result, entries in self._book.results(self._assignment):
            missing.pop(result.student, None)
            yield self._joined(result, entries)
        for student, enrolment in missing.items():
            yield Standing(Result(student, "missing"), enrolment.name, enrolment.notes, (), None)

    def of(self, result: Result) -> Standing:
        return self._joined(result, self._marks.of(storable(result.student)))

    def _joined(self, result: Result, entries: Mapping[Key, StoredMark]) -> Standing:
        assignment, found = self._assignment, answers(result)
        enrolment = self._enrolled.get(result.student, Enrolment())
        lines = tuple(
            Line(
                assignment.in_edition(exercise, found[key].edition) if key in found else exercise,
                found.get(key) or _ungraded(exercise),
                _mark(entries.get(key), self._marks.rubrics[key]),
            )
            for key, exercise in self._exercises.items()
            if found
        )
        lateness = self._deadlines.lateness(
            assignment.name, result.student, result.timestamp, enrolment.marked_late
        )
        return Standing(result, enrolment.name, enrolment.notes + result.notes, lines, lateness)


def compacted(standings: Iterable[Standing]) -> list[Standing]:
    """A class that fits in memory: pictures and outputs are dropped, and equal values shared."""
    seen: dict[Any, Any] = {}

    def shared(value: _T) -> _T:
        first: _T = seen.setdefault(value, value)
        return first

    def lighter(found: ExerciseResult) -> ExerciseResult:
        notebook, id, steps = shared(found.notebook), shared(found.id), shared(found.steps)
        return replace(
            found, notebook=notebook, id=id, steps=steps, pictures=(), saved=(), rerun=()
        )

    kept = []
    for standing in standings:
        lines = tuple(Line(x.exercise, lighter(x.result), shared(x.mark)) for x in standing.lines)
        result = replace(standing.result, exercises=tuple(line.result for line in lines))
        kept.append(replace(standing, result=result, lines=lines))
    return sorted(kept, key=lambda standing: standing.student)


def _with_rubric(exercise: Exercise, rubric: Rubric) -> Exercise:
    return replace(exercise, rubric=tuple(RubricItem(i.text, i.points) for i in rubric.items))


def _mark(entry: StoredMark | None, rubric: Rubric) -> Mark:
    if entry is None:
        return _UNMARKED
    awarded = tuple(item.text for item in rubric.items if item.id in entry.items)
    return Mark(
        entry.score, entry.extra_credit, entry.comment, awarded, entry.reopened, entry.marker
    )


def _ungraded(exercise: Exercise) -> ExerciseResult:
    """An exercise that was added after this work was graded: it has no score, rather than 0."""
    problem = "This exercise has not been graded yet."
    return ExerciseResult(exercise.notebook, exercise.id, None, "", False, problem)
