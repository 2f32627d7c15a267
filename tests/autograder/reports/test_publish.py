"""Feedback, the grades sheet and the class report, from a real gradebook."""

import csv
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from autograder.common.files import write_whole
from autograder.gradebook.gradebook import Gradebook
from autograder.marking.session import MarkingSession
from autograder.model.assignment import RubricItem
from autograder.model.course import Course
from autograder.model.results import Note, Result
from autograder.model.standing import Standing
from autograder.reports import freshness
from autograder.reports.feedback_notebook import feedback_notebook
from autograder.reports.grades import grades_csv
from autograder.reports.publish import publish
from autograder.reports.summary import distribution
from autograder.reports.terminal import GradingRun, show_outcome
from tests.support.recorded import (
    REDEFINED,
    SUM,
    WHY,
    coded,
    enrol,
    give,
    held,
    mark_in_formgrader,
    nbgrader_book,
    quiz,
    record,
    result,
    written,
)

WRONG = {"share": 0, "methods": ("inverse_fallacy",), "message": "That is the other way round."}
UNREADABLE = Result("cy", "unreadable", (Note("The file is a PDF export."),))


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def published(course, *results, assignment=None, **options):
    return publish(course, record(course, *results, assignment=assignment), **options)


def words(path, selector="main"):
    part = BeautifulSoup(path.read_text(), "html.parser").select_one(selector)
    return " ".join(part.text.split())


def feedback(course, student="ada", notebook="quiz"):
    return words(course.feedback(student, "quiz") / f"{notebook}.html")


def report(course, selector):
    return words(course.reports("quiz") / "index.html", selector)


def grades(course):
    with (course.reports("quiz") / "grades.csv").open(newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def test_feedback_says_what_was_given_what_went_wrong_and_what_to_reread(course):
    published(course, result(**WRONG, status="repaired", notes=(Note("A test was put back."),)))
    page = feedback(course)
    for text in [
        "The sum 0 / 2",
        "p = 0.18",
        "That is the other way round.",
        "Reread chapter 1, Conditional probability.",
        "A test was put back.",
        "Explain the result Not marked yet",
        "It is rare.",
    ]:
        assert text in page
    assert "Uses the posterior" not in page, "the rubric waits for the mark"


def test_feedback_shows_marks_from_either_marking_page(course):
    published(course, result())
    give(course, "ada", WHY, by_rubric=True, items=(1,), comment="Say more.")
    mark_in_formgrader(course, "ada", SUM, 1, "Hard-coded.", extra_credit=0.5)
    published(course)
    page = feedback(course)
    assert "3.5 / 5" in page
    assert "Uses the posterior. 2 / 2 ✕ Names the base rate P(H). 0 / 1" in page
    assert "Say more." in page
    assert "automatic score of 2 was changed to 1." in page
    assert "0.5 points of extra credit." in page
    assert "Hard-coded." in page


def test_feedback_says_why_an_answer_is_held_and_what_was_decided(course):
    published(course, held(share=0.5))
    for text in (
        "The sum Not marked yet",
        "will decide",
        REDEFINED,
        "# corrected",
        "1 of 2 points",
    ):
        assert text in feedback(course)
    for score, text in [(1, "kept that score."), (2, "changed that to 2.")]:
        give(course, "ada", SUM, score=score)
        published(course)
        assert text in feedback(course)
        assert "Held" not in report(course, "#attention")


def test_what_needs_a_person_is_listed_by_cause_in_the_terminal_and_the_report(course, capsys):
    record(course, held("ada"), held("bo", "A module is missing.", ()), held("cy"), result("di"))
    give(course, "di", WHY, score=4)
    show_outcome(course, "quiz", GradingRun(quiz(), published(course), [], [], []))
    terminal = " ".join(capsys.readouterr().out.split())
    for shown in (terminal.translate(dict.fromkeys(b"`:")), report(course, "#attention")):
        for text in [
            "A module is missing. Decide in bayes-course mark quiz. bo “The sum”",
            f"{REDEFINED} Decide in bayes-course mark quiz. ada “The sum” cy “The sum”",
            "4 of 3.",
        ]:
            assert text in shown
    assert "6 answers to mark" in terminal


def test_the_report_names_each_marks_marker_and_feedback_does_not(course):
    record(course, result())
    give(course, "ada", WHY, score=1, marker="Ian Ward")
    published(course)
    assert report(course, "#students td:last-child") == "1 Ian Ward"
    assert "Ian" not in (course.feedback("ada", "quiz") / "quiz.html").read_text()


def test_a_reopened_override_is_unmarked(course):
    record(course, result(prose=""))
    give(course, "ada", SUM, score=0, comment="Copied.")
    (standing,) = published(course, result(prose="", code="p = 0.18  # my own"))
    assert (standing.unmarked, grades(course)["ada"]["test_sum"]) == (1, "")


def test_solutions_appear_only_while_they_are_asked_for(course):
    for choice, shown in [(None, False), (True, True), (None, True), (False, False)]:
        published(course, result(), UNREADABLE, solutions=choice)
        page = (course.feedback("ada", "quiz") / "quiz.html").read_text()
        assert ["secret_formula" in page, "secret model answer" in page] == [shown, shown]
        assert "secret" not in feedback(course, "cy")


def test_unreadable_and_missing_work_has_no_score(course):
    enrol(course, ada="Ada Byron", cy="Cy Young", di="Di Stone")
    published(course, result(), UNREADABLE)
    assert "could not be read. The file is a PDF export." in feedback(course, "cy")
    columns = ("name", "status", "score", "max_score", "unmarked", "test_sum", "why")
    assert [[row[column] for column in columns] for row in grades(course).values()] == [
        ["Ada Byron", "graded", "2", "5", "1", "2", ""],
        ["Cy Young", "unreadable", "", "5", "0", "", ""],
        ["Di Stone", "missing", "", "5", "0", "", ""],
    ]
    attention = report(course, "#attention")
    places = [attention.index(text) for text in ("1 Unreadable", "1 Unmarked", "1 Missing")]
    assert places == sorted(places)
    assert "until you run bayes-course mark quiz." in attention


def test_work_graded_before_an_exercise_was_added_is_unmarked_there_not_zero(course):
    record(course, result(prose=""))
    published(course, assignment=quiz(coded(), written(), coded("odds")))
    assert [grades(course)["ada"][column] for column in ("unmarked", "test_odds")] == ["1", ""]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", 'O"Neil, Jo'])
def test_a_name_stays_text_in_its_column(name):
    standing = Standing(Result(name, "missing"), name, (Note(name),), (), None)
    _, row = csv.reader(grades_csv(quiz(), [standing]).decode().splitlines())
    expected = name if "," in name else f"'{name}"
    assert row == [expected, "missing", "", "5", expected, expected, "0", "0", "", ""]


def test_a_late_penalty_moves_either_way_and_nbgrader_agrees(course):
    course.source("quiz").mkdir(parents=True)
    (course.source("quiz") / "quiz.ipynb").touch()
    for due, score, penalty in [("2026-03-01 12:00", "1.8", 0.2), ("2026-03-03 12:00", "2", 0)]:
        settings = f'time_zone = "UTC"\n[due]\nquiz = "{due}"\n[late]\npercent_per_day = 10'
        (course.root / "course.toml").write_text(settings)
        published(course, result())
        assert grades(course)["ada"]["score"] == score
        assert ("1 day late" in feedback(course)) == bool(penalty)
        assert ("2 − 0.2 late" in report(course, "#students")) == bool(penalty)
        with nbgrader_book(course) as book:
            assert book.find_submission("quiz", "ada").late_submission_penalty == penalty


def test_the_report_counts_successes_wrong_methods_and_shared_ids(course):
    published(
        course,
        result("ada", own_ids=("a1",)),
        result("bo", own_ids=("a1",), **WRONG),
        result("cy", own_ids=("Cy",), **WRONG),
        result("di", share=0.5, notes=(Note("Two notebooks: the later was graded.", True),)),
    )
    assert "The sum 25% 25% 50% 0% 0.8 / 2" in report(course, "#exercises")
    assert "Inverse fallacy 2 Q1 Chapter 1, Conditional probability" in report(course, "#methods")
    attention = report(course, "#attention")
    assert "ada Used “a1”. bo Used “a1”." in attention
    assert "Cy" not in attention
    assert "di Two notebooks: the later was graded." in attention


@pytest.mark.parametrize("most", [0, 1, 5, 17.5, 20, 100, 1234])
def test_every_score_falls_in_one_band(most):
    bands = distribution([0, most / 3, most, most + 2], most)
    assert sum(band.students for band in bands) == 4
    assert len(bands) <= 13
    assert bands[-1].low <= most


def test_only_what_changed_is_written_again(course):
    def versions():
        files = (path for path in course.root.glob("[fr]*/**/[!.]*") if path.is_file())
        return {str(p.relative_to(course.root)): (p.stat().st_ino, p.read_bytes()) for p in files}

    published(course, result("ada"), result("bo"))
    first = versions()
    published(course)
    assert versions() == first
    give(course, "bo", WHY, by_rubric=True, items=(1,))
    published(course)
    assert {name for name, version in versions().items() if version != first[name]} == {
        "reports/grades.csv",
        "reports/index.html",
        "feedback/bo/quiz/quiz.html",
        "reports/quiz/grades.csv",
        "reports/quiz/index.html",
    }
    (course.feedback("ada", "quiz") / "quiz.html").write_text("nbgrader's own page")
    rubric = (RubricItem("Uses the posterior.", 3),)
    published(course, assignment=quiz(coded(), written(rubric=rubric)))
    assert "2 / 5" in feedback(course, "ada")
    assert "5 / 5" in feedback(course, "bo")


def test_a_change_to_any_of_our_code_redraws_the_pages(tmp_path, monkeypatch):
    monkeypatch.setattr(freshness, "package_folder", lambda name: tmp_path)
    monkeypatch.setattr(freshness, "_code_digest", freshness._code_digest.__wrapped__)
    lines = {freshness.first_line()}
    for name in ("common/mathml.py", "new/part.py", "reports/templates/base.css"):
        write_whole(tmp_path / name, b"")
        lines.add(freshness.first_line())
    assert len(lines) == 4


def test_each_notebook_has_its_page_and_pages_for_what_has_gone_are_removed(course):
    two = quiz(coded(), coded("odds", notebook="more"))
    published(course, result("ada", of=two), result("bo", of=two), assignment=two)
    assert "The odds" in feedback(course, notebook="more")
    assert "The odds" not in feedback(course)
    (course.feedback("bo", "quiz") / "letter.html").write_text("The instructor's own file")
    with Gradebook(course) as book:
        book.forget("quiz", "bo")
    published(course, result("ada"))
    assert sorted(p.name for p in course.root.glob("feedback/**/*.html")) == [
        "letter.html",
        "quiz.html",
    ]


def test_no_text_stops_publishing(course):
    odd = "\ud800\x00<script>\u202e" + "[" * 300_000
    work = result("caf\udce9 #?", prose=odd, code=odd, message=odd, own_ids=(odd,))
    work = replace(work, notes=(Note(odd, attention=True),))
    published(course, work, replace(work, student="twin"))
    assert len(grades(course)) == 2
    assert "<script>" in feedback(course, work.student)
    assert "caf%E9%20%23%3F/quiz/quiz.html" in (course.reports("quiz") / "index.html").read_text()


def test_nbgrader_releases_the_feedback(course, tmp_path):
    for student in ("ada", "bo"):
        course.submitted(student, "quiz").mkdir(parents=True)
    (course.submitted("ada", "quiz") / "submission_secret.txt").write_text("ada's secret")
    (tmp_path / "private.txt").write_text("private")
    (course.submitted("bo", "quiz") / "submission_secret.txt").symlink_to(tmp_path / "private.txt")
    published(course, result("ada"), result("bo"), UNREADABLE)
    assert (course.feedback("bo", "quiz") / "submission_secret.txt").read_text() != "private"

    exchange = tmp_path / "exchange"
    exchange.mkdir(mode=0o777)
    folders = CourseDirectory(root=str(tmp_path), course_id="bayes", assignment_id="quiz")
    ExchangeReleaseFeedback(coursedir=folders, root=str(exchange)).start()
    released = exchange / "bayes" / "feedback"
    assert len(list(released.iterdir())) == 3
    name = notebook_hash(secret="ada's secret", notebook_id="quiz")
    assert words(released / f"{name}.html") == feedback(course)


def test_nbgrader_is_given_names_that_are_neither_markup_nor_formulas(course):
    enrol(course, ada="=Núñez-Berg, <i>Zoë")
    published(course, result())
    with nbgrader_book(course) as book:
        student = book.find_student("ada")
        assert (student.first_name, student.last_name) == ("iZoë", "Núñez-Berg")


def test_the_courses_title_is_on_every_page_and_follows_a_change(course):
    assignment = record(course, result())
    pages = [course.feedback("ada", "quiz") / "quiz.html", course.reports("quiz") / "index.html"]
    for title in ("Odds <b>& ends", "Probability 101"):
        (course.root / "course.toml").write_text(f'title = "{title}"')
        publish(course, assignment)
        marking = BeautifulSoup(MarkingSession(course, "quiz").page("xsrf"), "html.parser")
        assert title in marking.title.text and title in marking.h1.text
        for page in pages:
            assert title in words(page, "title") and title in words(page, "header")
    assert title in feedback_notebook([pages[0].read_bytes()]).decode()
