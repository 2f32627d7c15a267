"""What people decided.

A score is kept as a share of its exercise, so no change of points leaves it behind. nbgrader's own
rows have it in points, with the comment, and what formgrader changes there counts.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from sqlite3 import Connection
from typing import Any, Self

from autograder.common.stored import Stored, stored_as
from autograder.gradebook.database import storable
from autograder.gradebook.queues import Queues
from autograder.gradebook.rubric import Rubric
from autograder.model.assignment import Assignment, Exercise, Key

_ALL = "assignment = ? AND notebook = ? AND exercise = ?"
_ONE = "assignment = ? AND student = ? AND notebook = ? AND exercise = ?"


def share_of(score: float | None, points: float) -> float | None:
    """The share that `score` is of `points`, if any. 0.666667 of 2 is exactly a third."""
    if score is None or not points:
        return None
    simple = float(Fraction(score / points).limit_denominator(1000))
    return simple if round(simple * points, 6) == score else score / points


@stored_as("score extra_credit comment by_rubric items reopened marker share offered")
@dataclass(frozen=True)
class StoredMark:
    """A mark, with its `score` by the exercise's present points."""

    score: float | None = None
    extra_credit: float = 0.0
    comment: str = ""
    by_rubric: bool = False  # the score is that of `items`, and follows their points
    items: tuple[int, ...] = ()
    reopened: bool = False
    marker: str = field(default="", compare=False)  # who gave the score, if that is known
    share: float | None = field(default=None, compare=False)  # None if it was given out of 0
    offered: float | None = field(default=None, compare=False)  # the tests' share, for a hold

    @property
    def is_blank(self) -> bool:
        return self.score is None and not self.extra_credit and not self.comment

    def out_of(self, points: float) -> Self:
        return self if self.share is None else replace(self, score=round(self.share * points, 6))


@stored_as("entry answer pictures later")
@dataclass(frozen=True)
class EarlierMark(Stored):
    """A mark that was set aside, with the answer that it was given to."""

    entry: StoredMark
    answer: str | None  # None if the mark is older than our records
    pictures: tuple[str, ...] = ()
    later: tuple[str, ...] = ()  # as in `ExerciseResult`, if the answer was held


Given = dict[str, dict[Key, StoredMark]]  # by student


class Marks:
    """The marks of one assignment. Use it within one transaction."""

    def __init__(self, db: Connection, assignment: Assignment) -> None:
        self._db = db
        self._name = assignment.name
        self.exercises = {e.key: e for e in assignment.exercises}
        self.queues = Queues(db, assignment.name)

    @cached_property
    def rubrics(self) -> dict[Key, Rubric]:
        rows = self._db.execute(
            "SELECT notebook, exercise, rubric FROM bayes_rubric WHERE assignment = ?",
            (self._name,),
        )
        stored = {(notebook, id): Rubric.from_json(text) for notebook, id, text in rows}
        return defaultdict(Rubric, stored)

    def everyone(self) -> Given:
        return self._read("assignment = ?", self._name)

    def of(self, student: str) -> dict[Key, StoredMark]:
        return self._read("assignment = ? AND student = ?", self._name, student).get(student, {})

    def comment_lines(self, key: Key) -> Counter[str]:
        """How often each line has been used in comments on this exercise."""
        rows = self._db.execute(f"SELECT comment FROM bayes_mark WHERE {_ALL}", (self._name, *key))
        lines = (line.strip() for (comment,) in rows for line in comment.splitlines())
        return Counter(filter(None, lines))

    def earlier(self, student: str, key: Key) -> EarlierMark | None:
        row = self._db.execute(
            f"SELECT earlier FROM bayes_mark WHERE {_ONE}", (self._name, student, *key)
        ).fetchone()
        if not (row and row[0]):
            return None
        earlier = EarlierMark.from_json(row[0])
        return replace(earlier, entry=earlier.entry.out_of(self.exercises[key].points))

    def fits(self, key: Key, entry: StoredMark) -> bool:
        """Whether `entry` says what to give by the present rubric and points."""
        if entry.by_rubric:
            return self.rubrics[key].has(entry.items)
        return entry.score is None or entry.share is not None or not self.exercises[key].points

    def write(self, student: str, key: Key, entry: StoredMark) -> None:
        """Store `entry`. Its score comes from its ticks or its share, if it has either."""
        one, points = (self._name, student, *key), self.exercises[key].points
        score, share, comment = entry.out_of(points).score, entry.share, storable(entry.comment)
        if entry.by_rubric:
            score = self.rubrics[key].score(entry.items, points)
        if points and (entry.by_rubric or share is None):
            share = share_of(score, points)
        self._db.execute(
            f"""UPDATE grade SET manual_score = ?, extra_credit = ?,
            needs_manual_grade = ? AND (auto_score IS NULL OR ?)
            WHERE id = (SELECT id FROM graded WHERE {_ONE})""",
            (score, entry.extra_credit or None, score is None, entry.reopened, *one),
        )
        for n, cell in enumerate(self._comment_cells[key]):
            self._db.execute(
                """UPDATE comment SET manual_comment = ? WHERE id = (SELECT id FROM commented
                WHERE assignment = ? AND student = ? AND notebook = ? AND cell = ?)""",
                (comment if comment and n == 0 else None, self._name, student, key[0], cell),
            )
        items = json.dumps(entry.items) if entry.by_rubric else None
        self._db.execute(
            """INSERT INTO bayes_mark (assignment, student, notebook, exercise,
            items, comment, reopened, marker, score, share, offered)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (assignment, student, notebook, exercise) DO UPDATE
            SET items = excluded.items, comment = excluded.comment, reopened = excluded.reopened,
            marker = excluded.marker, score = excluded.score, share = excluded.share,
            offered = excluded.offered""",
            (*one, items, comment, entry.reopened, entry.marker, score, share, entry.offered),
        )

    def set_aside(self, student: str, key: Key, earlier: EarlierMark) -> None:
        """Reopen a mark. If it is blank, any that was set aside before is kept instead."""
        if earlier.entry.is_blank:
            self.write(student, key, StoredMark(reopened=earlier.entry.reopened))
            return
        self.write(student, key, StoredMark(reopened=True))
        self._db.execute(
            f"UPDATE bayes_mark SET earlier = ? WHERE {_ONE}",
            (earlier.to_json(), self._name, student, *key),
        )

    def change_rubric(self, key: Key, rubric: Rubric, given: Given) -> None:
        """Store `rubric`, and work out again those of the `given` marks that follow it."""
        self._db.execute(
            "REPLACE INTO bayes_rubric VALUES (?, ?, ?, ?)", (self._name, *key, rubric.to_json())
        )
        self.rubrics[key] = rubric
        # Ticks that formgrader has overruled must go, or new points could make them match again.
        self._db.execute(f"UPDATE bayes_mark SET items = NULL WHERE {_ALL}", (self._name, *key))
        for student, entries in given.items():
            entry = entries.get(key)
            if entry and entry.by_rubric:
                kept = tuple(id for id in entry.items if rubric.has([id]))
                self.write(student, key, replace(entry, items=kept))

    @cached_property
    def _comment_cells(self) -> dict[Key, list[str]]:
        """nbgrader keeps comments on answer cells. A cell with several tests goes to the first."""
        owners: dict[Key, Exercise] = {}
        for exercise in self.exercises.values():
            if exercise.written:
                owners[exercise.key] = exercise
            for cell in exercise.answer_ids:
                owners.setdefault((exercise.notebook, cell), exercise)
        cells: dict[Key, list[str]] = {key: [] for key in self.exercises}
        for (notebook, cell), exercise in owners.items():
            cells[notebook, exercise.id].append(cell)
        return cells

    def _read(self, where: str, *values: str) -> Given:
        def rows(table: str, columns: str, condition: str) -> dict[tuple[str, str, str], Any]:
            query = (
                f"SELECT student, notebook, {columns} FROM {table} WHERE {where} AND {condition}"
            )
            return {row[:3]: row[3:] for row in self._db.execute(query, values)}

        scores = rows(
            "graded",
            "exercise, manual_score, extra_credit, max_score",
            "coalesce(manual_score, extra_credit) IS NOT NULL",
        )
        comments = rows("commented", "cell, manual_comment", "manual_comment IS NOT NULL")
        ours = rows(
            "bayes_mark", "exercise, items, comment, reopened, score, marker, share, offered", "1"
        )
        found: Given = defaultdict(dict)
        for student in {row[0] for row in (*scores, *comments, *ours)}:
            for key, exercise in self.exercises.items():
                score, extra_credit, most = scores.get((student, *key), (None, None, 0))
                row = ours.get((student, *key), (None, "", False, None, "", None, None))
                items, comment, reopened, written, marker, share, offered = row
                if score is None or score != written:  # it was changed in formgrader
                    marker, share, offered = "", None, None
                cells = [(student, key[0], cell) for cell in self._comment_cells[key]]
                if texts := [comments[cell][0] for cell in cells if cell in comments]:
                    comment = "\n\n".join(filter(None, texts))
                ids = tuple(json.loads(items or "[]"))
                # A score that was changed in formgrader no longer follows the rubric.
                by_rubric = bool(items) and score == self.rubrics[key].score(ids, exercise.points)
                entry = StoredMark(
                    score,
                    extra_credit or 0.0,
                    comment,
                    by_rubric,
                    ids if by_rubric else (),
                    bool(reopened) and score is None,
                    marker,
                    share_of(score, most) if share is None else share,
                    offered,
                )
                if entry.reopened or not entry.is_blank:
                    found[student][key] = entry
        return dict(found)
