"""Which answers wait for a person, and whose share each is in."""

from collections import Counter, defaultdict
from functools import cached_property
from sqlite3 import Connection
from typing import NamedTuple

from autograder.gradebook.database import storable
from autograder.model.assignment import Key

INSTRUCTOR = "Instructor"  # the marker who runs `mark`
NOBODY = ""

_EXERCISE = "assignment = ? AND notebook = ? AND exercise = ?"
_IS_WAITING = "g.manual_score IS NULL AND (g.auto_score IS NULL OR coalesce(m.reopened, 0))"
_IS_BY_OWNER = "m.marker = m.owner AND m.score = g.manual_score"
_GRADES = """FROM assignment a
    CROSS JOIN notebook n ON n.assignment_id = a.id
    CROSS JOIN base_cell c ON c.notebook_id = n.id
    CROSS JOIN grade g ON g.cell_id = c.id
    CROSS JOIN submitted_notebook sn ON sn.id = g.notebook_id
    CROSS JOIN submitted_assignment s ON s.id = sn.assignment_id
    LEFT JOIN bayes_mark m ON (m.assignment, m.student, m.notebook, m.exercise)
        = (a.name, s.student_id, n.name, c.name)
    WHERE a.name = ?"""
_QUEUE = f"{_GRADES} AND n.name = ? AND c.name = ? ORDER BY g.id"


class Place(NamedTuple):
    """One student's place in the queue for one exercise."""

    id: str  # of nbgrader's grade: random, so it neither names nor alphabetises the student
    student: str
    waiting: bool
    needs_marker: bool  # no test has scored it, and it is not empty
    owner: str  # the marker who was dealt it, unless someone else has marked it


class Queues:
    """The queues of one assignment. Use it within one transaction."""

    def __init__(self, db: Connection, name: str) -> None:
        self._db, self._name = db, name

    @cached_property
    def shares(self) -> dict[Key, dict[str, float]]:
        """Each marker's part, from 0 to 1, of the answers that wait."""
        rows = self._db.execute(
            """SELECT notebook, exercise, marker, part FROM bayes_share
            WHERE assignment = ? ORDER BY rowid""",
            (self._name,),
        )
        found: dict[Key, dict[str, float]] = defaultdict(dict)
        for notebook, id, marker, part in rows:
            found[notebook, id][marker] = part
        return found

    def share_out(self, key: Key, parts: dict[str, float]) -> None:
        """Divide what still waits, in place of any earlier division."""
        exercise = (self._name, *key)
        self._db.execute(f"DELETE FROM bayes_share WHERE {_EXERCISE}", exercise)
        self._db.execute(f"UPDATE bayes_mark SET owner = NULL WHERE {_EXERCISE}", exercise)
        self._db.executemany(
            "INSERT INTO bayes_share VALUES (?, ?, ?, ?, ?)",
            [(*exercise, *share) for share in parts.items()],
        )
        self.shares[key] = parts
        self.deal()

    def deal(self) -> None:
        """Give each answer that has begun to wait to whoever is furthest below their part."""
        for key, named in self.shares.items():
            if not named:
                continue
            parts = named | {NOBODY: 1 - sum(named.values())}
            query = f"SELECT s.student_id, m.owner, {_IS_WAITING} {_QUEUE}"
            rows = self._db.execute(query, (self._name, *key)).fetchall()
            dealt = Counter(owner for _, owner, _ in rows if owner is not None)
            for student in (student for student, owner, waits in rows if waits and owner is None):
                owed = {name: parts[name] * (dealt.total() + 1) - dealt[name] for name in parts}
                owner = max(owed, key=owed.__getitem__)
                dealt[owner] += 1
                self._db.execute(
                    """INSERT INTO bayes_mark (assignment, student, notebook, exercise, owner)
                    VALUES (?, ?, ?, ?, ?) ON CONFLICT (assignment, student, notebook, exercise)
                    DO UPDATE SET owner = excluded.owner""",
                    (self._name, student, *key, owner),
                )

    def of(self, key: Key) -> list[Place]:
        rows = self._db.execute(
            f"""SELECT g.id, s.student_id, {_IS_WAITING}, g.auto_score IS NULL,
            CASE WHEN {_IS_WAITING} OR {_IS_BY_OWNER} THEN m.owner END {_QUEUE}""",
            (self._name, *key),
        )
        return [
            Place(id, student, bool(waiting), bool(needs_marker), owner or NOBODY)
            for id, student, waiting, needs_marker, owner in rows
        ]

    def has_share(self, key: Key, marker: str) -> bool:
        return marker in self.shares[key]

    def to_mark(self, key: Key, marker: str) -> list[Place]:
        """A marker's share or, if they have none, what is in nobody's. The instructor has all."""
        owner = marker if self.has_share(key, marker) else NOBODY
        if marker == INSTRUCTOR and owner == NOBODY:
            return self.of(key)
        return [place for place in self.of(key) if place.owner == owner]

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
