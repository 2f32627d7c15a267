"""Joins results, marks, the roster and deadlines into where each student stands."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from autograder.common.words import counted, listed
from autograder.gradebook.database import storable
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import StoredMark
from autograder.gradebook.reopening import answers
from autograder.gradebook.rubric import Rubric
from autograder.lms.roster import class_notes, enrolments
from autograder.lms.roster.deadlines import Deadlines
from autograder.lms.roster.known_ids import KnownIds
from autograder.lms.roster.membership import membership
from autograder.model.assignment import Assignment, Exercise, Key, RubricItem
from autograder.model.course import Course
from autograder.model.results import ExerciseResult, Note, Result
from autograder.model.settings import SETTINGS_FILE, how_to_set, read_settings
from autograder.model.standing import Enrolment, Line, Mark, Standing, make_up_for, set_of

STANDS_FOR = "This make-up stands for"
_UNMARKED = Mark()


def notes_on_class(course: Course, name: str, book: Gradebook) -> list[Note]:
    notes = class_notes(course, name)
    if book.has_due_date(name) and name not in read_settings(course).due:
        text = (
            f"The due date that nbgrader has for {name}, and its extensions, take nothing off. "
            f"For late penalties, put the date under [due] in {SETTINGS_FILE}."
        )
        notes.append(Note(text, attention=True))
    if strangers := _unmatched_make_ups(course, set_of(name)):
        advice = how_to_set(course, "same_student", {strangers[0]: "their username"})
        text = (
            f"The make-up of {listed(strangers)} is not matched to anyone in the class, so it "
            f"replaces no grade. Before you grade {make_up_for(set_of(name))} again, {advice}"
        )
        notes.append(Note(text, attention=True))
    return notes


def _unmatched_make_ups(course: Course, name: str) -> list[str]:
    """Those who are not on the set's sheet or, if it has none, have handed in nothing else."""
    students = course.students(make_up_for(name)) if course.source(name).is_dir() else []
    if students and (on_sheet := membership(course, name).names):
        return [student for student in students if student not in on_sheet]
    sets = [each for each in course.assignments() if each == set_of(each)] if students else []
    return [x for x in students if not any(course.submitted(x, each).exists() for each in sets)]


def without_work(student: str, due: datetime | None, name: str = "") -> Standing:
    """The standing of someone who has handed in nothing."""
    has_until = due if due and due > datetime.now(UTC) else None
    return Standing(Result(student, "missing"), name, (), (), None, has_until=has_until)


class Standings:
    def __init__(self, course: Course, assignment: Assignment, book: Gradebook) -> None:
        self._assignment, self._book = assignment, book
        self._enrolled = enrolments(course, assignment.name)
        self._deadlines = Deadlines(course)
        self._known_ids = KnownIds(course, assignment.name)
        self._on_all = _notes_on_make_up(assignment, book)
        self._marks = book.marks(assignment)
        rubrics = self._marks.rubrics
        self._exercises = {e.key: _with_rubric(e, rubrics[e.key]) for e in assignment.exercises}

    def __iter__(self) -> Iterator[Standing]:
        missing = dict(self._enrolled)
        for result, entries in self._book.results(self._assignment):
            missing.pop(result.student, None)
            yield self._joined(result, entries)
        for student, enrolment in missing.items():
            due = self._deadlines.due(self._assignment.name, student)
            yield replace(without_work(student, due, enrolment.name), notes=enrolment.notes)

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
        student, fits = result.student, self._known_ids.fits
        return Standing(
            result,
            enrolment.name,
            self._on_all + enrolment.notes + result.notes,
            lines,
            lateness,
            awaits_time=student in self._deadlines.undecided(assignment.name),
            strange_ids=tuple(id for id in result.own_ids if id and not fits(id, student)),
        )


def _notes_on_make_up(assignment: Assignment, book: Gradebook) -> tuple[Note, ...]:
    name = set_of(assignment.name)
    if name == assignment.name or not (original := book.assignment(name)):
        return ()
    text = f"{STANDS_FOR} {name}"
    if original.max_score != assignment.max_score:
        text += f", where its score is scaled to {counted(original.max_score, 'point')}"
    return (Note(f"{text}."),)


def compacted(standings: Iterable[Standing]) -> list[Standing]:
    """A class that fits in memory: pictures and outputs are dropped, and equal values shared."""
    seen: dict[Any, Any] = {}

    def shared[T](value: T) -> T:
        first: T = seen.setdefault(value, value)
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
