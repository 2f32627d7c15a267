"""What each set asks for, and where its points go."""

import re
import zlib

import pytest

from autograder.reference import FORMULAS
from autograder.workflows.grade import grade
from bayeslab.working import Working
from tests.support.courses import hand_in, new_course
from tests.support.notebooks import blank
from tests.support.problem_sets import (
    AS_SET,
    FUNCTIONS,
    NUMERIC,
    OPTIONAL,
    OWN,
    SETS,
    TODAY,
    UNANSWERABLE,
    cell_text,
    model,
    question,
    right_values,
    score,
    whole_score,
)

UPDATE = re.compile("posterior|after_|predictive|given_match|false_per_true|next|credible|even")
# These are about a cost, a test's rates and calibration, and have no prior to update.
WITHOUT_UPDATE = ["ps3/batteries", "ps5/texture", "ps5/confidence"]


def prompt(key):
    name, grade_id = key.split("/")
    return cell_text(name, f"{grade_id}_prompt")


@pytest.mark.parametrize("key", [key for key in NUMERIC if key not in WITHOUT_UPDATE])
def test_at_least_half_of_the_points_go_to_the_update(key):
    steps = zip(question(key).parts, score(key).steps, strict=True)
    update = sum(step.possible for part, step in steps if UPDATE.search(part.key))
    assert update >= AS_SET[key].points / 2


@pytest.mark.parametrize("name", SETS[1:])
def test_a_later_set_has_a_problem_without_steps_and_another_from_an_earlier_chapter(name):
    keys = [key for key in NUMERIC if key.startswith(name)]
    reviews = [key for key in keys if prompt(key).startswith("## Review: ")]
    assert reviews
    assert any(len(whole_score(key).steps) == 1 for key in keys if key not in reviews)


def test_the_number_of_unknowns_varies_from_set_to_set():
    counts = [sum(key.startswith(name) for key in UNANSWERABLE) for name in SETS[1:]]
    assert set(counts) == {0, 1, 2}


@pytest.mark.parametrize("key", OPTIONAL)
def test_an_exercise_without_a_test_says_so(key):
    assert re.match(r"(?s)## Optional: .*earns no points", prompt(key))


@pytest.mark.parametrize("key", FUNCTIONS)
def test_a_prompt_names_the_error_that_is_tested(key):
    assert "raise `valueerror`" in prompt(key).lower()


def is_close(value, exact):
    return abs(value - exact) <= abs(exact) / 100 or f"{value:.2g}" == f"{exact:.2g}"


def close_methods(asked, right):
    return [
        (part.name, method.name)
        for part in asked.parts
        for method, value in [*part.wrong_values(right(part)), *part.too_close]
        if is_close(value, right(part))
    ]


@pytest.mark.parametrize("key", [key for key in NUMERIC if not key.startswith("ps1")])
def test_no_wrong_method_comes_within_one_percent_or_two_figures(key):
    right = right_values(key)
    assert not close_methods(question(key), lambda part: right[part.name])


@pytest.mark.parametrize("key", OWN)
def test_nor_does_one_in_a_draw_of_own_numbers(key):
    for number in range(200):
        drawn = AS_SET[key].question.draw(f"student {number}")
        working = Working(FORMULAS, drawn.givens)
        assert not close_methods(drawn, lambda part, working=working: working.value(part.key))


def test_the_draws_of_own_numbers_never_change():
    # A new wrong method can make a draw unfair, and so change the numbers of work handed in.
    drawn = {key: [AS_SET[key].question.numbers_for(n) for n in range(1, 501)] for key in OWN}
    assert {key: zlib.crc32(repr(numbers).encode()) for key, numbers in drawn.items()} == {
        "ps2/own": 3884906609,
        "ps3/own": 2411659565,
        "ps4/own": 633008403,
    }


def test_nothing_in_an_optional_answer_changes_a_score(tmp_path):
    course = new_course(tmp_path, keep=["ps5"])
    right = {TODAY[key].id: model(key) for key in AS_SET if key.startswith("ps5")}
    right["move"] = right["move"].replace(" / old_prevalence", "")  # so that points are lost
    work = {
        "blank": {},
        "right": {"cut": model("ps5/cut"), "gap": model("ps5/gap")},
        "broken": {"cut": "def cut_for_sensitivity(:", "gap": "1 / 0"},
    }
    for student, optional in work.items():
        hand_in(course, student, blank("ps5").fill(**right, **optional), "ps5")
    standings = grade(course, "ps5", jobs=1).standings
    scores = {tuple(each.score for each in standing.result.exercises) for standing in standings}
    assert scores == {(4, 5, 5, 3, 2, 3, 0, 1)}
