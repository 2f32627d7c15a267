"""A reweight by nbgrader's own commands, which formgrader's buttons run."""

import csv

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import StoredMark
from autograder.workflows.grade import grade
from tests.support.courses import grades, hand_in, new_course, run
from tests.support.notebooks import RIGHT, Notebook, solved


def test_nbgrader_agrees_with_the_reports_after_a_reweight_and_after_its_regrade(tmp_path):
    course = new_course(tmp_path / "course", keep=["ps1"])
    (course.root / "course.toml").write_text(
        'time_zone = "UTC"\n[due]\nps1 = "2026-03-01 12:00"\n[late]\npercent_per_day = 10\n'
    )
    hand_in(course, "late", {"ps1.ipynb": solved(), "timestamp.txt": b"2026-03-01 13:00:00 UTC"})
    doubtful = solved(winner="p_winner = p_spam_given_winner = 0.5").add(
        "test_winner", RIGHT["winner"]
    )
    hand_in(course, "held", {"ps1.ipynb": doubtful, "timestamp.txt": b"2026-03-01 11:00:00 UTC"})
    grade(course, "ps1", jobs=1)
    with Gradebook(course) as book, book.marking():
        assert book.result("ps1", "held").exercises[1].held
        marks = book.marks(book.assignment("ps1"))
        marks.write("held", ("ps1", "test_winner"), StoredMark(2))
        for student in ("held", "late"):
            marks.write(student, ("ps1", "ids_explain"), StoredMark(5))

    source = course.source("ps1") / "ps1.ipynb"
    Notebook.read(source).tag("test_winner", points=9).save(source)
    run(course, "generate_assignment", "ps1", "--force", module="nbgrader")
    formgrader = NbGraderAPI(CourseDirectory(root=str(course.root), course_id="bayes-course"))
    for autograded in (set(), {"held", "late"}):
        assert formgrader.get_autograded_students("ps1") == autograded
        run(course, "export", "--to", tmp_path / "export.csv", module="nbgrader")
        with (tmp_path / "export.csv").open() as file:
            exported = {row["student_id"]: row for row in csv.DictReader(file)}
        for rows in (exported, grades(course)):
            scores = {student: float(row["score"]) for student, row in rows.items()}
            assert scores == pytest.approx({"held": 23, "late": 26 * 0.9})
            assert {float(row["max_score"]) for row in rows.values()} == {26}
        grade(course, "ps1", jobs=1)
