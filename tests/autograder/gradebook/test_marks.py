"""Marks outlive regrading exactly as long as the answers that they were given to."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import StoredMark
from autograder.gradebook.rubric import Rubric
from autograder.gradebook.standings import Standings
from autograder.model.assignment import RubricItem
from autograder.model.course import Course
from autograder.model.results import Output, Result
from tests.support.recorded import (
    RUBRIC,
    SUM,
    WHY,
    coded,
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

MARK = StoredMark(2, comment="Good.", by_rubric=True, items=(1,))


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    record(course, result())
    give(course, "ada", WHY, **vars(MARK))
    return course


def earlier(course, key=WHY):
    with Gradebook(course) as book:
        return book.marks(book.assignment("quiz")).earlier("ada", key)


def seen_by_nbgrader(course):
    with nbgrader_book(course) as book:
        submission = book.find_submission("quiz", "ada")
        return submission.score, submission.needs_manual_grade


def test_a_mark_on_an_unchanged_answer_stays(course):
    record(course, result(prose="It is rare.  \r\n", code="p = 0.2", share=0))
    assert entries(course) == {WHY: MARK}
    assert seen_by_nbgrader(course) == (2, False)


@pytest.mark.parametrize("change", [{"prose": "It is common."}, {"pictures": ("data:,",)}])
def test_a_mark_on_a_changed_answer_is_reopened_and_kept(course, change):
    record(course, result(**change), result(**change), result(prose="A third try."))
    assert entries(course) == {WHY: StoredMark(reopened=True)}
    assert (earlier(course).entry, earlier(course).answer) == (MARK, "It is rare.")
    assert seen_by_nbgrader(course) == (2, True)


def test_a_plot_that_format_1_kept_as_part_of_the_answer_does_not_reopen_its_mark(course):
    record(course, result(pictures=("pasted", "drawn")))
    give(course, "ada", WHY, score=2)
    work = result(pictures=("pasted",))
    why = replace(work.exercises[1], rerun=(Output("picture", "drawn at random"),))
    record(course, replace(work, exercises=(work.exercises[0], why)))
    assert entries(course)[WHY].score == 2


def test_an_override_does_not_hide_the_score_of_new_code(course):
    give(course, "ada", SUM, score=0.5, comment="Near enough.")
    record(course, result(code="p = 0.09 + 0.09"), result(code="p = 0.09 + 0.09"))
    assert entries(course)[SUM] == StoredMark(reopened=True)
    assert seen_by_nbgrader(course) == (4, True)


def test_marks_return_with_the_work(course):
    record(course, Result("ada", "unreadable"), result())
    assert entries(course) == {WHY: MARK}
    with Gradebook(course) as book:
        book.forget("quiz", "ada")
    record(course, result())
    assert entries(course) == {WHY: MARK}


def test_marks_return_with_a_question_that_was_removed(course):
    record(course, result(of=quiz(coded())), assignment=quiz(coded()))
    assert entries(course) == {}
    record(course, result())
    assert entries(course) == {WHY: MARK}


def test_points_changed_in_the_source_rubric_rescore_the_marks_that_follow_it(course):
    record(course, result("bo"))
    give(course, "bo", WHY, score=2)
    rubric = (replace(RUBRIC[1], points=2), RubricItem("Uses the posterior well.", 1))
    record(course, assignment=quiz(coded(), written(rubric=rubric)))
    assert entries(course, "ada")[WHY] == replace(MARK, score=1)
    assert entries(course, "bo")[WHY].score == 2


@pytest.mark.parametrize(
    ("typed", "points", "expected"),
    [(3, 9, 9), (1, 10, 3.333333), (2, 1.5, 1), (0, 6, 0), (4, 6, 4), (2, 0, 2)],
)
def test_a_typed_score_keeps_its_share_of_new_points(course, typed, points, expected):
    record(course, result("bo"), result("cy"))
    give(course, "bo", WHY, score=typed, comment="Fair.", marker="Ana")
    mark_in_formgrader(course, "cy", WHY, typed)
    record(course, result("cy", prose="Another answer."))
    reweighted = quiz(coded(), written(points=points))
    for _ in range(2):
        record(course, assignment=reweighted)
    record(course, result("cy"), assignment=reweighted)
    kept = entries(course, "bo")[WHY]
    assert (kept.score, kept.comment, kept.marker) == (expected, "Fair.", "Ana")
    assert entries(course, "cy")[WHY].score == expected
    assert entries(course, "ada")[WHY] == replace(MARK, score=min(2, points))


def test_an_override_keeps_its_share_and_one_above_the_maximum_is_listed(course):
    give(course, "ada", SUM, score=2, comment="Right after all.")
    for points, score, is_listed in (6, 6, False), (1, 1, False), (0, 1, True):
        assignment = record(course, assignment=quiz(coded(points=points), written()))
        with Gradebook(course) as book:
            (standing,) = Standings(course, assignment, book)
        assert (standing.lines[0].score, standing.is_above_maximum) == (score, is_listed)


def test_a_mark_whose_rubric_item_is_gone_is_reopened(course):
    changed = quiz(coded(), written(rubric=(RubricItem("Offers a remedy.", 2), RUBRIC[1])))
    record(course, result(), assignment=changed)
    assert entries(course) == {WHY: StoredMark(reopened=True)}
    assert earlier(course).entry == MARK


def test_a_markers_changes_to_the_rubric_last_until_the_source_changes_that_item():
    rubric = Rubric().following(RUBRIC).with_points(1, 1.5).with_item("Too long.", -0.5)
    assert rubric.following(RUBRIC) == rubric
    changed = rubric.following((replace(RUBRIC[0], points=1), RUBRIC[1]))
    assert [item.points for item in changed.items] == [1, 1, -0.5]
    assert (rubric.score([3], most=3), rubric.score([1, 2], most=2)) == (0, 2)


def test_a_score_from_formgrader_replaces_the_ticks(course):
    mark_in_formgrader(course, "ada", WHY, 1.5, "On reflection.", extra_credit=0.5)
    assert entries(course) == {WHY: StoredMark(1.5, 0.5, "On reflection.")}


def test_a_score_from_formgrader_never_follows_the_rubric(course):
    mark_in_formgrader(course, "ada", WHY, 1.5)
    for points in (1.5, 0.5):
        rubric = (replace(RUBRIC[0], points=points), RUBRIC[1])
        record(course, assignment=quiz(coded(), written(rubric=rubric)))
        assert entries(course)[WHY] == StoredMark(1.5, comment="Good.")


@pytest.mark.parametrize(
    ("regraded", "stays"),
    [
        (held(share=0), True),
        (held(share=0.5), False),
        (held(share=0, later=("p = 0.3",)), False),
        (result(), False),
    ],
)
def test_a_decision_on_a_held_answer_lasts_while_what_the_marker_saw_does(course, regraded, stays):
    record(course, held(share=0))
    give(course, "ada", SUM, score=0)
    record(course, regraded, regraded)
    assert entries(course)[SUM] == (StoredMark(0) if stays else StoredMark(reopened=True))


def test_an_override_stays_when_its_answer_comes_to_be_held(course):
    give(course, "ada", SUM, score=2, comment="Right.")
    record(course, held(share=0))
    assert entries(course)[SUM].score == 2


def test_two_tests_of_one_answer_keep_their_own_reasons(course):
    both = quiz(coded(), replace(coded(), id="test_more"))
    record(course, result(of=both), assignment=both)
    give(course, "ada", SUM, score=1, comment="First.")
    give(course, "ada", ("quiz", "test_more"), score=0, comment="Second.")
    assert [entry.comment for entry in entries(course).values()] == ["First.", "Second."]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["A", "B", "C", "mark", "unreadable", "forget"]), max_size=12))
def test_a_score_only_ever_stands_on_the_answer_that_earned_it(events):
    worth = {"A": 1, "B": 2, "C": 3}
    with TemporaryDirectory() as folder:
        course, answer, marked = Course(Path(folder)), None, None
        record(course)
        for event in events:
            if event == "forget":
                with Gradebook(course) as book:
                    book.forget("quiz", "ada")
                answer = None
            elif event == "unreadable":
                record(course, Result("ada", "unreadable"))
                answer = None
            elif event != "mark":
                record(course, result(prose=event))
                answer = event
            elif answer:
                give(course, "ada", WHY, score=worth[answer])
                marked = answer
            entry = entries(course).get(WHY, StoredMark())
            assert entry.score in (None, worth.get(answer))
            assert not marked or entry.score or entry.reopened


@pytest.mark.parametrize(
    ("prose", "own_score", "expected"),
    [
        (None, None, MARK),
        ("It is rare.", None, MARK),
        ("Something else.", None, StoredMark(reopened=True)),
        ("Something else.", 1, StoredMark(1)),
    ],
)
def test_marks_follow_a_student_to_a_new_id(course, prose, own_score, expected):
    if prose:
        record(course, result("lovelace", prose=prose))
    if own_score:
        give(course, "lovelace", WHY, score=own_score)
    with Gradebook(course) as book:
        for _ in range(2):
            book.rename("quiz", "ada", "lovelace")
        assert list(book.fingerprints("quiz")) == ["lovelace"]
    record(course, result("lovelace", prose=prose or "It is rare."))
    assert entries(course, "lovelace") == {WHY: expected}
