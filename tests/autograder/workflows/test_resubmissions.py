"""A later upload displaces a hand-in only if it is itself real work on this assignment."""

from datetime import timedelta
from html import unescape

import pytest

from autograder.lms.intake import take_in
from autograder.workflows.grade import grade
from tests.support.classroom import assignment
from tests.support.courses import FULL, grades, new_course
from tests.support.notebooks import RIGHT, Notebook, blank, cell, solved, zip_of
from tests.support.platforms import ON_TIME, Handin, Student, write_download, write_sheet

FIRST, BETTER = bytes(solved(winner="p_winner = 1")), bytes(solved())
NOT_WORK = {
    "scratch": ({"a.ipynb": bytes(Notebook.of(cell("x = 1")))}, "a.ipynb is another notebook"),
    "jottings": ({"a.ipynb": bytes(Notebook.of(cell(RIGHT["fraud"])))}, "has fewer answers"),
    "other_set": ({"ps1.ipynb": bytes(blank("ps2"))}, "ps2.ipynb of ps2, not this assignment"),
    "pdf": ({"ps1.pdf": b"%PDF"}, "PDF export"),
    "zipped_pdf": ({"ps1.zip": zip_of({"ps1.pdf": b"%PDF"})}, "PDF export"),
    "empty": ({"ps1.ipynb": b""}, "is empty"),
    "truncated": ({"ps1.ipynb": BETTER[:5000]}, "is truncated"),
    "blank": ({"ps1.ipynb": bytes(blank())}, "no answers"),
    "pdf_added": ({"ps1.ipynb": FIRST, "ps1.pdf": b"%PDF"}, "only adds files"),
}
WORK = {
    "better": {"ps1.ipynb": BETTER},
    "renamed": {"ps1.ipynb.txt": BETTER},
    "zipped": {"work.zip": zip_of({"in/ps1.ipynb": BETTER})},
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Everyone hands in on time, and uploads again two days late."""
    folder = tmp_path_factory.mktemp("resubmissions")
    course = new_course(folder / "course", keep=["ps1", "ps2"])
    settings = 'time_zone = "UTC"\ndue.ps1 = 2026-03-02\nlate.percent_per_day = 10'
    (course.root / "course.toml").write_text(settings)
    later = {name: files for name, (files, _) in NOT_WORK.items()} | WORK
    students = [Student(name, "Lee", name, number) for number, name in enumerate(later)]
    rounds = (
        [Handin(each, {"ps1.ipynb": FIRST}) for each in students],
        [Handin(each, later[each.login], ON_TIME + timedelta(days=2)) for each in students],
    )
    for handins in rounds:
        download = write_download(folder / "download.zip", "moodle", handins)
        sheet = write_sheet(folder / "sheet.csv", "moodle", students, handins)
        take_in(course, assignment("ps1"), download, sheet)
    grade(course, "ps1", jobs=1)
    return course


@pytest.mark.parametrize("student", NOT_WORK)
def test_the_hand_in_before_keeps_its_grade_and_its_time_and_both_are_told(course, student):
    row = grades(course)[student]
    assert (float(row["score"]), row["late_penalty"]) == (FULL - 3, "0")
    for page in (
        course.feedback(student, "ps1") / "ps1.html",
        course.reports("ps1") / "index.html",
    ):
        text = unescape(page.read_text("utf-8"))
        assert "A later upload (4 March 2026, 21:41) does not count" in text
        assert NOT_WORK[student][1] in text


@pytest.mark.parametrize("student", WORK)
def test_real_work_counts_by_what_it_holds_and_is_late(course, student):
    assert float(grades(course)[student]["score"]) == 0.8 * FULL
