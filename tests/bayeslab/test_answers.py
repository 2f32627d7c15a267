import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.answers import agrees, comma_readings, describe, gives, read_number, round_to

quick = settings(max_examples=150)


@pytest.mark.parametrize(
    ("answer", "number"),
    [
        (3, 3),
        (Fraction(1, 4), 0.25),
        (Decimal("0.25"), 0.25),
        (np.float32(0.25), 0.25),
        (np.longdouble(0.25), 0.25),
        (np.uint8(3), 3),
        (np.array(0.25), 0.25),
        (np.array([[0.25]]), 0.25),
        (np.array([Fraction(1, 4)]), 0.25),
        (" 25 % ", 0.25),
        ("1/4", 0.25),
        (".25", 0.25),
        ("2.5E-1", 0.25),
        ("0,25", 0.25),
        ("0,250", 0.25),
        ("12,5%", 0.125),
        ("−1.5", -1.5),
        ("3 to 2", 1.5),
        ("3:2", 1.5),
        ("1 in 10,000", 0.0001),
        ("12\N{NO-BREAK SPACE}500", 12_500),
        ("1,234.5", 1234.5),
    ],
)
def test_numbers_are_read_however_they_are_written(answer, number):
    assert read_number(answer) == number


@pytest.mark.parametrize(
    "make",
    [
        lambda: None,
        lambda: ...,
        lambda: True,
        lambda: np.True_,
        lambda: math.nan,
        lambda: math.inf,
        lambda: 1j,
        lambda: [0.25],
        lambda: np.array([0.25, 0.25]),
        lambda: np.array([]),
        lambda: "about a quarter",
        lambda: "nan",
        lambda: "1/0",
        lambda: "1e999999999",
        lambda: "9" * 10_000_000,
        lambda: 1 << 50_000_000,
        lambda: Fraction(1 << 1_000_000, 3),
        lambda: Decimal("1e999999999"),
        lambda: Decimal("sNaN"),
    ],
)
def test_anything_else_is_no_number_and_is_described_briefly(make):
    assert read_number(make()) is None
    assert len(describe(make())) < 20


@pytest.mark.parametrize("base", [object, float, int, str, tuple, Fraction, np.float64])
def test_no_method_of_an_unknown_type_is_called(base):
    def touched(*arguments):
        raise AssertionError("called")

    methods = ["__eq__", "__float__", "__len__", "__repr__", "__iter__", "__bool__", "__getattr__"]
    unknown = type("Unknown", (base,), dict.fromkeys(methods, touched))()
    assert read_number(unknown) is None
    assert describe(unknown) == "some other object"
    assert not comma_readings(unknown)
    assert not gives(unknown, 0.0)
    assert not gives(unknown, [0.0])


@quick
@given(st.text(alphabet="0123456789.,/%e+-: into", max_size=14) | st.text(max_size=8))
def test_no_text_breaks_the_reader(text):
    number = read_number(text)
    assert number is None or math.isfinite(number)


@quick
@given(st.floats(1e-12, 1e12), st.sampled_from([1, -1]), st.integers(3, 17))
def test_every_rounding_to_three_figures_or_more_agrees(size, sign, figures):
    rounded = round_to(sign * size, figures)
    assert agrees(rounded, sign * size)
    assert agrees(float(np.float32(rounded)), sign * size)


@pytest.mark.parametrize("near", [0.045, 0.0453, 0.0455, 0.04535, 0.045346, 0.04541, 0.04538, 0])
def test_a_near_number_that_is_no_rounding_does_not(near):
    assert not agrees(near, 95 / 2093)


def test_a_tie_may_be_rounded_either_way():
    assert agrees(0.0209, 0.02095)
    assert agrees(0.0210, 0.02095)


def test_a_function_must_give_the_right_shape_and_whole_numbers_exactly():
    assert gives(np.array([0.5, 0.25]), (0.5, 0.25))
    assert not gives([0.5], (0.5, 0.25))
    assert not gives(0.5, (0.5,))
    assert gives(1234.0, 1234)
    assert not gives(1230, 1234)
