"""Bringing a gradebook of an earlier stored format up to the present one."""

import json
import sqlite3
from pathlib import Path
from typing import Any


def to_format_2(db: sqlite3.Connection) -> None:
    """A result now carries its wrong methods' text, and says in `held` why it waits.

    A mark has a marker, and markers have shares.
    """
    db.execute("ALTER TABLE bayes_mark ADD COLUMN marker TEXT NOT NULL DEFAULT ''")
    db.execute("ALTER TABLE bayes_mark ADD COLUMN score REAL")
    db.execute(
        """CREATE TABLE bayes_share (
        assignment TEXT NOT NULL, notebook TEXT NOT NULL, exercise TEXT NOT NULL,
        marker TEXT NOT NULL, start REAL NOT NULL, stop REAL NOT NULL,
        PRIMARY KEY (assignment, notebook, exercise, marker))"""
    )
    texts = json.loads(Path(__file__).with_name("format_1_methods.json").read_bytes())
    for (row,) in db.execute("SELECT rowid FROM bayes_result").fetchall():
        (text,) = db.execute("SELECT result FROM bayes_result WHERE rowid = ?", (row,)).fetchone()
        result = json.loads(text)
        for exercise in result["exercises"]:
            if exercise.pop("unseen", False):
                exercise["held"] = exercise.pop("problem")
            for step in exercise["steps"]:
                step["descriptions"] = [
                    dict(zip(("name", "hint", "chapter", "section"), texts[key], strict=True))
                    for key in step["methods"]
                    if key in texts
                ]
        db.execute("UPDATE bayes_result SET result = ? WHERE rowid = ?", (json.dumps(result), row))


def to_format_3(db: sqlite3.Connection) -> None:
    """Results, marks and rubrics say what they are out of, and answers are dealt to markers.

    A mark that stands needs no change: one without a share is out of the present points.
    """
    for table in ("bayes_assignment", "bayes_result"):
        db.execute(f"ALTER TABLE {table} ADD COLUMN points TEXT NOT NULL DEFAULT '[]'")
    for column in ("share REAL", "offered REAL", "owner TEXT"):
        db.execute(f"ALTER TABLE bayes_mark ADD COLUMN {column}")
    worth: dict[tuple[str, ...], float] = {}
    for name, text in db.execute("SELECT name, definition FROM bayes_assignment").fetchall():
        points = [(e["notebook"], e["id"], e["points"]) for e in json.loads(text)["exercises"]]
        worth |= {(name, notebook, id): each for notebook, id, each in points}
        for table, column in (("bayes_assignment", "name"), ("bayes_result", "assignment")):
            query = f"UPDATE {table} SET points = ? WHERE {column} = ?"
            db.execute(query, (json.dumps(points), name))
    db.executemany(
        """UPDATE bayes_rubric SET rubric = json_set(rubric, '$.out_of', ?)
        WHERE assignment = ? AND notebook = ? AND exercise = ?""",
        [(points, *exercise) for exercise, points in worth.items()],
    )
    query = "SELECT rowid, earlier, assignment, notebook, exercise FROM bayes_mark"
    for row, text, *exercise in db.execute(f"{query} WHERE earlier IS NOT NULL").fetchall():
        earlier = _with_shares(json.loads(text), worth.get(tuple(exercise), 0))
        db.execute("UPDATE bayes_mark SET earlier = ? WHERE rowid = ?", (json.dumps(earlier), row))
    _deal_slices(db)


def _with_shares(earlier: dict[str, Any], points: float) -> dict[str, Any]:
    """The score of ticks that were set aside missed any reweight since, so it gets no share."""
    entry, automatic = earlier["entry"], earlier.pop("automatic", None)
    if points and entry["score"] is not None and not entry["by_rubric"]:
        entry["share"] = entry["score"] / points
    if points and automatic is not None:
        entry["offered"] = automatic / points
    return earlier


def _deal_slices(db: sqlite3.Connection) -> None:
    """Each marker keeps the answers in what was their slice of a queue."""
    slices = db.execute("SELECT * FROM bayes_share ORDER BY start").fetchall()
    db.execute("DROP TABLE bayes_share")
    db.execute(
        """CREATE TABLE bayes_share (
        assignment TEXT NOT NULL, notebook TEXT NOT NULL, exercise TEXT NOT NULL,
        marker TEXT NOT NULL, part REAL NOT NULL,
        PRIMARY KEY (assignment, notebook, exercise, marker))"""
    )
    for *key, marker, start, stop in slices:
        db.execute("INSERT INTO bayes_share VALUES (?, ?, ?, ?, ?)", (*key, marker, stop - start))
        queue = db.execute(
            """SELECT assignment, student, notebook, exercise FROM graded WHERE auto_score IS NULL
            AND assignment = ? AND notebook = ? AND exercise = ? ORDER BY id""",
            key,
        ).fetchall()
        first, last = round(start * len(queue)), round(stop * len(queue))
        # What lies beyond is nobody's, unless the next slice takes it.
        db.executemany(
            """INSERT INTO bayes_mark (assignment, student, notebook, exercise, owner)
            VALUES (?, ?, ?, ?, ?) ON CONFLICT (assignment, student, notebook, exercise)
            DO UPDATE SET owner = excluded.owner""",
            [(*row, marker if n < last else "") for n, row in enumerate(queue) if n >= first],
        )


MIGRATIONS = {1: to_format_2, 2: to_format_3}  # by the format that each starts from
