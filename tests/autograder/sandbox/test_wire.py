import datetime
from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.sandbox import wire
from autograder.sandbox.channel import TooLarge

seeded = settings(derandomize=True, deadline=None, database=None)
KEYS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | st.binary()
    | st.fractions()
    | st.decimals(allow_nan=False)
    | st.complex_numbers()
    | st.dates()
    | st.timedeltas()
)
PLAIN = st.recursive(
    KEYS,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner),
    max_leaves=10,
)


def across(value):
    return wire.decode(wire.encode(value, pytest.fail), pytest.fail)


@seeded
@given(PLAIN)
def test_plain_data_arrives_unchanged(value):
    assert repr(across(value)) == repr(value)


@seeded
@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_arrive_unchanged(array):
    arrived = across(array)
    assert (arrived.dtype, arrived.shape, arrived.tobytes()) == (
        array.dtype,
        array.shape,
        array.tobytes(),
    )


@pytest.mark.parametrize(
    "value",
    [
        {1},
        Counter("aab"),
        deque([1]),
        range(9),
        ...,
        np.float32(0.1),
        datetime.time(9),
        np.array([Fraction(1, 3)]),
    ],
)
def test_other_plain_types_keep_their_type(value):
    assert repr(across(value)) == repr(value)


@pytest.mark.parametrize("value", [2**300_000, Decimal("1e99999"), np.empty((10**9, 0))], ids=type)
def test_values_that_are_costly_to_use_are_refused(value):
    with pytest.raises(TooLarge):
        across(value)


def test_a_very_long_fraction_arrives_as_the_nearest_float():
    assert across(Fraction(2**300_000 + 1, 3 * 2**300_000)) == 1 / 3


def test_an_array_of_pointers_is_never_built():
    assert wire.decode(["array", [1], "|O", "AAAAAAAAAAA="], lambda _: "refused") == "refused"
