"""Every report, sheet, page and export agrees with a simulated term, in whatever order it ran.

`TERM_SEEDS=40 pytest tests/autograder/workflows/test_whole_term.py` tries more orders.
"""

import csv
import json
import os
import re
import shutil
import zipfile

import pytest
from bs4 import BeautifulSoup

from autograder.model.course import Course
from tests.support.courses import grades
from tests.support.platforms import read_grades
from tests.support.recorded import nbgrader_book
from tests.support.whole_term import SHEET_MAXIMUM, Term, start_course


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return start_course(tmp_path_factory.mktemp("built") / "course")


@pytest.mark.parametrize("seed", range(int(os.environ.get("TERM_SEEDS", "1"))))
def test_a_whole_term(built, tmp_path, seed):
    term = Term(Course(shutil.copytree(built.root, tmp_path / "course")), seed)
    for event, changed in term.events():
        print(event, changed.name)
        check_set(term, changed)
        check_term(term)
        if event in ("drop", "export"):
            check_export(term, changed)
    check_nbgrader(term)


def close_to(expected, places=2):
    return expected if expected is None else pytest.approx(expected, abs=0.51 / 10**places)


def first_number(text):
    found = re.match(r"\s*(\d[\d.]*)", text)
    return float(found[1]) if found else None


def table_rows(path):
    rows = BeautifulSoup(path.read_text(), "html.parser").select("#students tbody tr")
    return {row["data-id"]: [" ".join(td.text.split()) for td in row("td")] for row in rows}


def shown_score(html):
    score, maximum = re.search(r"<strong>([\d.]+)</strong> / ([\d.]+)", html).groups()
    return float(score), float(maximum)


def score_in_feedback(each, student):
    counted = each.counted_for(student)
    return close_to(counted.outcome(student)[1]), counted.maximum


def check_set(term, each):
    course, sheet = term.course, grades(term.course, each.name)
    report = table_rows(course.reports(each.name) / "index.html")
    students = [x for x in term.students if each.outcome(x)[0] != "not enrolled"]
    assert set(sheet) == set(report) == {student.login for student in students}
    for student in students:
        status, score, waiting = each.outcome(student)
        row, (shown_status, total, *cells) = sheet[student.login], report[student.login]
        is_make_up = each.counted_for(student) is not each
        usual = "graded" if waiting else status
        assert row["status"] == ("repaired" if is_make_up else usual)  # its file was renamed
        assert (row["unmarked"] != "0", float(row["max_score"])) == (bool(waiting), each.maximum)
        assert first_number(row["score"]) == close_to(score, 3)
        assert (shown_status.split(",")[0], first_number(total)) == (status, close_to(score))
        if score is None:
            continue
        page = course.feedback(student.login, each.name) / "set.html"
        assert shown_score(page.read_text()) == score_in_feedback(each, student)
        if not is_make_up:
            penalty = score / each.kept(student) - score
            assert float(row["late_penalty"]) == close_to(penalty, 3)
            assert ("−" in total) == (penalty > 0)
            for cell, (id, points) in zip(
                cells, each.exercise_scores(student).items(), strict=True
            ):
                assert first_number(row[id]) == close_to(points, 3)
                assert first_number(cell) == close_to(points)
                assert cell.partition(" ")[2] == each.work[student].marks.get(id, (0, ""))[1]


def check_term(term):
    with (term.course.term_reports / "grades.csv").open(newline="") as file:
        sheet = {row["student_id"]: row for row in csv.DictReader(file)}
    report = table_rows(term.course.term_reports / "index.html")
    outcomes = {x: [each.outcome(x) for each in term.graded] for x in term.students}
    known = [x for x in term.students if {s for s, _, _ in outcomes[x]} != {"not enrolled"}]
    assert set(sheet) == set(report) == {student.login for student in known}
    for student in known:
        row, (_, overall, *cells) = sheet[student.login], report[student.login]
        earned, out_of, lows = 0, 0, []
        for each, outcome, cell in zip(term.graded, outcomes[student], cells, strict=True):
            status, score, waiting = outcome
            assert (row[f"{each.name}_status"], float(row[f"{each.name}_max"])) == (
                status,
                each.maximum,
            )
            if score is None or (waiting and not score):
                assert (row[each.name], cell[: len(status)]) == ("", status)
            else:
                assert float(row[each.name]) == close_to(score, 3)
                assert first_number(cell) == int(100 * score / (each.maximum - waiting) + 0.001)
            if status not in ("not due", "not enrolled"):
                earned, out_of = earned + (score or 0), out_of + each.maximum - waiting
                at_best = (score or 0) + (
                    waiting and waiting * each.counted_for(student).kept(student)
                )
                lows.append(round(at_best / each.maximum, 5) < 0.6)
        percent = 100 * earned / out_of if out_of else None
        assert first_number(row["percent"]) == close_to(percent, 1)
        assert first_number(overall) == (percent and int(percent + 0.001))
        has_dropped = student not in term.newest_sheet
        assert (row["dropped"] == "yes") == has_dropped
        assert (row["falling_behind"] == "yes") == (not has_dropped and lows[-2:] == [True, True])


def check_export(term, each):
    cells = read_grades(term.upload, term.platform)
    assert set(cells) == {student.login for student in term.enrolled}
    for student in term.enrolled:
        status, score, _ = each.outcome(student)
        expected = score * SHEET_MAXIMUM / each.maximum if status == "graded" else None
        assert first_number(cells[student.login]) == close_to(expected)

    found = {}
    with zipfile.ZipFile(term.upload.with_name("up-feedback.zip")) as archive:
        for name in archive.namelist():
            text = archive.read(name).decode()
            if name.endswith(".ipynb"):
                text = "".join(cell["source"] for cell in json.loads(text)["cells"])
            (student,) = (x for x in term.students if f"<bdi>{x.login}</bdi>" in text)
            assert student.login in name or student.last.lower() in name.lower()
            assert student not in found
            found[student] = shown_score(text)
    with_work = [x for x in term.students if each.outcome(x)[1] is not None]
    assert found == {student: score_in_feedback(each, student) for student in with_work}


def check_nbgrader(term):
    """What `nbgrader export` adds up. To it, a make-up is an assignment like any other."""
    with nbgrader_book(term.course) as book:
        for each in [*term.sets, *(x.make_up for x in term.sets if x.make_up)]:
            for student in each.work:
                found = book.find_submission(each.name, student.login)
                score = sum(each.exercise_scores(student).values()) * each.kept(student)
                assert found.score - (found.late_submission_penalty or 0) == close_to(score, 3)
                assert found.max_score == each.maximum
