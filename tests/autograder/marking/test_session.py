"""The marking page's requests, without the browser."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.common.errors import CourseError
from autograder.marking.session import MarkingSession
from autograder.model.course import Course
from autograder.workflows.mark import mark
from tests.support.courses import run
from tests.support.marking import Marker
from tests.support.recorded import (
    SUM,
    WHY,
    coded,
    enrol,
    entries,
    give,
    held,
    mark_in_formgrader,
    quiz,
    record,
    result,
    written,
)

STUDENTS = ("ada", "bob", "cyd")


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    record(course, *(result(s, code=f"my_id = '{s}-42'", own_ids=(f"{s}-42",)) for s in STUDENTS))
    return course


@pytest.fixture
def marker(course):
    marker = Marker(MarkingSession(course, "quiz"), "first")
    marker.open("ada")
    return marker


def test_names_and_own_ids_are_not_sent_until_asked_for(course, marker):
    enrol(course, cyd="Cyd Charisse")
    assert marker.open("charisse")["found"] == "Cyd Charisse (cyd)"
    assert "cyd" not in json.dumps(marker.ask("show", move="stay")).lower()
    view = marker.ask("show", move="stay", names=True)
    assert view["student"] == "Cyd Charisse (cyd)"
    assert "cyd-42" in view["panes"]["workings"]


def test_questions_that_wait_are_offered_in_the_order_of_the_set(tmp_path):
    essays = quiz(*map(written, "hgfedcba"))
    record(course := Course(tmp_path), result(of=essays), assignment=essays)
    keys = [exercise.key for exercise in essays.exercises]
    view = Marker(MarkingSession(course, "quiz"), "Ana", keys[0]).open("ada")
    assert view["waitingByQuestion"] == [(key, 1) for key in keys]


def test_markers_are_steered_apart_and_told_when_they_meet(marker):
    other = Marker(marker.session, "second")
    visited = {other.ask("show", move="waiting")["place"] for _ in range(4)}
    assert len(visited) == 2
    assert marker.view["place"] not in visited
    assert other.open("ada")["shared"]
    marker.ask("leave")
    assert not other.open("ada")["shared"]


def test_of_many_saves_at_once_one_wins_and_the_rest_are_told(course, marker):
    markers = [Marker(marker.session, str(n)) for n in range(6)]
    for each in markers:
        each.open("ada")
    with ThreadPoolExecutor(6) as pool:
        views = list(pool.map(lambda m: m.give(score=1, comment=m.request["marker"]), markers))
    (winner,) = [str(n) for n, view in enumerate(views) if not view["conflict"]]
    assert entries(course)[WHY].comment == winner


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda course: mark_in_formgrader(course, "ada", WHY, 1),
        lambda course: record(course, result("ada", prose="A new answer.")),
    ],
    ids=["formgrader", "regrade"],
)
def test_a_mark_is_not_saved_over_a_change_that_the_marker_has_not_seen(course, marker, meanwhile):
    meanwhile(course)
    assert marker.give(score=3)["conflict"]
    assert marker.view["mark"]["score"] != 3
    assert marker.give(score=3)["mark"]["score"] == 3


def test_marking_goes_on_through_a_regrade_that_changes_other_things(course, marker):
    more = quiz(coded("first"), *quiz().exercises)
    record(course, result("ada", of=more, share=0), assignment=more)
    assert not marker.give(by_rubric=True, items=[1, 2])["conflict"]
    assert entries(course)[WHY].score == 3
    record(course, assignment=quiz(coded()))
    with pytest.raises(CourseError, match="Reload"):
        marker.give(score=1)


def test_no_mark_is_lost_while_the_class_is_being_recorded(course, marker):
    with ThreadPoolExecutor(1) as pool:
        grading = pool.submit(record, course, *(result(s, share=0) for s in STUDENTS * 40))
        for turn in range(20):
            assert not marker.give(score=turn % 4, comment=str(turn))["conflict"]
        grading.result()
    assert (entries(course)[WHY].score, entries(course)[WHY].comment) == (3, "19")


def test_changing_the_rubric_rescores_everyone_without_disturbing_other_markers(course, marker):
    give(course, "cyd", WHY, score=2)
    other = Marker(marker.session, "second")
    other.open("bob")
    other.give(by_rubric=True, items=[1])
    marker.give(by_rubric=True, items=[1, 2])
    marker.edit(points=[(1, 0.5)], added=[("Too long.", -0.25)])
    assert [entries(course, student)[WHY].score for student in STUDENTS] == [1.5, 0.5, 2]
    assert other.edit(points=[(2, 0)])["conflict"]
    assert other.give(items=[1, 3])["mark"]["score"] == 0.25
    with pytest.raises(CourseError, match="in use"):
        marker.edit(points=[(3, None)])
    other.give(items=[1])
    assert len(marker.edit(points=[(3, None)])["rubric"]) == 2


@pytest.mark.parametrize("value", [-4, 3.5, float("nan"), float("inf")])
def test_impossible_points_are_refused(course, marker, value):
    with pytest.raises(CourseError, match="from 0 to 3"):
        marker.give(score=value)
    with pytest.raises(CourseError, match="at most 3"):
        marker.edit(points=[(1, value)])
    assert entries(course) == {}


def test_an_override_needs_a_reason_and_a_reopened_one_can_be_dismissed(course, marker):
    marker.request["question"] = SUM
    marker.ask("show", move="stay")
    with pytest.raises(CourseError, match="reason"):
        marker.give(score=1)
    marker.give(score=1, comment="Hard-coded.")
    record(course, result("ada", code="p = h * prior"))
    assert marker.open("ada")["waiting"] == 1
    assert "Hard-coded." in marker.view["panes"]["earlier"]
    assert marker.give(reopened=False)["waiting"] == 0


def test_a_student_is_found_however_their_name_is_typed(course, monkeypatch):
    names = {"ada": "Müller, Zoë", "bob": "Li, Wei", "cyd": "Li, Wei"}
    monkeypatch.setattr(MarkingSession, "_names", lambda _: names)
    marker = Marker(MarkingSession(course, "quiz"), "one")
    places = {marker.open(text)["place"] for text in ("ada", "Zoë Müller", "zoe muller", "MULL")}
    assert len(places) == 1
    with pytest.raises(CourseError, match=r"2 students match .*\(bob\), Li, Wei \(cyd\)"):
        marker.open("Wei Li")


def test_a_search_for_someone_without_work_opens_nobody_elses(course, marker):
    enrol(course, dan="Chen, Dan", ada="Chenoweth, Daniela")
    for text, refusal in [("Dan Chen", r"\(dan\) has no graded work"), (" ", "No student matches")]:
        with pytest.raises(CourseError, match=refusal):
            marker.open(text)


def test_a_save_that_is_sent_twice_does_not_conflict_with_itself(marker):
    before = marker.view
    for _ in range(2):
        marker.view = before
        assert not marker.give(by_rubric=True, items=[1], comment="Good.")["conflict"]


def test_a_held_answer_waits_and_takes_a_score_without_a_reason(course, marker):
    record(course, held("bob", later=("my_id = 'bob-42'",), own_ids=("bob-42",)))
    marker.request["question"] = SUM
    view = marker.ask("show", move="waiting")
    assert (view["held"], dict(view["waitingByQuestion"])) == (True, {SUM: 1, WHY: 3})
    assert "bob" not in json.dumps(view)
    assert marker.give(score="1,5")["waiting"] == 0
    assert entries(course, "bob")[SUM].score == 1.5


def test_results_that_are_out_of_date_are_not_offered_for_marking(course):
    (folder := course.submitted("newcomer", "quiz")).mkdir(parents=True)
    (folder / "quiz.ipynb").write_text("{}")
    with pytest.raises(CourseError, match=r"changed since grading \(1 student\)"):
        mark(course, "quiz")


def test_a_port_that_is_taken_is_explained(course):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run(course, "mark", "quiz", "--port", taken.getsockname()[1], check=False)
    assert "Leave out --port" in done.stderr
    assert "Traceback" not in done.stderr
