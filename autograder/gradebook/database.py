"""Opening, creating and backing up the SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

lazy from alembic.script import ScriptDirectory
lazy from nbgrader.api import Base
lazy from nbgrader.dbutil import ALEMBIC_DIR
lazy from sqlalchemy.dialects import sqlite
lazy from sqlalchemy.schema import CreateTable

from autograder.common.errors import CourseError
from autograder.gradebook.migrations import MIGRATIONS
from autograder.model.course import Course

FORMAT = 3
WAIT_SECONDS = 60

# nbgrader's rows by name. The views are temporary, so that they cannot hinder its migrations.
_VIEWS = """
CREATE TEMP VIEW handed_in AS
    SELECT a.name AS assignment, s.student_id AS student, n.name AS notebook,
           sn.id, sn.notebook_id, sn.late_submission_penalty, s.timestamp
    FROM assignment a
    CROSS JOIN submitted_assignment s ON s.assignment_id = a.id
    CROSS JOIN submitted_notebook sn ON sn.assignment_id = s.id
    CROSS JOIN notebook n ON n.id = sn.notebook_id;
CREATE TEMP VIEW graded AS
    SELECT h.assignment, h.student, h.notebook, c.name AS exercise,
           g.id, g.auto_score, g.manual_score, g.extra_credit,
           coalesce((SELECT max_score FROM grade_cells WHERE id = c.id),
                    (SELECT max_score FROM task_cells WHERE id = c.id)) AS max_score
    FROM handed_in h
    CROSS JOIN grade g ON g.notebook_id = h.id
    CROSS JOIN base_cell c ON c.id = g.cell_id;
CREATE TEMP VIEW commented AS
    SELECT h.assignment, h.student, h.notebook, c.name AS cell, m.id, m.manual_comment
    FROM handed_in h
    CROSS JOIN comment m ON m.notebook_id = h.id
    CROSS JOIN base_cell c ON c.id = m.cell_id;
"""


def connect(course: Course) -> sqlite3.Connection:
    db = sqlite3.connect(course.gradebook, timeout=WAIT_SECONDS, isolation_level=None)
    try:
        version = _format(db)
        if version is not None and version > FORMAT:
            raise CourseError(
                f"{course.gradebook} was written by a newer bayes-course (format {version}; this "
                f"one reads up to {FORMAT}). Upgrade bayes-course. Nothing was changed."
            )
        # With a write-ahead log, markers read while the grader writes, and a commit need not wait
        # for the disk: a power cut can lose the last results, but cannot damage the file.
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if version is None:
            _create(db, course)
        db.executescript("PRAGMA temp_store = MEMORY;" + _VIEWS)
        if version is not None and version < FORMAT:
            _migrate(db, course)
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection, *, writing: bool = True) -> Iterator[None]:
    """All or nothing, on one unchanging view of the file."""
    db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    with db:
        yield


def back_up(db: sqlite3.Connection, course: Course) -> None:
    folder = course.backups
    folder.mkdir(exist_ok=True)
    partial = folder / ".gradebook.partial"
    partial.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial)) as copy:
        db.backup(copy)
    partial.replace(folder / f"gradebook-{datetime.now():%Y-%m-%d-%H%M%S-%f}.db")


def storable(text: str) -> str:
    """`text` without the lone surrogates that SQLite refuses."""
    return text.encode(errors="backslashreplace").decode()


def _has_table(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone())


def _format(db: sqlite3.Connection) -> int | None:
    if not _has_table(db, "bayes_format"):
        return None
    return int(db.execute("SELECT version FROM bayes_format").fetchone()[0])


def _migrate(db: sqlite3.Connection, course: Course) -> None:
    back_up(db, course)
    with transaction(db):
        for version in range(_format(db) or FORMAT, FORMAT):  # none if another process was quicker
            MIGRATIONS[version](db)
        db.execute("UPDATE bayes_format SET version = ?", (FORMAT,))


def _create(db: sqlite3.Connection, course: Course) -> None:
    """Add the missing tables in one transaction. nbgrader's own set-up can be left half done."""

    revision = ScriptDirectory(ALEMBIC_DIR).get_current_head()
    if _has_table(db, "grade") and db.execute("SELECT 1 FROM grade").fetchone():
        back_up(db, course)
    with transaction(db):
        if _format(db) is not None:  # another process was quicker
            return
        db.execute("CREATE TABLE IF NOT EXISTS alembic_version (version_num VARCHAR(32) NOT NULL)")
        found = db.execute("SELECT version_num FROM alembic_version").fetchone()
        if found is None:
            db.execute("INSERT INTO alembic_version VALUES (?)", (revision,))
        elif found[0] != revision:
            raise CourseError(
                f"{course.gradebook} was made by another version of nbgrader. "
                "Run `nbgrader db upgrade` in the course folder, then try again."
            )
        for table in Base.metadata.sorted_tables:
            create = CreateTable(table, if_not_exists=True)
            db.execute(str(create.compile(dialect=sqlite.dialect())))
        for statement in Path(__file__).with_name("schema.sql").read_text().split(";\n"):
            db.execute(statement)
        db.execute("INSERT INTO bayes_format VALUES (?)", (FORMAT,))
