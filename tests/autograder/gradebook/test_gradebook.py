"""The gradebook as nbgrader itself reads it."""

import multiprocessing
import os
import signal
import sqlite3
import sys
from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path

import pytest
from nbgrader.api import MissingEntry
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins.export import CsvExportPlugin

from autograder.common.errors import CourseError
from autograder.gradebook.gradebook import Gradebook
from autograder.model.course import Course
from autograder.model.results import Result
from tests.support.recorded import (
    SUM,
    TIME,
    WHY,
    coded,
    entries,
    give,
    nbgrader_book,
    quiz,
    record,
    result,
    written,
)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def query(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql).fetchall()


def test_nbgrader_reads_scores_times_and_what_awaits_marking(course):
    record(course, result("ada", share=0.5), result("bo", prose=""))
    with nbgrader_book(course) as book:
        ada, bo = (book.find_submission("quiz", student) for student in ("ada", "bo"))
        assert (ada.score, ada.max_score, ada.max_written_score) == (1, 5, 3)
        assert ada.timestamp == datetime.fromisoformat(TIME)
        assert (ada.needs_manual_grade, bo.needs_manual_grade) == (True, False)
        assert book.find_comment("why", "quiz", "quiz", "bo").comment == "No response."
        assert book.find_source_cell("test_sum", "quiz", "quiz").locked


def test_formgrader_and_export_agree_with_marks_and_penalties(course, tmp_path):
    record(course, result("ada"))
    give(course, "ada", WHY, by_rubric=True, items=(1,), comment="Say more.")
    with Gradebook(course) as book:
        book.set_penalties("quiz", {("ada", "quiz"): 0.4})
    for folder in (course.submitted("ada", "quiz"), course.autograded("ada", "quiz")):
        folder.mkdir(parents=True)
        (folder / "timestamp.txt").write_text("2026-03-02 10:00:00.000000 UTC")
        (folder / "quiz.ipynb").touch()
    api = NbGraderAPI(CourseDirectory(root=str(tmp_path), course_id="bayes"))
    assert api.get_autograded_students("quiz") == {"ada"}
    (row,) = api.get_notebook_submissions("quiz", "quiz")
    assert (row["score"], row["written_score"], row["needs_manual_grade"]) == (4, 2, False)
    with nbgrader_book(course) as book:
        assert book.find_comment("why", "quiz", "quiz", "ada").comment == "Say more."
        CsvExportPlugin(to=str(tmp_path / "out.csv")).export(book)
    assert (tmp_path / "out.csv").read_text().splitlines()[1].endswith(",4.0,0.4,3.6,5.0")


def test_what_was_saved_comes_back(course):
    odd = result("caf\udce9", prose="half a pair \ud83d and a \x00")
    assignment = record(course, odd)
    with Gradebook(course) as book:
        assert book.assignment("quiz") == assignment
        assert book.assignment("other") is None
        assert book.result("quiz", odd.student) == odd
        assert book.fingerprints("quiz") == {odd.student: "fingerprint"}


def test_unreadable_work_is_not_an_nbgrader_submission(course):
    record(course, result("ada"), Result("ada", "unreadable"))
    with nbgrader_book(course) as book, pytest.raises(MissingEntry):
        book.find_submission("quiz", "ada")
    with Gradebook(course) as book:
        assert book.fingerprints("quiz") == {"ada": "fingerprint"}


def test_work_that_nbgrader_removed_is_due_for_grading_again(course):
    record(course, result("ada"))
    with nbgrader_book(course) as book:
        book.remove_student("ada")
    with Gradebook(course) as book:
        assert book.fingerprints("quiz") == {"ada": ""}


def test_cells_change_under_submissions_after_a_backup(course):
    record(course, result("ada"))
    give(course, "ada", WHY, score=2.5)
    record(course)
    assert not (course.root / "backups").exists()

    changed = quiz(written(points=4), coded("odds", 1, notebook="more"))
    record(course, result("ada", of=changed), assignment=changed)
    with nbgrader_book(course) as book:
        submission = book.find_submission("quiz", "ada")
        assert (submission.score, submission.max_score) == (pytest.approx(1 + 2.5 * 4 / 3), 5)
    (backup,) = (course.root / "backups").iterdir()
    assert query(backup, "SELECT sum(auto_score), sum(manual_score) FROM grade") == [(2, 2.5)]

    record(course, result("ada"))
    with nbgrader_book(course) as book:
        assert [notebook.name for notebook in book.find_assignment("quiz").notebooks] == ["quiz"]
    assert query(course.gradebook, "PRAGMA foreign_key_check") == []


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own
def test_a_gradebook_from_stock_nbgrader_is_adopted_with_its_marks(course, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    with nbgrader_book(course) as book:
        book.add_assignment("quiz")
        book.add_notebook("quiz", "quiz")
        book.add_grade_cell("why", "quiz", "quiz", max_score=3, cell_type="markdown")
        book.add_solution_cell("why", "quiz", "quiz")
        for student, time in [("ada", TIME), ("bo", "2026-03-01T09:00:00")]:
            book.add_student(student)
            book.add_submission("quiz", student, timestamp=time)
            book.find_grade("why", "quiz", "quiz", student).manual_score = 2
        book.db.commit()
    record(course, result("ada"), result("bo"))
    assert entries(course, "ada")[WHY].score == 2
    assert entries(course, "bo")[WHY].reopened, "bo has handed in again since"
    assert list((course.root / "backups").iterdir())


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        ("UPDATE bayes_format SET version = 99", "Upgrade bayes-course"),
        ("DROP TABLE grade", "Check that you may write"),
    ],
)
def test_a_gradebook_that_cannot_be_used_is_refused_in_words(course, change, remedy):
    record(course)
    query(course.gradebook, change)
    with pytest.raises(CourseError, match=remedy):
        record(course, result())


def test_a_file_that_is_no_gradebook_is_left_alone(course):
    course.gradebook.write_text("student,score\n" * 50)
    with pytest.raises(CourseError, match="backups/"):
        record(course)
    assert course.gradebook.read_text() == "student,score\n" * 50


def die_at(statement, course):
    connect, statements = sqlite3.connect, count()

    def doomed(*args, **options):
        db = connect(*args, **options)
        db.set_trace_callback(
            lambda _: next(statements) == statement and os.kill(os.getpid(), signal.SIGKILL)
        )
        return db

    sqlite3.connect = doomed
    record(course, result("ada"), result("bo"))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_point_of_creating_and_recording_loses_nothing(tmp_path):
    record(Course(tmp_path))  # so that the children have nothing to import
    for statement in count(0, 9):
        course = Course(tmp_path / str(statement))
        course.root.mkdir()
        child = multiprocessing.get_context("fork").Process(target=die_at, args=(statement, course))
        child.start()
        child.join()
        with Gradebook(course) as book:
            done = book.fingerprints("quiz")
        assert query(course.gradebook, "SELECT total(auto_score) FROM grade") == [(2 * len(done),)]
        record(course, *(result(student) for student in {"ada", "bo"} - done.keys()))
        assert query(course.gradebook, "SELECT count(*), sum(auto_score) FROM grade") == [(4, 4)]
        assert len(query(course.gradebook, "SELECT * FROM alembic_version")) == 1
        if child.exitcode != -signal.SIGKILL:
            break
    assert child.exitcode == 0
    assert statement > 60


def test_forgetting_removes_the_submission(course):
    record(course, result("ada"), result("bo"))
    give(course, "ada", SUM, score=1, comment="Copied.")
    with Gradebook(course) as book:
        book.forget("quiz", "ada")
        assert list(book.fingerprints("quiz")) == ["bo"]
    with nbgrader_book(course) as book:
        assert book.find_assignment("quiz").num_submissions == 1
