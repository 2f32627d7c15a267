"""`grade` redoes only what changed, and says whose score moved and why."""

import re
import shutil

import pytest
from nbgrader.api import Gradebook

from autograder.common.errors import CourseError
from autograder.model.course import Course
from autograder.workflows.grade import grade
from tests.support.courses import grades, hand_in, new_course
from tests.support.notebooks import Notebook, hidden, solved
from tests.support.platforms import ADA, OTHER_ADA, Handin, write_download, write_sheet

WRONG = "p_winner = p_spam_given_winner = 0.6543"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("marked"), keep=["ps1"])
    hand_in(course, "ada", {"ps1.ipynb": solved(), "timestamp.txt": b"2026-03-03 09:00:00 UTC"})
    hand_in(course, "ben", solved(winner=WRONG))
    assert grade(course, "ps1").graded_now == ["ada", "ben"]
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        book.find_grade("ids_explain", "ps1", "ps1", "ben").manual_score = 4
        book.db.commit()
    grade(course, "ps1")
    return course


@pytest.fixture
def course(marked, tmp_path):
    return Course(shutil.copytree(marked.root, tmp_path / "course"))


def edit_source(course, edit):
    path = course.source("ps1") / "ps1.ipynb"
    source = Notebook.read(path)
    edit(source)
    source.save(path)


def test_nothing_changed(course):
    outcome = grade(course, "ps1")
    assert (outcome.graded_now, outcome.moves) == ([], [])


def test_new_work_keeps_the_mark_on_an_unchanged_answer(course):
    hand_in(course, "ben", solved())
    outcome = grade(course, "ps1")
    assert outcome.graded_now == ["ben"]
    assert outcome.moves == ["ben: 16 → 19 (new work: test_winner 0 → 3)"]


def test_a_mark_from_formgrader_has_a_reason_of_its_own(course):
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        book.find_grade("ids_explain", "ps1", "ps1", "ada").manual_score = 2
        book.db.commit()
    assert grade(course, "ps1").moves == ["ada: 15 → 17 (now scored: ids_explain unmarked → 2)"]


def test_a_changed_answer_reopens_its_mark(course):
    hand_in(course, "ben", solved(winner=WRONG, ids_explain="I have changed my mind."))
    assert grade(course, "ps1").moves == ["ben: 16 → 12 (new work: ids_explain 4 → unmarked)"]
    assert grades(course)["ben"]["unmarked"] == "1"


def test_a_test_added_and_another_removed_is_nobodys_repair(course):
    def edit(source):
        source.cells.insert(source.place("test_winner"), hidden("extra", "assert p_winner < 0.1"))
        source.delete("test_ids").prepend("test_fraud", "# Reworded.")

    edit_source(course, edit)
    assert grade(course, "ps1").moves == [
        "ada: 15 → 12 (the tests changed: extra added (1), test_ids removed (was 4))",
        "ben: 16 → 12 (the tests changed: extra added (0), test_ids removed (was 4))",
    ]
    assert [row["notes"] for row in grades(course).values()] == ["", ""]
    assert list((course.root / "backups").iterdir())


def test_a_test_that_fails_the_model_solution_changes_no_grade(course):
    before = grades(course)
    edit_source(course, lambda source: source.prepend("test_ids", "assert p_alert > 1"))
    with pytest.raises(CourseError, match="cell test_ids: the model solution fails"):
        grade(course, "ps1")
    assert grades(course) == before


def test_a_submission_that_is_taken_away_leaves_the_grades(course):
    shutil.rmtree(course.submitted("ada", "ps1"))
    grade(course, "ps1")
    assert list(grades(course)) == ["ben"]


def test_a_time_limit_is_remembered(course):
    assert grade(course, "ps1", timeout=30).graded_now == ["ada", "ben"]
    assert grade(course, "ps1").graded_now == []


def test_work_that_turns_out_to_be_anothers_leaves_nothing_behind(tmp_path):
    course = new_course(tmp_path / "course", keep=["ps1"])
    work = [Handin(ADA, {"ps1.ipynb": bytes(solved())})]
    download = write_download(tmp_path / "all.zip", "brightspace", work)
    grade(course, "ps1", download, write_sheet(tmp_path / "s.csv", "brightspace", [ADA, OTHER_ADA]))
    (key,) = re.findall(r'"brightspace \d+"', grade(course, "ps1").notes[-1].text)
    (course.root / "course.toml").write_text(f'[same_student]\n{key} = "aquill2"')
    grade(course, "ps1")
    for folder in ("autograded", "feedback"):
        assert [path.name for path in (course.root / folder).iterdir()] == ["aquill2"]


def test_a_first_hand_in_is_given_as_the_reason(course, tmp_path):
    (tmp_path / "class.csv").write_text("Username\nada\nben\ncyd")
    grade(course, "ps1", sheet=tmp_path / "class.csv")
    hand_in(course, "cyd", solved())
    assert grade(course, "ps1").moves == ["cyd: missing → 15 (new work)"]


def test_a_due_date_set_in_formgrader_is_not_silently_ignored(course):
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        book.update_or_create_assignment("ps1", duedate="2026-03-01 12:00:00")
    (note,) = grade(course, "ps1").notes
    assert note.attention
    assert "under [due] in course.toml" in note.text
