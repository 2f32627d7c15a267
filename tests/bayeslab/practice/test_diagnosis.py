from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.practice.diagnosis import Outcome, diagnose, judge_steps
from bayeslab.practice.kinds import odds, theorem
from bayeslab.practice.problem import draw
from bayeslab.practice.settings import SETTINGS, Scene

# 34 true and 96 false positives, so the posterior is 0.261538.
SCENE = Scene(SETTINGS[0], p=0.04, h=0.85, f=0.1, n=1_000)
POSTERIOR, COUNT = theorem.posterior(SCENE), theorem.true_negatives(SCENE)
PROBLEM = SCENE.problem("", "", COUNT, theorem.positives(SCENE), POSTERIOR)


@pytest.mark.parametrize(
    "typed", ["0.262", " .2615 ", "26.2%", "34/130", "0,262", "17 in 65", ".263"]
)
def test_a_right_answer_may_be_typed_in_many_ways(typed):
    assert diagnose(PROBLEM, POSTERIOR, typed).outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("85%", "This is P(rejected | cracked), but the question asks for P(cracked | rejected)."),
        ("85%", "(See “Conditional probability” in chapter 1.)"),
        ("26.2", "Percent for proportion"),
        ("0.35", "Odds given as a probability"),
        ("0.3", "too few digits"),
        ("130", "another step: “Total rejected”"),
        ("7", "from 0 to 1"),
        ("a quarter", "Type one number"),
        ("1/0", "Type one number"),
        ("0.5", "matches no common mistake"),
    ],
)
def test_a_wrong_answer_is_explained_without_giving_the_right_one(typed, message):
    verdict = diagnose(PROBLEM, POSTERIOR, typed)
    assert verdict.outcome is not Outcome.RIGHT
    assert message in verdict.message
    assert "26" not in verdict.message


@pytest.mark.parametrize(
    ("is_odds", "typed", "message"),
    [
        *((True, typed, "Right.") for typed in ("27 to 97", "27:97", "27/97", "1 : 3.59", "0.278")),
        (True, "27 to 97 in favour", "Right."),
        (True, "97 to 27 against", "Right."),
        (True, "27 in 97", "written as a probability"),
        (True, "27.8%", "written as a probability"),
        (False, "54 in 101", "Right."),
        (False, "1 in 1.87", "Right."),
        (False, "54 to 101", "written as odds"),
        (False, "54 : 101", "written as odds"),
    ],
)
def test_odds_and_probabilities_are_not_written_alike(is_odds, typed, message):
    step = odds.posterior_odds(SCENE, 1) if is_odds else POSTERIOR
    step = replace(step, answer=27 / 97 if is_odds else 54 / 101, methods={})
    assert message in diagnose(PROBLEM, step, typed).message


@pytest.mark.parametrize(
    ("typed", "outcomes"),
    [
        (["1 : 24", "8.5", "0.354", "0.2615"], "RIGHT RIGHT RIGHT RIGHT"),
        (["0.04", "8.5", "0.34", "0.2537"], "WRONG RIGHT FOLLOWS FOLLOWS"),
        (["0.04", "", "", "0.2537"], "WRONG FOLLOWS"),
        (["0.04", "8.5", "0.34", "0.34"], "WRONG RIGHT FOLLOWS WRONG"),
        (["0.04", "8.5", "0.354", "0.2615"], "WRONG RIGHT RIGHT RIGHT"),
        (["0.042", "8.58", "0.3604", "0.2649"], "RIGHT RIGHT RIGHT RIGHT"),  # each within 1%
        (["0", "8.5", "0", "0"], "WRONG RIGHT UNEXPLAINED UNEXPLAINED"),
    ],
)
def test_a_later_step_is_judged_from_the_students_own_earlier_one(typed, outcomes):
    steps = [odds.prior_odds(SCENE), odds.positive_ratio(SCENE.h, SCENE.f, SCENE)]
    steps += [
        odds.posterior_odds(SCENE, 8.5),
        odds.probability(SCENE, 8.5, {"probability_times_ratio": 0.34}),
    ]
    verdicts = judge_steps(SCENE.problem("", "", *steps), typed)
    assert " ".join(verdict.outcome.name for verdict in verdicts.values()) == outcomes


def test_a_count_has_the_same_margin_as_in_a_problem_set():
    outcomes = [diagnose(PROBLEM, COUNT, typed).outcome for typed in ("864", "860", "850")]
    assert outcomes == [Outcome.RIGHT, Outcome.RIGHT, Outcome.UNEXPLAINED]
    assert "whole number" in diagnose(PROBLEM, COUNT, "72%").message


@settings(max_examples=100)
@given(st.text() | st.floats().map(str))
def test_anything_typed_gets_a_message(typed):
    assert diagnose(PROBLEM, POSTERIOR, typed).message


def test_a_draw_in_which_a_wrong_method_is_near_the_right_answer_is_passed_over():
    step = replace(POSTERIOR, answer=0.1667)
    assert replace(step, methods={"joint_only": 0.1702}).has_collision
    assert not replace(step, methods={"joint_only": 0.1802}).has_collision


def test_log_odds_worked_to_two_decimals_are_right():
    for seed in range(400):
        problem = draw(odds.weight_of_evidence, Random(seed))
        before, weight = (round(step.answer, 2) for step in problem.steps[:2])
        total = f"{before + weight:.2f}"
        for typed in [str(before), str(weight), total], ["", "", total]:
            assert {v.outcome for v in judge_steps(problem, typed).values()} == {Outcome.RIGHT}
