"""Fair handling of numbers, on the exercises of ps1."""

import math
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import product
from unittest.mock import ANY

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.reference import score_steps
from bayeslab import probability_from_odds
from bayeslab.checks import Form, Quantity, Question
from bayeslab.rounding import round_to
from tests.support.by_hand import workings
from tests.support.problem_sets import EXERCISES, NUMERIC, question, right_values, score

POSTERIOR = 95 / 2093


def fraud(posterior, evidence=0.02093):
    return score("ps1/fraud", p_flagged=evidence, p_fraud_given_flagged=posterior)


def intrusion(evidence, posterior, false_per_true):
    return score(
        "ps1/ids",
        p_alert=evidence,
        p_malicious_given_alert=posterior,
        false_alerts_per_true=false_per_true,
    )


@pytest.mark.parametrize(
    "answer",
    [
        Fraction(95, 2093),
        Decimal(95) / 2093,
        np.float64(POSTERIOR),
        np.float32(POSTERIOR),
        np.float32(0.0454),
        np.array([POSTERIOR]),
        "4.54%",
        "95/2093",
        "0,0454",
        0.0454,
        0.04539,
        0.045389,
        0.0453,
        0.04538,
        0.0458,
    ],
)
def test_the_right_value_in_any_form_earns_full_marks(answer):
    assert fraud(answer) == 3


def waits(result):
    return [bool(step.doubt) for step in result.steps]


@pytest.mark.parametrize("answer", [0.00095 / 0.02095, 0.045346, 0.0475 / 1.0475])
@pytest.mark.parametrize("evidence", [0.02093, 0.0209])
def test_a_wrong_methods_exact_value_within_one_percent_waits_with_its_points(answer, evidence):
    result = fraud(answer, evidence)
    assert (result, waits(result)) == (3, [False, True])
    assert "P(not H) left out" in result.steps[1].doubt
    assert "Keep every digit" in result.steps[1].message


def test_a_wrong_method_waits_even_if_it_follows_from_a_step_that_passes():
    swapped = score("ps1/winner", p_winner=0.0825, p_spam_given_winner=0.075 / 0.0825)
    assert (swapped, waits(swapped)) == (3, [False, True])


@pytest.mark.parametrize("false_per_true", [101, (1 - 0.0098) / 0.0098, 101.02, 100])
def test_sound_rounding_beside_a_wrong_method_is_right_and_does_not_wait(false_per_true):
    result = intrusion(0.0101, 0.0098, false_per_true)
    assert (result, any(waits(result))) == (4, False)


def test_text_whose_number_cannot_be_read_waits():
    assert waits(fraud("I get 4.5% or so")) == [False, True]
    assert waits(fraud("no idea")) == [False, False]


@pytest.mark.parametrize(
    ("answer", "earned", "words"),
    [
        (4.54, 1, "percentage"),
        (4.5, 1, "percentage"),
        (100 * POSTERIOR, 1, "percentage"),
        (0.0451, 2, ""),
        (0.05, 0, "too few digits"),
        ((0, 454), 0, "comma"),
        ((0, 123), 0, "comma"),
        (0.0459, 0, "matches no common wrong method"),
        (0.123, 0, "matches no common wrong method"),
        (-0.123, 0, "from 0 to 1"),
    ],
)
def test_the_wrong_form_is_named_and_earns_part_where_the_meaning_is_plain(answer, earned, words):
    step = fraud(answer).steps[1]
    assert step.earned == earned
    assert words in step.message


def test_thousands_written_with_a_comma_are_read():
    assert score("ps3-0.2.0/customs", "opened_for_nothing = 2,364") == 1


@pytest.mark.parametrize("answer", [None, math.nan, ..., True, "rather low", ANY, [POSTERIOR]])
def test_what_is_no_number_earns_nothing_and_is_told_what_was_expected(answer):
    step = fraud(answer).steps[1]
    assert step.earned == 0
    assert "Expected a probability" in step.message


@pytest.mark.parametrize("evidence", [0.02, 0.00095, 0.97, 0.5])
def test_a_posterior_rightly_worked_from_a_wrong_step_earns_its_points(evidence):
    result = fraud(0.00095 / evidence, evidence)
    assert [step.earned for step in result.steps] == [0, 2]
    assert result.steps[1].message == "Rightly worked from your p_flagged."


def test_follow_through_runs_down_the_whole_chain():
    assert intrusion(0.02, 0.00495, 201) == 3
    assert intrusion(0.010098, 0.25, 3) == 2


def test_a_rounded_earlier_step_costs_nothing():
    assert fraud(0.00095 / 0.0209, 0.0209) == 3
    assert fraud(0.0455, 0.0209) == 3
    assert fraud(0.00095 / 0.0209) == 3
    assert intrusion(0.0101, 0.009802, 101.02) == 4
    assert intrusion(0.010098, 0.0098, 0.9902 / 0.0098) == 4


def test_rounding_at_every_step_costs_nothing():
    ratio = 5.31**3 * 0.179
    odds = 0.06 / 0.94 * ratio
    assert (
        score(
            "ps4-0.2.0/water", samples_ratio=ratio, p_contaminated_given_samples=odds / (1 + odds)
        )
        == 3
    )
    assert (
        score("ps2-0.2.0/clot", negative_ratio=0.0889, p_clot_given_negative=0.0156 / 1.0156) == 2
    )


@pytest.mark.parametrize(
    ("key", "working"),
    [
        ("ps3-0.2.0/swab", [0.155, 0.0936 / 0.155, 0.818 / 0.845]),
        ("ps4-0.2.0/water", [5.31**3 * 0.179, probability_from_odds(0.0638 * 5.31**3 * 0.179)]),
        ("ps4-0.2.0/smoke", [36.2, probability_from_odds(0.0204 * 36.2)]),
        ("ps4-0.2.0/smoke", [0.76 / 0.021, 0.739 / 1.74]),
        ("ps5-0.2.0/screening", [0.88, probability_from_odds(0.0163 * 10.4)]),
        (
            "ps5-0.2.0/perimeter",
            [0.0156 / 0.00365, probability_from_odds(0.282 * 2.6 * 0.0156 / 0.00365)],
        ),
    ],
)
def test_rounding_steps_that_are_not_asked_for_costs_nothing(key, working):
    answers = dict(zip(list(right_values(key))[-len(working) :], working, strict=True))
    assert score(key, **right_values(key) | answers) == score(key, **right_values(key))


def hand_worked(key, figures):
    """Each part, with what every route makes of it when every step is rounded."""
    asked = question(key)
    for index, part in enumerate(asked.parts):
        for working in workings(part.key, asked.givens):
            yield index, part, working(lambda value: round_to(value, figures))


@pytest.mark.parametrize(("figures", "most"), [(3, 0.02), (4, 0)])
def test_sound_workings_with_every_step_rounded_seldom_drift_past_one_percent(figures, most):
    steps = [
        score(key, **{part.name: written}).steps[index]
        for key in NUMERIC
        for index, part, value in hand_worked(key, figures)
        for written in (value, round_to(value, figures))
    ]
    assert sum(step.earned < step.possible for step in steps) <= most * len(steps)


def test_rounding_costs_nothing_after_a_wrong_step_either():
    result = score("ps2-0.2.0/weld", weld_posterior_odds=0.7654, p_crack_given_echo=0.7654 / 1.77)
    assert result.steps[3].message == "Rightly worked from your weld_posterior_odds."


def test_an_instructors_own_formula_is_allowed_its_rounding():
    asked = Question("H", "E", p=0.123, h=0.456).asks(x=Quantity("Cube", Form.AMOUNT))
    worked = [
        score_steps(asked, {"x": x}, [1], x=lambda p, h: (p / h) ** 3) for x in (0.27**3, 0.0199)
    ]
    assert worked == [1, 0]


@pytest.mark.parametrize("key", NUMERIC)
def test_an_error_of_more_than_one_percent_earns_nothing(key):
    for index, (name, value) in enumerate(right_values(key).items()):
        for wrong in (value * 0.988, value * 1.012) if "log" not in name else (value + 0.02,):
            assert score(key, **{name: wrong}).steps[index].earned == 0, (name, wrong)


def test_a_copied_given_does_not_pass_as_the_right_value_cut_short():
    step = intrusion(0.01, 1 / 102, 101).steps[0]
    assert "True alarms left out" in step.doubt


def test_correct_digits_that_are_cut_earn_everything():
    names = [part.name for part in question("ps2-0.2.0/weld").parts]
    assert (
        score("ps2-0.2.0/weld", **dict(zip(names, (0.0416666, 14.5, 0.604166, 0.376), strict=True)))
        == 4
    )


@pytest.mark.parametrize("key", NUMERIC)
@pytest.mark.parametrize("rounding", [ROUND_HALF_UP, ROUND_DOWN])
def test_more_correct_digits_never_earn_less(key, rounding):
    for index, (name, value) in enumerate(right_values(key).items()):
        written = [
            Context(figures, rounding).plus(Decimal(f"{value:.12g}")) for figures in range(1, 10)
        ]
        steps = [score(key, **{name: each}).steps[index] for each in written]
        earned = [step.earned for step in steps]
        assert earned == sorted(earned), written
        assert earned[3] == steps[3].possible


@pytest.mark.parametrize(
    ("key", "name", "value"),
    [
        ("ps1/winner", "p_spam_given_winner", 0.91),
        ("ps3-0.2.0/swab", "negative_predictive_value", 1 - 0.12 * 0.22),
        ("ps3-0.2.0/swab", "negative_predictive_value", 0.9731),
        ("ps5-0.2.0/confidence", "share_right", 231 / 243),
    ],
)
def test_a_near_miss_that_rounding_cannot_explain_loses_marks(key, name, value):
    assert score(key, **right_values(key) | {name: value}) < score(key, **right_values(key))


def test_a_wrong_method_worked_from_rounded_figures_is_still_named():
    step = score("ps5-0.2.0/perimeter", p_malignant_naive=0.22 / 0.78 * 4.27 * 2.6).steps[-1]
    assert (step.earned, step.methods) == (0, ("odds_as_probability",))


def test_a_sum_of_money_may_carry_its_sign():
    assert score("ps3-0.2.0/batteries", weekly_cost="£73,120") == 2


def test_a_hint_about_a_negative_result_names_that_result():
    clot = score("ps2-0.2.0/clot", p_clot_given_negative=0.04).steps[-1]
    assert "This is P(not positive | clot)" in clot.message
    swab = score("ps3-0.2.0/swab", negative_predictive_value=0.93).steps[-1]
    assert "This is P(not positive | not infected)" in swab.message


def test_too_few_digits_is_offered_only_where_nothing_likelier_fits():
    short = score("ps1/winner", p_spam_given_winner=0.91).steps[1]
    assert (short.earned, short.methods, "too few digits" in short.message) == (0, (), True)
    counts = [score("ps3-0.2.0/customs", opened_for_nothing=n).steps[2] for n in (2400, 2300, 2000)]
    assert counts[0].methods == ("rate_of_everyone",)
    assert not any("too few digits" in step.message for step in counts)


def test_where_several_explanations_fit_two_are_offered_and_the_kindest_sets_the_score():
    percent = intrusion(0.010098, 0.98, 101).steps[1]
    assert (percent.earned, percent.methods) == (1, ("percent", "likelihood_difference"))
    assert percent.message.startswith("This may be “Percent for proportion”.")
    assert intrusion(0.010098, 0.99, 101).steps[1].methods == ("inverse_fallacy", "equal_priors")


@pytest.mark.parametrize("key", NUMERIC)
def test_copying_the_givens_into_the_boxes_earns_nothing(key):
    names = [part.name for part in question(key).parts if part.key not in question(key).givens]
    rates = {value for value in question(key).givens.values() if isinstance(value, float)}
    for copied in product(rates, repeat=len(names)):
        steps = score(key, **dict(zip(names, copied, strict=True))).steps
        assert all(step.doubt or not step.earned for step in steps), copied


def test_an_impossible_probability_does_not_follow_through():
    assert fraud(0.00095 / 0.0005, evidence=0.0005) == 0


def test_a_fractional_count_may_go_to_either_whole_number_but_a_whole_one_may_not():
    asked = Question("H", "E", n=200, p=0.0537, h=0.9, f=0.0213).asks(x="alerts")  # 13.7
    assert [score_steps(asked, {"x": count}) for count in (12, 13, 14, 15)] == [0, 1, 1, 0]
    assert score("ps3-0.2.0/customs", contraband_missed=89) == 0


def test_feedback_points_to_the_first_step_that_went_wrong():
    assert "went wrong is p_alert" in intrusion(0.3, 0.4, 7).steps[2].message


@pytest.mark.parametrize("key", NUMERIC)
@pytest.mark.parametrize("constant", [0, 1, 0.43, 2])
def test_the_same_number_in_every_box_earns_nothing(key, constant):
    assert score(key, **{part.name: constant for part in question(key).parts}) == 0


@settings(max_examples=200)
@given(st.sampled_from(NUMERIC), st.lists(st.floats() | st.floats(-1, 1), min_size=4, max_size=4))
def test_no_numbers_break_the_scoring(key, numbers):
    answers = dict(zip((part.name for part in question(key).parts), numbers, strict=False))
    assert 0 <= score(key, **answers) <= EXERCISES[key].points


def test_build_refuses_givens_for_which_a_wrong_method_is_right(monkeypatch):
    monkeypatch.setenv("BAYESLAB_BUILD_CHECK", "1")
    asked = Question("H", "E", h=0.75, f=0.25).asks(x="negative_ratio")
    with pytest.raises(ValueError, match="Change one of the numbers"):
        score_steps(asked, {"x": 1 / 3}, [1])
