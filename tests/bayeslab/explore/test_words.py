import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.explore import words


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (words.percent, 1 / 6, "16.7%"),
        (words.percent, 0.9997, "99.97%"),
        (words.percent, 1e-9, "< 0.0001%"),
        (words.rate, 0.0001, "1 in 10,000"),
        (words.rate, 0.003, "0.3%"),
        (words.odds, 1.5, "3 : 2"),
        (words.odds, 1 / 99, "1 : 99"),
        (words.odds, 3.96, "3.96 : 1"),
        (words.odds, math.inf, "1 : 0"),
        (words.number, 12_345.6, "12,346"),
        (words.number, 3e-12, "3×10⁻¹²"),
        (words.amount, 49.5, "about 50"),
        (words.amount, 1e-12, "fewer than 1"),
    ],
)
def test_numbers_are_written_as_a_reader_would(write, value, text):
    assert write(value) == text


@settings(max_examples=300)
@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_only_certainty_is_written_as_certain(probability):
    assert words.percent(probability) not in ("0%", "100%")


def test_a_verb_agrees_with_its_count():
    assert words.counted(1, "test positive") == "1 tests positive"
    assert words.counted(0.2, "are ill") == "fewer than 1 is ill"
    assert words.counted(21, "are ill") == "21 are ill"
