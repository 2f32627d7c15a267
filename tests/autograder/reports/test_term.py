"""The term's page and sheet, from a real gradebook."""

import csv
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from unittest.mock import Mock

import pytest
from bs4 import BeautifulSoup

from autograder.gradebook.gradebook import Gradebook
from autograder.marking.refresh import refresh
from autograder.model.course import Course
from autograder.model.results import Result
from autograder.reports.publish import publish
from tests.support.classroom import Classroom, handin
from tests.support.courses import grades
from tests.support.platforms import invent_students, write_files
from tests.support.recorded import WHY, coded, enrol, give, held, quiz, record, result, written

TESTED = quiz(coded(points=10))


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def graded(course, name, *results, of=TESTED):
    publish(course, record(course, *results, assignment=replace(of, name=name)))


def earning(**shares):
    return [result(student, of=TESTED, share=share) for student, share in shares.items()]


def sheet(course):
    with (course.term_reports / "grades.csv").open(newline="") as file:
        return {row.pop("student_id"): row for row in csv.DictReader(file)}


def column(course, name):
    return {student: row[name] for student, row in sheet(course).items()}


def table(course, selector):
    page = BeautifulSoup((course.term_reports / "index.html").read_text(), "html.parser")
    rows = page.select(f"{selector} tbody tr")
    cells = ([" ".join(cell.text.split()) for cell in row.select("th, td")] for row in rows)
    return {first: rest for first, *rest in cells}


def test_each_student_has_a_row_across_the_sets_in_order(course):
    graded(course, "ps10", *earning(ada=0.5))
    graded(course, "ps2", *earning(ada=1, bo=0))
    assert (course.term_reports / "grades.csv").read_text().splitlines() == [
        "student_id,name,falling_behind,missing,score,out_of,percent,dropped,"
        "ps2,ps2_status,ps2_max,ps10,ps10_status,ps10_max",
        "ada,,no,0,15,20,75,no,10,graded,10,5,graded,10",
        "bo,,yes,1,0,20,0,no,0,graded,10,,missing,10",
    ]
    assert table(course, "#students")["ada"] == ["", "75%", "100%", "50%"]
    assert table(course, "#behind") == {"bo": ["0%", "missing"]}


def test_skipping_a_set_does_not_outrank_doing_it(course):
    graded(course, "ps1", *earning(both=0.9, skipper=1))
    graded(course, "ps2", *earning(both=0.5))
    assert column(course, "percent") == {"both": "70", "skipper": "50"}


def test_work_without_a_score_is_never_shown_as_zero(course):
    enrol(course, ada="", bo="", cy="", di="", ed="")
    work = result("ada"), result("bo", share=0), Result("cy", "unreadable"), held("di", prose="")
    graded(course, "quiz", *work, of=quiz())
    assert column(course, "quiz") == {"ada": "2", "bo": "", "cy": "", "di": "", "ed": ""}
    assert column(course, "out_of") == {"ada": "2", "bo": "2", "cy": "", "di": "3", "ed": "5"}
    states = ["unmarked", "unmarked", "unreadable", "held", "missing"]
    assert list(column(course, "quiz_status").values()) == states
    assert [row[-1] for row in table(course, "#students").values()] == ["100% so far", *states[1:]]

    give(course, "bo", WHY, score=0)
    refresh(course, "quiz")
    assert (sheet(course)["bo"]["quiz"], table(course, "#students")["bo"][-1]) == ("0", "0%")


def test_falling_behind_takes_two_low_sets_that_marking_cannot_save(course):
    both = quiz(coded(points=10), written(points=3))
    graded(course, "ps1", *earning(low=1, rose=0, edge=0, fell=1, lost=0, waits=0, gone=1))
    assert set(column(course, "falling_behind").values()) == {"no"}
    graded(course, "ps2", *earning(low=0.59, rose=0, edge=0.6, fell=1, lost=0, waits=0))
    shares = {"low": 0.4, "rose": 1, "edge": 0, "fell": 0, "waits": 0.5}
    work = [result(student, of=both, share=share) for student, share in shares.items()]
    graded(course, "ps3", *work, Result("lost", "unreadable"), of=both)
    assert list(table(course, "#behind")) == ["gone", "low"]


def test_due_dates_order_the_sets_and_work_is_not_missing_before_them(course):
    write_files(course.root, {f"source/{name}/a.ipynb": b"{}" for name in ("mid", "hw1", "hw2")})
    for student in ("ada", "bo", "cy"):
        course.submitted(student, "hw1").mkdir(parents=True)
    (course.root / "course.toml").write_text(
        'time_zone = "UTC"\n[due]\nhw1 = "2026-04-01"\nmid = "2026-05-01"\nhw2 = "2999-01-01"\n'
        '[extensions.mid]\ncy = "2999-01-01"'
    )
    graded(course, "hw1", *earning(ada=1, bo=0, cy=0))
    for name in ("hw2", "mid"):
        graded(course, name, *earning(ada=1))
    assert table(course, "#behind") == {"bo": ["0%", "missing", "not due"]}
    assert table(course, "#students")["cy"][2:] == ["0%", "not due", "not due"]


def test_a_groups_score_goes_to_its_members_and_a_dropped_student_is_not_missing(tmp_path):
    room, (ada, bo, cy) = Classroom(tmp_path), invent_students(3)
    room.settings(f'[groups.ps2]\n"{ada.login}" = ["{bo.login}"]')
    for name, enrolled, senders in [("ps1", [ada, bo, cy], [ada, cy]), ("ps2", [ada, bo], [ada])]:
        download = room.download("canvas", [handin(s, assignment=name) for s in senders], name)
        room.take_in(download, room.sheet("canvas", enrolled, name=name), name)
        graded(room.course, name, *earning(**dict.fromkeys(room.work(name), 0.5)))
    found = {id: (row["ps1_status"], row["ps2_status"]) for id, row in sheet(room.course).items()}
    assert found == {
        ada.login: ("graded", "graded"),
        bo.login: ("missing", "graded"),
        cy.login: ("graded", "not enrolled"),
    }
    assert sheet(room.course)[bo.login]["name"] != sheet(room.course)[ada.login]["name"]
    assert column(room.course, "falling_behind")[cy.login] == "no"


def test_someone_who_dropped_is_not_falling_behind(tmp_path):
    room, (ada, bo) = Classroom(tmp_path), invent_students(2)
    for name in ("ps1", "ps2"):
        download = room.download("canvas", [handin(s, assignment=name) for s in (ada, bo)], name)
        room.take_in(download, room.sheet("canvas", [ada, bo], name=name), name)
        graded(room.course, name, *earning(**dict.fromkeys(room.work(name), 0.2)))
    assert set(column(room.course, "falling_behind").values()) == {"yes"}
    room.take_in(None, room.sheet("canvas", [ada], name="ps2"), "ps2")
    graded(room.course, "ps2")
    graded(room.course, "ps3", *earning(**{ada.login: 0}))  # without a sheet
    columns = ("falling_behind", "dropped", "ps2_status", "ps3_status")
    assert {id: [row[each] for each in columns] for id, row in sheet(room.course).items()} == {
        ada.login: ["yes", "no", "graded", "graded"],
        bo.login: ["no", "yes", "graded", "not enrolled"],
    }


def test_an_extension_has_one_status_in_every_report_while_it_runs_and_after(course, monkeypatch):
    def statuses():
        report = BeautifulSoup((course.reports("quiz") / "index.html").read_text(), "html.parser")
        in_report = report.select_one("#students [data-id=bo] td").text
        return {
            in_report,
            grades(course, "quiz")["bo"]["status"],
            sheet(course)["bo"]["quiz_status"],
        }

    write_files(course.root, {"source/quiz/a.ipynb": b"{}"})
    enrol(course, ada="", bo="")
    (course.root / "course.toml").write_text(
        'time_zone = "UTC"\n[due]\nquiz = "2026-04-01"\n[extensions.quiz]\nbo = "2999-01-01"'
    )
    graded(course, "quiz", *earning(ada=1))
    assert statuses() == {"not due"}

    later = datetime(3000, 1, 1, tzinfo=UTC)
    monkeypatch.setattr("autograder.gradebook.standings.datetime", Mock(now=lambda zone: later))
    monkeypatch.setattr("autograder.reports.term.updating.time", Mock(time=later.timestamp))
    graded(course, "another", *earning(ada=1))
    assert statuses() == {"missing"}


def test_a_mistake_is_counted_against_the_chances_to_make_it(course):
    def work(student, parts, made):
        one = result(student, of=TESTED, share=0, methods=made)
        (step,) = one.exercises[0].steps
        names = ("Inverse fallacy", "Joint probability only", "Evidence only", "Base rate only")
        step = replace(step, recognisable=names + ("Complement of the answer",) * (parts == 1))
        steps = step, *[replace(step, wrong_methods=())] * (parts - 1)
        return replace(one, exercises=(replace(one.exercises[0], steps=steps),))

    def class_making(parts, **counts):
        return [work(f"s{n}", parts, [m for m in counts if n < counts[m]]) for n in range(20)]

    before = class_making(1, inverse_fallacy=10, joint_only=6, evidence_only=1, complement=9)
    graded(course, "ps1", *before)
    graded(course, "ps2", *class_making(2, inverse_fallacy=10, joint_only=12, base_rate_only=12))
    assert list(table(course, "#mistakes").items()) == [
        ("Base rate only", ["12 of 20 in ps2", "Grows", "0% 0 of 20", "30% 12 of 40"]),
        ("Joint probability only", ["12 of 20 in ps2", "Persists", "30% 6 of 20", "30% 12 of 40"]),
        ("Inverse fallacy", ["10 of 20 in ps1", "Fades", "50% 10 of 20", "25% 10 of 40"]),
        ("Complement of the answer", ["9 of 20 in ps1", "Only one set", "45% 9 of 20", "–"]),
        ("Evidence only", ["1 of 20 in ps1", "Too few to tell", "5% 1 of 20", "0% 0 of 40"]),
    ]


def test_names_stay_text(course):
    enrol(course, ada="=1+1 <b>x</b>")
    graded(course, "quiz", *earning(ada=1, **{"@bo": 1}))
    assert column(course, "name") == {"'@bo": "", "ada": "'=1+1 <b>x</b>"}
    assert "=1+1 <b>x</b> ada" in table(course, "#students")


def test_one_set_is_published_without_reading_anothers_results(course, monkeypatch):
    for name in ("ps1", "ps2"):
        graded(course, name, *earning(ada=1))
    read, results = [], Gradebook.results
    monkeypatch.setattr(Gradebook, "results", lambda b, a: read.append(a.name) or results(b, a))
    graded(course, "ps2", *earning(ada=0.5))
    assert (read, sheet(course)["ada"]["score"]) == (["ps2"], "15")

    shutil.rmtree(course.term_reports)
    graded(course, "ps2")
    assert sheet(course)["ada"]["score"] == "15", "what is lost is made again from the gradebook"

    with Gradebook(course) as book:
        book.forget("ps1", "ada")
    graded(course, "ps2")
    assert "ps1" not in sheet(course)["ada"]
