"""The one way in to `gradebook.db`. Each method that writes is a single transaction."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, Self

from autograder.common.errors import CourseError
from autograder.gradebook import reopening, structure, submissions
from autograder.gradebook.database import back_up, connect, storable, transaction
from autograder.gradebook.marks import Given, Marks, StoredMark
from autograder.model.assignment import Assignment, Key
from autograder.model.course import Course
from autograder.model.results import ExerciseResult, Result

_RESULTS = """SELECT student, result, r.points, a.points
    FROM bayes_result r JOIN bayes_assignment a ON a.name = r.assignment WHERE a.name = ?"""


class Choices(NamedTuple):
    """Options that hold for an assignment until they are given again. None changes nothing."""

    solutions: bool | None = None
    timeout: float | None = None


class Gradebook:
    def __init__(self, course: Course) -> None:
        self._course = course

    def __enter__(self) -> Self:
        try:
            self._db = connect(self._course)
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._db.close()
        if kind in (sqlite3.DatabaseError, sqlite3.OperationalError) and error:
            raise self._explained(error) from error

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Within this, every read sees the same moment, whoever else is writing."""
        with transaction(self._db, writing=False):
            yield

    @contextmanager
    def marking(self) -> Iterator[None]:
        """Within this, nobody else writes. On leaving it, what was written is on the disk."""
        self._db.execute("PRAGMA synchronous = FULL")
        with transaction(self._db):
            yield

    def assignment(self, name: str) -> Assignment | None:
        """The assignment as it was last saved."""
        row = self._db.execute(
            "SELECT definition FROM bayes_assignment JOIN assignment USING (name) WHERE name = ?",
            (name,),
        ).fetchone()
        return Assignment.from_json(row[0]) if row else None

    def graded_names(self) -> list[str]:
        """The assignments that have at least one result."""
        rows = self._db.execute(
            """SELECT name FROM bayes_assignment JOIN assignment USING (name)
            WHERE EXISTS (SELECT 1 FROM bayes_result WHERE bayes_result.assignment = name)"""
        )
        return [name for (name,) in rows]

    def save_assignment(self, assignment: Assignment) -> bool:
        """Make the gradebook match the source, keeping every mark. True if work was reweighted."""
        db, name = self._db, assignment.name
        saved = self.assignment(name) or assignment
        stored, wanted = structure.stored_roles(db, name), structure.wanted_roles(assignment)
        rubrics = [[e.rubric for e in version.exercises] for version in (saved, assignment)]
        if (stored != wanted or rubrics[0] != rubrics[1]) and self._submitters(name):
            back_up(db, self._course)
        with transaction(db):
            old, new = self.marks(saved), self.marks(assignment)
            for key, exercise in new.exercises.items():
                new.rubrics[key] = old.rubrics[key].following(exercise.rubric, exercise.points)
            gone = {role[:2] for role in stored.keys() - wanted if role.kind != "SolutionCell"}
            given = self._marks_that_stay(name, old, new, gone)
            structure.match_source(db, assignment)
            db.execute(
                """INSERT INTO bayes_assignment (name, definition, points) VALUES (?, ?, ?)
                ON CONFLICT (name) DO UPDATE
                SET definition = excluded.definition, points = excluded.points""",
                (name, assignment.to_json(), _points(assignment)),
            )
            for key in new.exercises:
                new.change_rubric(key, new.rubrics[key], given)
            if stored != wanted:
                self._rewrite_rows(assignment, new, given)
            new.queues.deal()
        if all(wanted.get(role, points) == points for role, points in stored.items()):
            return False
        # Formgrader would show new scores over these copies' old points. Now it offers to grade.
        students = self.fingerprints(name)
        for student in students:
            shutil.rmtree(self._course.autograded(student, name), ignore_errors=True)
        return bool(students)

    def fingerprints(self, name: str) -> dict[str, str]:
        """Each student's fingerprint: an empty one if nbgrader has since removed their rows."""
        present = self._submitters(name)
        rows = self._db.execute(
            "SELECT student, folder, fingerprint, readable FROM bayes_result WHERE assignment = ?",
            (name,),
        )
        return {
            os.fsdecode(folder): fingerprint if student in present or not readable else ""
            for student, folder, fingerprint, readable in rows
        }

    def record(self, assignment: Assignment, results: Iterable[tuple[Result, str]]) -> None:
        """Store each result with its fingerprint."""
        with transaction(self._db):
            for result, fingerprint in results:
                self._record(assignment, result, fingerprint)
            self.marks(assignment).queues.deal()

    def forget(self, name: str, student: str) -> None:
        """Drop a submission. Its marks return if the same answers do."""
        with transaction(self._db):
            self._forget(name, storable(student))

    def rename(self, name: str, old: str, new: str) -> None:
        """Hand `old`'s result and marks to `new`. Marks that `new` has already are kept instead."""
        result = self.result(name, old) if old != new else None
        if result is None or (assignment := self.assignment(name)) is None:
            return
        with transaction(self._db):
            marks = self.marks(assignment)
            moving, source, target = marks.of(storable(old)), storable(old), storable(new)
            if self.result(name, new) is None:
                self._record(assignment, replace(result, student=new), fingerprint="")
            own, theirs = marks.of(target), reopening.answers(self.result(name, new))
            for key, entry in moving.items():
                if key in own and not own[key].is_blank:
                    continue
                points = marks.exercises[key].points
                given = reopening.given_to(entry, reopening.answers(result).get(key), points)
                if earlier := marks.earlier(source, key):
                    marks.set_aside(target, key, earlier)
                if reopening.holds_for(given, theirs.get(key), points):
                    marks.write(target, key, entry)
                else:
                    marks.set_aside(target, key, given)
            self._forget(name, source)

    def result(self, name: str, student: str) -> Result | None:
        query = f"{_RESULTS} AND student = ?"
        row = self._db.execute(query, (name, storable(student))).fetchone()
        return _at_present_points(*row[1:]) if row else None

    def results(self, assignment: Assignment) -> Iterator[tuple[Result, dict[Key, StoredMark]]]:
        """Each result with its marks, one at a time: pictures can make a class too big to hold."""
        given = self.marks(assignment).everyone()
        for student, *row in self._db.execute(f"{_RESULTS} ORDER BY student", (assignment.name,)):
            yield _at_present_points(*row), given.get(student, {})

    def marks(self, assignment: Assignment) -> Marks:
        return Marks(self._db, assignment)

    def choices(self, name: str) -> Choices:
        query = "SELECT solutions, timeout FROM bayes_assignment WHERE name = ?"
        solutions, timeout = self._db.execute(query, (name,)).fetchone() or (False, None)
        return Choices(bool(solutions), timeout)

    def remember(self, name: str, choices: Choices) -> None:
        self._db.execute(
            """UPDATE bayes_assignment
            SET solutions = coalesce(?, solutions), timeout = coalesce(?, timeout)
            WHERE name = ?""",
            (*choices, name),
        )

    def has_due_date(self, name: str) -> bool:
        """Whether one was set in formgrader, or by `nbgrader db`."""
        query = "SELECT 1 FROM assignment WHERE name = ? AND duedate IS NOT NULL"
        return bool(self._db.execute(query, (name,)).fetchone())

    def set_penalties(self, name: str, penalties: Mapping[tuple[str, str], float]) -> None:
        """Set nbgrader's late penalty for each student and notebook given, and clear the rest."""
        wanted = {(storable(student), nb): points for (student, nb), points in penalties.items()}
        rows = self._db.execute(
            """SELECT id, student, notebook, late_submission_penalty FROM handed_in
            WHERE assignment = ?""",
            (name,),
        )
        changes = [
            (wanted.get((student, notebook)), row)
            for row, student, notebook, penalty in rows
            if penalty != wanted.get((student, notebook))
        ]
        if changes:
            with transaction(self._db):
                self._db.executemany(
                    "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?",
                    changes,
                )

    def give_names(self, names: Mapping[str, str]) -> None:
        """Name those whom formgrader would list as "None, None". A name typed there stays."""
        query = "SELECT id FROM student WHERE first_name IS NULL AND last_name IS NULL"
        nameless = [student for (student,) in self._db.execute(query) if student in names]
        if nameless:
            with transaction(self._db):
                for student in nameless:
                    submissions.give_name(self._db, student, names[student])

    def _marks_that_stay(self, name: str, old: Marks, new: Marks, gone: set[Key]) -> Given:
        """Everyone's marks, once those whose exercise or rubric item has gone are set aside."""
        given = old.everyone()
        for student, entries in given.items():
            for key, entry in list(entries.items()):
                if key in gone or key not in new.exercises or not new.fits(key, entry):
                    answer = reopening.answers(self.result(name, student)).get(key)
                    points = old.exercises[key].points
                    old.set_aside(student, key, reopening.given_to(entry, answer, points))
                    del entries[key]
        return given

    def _rewrite_rows(self, assignment: Assignment, marks: Marks, given: Given) -> None:
        """Give nbgrader every submission's scores by the present cells and points."""
        for student in self._submitters(assignment.name):
            submissions.add_rows(self._db, assignment.name, student)
            if result := self.result(assignment.name, student):
                submissions.write(self._db, assignment, student, result)
            for key, entry in marks.of(student).items():
                marks.write(student, key, given.get(student, {}).get(key, entry))

    def _record(self, assignment: Assignment, result: Result, fingerprint: str) -> None:
        db, name, student = self._db, assignment.name, storable(result.student)
        readable = result.status in ("graded", "repaired")
        before = self._marked_result(name, student, result)
        if readable:
            submissions.write(db, assignment, student, result)
        reopening.follow_answers(self.marks(assignment), student, before, result)
        if not readable:
            submissions.remove(db, name, student)
        folder = os.fsencode(result.student)
        db.execute(
            "REPLACE INTO bayes_result VALUES (?, ?, ?, ?, ?, ?, ?)",
            (name, student, folder, fingerprint, readable, result.to_json(), _points(assignment)),
        )

    def _forget(self, name: str, student: str) -> None:
        if assignment := self.assignment(name):
            before = self.result(name, student)
            reopening.follow_answers(self.marks(assignment), student, before, None)
        submissions.remove(self._db, name, student)
        self._db.execute(
            "DELETE FROM bayes_result WHERE assignment = ? AND student = ?", (name, student)
        )

    def _submitters(self, name: str) -> set[str]:
        rows = self._db.execute("SELECT student FROM handed_in WHERE assignment = ?", (name,))
        return {student for (student,) in rows}

    def _marked_result(self, name: str, student: str, new: Result) -> Result | None:
        """The work that any marks were given to.

        For work that only stock nbgrader has graded, just the time of handing in is on record. If
        that is unchanged, the marks are taken to be on the `new` work.
        """
        if known := self.result(name, student):
            return known
        same_time = self._db.execute(
            "SELECT 1 FROM handed_in WHERE assignment = ? AND student = ? AND timestamp IS ?",
            (name, student, submissions.stored_time(new.timestamp)),
        )
        return new if same_time.fetchone() else None

    def _explained(self, error: BaseException) -> CourseError:
        remedies = {
            "locked": "Another program is writing to it. Close that program and try again.",
            "full": "Free some disk space and try again. What was recorded so far is safe.",
            "malformed": "Put back a copy from backups/, or move it away and grade again.",
            "not a database": "Put back a copy from backups/, or move it away and grade again.",
        }
        remedy = next(
            (text for cause, text in remedies.items() if cause in str(error)),
            "Check that you may write to the course folder and that its disk has room.",
        )
        return CourseError(f"{self._course.gradebook} cannot be used: {error}. {remedy}")


def _points(assignment: Assignment) -> str:
    return json.dumps([(*exercise.key, exercise.points) for exercise in assignment.exercises])


def _at_present_points(text: str, points_then: str, points_now: str) -> Result:
    """A stored result, keeping its share of any exercise that has been reweighted since."""
    result = Result.from_json(text)
    if points_then == points_now:
        return result
    then, now = (
        {(notebook, id): points for notebook, id, points in json.loads(each)}
        for each in (points_then, points_now)
    )

    def scaled(found: ExerciseResult) -> ExerciseResult:
        old = then.get(found.key, 0.0)
        new = now.get(found.key, old)
        if new and not old and found.answer:  # 0 of 0 is no share, so it waits to be graded again
            return replace(found, score=None, automatic=None)
        return found.scaled(old, new)

    return replace(result, exercises=tuple(map(scaled, result.exercises)))
