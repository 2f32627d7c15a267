"""The marking page in Chromium, on the real server."""

import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import StoredMark
from autograder.model.course import Course
from tests.support.accessibility import ACTIVE, assert_accessible, assert_inert
from tests.support.marking import press, serve_marking, settle
from tests.support.random_marking import FREE, STUDENTS, mark_alone, mark_together, weighted
from tests.support.recorded import (
    REDEFINED,
    SUM,
    WHY,
    coded,
    enrol,
    entries,
    give,
    held,
    mark_in_formgrader,
    nbgrader_book,
    quiz,
    record,
    result,
    written,
)

QUIZ = quiz(coded(), written(), written("free", points=4, rubric=()))
SEEDS = range(int(os.environ.get("MARKING_SEEDS", 1)))


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    record(course, result(of=QUIZ), assignment=QUIZ)
    with serve_marking(course, "quiz") as link:
        yield course, link


@pytest.fixture
def course(served):
    """A class that nobody has marked."""
    course, _ = served
    with nbgrader_book(course) as book:
        book.remove_assignment("quiz")
        for table in ("bayes_mark", "bayes_rubric", "bayes_result"):
            book.db.connection().exec_driver_sql(f"DELETE FROM {table}")
        book.db.commit()
    shutil.rmtree(course.root / "roster", ignore_errors=True)
    work = (result(s, of=QUIZ, prose=f"Essay {s.upper()}.", code=s.upper()) for s in STUDENTS)
    record(course, *work, assignment=QUIZ)
    return course


@pytest.fixture
def marking(page, served, course):
    page.goto(served[1])
    settle(page)
    return page


def find(page, student):
    press(page, "/", *student, "Enter")


def author(page):
    return page.inner_text("#answer").split()[1].strip(".").lower()


def test_a_class_is_marked_from_the_keyboard(marking, course):
    assert not any(student in marking.inner_text("body") for student in STUDENTS)
    expect(marking.locator("#reference")).to_contain_text("The secret model answer.")
    expect(marking.locator("#workings")).to_contain_text("P(E) given as 0.18")
    first = author(marking)
    # No waiting between keys: each must reach the answer that it was meant for.
    press(marking, "1", "2", "c", *"Clear.", "Escape", "n", "c", *"Thin.", "Escape", "2", "n")
    third = author(marking)
    expect(marking.locator("#progress")).to_have_text("2 of 3 marked")
    press(marking, "0", "r", *"thi", "Enter", "i")
    expect(marking.locator("#student")).to_have_text(third)
    expect(marking.locator("#progress")).to_have_text("3 of 3 marked")

    (second,) = set(STUDENTS) - {first, third}
    with nbgrader_book(course) as book:
        places = [("why", "quiz", "quiz", student) for student in (first, second, third)]
        marks = [(book.find_grade(*p).manual_score, book.find_comment(*p).comment) for p in places]
    assert marks == [(3, "Clear."), (1, "Thin."), (0, "Thin.")]

    press(marking, "e", "Tab", *"0,5", "Enter")
    assert [entries(course, student)[WHY].score for student in (first, second)] == [2.5, 0.5]
    for path, text in [
        (course.feedback(first, "quiz") / "quiz.html", "2.5 / 3"),
        (course.reports("quiz") / "grades.csv", f"{first},graded,4.5,"),
    ]:
        for _ in range(600):
            if path.exists() and text in path.read_text():
                break
            marking.wait_for_timeout(100)
        assert text in path.read_text()


def test_a_comment_is_saved_while_it_is_typed_and_undoing_a_tick_gives_no_zero(marking, course):
    find(marking, "ada")
    press(marking, "1", "1", "c", *"So far")
    expect(marking.locator("#status")).to_have_text("Saved")
    assert entries(course) == {WHY: StoredMark(comment="So far")}
    marking.reload()
    expect(marking.locator("#comment")).to_have_value("So far")


def test_a_question_with_no_rubric_and_an_automatic_score(marking, course):
    find(marking, "ada")
    press(marking, "q", "ArrowDown", "Enter", "3")
    assert entries(course)["quiz", "free"].score == 3
    press(marking, "s", "9", "Enter", "j")
    expect(marking.locator("#refusal")).to_have_text("Not saved. A score must be from 0 to 4.")
    assert author(marking) == "ada"
    press(marking, "s", *"3.5", "Enter", "q", "ArrowDown", "Enter")
    press(marking, "s", "1", "Enter")
    press(marking, "Escape")
    press(marking, "u")
    expect(marking.locator("#score")).to_have_value("")
    press(marking, "s", *"0.5", "Enter")
    expect(marking.locator("#refusal")).to_contain_text("Give a reason")
    press(marking, *"Guessed.", "Escape")
    assert entries(course) == {
        SUM: StoredMark(0.5, comment="Guessed."),
        ("quiz", "free"): StoredMark(3.5),
    }


def test_two_markers_never_overwrite_each_other_unawares(marking, course, browser, served):
    with browser.new_context() as context:
        other = context.new_page()
        other.goto(served[1])
        settle(other)
        find(marking, "bob")
        find(other, "bob")
        expect(other.locator("#shared")).to_be_visible()
        press(marking, "1")
        press(other, "2", "c", *"Mi", "Escape", "Escape", "c", *"ne.", "Escape", "n", "f")
        expect(other.locator("#theirs")).to_contain_text("Uses the posterior.")
        assert (author(other), entries(course, "bob")[WHY].items) == ("bob", (1,))
        press(other, "Tab", "Tab", "Enter")
        assert entries(course, "bob")[WHY] == StoredMark(1, 0, "Mine.", True, (2,))
        assert entries(course, author(other))[WHY].items == (1, 2), "F was for the next answer"
    expect(marking.locator("#status")).to_have_text("Out of date")
    press(marking, "0")
    assert_accessible(marking)
    marking.click("#keep")
    expect(marking.locator("#item-2")).to_be_checked()
    assert entries(course, "bob")[WHY].items == (2,)


def test_a_mark_made_while_the_server_is_away_is_kept_and_sent_later(page, served, course):
    away = True
    # Before the page loads: Chromium can let a request slip past a route that is added later.
    page.route("**/mark/mark", lambda route: route.abort() if away else route.continue_())
    page.goto(served[1])
    settle(page)
    find(page, "ada")
    press(page, "1", "2", "c", *"Both.", "Escape", "j", "2")
    expect(page.locator("#status")).to_have_text("Not saved")
    assert (author(page), entries(course)) == ("ada", {})
    away = False
    expect(page.locator("#status")).to_have_text("Saved")
    assert entries(course)[WHY] == StoredMark(3, 0, "Both.", True, (1, 2))
    assert entries(course, author(page))[WHY].items == (2,)


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_that_a_marker_does_is_lost_to_slow_or_failed_requests(page, served, course, seed):
    mark_alone(page, served[1], course, seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_of_two_screens_matches_the_gradebook_or_says_so(browser, served, course, seed):
    with browser.new_context() as first, browser.new_context() as second:
        mark_together([first.new_page(), second.new_page()], served[1], course, seed)


def test_a_reply_leaves_focus_and_open_sections_alone(marking):
    marking.click("#prompt summary")
    marking.click("#code-1 summary")
    marking.focus("#item-1")
    press(marking, "Space", "i")
    expect(marking.locator("#item-1")).to_be_focused()
    assert marking.locator("#prompt[open], #code-1[open]").count() == 2


def test_what_was_cancelled_stays_cancelled_and_paragraphs_stay_apart(marking, course):
    give(course, "bob", WHY, comment="Thin.")
    give(course, "ada", WHY, comment="One.\n\nTwo.")
    find(marking, "ada")
    expect(marking.locator("#student")).to_have_text("Found ada")
    press(marking, "/", "Enter", "r", *"zzz", "Escape")
    marking.click("#comments button:text('Thin.')")
    press(marking, "e", "Tab", "Tab", *"Cancelled", "Tab", "1", "Escape", "e", "1", "Enter")
    expect(marking.locator("#items .figure")).to_have_text(["+1", "+1"])
    expect(marking.locator("#problem")).to_be_hidden()
    assert entries(course)[WHY].comment == "One.\n\nTwo.\nThin."


def test_held_answers_come_up_in_turn_and_one_key_accepts_the_automatic_score(marking, course):
    record(course, *(held(s, of=QUIZ, share=0.5) for s in ("ada", "cyd")), assignment=QUIZ)
    marking.reload()
    settle(marking)
    press(marking, "0", "n", "0", "n", "0", "n")
    expect(marking.locator("#elsewhere")).to_contain_text("“The sum” has 2 to mark.")
    press(marking, "g")
    for text in (REDEFINED, "p = 0.18", "p = 0.2  # corrected", "The tests gave 1 point"):
        expect(marking.locator("#answer")).to_contain_text(text)
    assert_accessible(marking)
    press(marking, "a", "n", "f")
    assert sorted(entries(course, s)[SUM].score for s in ("ada", "cyd")) == [1, 2]


def test_formgraders_marks_and_reopened_marks_are_in_view(marking, course):
    mark_in_formgrader(course, "bob", WHY, 3.5, "From formgrader.")
    find(marking, "bob")
    expect(marking.locator("#score")).to_have_value("3.5")
    expect(marking.locator("#too-high")).to_be_visible()
    expect(marking.locator("#comment")).to_have_value("From formgrader.")

    give(course, "ada", WHY, by_rubric=True, items=(1,), comment=ACTIVE)
    with Gradebook(course) as book:
        book.record(QUIZ, [(result("ada", of=QUIZ, prose=ACTIVE, code=ACTIVE), "new")])
    find(marking, "ada")
    for text in ("reopened", "2 of 3 points", "Uses the posterior.", "Essay ADA."):
        expect(marking.locator("#earlier")).to_contain_text(text)
    press(marking, "o")
    assert entries(course)[WHY] == StoredMark(2, 0, ACTIVE, by_rubric=True, items=(1,))
    assert_inert(marking)
    assert_accessible(marking)
    press(marking, "e")
    assert_accessible(marking)


def everyones(course):
    return {student: given for student in STUDENTS if (given := entries(course, student))}


def test_a_search_straight_after_choosing_a_question_gets_the_override(marking, course):
    find(marking, "ada")
    marking.keyboard.press("q")
    press(marking, "End", "/", *"bob", "Enter", "s", "1", "Enter", *"Near.", "Escape")
    assert everyones(course) == {"bob": {SUM: StoredMark(1, comment="Near.")}}
    press(marking, "s", "2", "Enter", "End", *" On reflection, fine.", "Escape", "q", "ArrowUp")
    assert entries(course, "bob") == {SUM: StoredMark(2, comment="Near. On reflection, fine.")}
    expect(marking.locator("#student")).to_have_text("Found bob")


@pytest.mark.parametrize("text", ["d", "zed"], ids=["two match", "none does"])
def test_a_search_that_fails_marks_nobody_and_blocks_nothing(marking, course, text):
    find(marking, "ada")
    find(marking, text)
    press(marking, "1", "q", "ArrowDown", "3", "c", *"Mine.", "Escape")
    expect(marking.locator("#refusal")).to_contain_text(f"“{text}”")
    find(marking, "bob")
    expect(marking.locator("#refusal")).to_contain_text("Mine.")
    press(marking, "2")
    find(marking, text)
    press(marking, "Escape", "c", *"Back.", "Escape")
    assert everyones(course) == {"bob": {FREE: StoredMark(2, comment="Back.")}}


def test_half_a_typed_score_is_not_saved(marking, course):
    give(course, "ada", WHY, score=2)
    find(marking, "ada")
    press(marking, "s", "1")
    marking.evaluate("score.dispatchEvent(new Event('blur'))")  # as another window would
    press(marking, "0", "Enter")
    marking.click("#undo")
    settle(marking)
    assert (marking.input_value("#score"), entries(course)[WHY].score) == ("2", 2)


def test_a_mark_that_is_used_again_after_a_reweight_keeps_its_share(marking, course):
    give(course, "ada", WHY, by_rubric=True, items=(1, 2))
    record(course, assignment=weighted(6, first="Offers a remedy."))
    find(marking, "ada")
    press(marking, "o")
    assert entries(course)[WHY] == StoredMark(6)
    expect(marking.locator("#earlier")).to_contain_text("6 of 6")


def test_a_score_is_out_of_the_points_that_were_on_screen(marking, course):
    find(marking, "ada")
    press(marking, "s", "2")
    record(course, assignment=weighted(6))
    marking.evaluate("dispatchEvent(new Event('focus'))")
    settle(marking)
    press(marking, ".", "5", "Enter")
    assert (marking.input_value("#score"), entries(course)[WHY].score) == ("5", 5)
    expect(marking.locator("#refusal")).to_contain_text("now worth 6")


PLACES = """() => [...document.querySelectorAll(":is(header, main) :is(button, input, select)")]
    .map((each) => [each.id || each.textContent, each.getBoundingClientRect()])
    .filter(([, box]) => box.bottom > 0 && box.top < innerHeight)
    .map(([name, box]) => `${name}: ${box.x} ${box.y} ${box.width}`)"""


@pytest.mark.parametrize("width", [1280, 1000, 360])
def test_nothing_moves_under_the_pointer(page, served, course, width):
    title = "Explain why so few of the alerts are real"
    long = quiz(coded(), replace(written(), title=title))
    give(course, "ada", WHY, score=1, marker="Wilhelmina Featherstonehaugh")
    record(course, result("ada", prose="Essay ADA, again."), assignment=long)
    for student in ("bob", "cyd"):
        give(course, student, WHY, score=1, comment="One.\nTwo.\nThree.\nFour.")
    enrol(course, ada="Lovelace, Augusta Ada, Countess of Ockham and Wentworth")
    page.set_viewport_size({"width": width, "height": 600})
    page.goto(served[1])
    settle(page)
    reused = [f"#comments button >> nth={n}" for n in range(4)]
    for target in ("#item-1", "#item-2", "#unmark", "#earlier button", *reused, "#names"):
        page.hover(target)
        before = page.evaluate(PLACES)
        page.click(target)
        settle(page)
        assert page.evaluate(PLACES) == before, target

    give(course, "ada", WHY, score=3, comment="A long comment.\n" * 40)
    press(page, "1")
    assert page.evaluate(PLACES) == before
    for button in ("#keep", "#insist"):
        expect(page.locator(button)).to_be_in_viewport(ratio=1, timeout=2000)
    panel = page.locator("#keep").bounding_box()
    press(page, "j", "2")
    assert page.locator("#keep").bounding_box() == panel
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_nothing_is_served_without_the_link_and_only_marking_with_it(page, served):
    address = served[1].partition("?")[0]
    request = {"question": WHY, "place": "", "move": "stay", "tab": "t"}
    claim = {"X-Marker": "Instructor"}
    for path in ("", "?token=wrong", "?token=", "/file/a/b"):
        assert page.request.get(address + path).status == 403
    for action in ("show", "check", "mark", "rubric"):
        assert page.request.post(f"{address}/{action}", data=request, headers=claim).status == 403
    page.request.get(served[1])
    assert page.request.post(f"{address}/show", data=request).status == 403  # as another site would
    assert page.request.post(f"{address}/show", data=request, headers=claim).json()["total"]
    for path in ("api/kernels", "api/terminals", "files/gradebook.db", "mark/file/a/..%2Fb"):
        assert page.request.get(address.removesuffix("mark") + path).status == 404
