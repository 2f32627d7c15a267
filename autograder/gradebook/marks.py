"""What people decided. The scores and comments are nbgrader's own, so formgrader shares them."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from sqlite3 import Connection
from typing import Any, NamedTuple

from autograder.common.stored import Stored, stored_as
from autograder.gradebook.database import storable
from autograder.gradebook.rubric import Rubric
from autograder.model.assignment import Assignment, Exercise, Key

INSTRUCTOR = "Instructor"  # the marker who runs `mark`

_ALL = "assignment = ? AND notebook = ? AND exercise = ?"
_ONE = "assignment = ? AND student = ? AND notebook = ? AND exercise = ?"
_IS_WAITING = "g.manual_score IS NULL AND (g.auto_score IS NULL OR coalesce(m.reopened, 0))"
_GRADES = """FROM assignment a
    CROSS JOIN notebook n ON n.assignment_id = a.id
    CROSS JOIN base_cell c ON c.notebook_id = n.id
    CROSS JOIN grade g ON g.cell_id = c.id
    CROSS JOIN submitted_notebook sn ON sn.id = g.notebook_id
    CROSS JOIN submitted_assignment s ON s.id = sn.assignment_id
    LEFT JOIN bayes_mark m ON (m.assignment, m.student, m.notebook, m.exercise)
        = (a.name, s.student_id, n.name, c.name)
    WHERE a.name = ?"""


@stored_as("score extra_credit comment by_rubric items reopened marker")
@dataclass(frozen=True)
class StoredMark:
    """A mark as it is stored."""

    score: float | None = None
    extra_credit: float = 0.0
    comment: str = ""
    by_rubric: bool = False  # the score is that of `items`, and follows their points
    items: tuple[int, ...] = ()
    reopened: bool = False
    marker: str = field(default="", compare=False)  # who gave the score, if that is known

    @property
    def is_blank(self) -> bool:
        return self.score is None and not self.extra_credit and not self.comment


@stored_as("entry answer pictures later automatic")
@dataclass(frozen=True)
class EarlierMark(Stored):
    """A mark that was set aside, with the answer that it was given to."""

    entry: StoredMark
    answer: str | None  # None if the mark is older than our records
    pictures: tuple[str, ...] = ()
    later: tuple[str, ...] = ()  # these two as in `ExerciseResult`, if the answer was held
    automatic: float | None = None


class Place(NamedTuple):
    """One student's place in the queue for one exercise."""

    id: str  # of nbgrader's grade: random, so it neither names nor alphabetises the student
    student: str
    waiting: bool
    needs_marker: bool  # no test has scored it, and it is not empty
    owner: str  # the marker in whose share it is, if any


class Share(NamedTuple):
    """A marker's part, between 0 and 1, of the answers to an exercise that need a marker."""

    marker: str
    start: float
    stop: float


class Marks:
    """The marks of one assignment. Use it within one transaction."""

    def __init__(self, db: Connection, assignment: Assignment) -> None:
        self._db = db
        self._name = assignment.name
        self.exercises = {e.key: e for e in assignment.exercises}

    @cached_property
    def rubrics(self) -> dict[Key, Rubric]:
        rows = self._db.execute(
            "SELECT notebook, exercise, rubric FROM bayes_rubric WHERE assignment = ?",
            (self._name,),
        )
        stored = {(notebook, id): Rubric.from_json(text) for notebook, id, text in rows}
        return defaultdict(Rubric, stored)

    @cached_property
    def shares(self) -> dict[Key, list[Share]]:
        query = "SELECT notebook, exercise, marker, start, stop FROM bayes_share"
        found: dict[Key, list[Share]] = defaultdict(list)
        for notebook, id, *share in self._db.execute(
            f"{query} WHERE assignment = ? ORDER BY start", (self._name,)
        ):
            found[notebook, id].append(Share(*share))
        return found

    def share_out(self, key: Key, shares: list[Share]) -> None:
        self._db.execute(f"DELETE FROM bayes_share WHERE {_ALL}", (self._name, *key))
        self._db.executemany(
            "INSERT INTO bayes_share VALUES (?, ?, ?, ?, ?, ?)",
            [(self._name, *key, *share) for share in shares],
        )
        self.shares[key] = shares

    def everyone(self) -> dict[str, dict[Key, StoredMark]]:
        return self._read("assignment = ?", self._name)

    def of(self, student: str) -> dict[Key, StoredMark]:
        return self._read("assignment = ? AND student = ?", self._name, student).get(student, {})

    def queue(self, key: Key) -> list[Place]:
        rows = self._db.execute(
            f"""SELECT g.id, s.student_id, {_IS_WAITING}, g.auto_score IS NULL {_GRADES}
            AND n.name = ? AND c.name = ? ORDER BY g.id""",
            (self._name, *key),
        ).fetchall()
        ids = [id for id, _, _, needs_marker in rows if needs_marker]
        owners = {
            id: share.marker
            for share in self.shares[key]
            for id in ids[round(share.start * len(ids)) : round(share.stop * len(ids))]
        }
        return [
            Place(id, student, bool(waiting), bool(needs_marker), owners.get(id, ""))
            for id, student, waiting, needs_marker in rows
        ]

    def has_share(self, key: Key, marker: str) -> bool:
        return any(share.marker == marker for share in self.shares[key])

    def to_mark(self, key: Key, marker: str) -> list[Place]:
        """A marker's share or, if they have none, what is in nobody's. The instructor has all."""
        queue = self.queue(key)
        owner = marker if self.has_share(key, marker) else ""
        return [p for p in queue if p.owner == owner or (marker == INSTRUCTOR and not owner)]

    def waiting(self, marker: str = "") -> Counter[Key]:
        """How many answers to each exercise wait for this marker or, by default, for any."""
        rows = self._db.execute(f"SELECT n.name, c.name {_GRADES} AND {_IS_WAITING}", (self._name,))
        counts: Counter[Key] = Counter(rows)
        for key in counts:
            if marker and self.shares[key]:
                counts[key] = sum(place.waiting for place in self.to_mark(key, marker))
        return +counts

    def student_at(self, place_id: str) -> str | None:
        """Whose place this is, in the queue for any exercise."""
        row = self._db.execute(
            """SELECT s.student_id FROM grade g
            JOIN submitted_notebook sn ON sn.id = g.notebook_id
            JOIN submitted_assignment s ON s.id = sn.assignment_id WHERE g.id = ?""",
            (storable(place_id),),
        ).fetchone()
        return str(row[0]) if row else None

    def comment_lines(self, key: Key) -> Counter[str]:
        """How often each line has been used in comments on this exercise."""
        rows = self._db.execute(f"SELECT comment FROM bayes_mark WHERE {_ALL}", (self._name, *key))
        lines = (line.strip() for (comment,) in rows for line in comment.splitlines())
        return Counter(filter(None, lines))

    def earlier(self, student: str, key: Key) -> EarlierMark | None:
        row = self._db.execute(
            f"SELECT earlier FROM bayes_mark WHERE {_ONE}", (self._name, student, *key)
        ).fetchone()
        return EarlierMark.from_json(row[0]) if row and row[0] else None

    def write(self, student: str, key: Key, entry: StoredMark) -> None:
        """Store `entry`, working its score out from the rubric if that is how it was given."""
        one = (self._name, student, *key)
        score, comment = entry.score, storable(entry.comment)
        if entry.by_rubric:
            score = self.rubrics[key].score(entry.items, self.exercises[key].points)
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
            """INSERT INTO bayes_mark
            (assignment, student, notebook, exercise, items, comment, reopened, marker, score)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (assignment, student, notebook, exercise) DO UPDATE
            SET items = excluded.items, comment = excluded.comment, reopened = excluded.reopened,
            marker = excluded.marker, score = excluded.score""",
            (*one, items, comment, entry.reopened, entry.marker, score),
        )

    def set_aside(self, student: str, key: Key, earlier: EarlierMark) -> None:
        self.write(student, key, StoredMark(reopened=True))
        self.write_earlier(student, key, earlier)

    def write_earlier(self, student: str, key: Key, earlier: EarlierMark) -> None:
        self._db.execute(
            f"UPDATE bayes_mark SET earlier = ? WHERE {_ONE}",
            (earlier.to_json(), self._name, student, *key),
        )

    def change_rubric(
        self, key: Key, rubric: Rubric, given: dict[str, dict[Key, StoredMark]]
    ) -> None:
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

    def _read(self, where: str, *values: str) -> dict[str, dict[Key, StoredMark]]:
        def rows(table: str, columns: str, condition: str) -> dict[tuple[str, str, str], Any]:
            query = (
                f"SELECT student, notebook, {columns} FROM {table} WHERE {where} AND {condition}"
            )
            return {row[:3]: row[3:] for row in self._db.execute(query, values)}

        scores = rows(
            "graded",
            "exercise, manual_score, extra_credit",
            "coalesce(manual_score, extra_credit) IS NOT NULL",
        )
        comments = rows("commented", "cell, manual_comment", "manual_comment IS NOT NULL")
        ours = rows("bayes_mark", "exercise, items, comment, reopened, marker, score", "1")
        found: dict[str, dict[Key, StoredMark]] = defaultdict(dict)
        for student in {row[0] for row in (*scores, *comments, *ours)}:
            for key, exercise in self.exercises.items():
                score, extra_credit = scores.get((student, *key), (None, None))
                row = ours.get((student, *key), (None, "", False, "", None))
                items, comment, reopened, marker, markers_score = row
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
                    marker if score is not None and score == markers_score else "",
                )
                if entry.reopened or not entry.is_blank:
                    found[student][key] = entry
        return dict(found)
