"""Each line that a command prints for course.toml works when it is pasted at the file's end."""

import pytest

from autograder.common.errors import CourseError
from autograder.lms.roster.deadlines import Deadlines
from autograder.model.course import Course
from autograder.model.settings import how_to_set, read_settings
from autograder.workflows.build import build
from tests.support.classroom import Classroom, handin
from tests.support.courses import paste
from tests.support.notebooks import ROOT, Notebook, answer, cell, hidden
from tests.support.platforms import ADA, OTHER_ADA, TOM, Student

LONG = "a = 1\nb = 2\nc = 3\ntotal = a + b + c + 1000"
DUE = '\n[due]\nps1 = "2026-03-02 12:00"\n[late]\nPercent_per_day = 10\n'


@pytest.fixture(params=[ROOT, ROOT / "tests/fixtures/format-2"], ids=["new", "from 0.2.0"])
def start(request):
    return (request.param / "course.toml").read_text()


@pytest.fixture
def room(tmp_path, start):
    room = Classroom(tmp_path)
    room.settings(start)
    return room


def course_with(folder, start, *cells):
    course = Course(folder)
    Notebook.of(cell("1")).save(course.source("ps1") / "ps1.ipynb")
    Notebook.of(*cells).save(course.source("hw 1") / "hw.ipynb")
    (folder / "course.toml").write_text(start)
    return course


REFUSED = {
    "unisolated": [answer("a", "class A: pass"), hidden("t", "class B(A): pass\nassert B()")],
    "shown": [cell(f"```\n{LONG}\n```", "markdown"), answer("a", LONG), hidden("t", "assert a")],
    "data": [answer("a", "n = open('rows.csv').read()"), hidden("t", "assert n")],
    "module": [answer("a", "import units\nn = units.n + 1"), hidden("t", "assert n")],
}


@pytest.mark.parametrize("case", REFUSED)
def test_the_line_under_a_refusal_lets_the_build_through(tmp_path, start, case):
    course = course_with(tmp_path, start, *REFUSED[case])
    for name in ("rows.csv", "units.py"):
        (course.source("hw 1") / name).write_text("n = 1")
    with pytest.raises(CourseError) as refusal:
        build(course, ["hw 1"])
    paste(course, refusal.value)
    paste(course, build(course, ["hw 1"]).notes[0].text)
    assert read_settings(course).handout == ("hw 1",)


def test_the_line_for_namesakes(room):
    both = [ADA, OTHER_ADA]
    room.take_in(
        room.download("brightspace", [handin(each) for each in both]),
        room.sheet("brightspace", both),
    )
    paste(room.course, room.warnings().partition("\nada-quill-41102")[0])
    room.take_in()
    assert room.work() == {"aquill": "aquill", "aquill2": "aquill2"}


def test_the_lines_for_work_that_is_not_on_the_sheet(room):
    team = Student("Team", "Three", "team3", 900)
    download = room.download("blackboard", [handin(team), handin(TOM)])
    room.take_in(download, room.sheet("blackboard", [ADA, TOM]))
    paste(room.course, room.warnings())
    settings = read_settings(room.course)
    assert (len(settings.same_student), list(settings.groups["ps1"])) == (1, ["team3"])


def test_the_line_for_work_that_canvas_only_calls_late(tmp_path):
    room = Classroom(tmp_path)
    room.settings(f'time_zone = "UTC"\n{(ROOT / "course.toml").read_text()}{DUE}')
    room.take_in(room.download("canvas", [handin(ADA, late=True)]))
    paste(room.course, room.warnings())
    assert Deadlines(room.course).undecided("ps1")
    paste(room.course, room.warnings().replace('""', '"Mar 3 at 9:30pm"'))
    assert Deadlines(room.course).lateness("ps1", room.id_of("aquill"), None, True).share == 0.2
    assert room.warnings() == ""


def test_a_line_that_cannot_simply_be_added_says_so(tmp_path):
    course = course_with(tmp_path, "# A comment\n")
    paste(course, how_to_set(course, "", {"site_url": "https://example.org/"}))
    paste(course, how_to_set(course, "unisolated", {"ps1": ["a"]}))
    assert read_settings(course).site_url == "https://example.org/"
    assert how_to_set(course, "", {"title": "Odds"}).startswith("put this at the top")
    assert how_to_set(course, "unisolated", {"ps1": "all"}).startswith("remove ps1 at line 6, and")
