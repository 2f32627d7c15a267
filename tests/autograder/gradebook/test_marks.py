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
from autograder.marking.session import MarkingSession
from autograder.model.assignment import RubricItem
from autograder.model.course import Course
from autograder.model.results import Output, Result
from tests.support.marking import Marker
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
    [(3, 9, 9), (1, 10, 3.333333), (2, 1.5, 1), (0, 6, 0), (4, 6, 8), (2, 0, 0)],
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


def weighted(points, first=RUBRIC[0].text):
    """The quiz with both exercises worth `points`."""
    rubric = (RubricItem(first, points * 2 / 3), RubricItem(RUBRIC[1].text, points / 3))
    return quiz(coded(points=points), written(points=points, rubric=rubric))


@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from([0, 0.5, 1, 3, 7, 100]), st.booleans()), max_size=5))
def test_every_kind_of_score_keeps_its_share_through_any_reweights(changes):
    shares = {"ticked": (1 / 3, 1 / 2), "typed": (1 / 3, 1 / 6), "overridden": (2 / 3, 1)}
    shares |= {"settled": (1 / 3, 0), "in_formgrader": (1, 1 / 3)}

    def graded(assignment):
        for student in shares:
            is_held = student in ("settled", "in_formgrader") and assignment.max_score
            work = (held if is_held else result)(student, of=assignment, share=1 / 3)
            yield replace(
                work, exercises=tuple(each.scaled(2, 1).scaled(1, 2) for each in work.exercises)
            )

    with TemporaryDirectory() as folder:
        course = Course(Path(folder))
        record(course, *graded(weighted(3)), assignment=weighted(3))
        marker = Marker(MarkingSession(course, "quiz"), "Ana")
        marker.open("ticked")
        marker.edit(added=[("Too long.", -0.5)])
        marker.give(by_rubric=True, items=[1, 3])
        for student, score in ("typed", 0.5), ("overridden", 3), ("settled", 0):
            give(course, student, WHY, score=score)
        give(course, "overridden", SUM, score=2, comment="Nearly.")
        marker.request["question"] = SUM
        marker.give(score=marker.open("settled")["automatic"])
        mark_in_formgrader(course, "in_formgrader", SUM, 3)
        mark_in_formgrader(course, "in_formgrader", WHY, 1)
        for points, is_regraded in [*changes, (6, True)]:
            assignment = weighted(points)
            record(course, *(graded(assignment) if is_regraded else ()), assignment=assignment)
            with Gradebook(course) as book, nbgrader_book(course) as theirs:
                for standing in Standings(course, assignment, book):
                    scores = [line.score for line in standing.lines]
                    submission = theirs.find_submission("quiz", standing.student)
                    assert submission.score == pytest.approx(standing.earned)
                    assert submission.needs_manual_grade == (None in scores)
                    if None in scores:  # it was last graded out of 0
                        assert not is_regraded and standing.student in ("ticked", "typed")
                    else:
                        expected = [share * points for share in shares[standing.student]]
                        assert scores == pytest.approx(expected, abs=1e-3)


def test_a_mark_that_was_given_out_of_0_is_reopened_when_there_are_points(course):
    record(course, assignment=weighted(0))
    give(course, "ada", WHY, score=0)
    record(course, result(of=weighted(6)), assignment=weighted(6))
    assert entries(course) == {WHY: StoredMark(reopened=True)}


def test_a_mark_that_is_set_aside_keeps_its_share(course):
    for points in (6, 9):
        record(course, assignment=weighted(points, first="Offers a remedy."))
        assert earlier(course).entry.score == points * 2 / 3


def test_an_accepted_score_never_hides_a_corrected_test(course):
    record(course, held(share=0, later=()))
    give(course, "ada", SUM, score=0)
    record(course, result(share=0))
    assert entries(course)[SUM] == StoredMark(0)
    record(course, result(share=1))
    assert entries(course)[SUM] == StoredMark(reopened=True)


def test_a_mark_whose_rubric_item_is_gone_is_reopened(course):
    changed = quiz(coded(), written(rubric=(RubricItem("Offers a remedy.", 2), RUBRIC[1])))
    record(course, result(), assignment=changed)
    assert entries(course) == {WHY: StoredMark(reopened=True)}
    assert earlier(course).entry == MARK


def test_a_markers_changes_to_the_rubric_last_until_the_source_changes_that_item():
    rubric = Rubric().following(RUBRIC, 3).with_points(1, 1.5).with_item("Too long.", -0.5)
    assert rubric.following(RUBRIC, 3) == rubric
    changed = rubric.following((replace(RUBRIC[0], points=1), RUBRIC[1]), 3)
    assert [item.points for item in changed.items] == [1, 1, -0.5]
    doubled = rubric.following(weighted(6).exercises[1].rubric, 6)
    assert [item.points for item in doubled.items] == [3, 2, -1]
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
