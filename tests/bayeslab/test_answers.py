import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.answers import (
    comma_readings,
    describe,
    read_letter,
    read_number,
    read_probability,
    says_unknown,
)
from bayeslab.rounding import gives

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
        (pd.Series([0.25], index=["ill"]), 0.25),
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
        ("126 to 94 in favour", 126 / 94),
        ("3 to 1 against", 1 / 3),
        ("28.9 hours", 28.9),
        ("about 2,364 parcels a day", 2364),
        ("25 per cent", 0.25),
        (np.str_("25%"), 0.25),
        ("22.5x", 22.5),
        ("3 of 12", 0.25),
        ("4 1/4", 4.25),
        ("≈ 0.25", 0.25),
        ("P(H | E) = 0.25", 0.25),
        ("1/3 = 0.333", 1 / 3),
        ("about 30% (0.298)", 0.298),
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
        lambda: "2.5 million",
        lambda: "0.3 or more",
        lambda: "3 against",
        lambda: "1/3 = 0.25",
        lambda: "0.3 (or 0.5)",
        lambda: "2.5 (million)",
        lambda: "5% of 200",
        lambda: "2 x 3",
        lambda: "p >= 0.3",
        lambda: "1 - p = 0.3",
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
@given(st.text(alphabet="0123456789.,/%e+-: into=()", max_size=14) | st.text(max_size=8))
def test_no_text_breaks_the_reader(text):
    number = read_number(text)
    assert number is None or math.isfinite(number)
    read_probability(text)


@pytest.mark.parametrize("text", ["0.8", "80%", "80", "4 in 5", "4/5", "4 to 1", "1:4 against"])
def test_a_probability_is_read_one_way(text):
    assert read_probability(text) == pytest.approx(0.8)


@pytest.mark.parametrize(
    "text",
    ["c", "(C)", "Option C", "C. A coin forgets", "the answer is c.", "C - neither", np.str_("C")],
)
def test_a_letter_is_read_with_words_around_it(text):
    assert read_letter(text) == "C"


@pytest.mark.parametrize("answer", ["Setting C", "**C**", ["C"], ("C",)])
def test_a_letter_is_read_as_a_prompt_shows_it_or_alone_in_a_list(answer):
    assert read_letter(answer) == "C"


@pytest.mark.parametrize(
    "text", ["A or B", "A, B", "A) or B)", "A coin forgets", "AB", "not A", ["A", "B"]]
)
def test_two_letters_or_a_sentence_name_no_option(text):
    assert read_letter(text) is None


def test_unknown_may_come_with_its_reason():
    said = ["unknown (we only know the ratio)", "It cannot be calculated.", np.str_("Unknown")]
    said += ["We can't tell", "unkown", "unknow", "There is no prior, so it is unknown"]
    assert all(map(says_unknown, said))
    assert not any(map(says_unknown, ["not unknown", "0.3", "0.3 or so unknown", "", None]))
