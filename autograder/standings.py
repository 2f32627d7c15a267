"""Joins results, marks, the roster and deadlines into where each student stands."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from autograder.lms.course_file import FILE_NAME, read_course_file
from autograder.lms.deadlines import Deadlines
from autograder.lms.roster import class_notes, enrolments
from autograder.model.assignment import Assignment, Exercise, RubricItem
from autograder.model.course import Course
from autograder.model.results import ExerciseResult, Note, Result
from autograder.model.standing import Enrolment, Line, Mark, Standing
from autograder.records.gradebook import Gradebook
from autograder.records.marks import StoredMark
from autograder.records.reopening import answers
from autograder.records.rubric import Rubric

_UNMARKED = Mark()
_T = TypeVar("_T")


def notes_on_class(course: Course, name: str, book: Gradebook) -> list[Note]:
    notes = class_notes(course, name)
    if book.has_due_date(name) and name not in read_course_file(course).due:
        text = (
            f"The due date that nbgrader has for {name}, and its extensions, take nothing off. "
            f"For late penalties, put the date under [due] in {FILE_NAME}."
        )
        notes.append(Note(text, attention=True))
    return notes


def each_standing(course: Course, assignment: Assignment, book: Gradebook) -> Iterator[Standing]:
    enrolled = dict(enrolments(course, assignment.name))
    deadlines = Deadlines(course)
    rubrics = book.marks(assignment).rubrics
    exercises = {e.key: _with_rubric(e, rubrics[e.key]) for e in assignment.exercises}
    for result, entries in book.results(assignment):
        enrolment = enrolled.pop(result.student, Enrolment())
        found = answers(result)
        lines = tuple(
            Line(
                assignment.as_set(exercise, found[key].edition) if key in found else exercise,
                found.get(key) or _ungraded(exercise),
                _mark(entries.get(key), rubrics[key]),
            )
            for key, exercise in exercises.items()
            if found
        )
        lateness = deadlines.lateness(
            assignment.name, result.student, result.timestamp, enrolment.marked_late
        )
        yield Standing(result, enrolment.name, enrolment.notes + result.notes, lines, lateness)
    for student, enrolment in enrolled.items():
        yield Standing(Result(student, "missing"), enrolment.name, enrolment.notes, (), None)


def gathered(class_: Iterable[Standing]) -> list[Standing]:
    """A class made small enough to hold: pictures are dropped, and what repeats is kept once."""
    seen: dict[Any, Any] = {}

    def once(value: _T) -> _T:
        first: _T = seen.setdefault(value, value)
        return first

    def lighter(found: ExerciseResult) -> ExerciseResult:
        notebook, id, steps = once(found.notebook), once(found.id), once(found.steps)
        return replace(found, notebook=notebook, id=id, steps=steps, pictures=())

    kept = []
    for standing in class_:
        lines = tuple(Line(x.exercise, lighter(x.result), once(x.mark)) for x in standing.lines)
        result = replace(standing.result, exercises=tuple(line.result for line in lines))
        kept.append(replace(standing, result=result, lines=lines))
    return sorted(kept, key=lambda standing: standing.student)


def _with_rubric(exercise: Exercise, rubric: Rubric) -> Exercise:
    return replace(exercise, rubric=tuple(RubricItem(i.text, i.points) for i in rubric.items))


def _mark(entry: StoredMark | None, rubric: Rubric) -> Mark:
    if entry is None:
        return _UNMARKED
    awarded = tuple(item.text for item in rubric.items if item.id in entry.items)
    return Mark(entry.score, entry.extra_credit, entry.comment, awarded, entry.reopened)


def _ungraded(exercise: Exercise) -> ExerciseResult:
    """An exercise that was added after this work was graded: it has no score, rather than 0."""
    problem = "This exercise has not been graded yet."
    return ExerciseResult(exercise.notebook, exercise.id, None, "", False, problem)
