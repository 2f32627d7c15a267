from collections import namedtuple
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.answers import Form
from bayeslab.diagnosis import Finding, Part, diagnose
from bayeslab.hints import Method
from bayeslab.rounding import gives, is_near, is_shortened, round_to

POSTERIOR, NEARBY_WRONG = 95 / 2093, 95 / 2095
ROUNDINGS = st.sampled_from([ROUND_HALF_UP, ROUND_DOWN])


def shortened(value, figures, rounding):
    return float(Context(figures, rounding).plus(Decimal(f"{value:.12g}")))


@settings(max_examples=150)
@given(st.floats(1e-12, 1e12), st.sampled_from([1, -1]), st.integers(3, 17), ROUNDINGS)
def test_three_or_more_correct_figures_are_right(size, sign, figures, rounding):
    size = round_to(size, 9)
    written = shortened(sign * size, figures, rounding)
    for number in (written, float(np.float32(written))):
        assert is_near(number, sign * size, Form.SIGNED)


@settings(max_examples=300)
@given(st.floats(0.5, 1), st.integers(3, 9), ROUNDINGS)
def test_so_they_are_near_certainty(right, figures, rounding):
    assert is_near(shortened(right, figures, rounding), right, Form.PROBABILITY)


@settings(max_examples=300)
@given(
    st.floats(1e-4, 0.9999),
    st.sampled_from(Form),
    st.lists(st.floats(0.9, 1.1), max_size=3),
    st.lists(st.floats(0.95, 1.05)),
)
def test_a_nearer_number_never_earns_less(right, form, methods, answers):
    right *= 1 if form in (Form.PROBABILITY, Form.LOG) else 100
    wrong = [(Method(str(factor), ""), right * factor) for factor in methods]
    numbers = [round_to(right * x, n) for x in (1, *methods, *answers) for n in (1, 2, 3, 5, 15)]
    numbers = sorted(filter(form.allows, numbers), key=lambda number: abs(number - right))
    findings = [diagnose(Part("x", "x", "X", form, wrong), number, right) for number in numbers]
    shares = [finding.share if finding else 0 for finding in findings]
    assert shares == sorted(shares, reverse=True)
    assert shares[0] == 1


@pytest.mark.parametrize(
    ("number", "share", "waits"),
    [
        (0.0458, 1, False),
        (0.0453, 1, False),
        (0.04535, 1, False),
        (0.045346, 1, True),
        (NEARBY_WRONG, 1, True),
        (0.0459, 0, False),
    ],
)
def test_within_one_percent_is_right_but_a_wrong_methods_five_figures_wait(number, share, waits):
    part = Part("x", "x", "X", Form.PROBABILITY, [(Method("Nearby", ""), NEARBY_WRONG)])
    finding = diagnose(part, number, POSTERIOR) or Finding(0)
    assert (finding.share, bool(finding.doubt)) == (share, waits)


def test_a_probability_near_one_is_measured_by_its_distance_from_one():
    right, wrong = 8184 / 8448, 1 - 0.12 * 0.22
    assert not is_near(wrong, right, Form.PROBABILITY)
    assert is_near(wrong, right, Form.AMOUNT)
    assert is_near(0.818 / 0.845, right, Form.PROBABILITY)


@given(st.floats(-3, 3), st.floats(-3, 3))
def test_logarithms_may_be_added_to_two_decimals(before, weight):
    assert is_near(round(before, 2) + round(weight, 2), before + weight, Form.LOG)
    assert not is_near(before + 0.031, before, Form.LOG)


def test_a_tie_may_be_rounded_either_way_and_a_short_value_has_nothing_to_cut():
    assert is_shortened(0.0209, 0.02095)
    assert is_shortened(0.0210, 0.02095)
    assert not is_shortened(20.1, 20.2)


@pytest.mark.parametrize(
    "pair",
    [
        [0.5, 0.25],
        np.array([0.5, 0.25]),
        namedtuple("Rates", "h f")(0.5, 0.25),
        pd.Series({"h": 0.5, "f": 0.25}),
    ],
    ids=lambda pair: type(pair).__name__,
)
def test_a_function_may_return_its_values_in_any_flat_container(pair):
    assert gives(pair, (0.5, 0.25))
    assert not gives(pair, (0.25, 0.5))


def test_a_function_must_give_the_right_shape_and_whole_numbers_exactly():
    assert not gives([0.5], (0.5, 0.25))
    assert not gives(0.5, (0.5,))
    assert gives(1234.0, 1234)
    assert not gives(1230, 1234)


def test_a_function_may_round_a_percentage_and_divide_it_again():
    values = [n / 100_003 for n in range(1, 1000)]
    assert all(gives(round(100 * value, 2) / 100, value) for value in values)
