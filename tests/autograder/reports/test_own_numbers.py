"""What the class report says of the ids and values in an exercise with own numbers."""

from dataclasses import replace

import pytest

from autograder.model.course import Course
from autograder.model.results import StepResult, WrongMethod
from autograder.reports.attention import concerns
from autograder.reports.publish import publish
from tests.support.recorded import enrol, quiz, record, result


def work(student, draw, *steps, own_id=None, methods=()):
    """Each step is the value given and whether it earned its point."""
    one = result(student, own_ids=(own_id or student,))
    steps = tuple(
        StepResult(f"step {n}", earned, 1, given=given, wrong_methods=() if earned else methods)
        for n, (given, earned) in enumerate(steps)
    )
    first = replace(one.exercises[0], steps=steps, own_numbers=f"a = {draw}")
    return replace(one, exercises=(first, one.exercises[1]))


def listed_under(title, course, *results):
    found = concerns(quiz(), publish(course, record(course, *results)), [])
    return {s.student: text for each in found if each.title == title for s, text in each.cases}


def test_values_that_are_right_for_a_classmates_draw_are_listed(tmp_path):
    method = (WrongMethod("Joint only", ""),)
    assert listed_under(
        "A classmate's values",
        Course(tmp_path),
        work("ada", 1, ("0.08213", 1), ("0.914634", 1)),
        work("copied", 2, ("0.08213", 0), ("0.914634", 0)),
        work("rounded_and_followed", 3, ("0.0821", 0), ("0.915", 1)),
        work("one_by_chance", 4, ("0.08213", 0), ("0.5", 0)),
        work("known_mistake", 5, ("0.08213", 0), ("0.914634", 0), methods=method),
        work("same_draw", 1, ("0.08213", 1), ("0.914634", 1)),
        work("wrong_alike", 6, ("0.3", 0), ("0.4", 1)),
        work("wrong_alike_too", 7, ("0.3", 0), ("0.4", 0)),
    ) == dict.fromkeys(
        ["copied", "rounded_and_followed"], "In “The sum”, right for ada, same_draw."
    )


@pytest.mark.parametrize(
    ("typed", "fits"),
    [
        *((x, True) for x in ("aq7", "000101", "zoe", "z. quill", "quillzoë", "zoe m quill")),
        *((x, True) for x in ("aq7@example.org", "zoe quill 101")),
        *((x, False) for x in ("s2025114", "zoe smith", "z", "102", "tom reed", "1")),
    ],
)
def test_an_id_that_fits_nothing_known_of_the_student_is_listed(tmp_path, typed, fits):
    course = Course(tmp_path)
    enrol(course, aq7="Quill, Zoë", treed="Reed, Tom")
    found = listed_under("Unknown id for own numbers", course, work("aq7", 1, own_id=typed))
    assert found == ({} if fits else {"aq7": f"Used “{typed}”."})
