"""A make-up stands for its set, for that student alone."""

import shutil
import zipfile
from contextlib import closing
from datetime import datetime

import pytest

from autograder.common.errors import CourseError
from autograder.model.course import Course
from autograder.reports.terminal import show_outcome
from autograder.workflows.build import build
from autograder.workflows.export import export, export_to_canvas
from autograder.workflows.grade import grade
from tests.support.canvas import TOKEN, Canvas
from tests.support.courses import grades
from tests.support.platforms import (
    ADA,
    MING,
    TOM,
    Handin,
    read_grades,
    write_download,
    write_sheet,
)
from tests.support.small_sets import POINTS, answered, small_course, write_set


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """ps1 is out of 9 points, and its make-up out of 18."""
    course = small_course(tmp_path_factory.mktemp("built") / "course")
    write_set(course, "ps1", 10)
    build(course)
    write_set(course, "ps1-makeup", 20, {id: 2 * points for id, points in POINTS.items()})
    build(course, ["ps1-makeup"])
    return course


@pytest.fixture
def course(built, tmp_path):
    return Course(shutil.copytree(built.root, tmp_path / "course"))


@pytest.fixture
def canvas(monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    with closing(Canvas()) as canvas:
        canvas.assignment["points_possible"] = 9.0
        canvas.enrol(ADA, TOM, MING)
        yield canvas


def two_points(course):
    return {"set.ipynb": answered(course, "ps1", 11, 0)}


def graded(course, *students):
    folder = course.root.parent
    work = [Handin(student, two_points(course)) for student in students]
    download = write_download(folder / "download.zip", "canvas", work)
    sheet = write_sheet(folder / "sheet.csv", "canvas", [ADA, TOM, MING], maximum=9)
    grade(course, "ps1", download, sheet, jobs=1)


def made_up(course, who, why=""):
    """With 12 of 18 points, which are 6 of 9."""
    path = course.root.parent / f"{who}.ipynb"
    path.write_bytes(answered(course, "ps1-makeup", 21, 20, why))
    return grade(course, "ps1-makeup", path, jobs=1)


def exported(course):
    """The grades, whether each file of feedback is a make-up's, and what was said."""
    folder = course.root.parent
    notes = export(course, "ps1", folder / "sheet.csv", folder / "out.csv")
    with zipfile.ZipFile(folder / "out-feedback.zip") as archive:
        files = {x.split("_")[0]: b"stands for ps1" in archive.read(x) for x in archive.namelist()}
    return read_grades(folder / "out.csv", "canvas"), files, "\n".join(x.text for x in notes)


def posted(course):
    said = []
    export_to_canvas(course, "ps1", None, lambda notes, _: not said.extend(notes))
    return "\n".join(note.text for note in said)


def test_it_is_exported_in_the_sets_place_until_its_folder_is_removed(course, capsys):
    graded(course, ADA, TOM)
    show_outcome(course, "ps1-makeup", made_up(course, "Ada Quill"))
    assert "bayes-course export ps1 --sheet" in capsys.readouterr().out
    made_up(course, "mli")
    cells, files, said = exported(course)
    assert cells == {"aquill": "6.00", "treed": "2.00", "mli": "6.00"}
    assert files == {"quillada": True, "reedtom": False, "mli/make-up-ps1-feedback.ipynb": True}
    assert "With their make-up's grade: aquill, mli." in said
    assert "cannot return the feedback of mli" in said
    assert "scaled to 9 points" in (course.feedback("aquill", "ps1") / "set.html").read_text()

    for student in ("aquill", "mli"):
        shutil.rmtree(course.submitted(student, "ps1-makeup"))
    grade(course, "ps1-makeup")
    assert [row["score"] for row in grades(course).values()] == ["2", "", "2"]
    assert exported(course)[1] == {"quillada": False, "reedtom": False}
    assert not course.feedback("mli", "ps1").exists()


def test_the_original_grade_is_not_exported_while_the_make_up_is_unsettled(course):
    graded(course, ADA, TOM)
    made_up(course, "aquill", why="Because.")
    (original := course.root.parent / "treed.ipynb").write_bytes(two_points(course)["set.ipynb"])
    grade(course, "ps1-makeup", original, jobs=1)
    cells, _, said = exported(course)
    assert set(cells.values()) == {""}
    assert "`bayes-course mark ps1-makeup`): aquill" in said
    assert "cannot be read: treed" in said

    write_set(course, "ps1-makeup", 20, any_root=True)
    with pytest.raises(CourseError, match="grade ps1-makeup"):
        exported(course)


def test_it_can_be_graded_before_its_set(course):
    made_up(course, "aquill")
    assert not grades(course, "")
    graded(course, TOM)
    assert [row["ps1"] for row in grades(course, "").values()] == ["6", "", "2"]


def test_a_make_up_under_an_unknown_name_says_how_to_match_it(course):
    graded(course, ADA)
    (note,) = made_up(course, "aquil").notes
    assert note.attention
    assert note.text in exported(course)[2]
    lines = note.text[note.text.index("[same_student]") :]
    (course.root / "course.toml").write_text(lines.replace("their username", "aquill"))
    assert not grade(course, "ps1-makeup", jobs=1).notes
    assert exported(course)[0]["aquill"] == "6.00"


@pytest.mark.parametrize("who", ["aquill", "treed"])
def test_the_rest_of_a_group_keep_its_grade_and_feedback(course, who):
    (course.root / "course.toml").write_text('[groups.ps1]\n"aquill" = ["treed"]')
    graded(course, ADA)
    made_up(course, who)
    cells, files, _ = exported(course)
    assert cells == {"aquill": "2.00", "treed": "2.00", "mli": ""} | {who: "6.00"}
    assert files == {"quillada": False, f"{who}/make-up-ps1-feedback.ipynb": True}
    term = grades(course, "")
    assert {x: term[x]["ps1"] for x in term} == {x: cell[:1] for x, cell in cells.items()}


def test_it_is_posted_to_canvas_over_our_own_grade_or_a_zero_for_missing_work(course, canvas):
    for student in (ADA, TOM):
        canvas.hand_in(student, two_points(course))
    canvas.grade(MING, 0)
    grade(course, "ps1", canvas=canvas.url, jobs=1)
    posted(course)
    for student in ("aquill", "mli"):
        made_up(course, student)
    posted(course)
    assert canvas.scores() == {"aquill": 6, "treed": 2, "mli": 6}
    assert [b"stands for" in canvas.pages(x)[-1] for x in (ADA, TOM, MING)] == [True, False, True]


def test_it_is_not_posted_to_a_group_that_canvas_grades_as_one(course, canvas):
    canvas.group(1, ADA, TOM)
    canvas.hand_in(ADA, two_points(course))
    grade(course, "ps1", canvas=canvas.url, jobs=1)
    made_up(course, "aquill")
    assert "a member has a make-up: aquill, treed" in posted(course)
    assert not canvas.scores()


def test_its_first_build_warns_of_a_model_answer_that_quotes_the_sets_figure(course):
    shutil.rmtree(course.release("ps1-makeup"))
    course.gradebook.unlink()
    source = course.source("ps1-makeup") / "set.ipynb"
    source.write_text(source.read_text().replace("Since it is 20.", "Since it is 100."))
    said = [note.text for note in build(course, ["ps1-makeup"]).notes]
    assert any("quotes 100" in text for text in said)


def status_as(course, name, content):
    (path := course.root.parent / "mli.ipynb").write_bytes(content)
    grade(course, name, path, jobs=1)
    return grades(course, name)["mli"]["status"]


@pytest.mark.parametrize(("one", "other"), [("ps1", "ps1-makeup"), ("ps1-makeup", "ps1")])
def test_neither_passes_as_the_other_after_a_figure_is_corrected(course, one, other):
    copy = answered(course, one, 11, 0)
    write_set(course, one, 30)
    build(course, [one])
    assert status_as(course, other, copy) == "unreadable"


def test_an_earlier_release_is_the_sets_however_like_the_make_up_it_is(course):
    copy = answered(course, "ps1", 11, 0)
    write_set(course, "ps1-makeup", 10)
    write_set(course, "ps1", 30)
    build(course, ["ps1", "ps1-makeup"])
    assert status_as(course, "ps1", copy) != "unreadable"


def test_a_release_that_both_have_had_is_the_sets(course):
    shutil.copy(course.source("ps1") / "set.ipynb", course.source("ps1-makeup"))
    build(course, ["ps1-makeup"])
    copy = answered(course, "ps1", 11, 0)
    write_set(course, "ps1", 30)
    build(course, ["ps1"])
    assert status_as(course, "ps1", copy) != "unreadable"
    write_set(course, "ps1-makeup", 20)
    build(course, ["ps1-makeup"])
    assert status_as(course, "ps1-makeup", copy) == "unreadable"


def test_no_grade_is_exported_for_a_make_up_that_a_sheet_shows_and_no_download_has(course):
    graded(course, ADA, TOM)
    folder, files = course.root.parent, {"set.ipynb": answered(course, "ps1-makeup", 21, 20)}
    first = [Handin(ADA, files, datetime(2026, 3, 21, 9))]
    later = [Handin(student, files, datetime(2026, 3, 24, 9)) for student in (ADA, TOM)]
    download = write_download(folder / "make-ups.zip", "moodle", first)
    sheet = write_sheet(folder / "make-ups.csv", "moodle", [ADA, TOM], first)
    grade(course, "ps1-makeup", download, sheet, jobs=1)
    assert exported(course)[0] == {"aquill": "6.00", "treed": "2.00", "mli": ""}
    grade(course, "ps1-makeup", sheet=write_sheet(sheet, "moodle", [ADA, TOM], later), jobs=1)
    cells, _, said = exported(course)
    assert set(cells.values()) == {""}
    assert "whose latest make-up has not been graded: aquill, treed" in said


def test_without_its_source_export_stops_until_its_work_is_withdrawn_too(course):
    graded(course, ADA)
    made_up(course, "aquill")
    shutil.rmtree(course.source("ps1-makeup"))
    with pytest.raises(CourseError, match="source/ps1-makeup is gone"):
        exported(course)
    shutil.rmtree(course.submitted("aquill", "ps1-makeup"))
    assert exported(course)[0]["aquill"] == "2.00"


def test_a_renamed_set_counts_once_in_the_term(course):
    graded(course, ADA)
    course.source("ps1").rename(course.source("hw1"))
    shutil.copytree(course.submitted("aquill", "ps1"), course.submitted("aquill", "hw1"))
    grade(course, "hw1", jobs=1)
    row = grades(course, "")["aquill"]
    assert row["hw1"] == "2"
    assert "ps1" not in row
