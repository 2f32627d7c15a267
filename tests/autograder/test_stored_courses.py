"""A course that any release stored opens whole. Its students are invented.

Each folder in `tests/fixtures/` is as that format left it, less what can be made again.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from autograder.common.files import files_in
from autograder.gradebook.gradebook import Gradebook
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.reports.publish import publish
from autograder.workflows.export import export
from autograder.workflows.grade import grade
from tests.support.courses import grades
from tests.support.notebooks import ROOT
from tests.support.platforms import read_grades

WRITTEN = ("ps1", "ids_explain")


@pytest.fixture(params=sorted((ROOT / "tests/fixtures").iterdir()), ids=lambda path: path.name)
def stored(request):
    return Course(request.param)


@pytest.fixture
def course(stored, tmp_path):
    copy = Course(shutil.copytree(stored.root, tmp_path / "course"))
    shutil.rmtree(copy.root / "reports")
    return copy


def test_its_results_and_marks_are_read_without_grading(stored, course):
    with Gradebook(course) as book:
        assignment = book.assignment("ps1")
        earlier = book.marks(assignment).earlier("mli", WRITTEN)
    assert (earlier.entry.score, earlier.answer) == (1, "No: only one alert in 102 is real.")
    standings = {each.student: each for each in publish(course, assignment)}
    assert grades(course) == grades(stored)
    (mark,) = (line.mark for line in standings["aquill"].lines if line.exercise.key == WRITTEN)
    assert (mark.comment, len(mark.rubric)) == ("Name the *base rate*.", 2)


def test_grading_it_again_loses_nothing_and_it_exports(stored, course):
    grade(course, "ps1", force=True, jobs=1)
    assert grades(course) == grades(stored)
    assert files_in(course.root / "submitted") == files_in(stored.root / "submitted")
    assert list(course.submitted("mli", "ps1").glob(".earlier/*/ps1.ipynb"))
    export(course, "ps1", course.root / "sheet.csv", course.root / "upload.csv")
    uploaded = read_grades(course.root / "upload.csv", "blackboard")
    assert uploaded == {"aquill": "17.00", "zberg": "15.75", "mli": "", "bstone": "", "treed": ""}


def test_its_scores_keep_their_shares_of_new_points(stored, course):
    def doubled(fields):
        return fields | {"points": fields["points"] * 2} if "points" in fields else fields

    with Gradebook(course) as book:
        definition = json.loads(book.assignment("ps1").to_json(), object_hook=doubled)
        assignment = Assignment.from_json(json.dumps(definition))
        book.save_assignment(assignment)
        assert book.marks(assignment).earlier("mli", WRITTEN).entry.score == 2
    scores = {each.student: each.score for each in publish(course, assignment) if each.lines}
    assert scores == {
        s: float(row["score"]) * 2 for s, row in grades(stored).items() if row["score"]
    }


def test_format_2_keeps_each_markers_answers_and_trusts_no_score_of_unknown_scale(tmp_path):
    course = Course(shutil.copytree(ROOT / "tests/fixtures/format-2", tmp_path / "course"))
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.executescript(
            """UPDATE grade SET manual_score = NULL;
            UPDATE bayes_share SET start = 0.3, stop = 0.7;
            INSERT INTO bayes_share VALUES ('ps1', 'ps1', 'ids_explain', 'Ana', 0, 0.3);
            UPDATE bayes_mark SET earlier = json_set(earlier, '$.automatic', 2,
            '$.entry.by_rubric', json('true'), '$.entry.items', json('[9]'))"""
        )
    with Gradebook(course) as book:
        marks = book.marks(book.assignment("ps1"))
        marks.queues.deal()
        assert [place.owner for place in marks.queues.of(WRITTEN)] == ["Ana", "Priya", ""]
        assert marks.queues.shares[WRITTEN] == pytest.approx({"Ana": 0.3, "Priya": 0.4})
        entry = marks.earlier("mli", WRITTEN).entry
        assert (entry.score, entry.share, entry.offered) == (1, None, 0.4)


def test_format_1_is_backed_up_and_keeps_its_wrong_methods_and_holds(tmp_path):
    course = Course(shutil.copytree(ROOT / "tests/fixtures/format-1", tmp_path / "course"))
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute(
            """UPDATE bayes_result SET result = json_set(result,
            '$.exercises[0].steps[1].methods', json('["joint_only"]'), '$.exercises[1].score', NULL,
            '$.exercises[1].unseen', json('true'), '$.exercises[1].problem', 'Other figures.')
            WHERE student = 'aquill'"""
        )
    for _ in range(2):
        with Gradebook(course) as book:
            first, second, *_ = book.result("ps1", "aquill").exercises
    assert [method.name for method in first.steps[1].wrong_methods] == ["Joint probability only"]
    assert (second.score, second.held, second.problem) == (None, "Other figures.", "")
    assert len(list(course.backups.iterdir())) == 1
