import datetime
from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.sandbox.wire import codec
from autograder.sandbox.wire.channel import TooLarge
from autograder.sandbox.wire.identities import Identities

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
    return codec.decode(codec.encode(value, pytest.fail), pytest.fail)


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


def test_tables_arrive_unchanged():
    columns = {"a": [1, 2], "s": ["x", None], "o": [1, "b"], "c": pd.Categorical(["u", "v"])}
    frame = pd.DataFrame(columns, index=pd.date_range("2020", periods=2, name="day"))
    for each in (frame, frame.set_index(["a", "c"]).T, pd.concat([frame] * 2), pd.DataFrame()):
        pd.testing.assert_frame_equal(across(each), each)
    pd.testing.assert_series_equal(across(frame.c), frame.c)


def test_a_forged_label_cannot_repeat_more_than_was_sent():
    large, small = ["shared", 0, ["list", [1, 2, 3]]], ["shared", 0, ["list", []]]
    first, again, forged = codec.decode(["list", [large, large, small]], pytest.fail, Identities())
    assert again is first
    assert forged == []


def test_an_array_of_pointers_is_never_built():
    assert codec.decode(["array", [1], "|O", "AAAAAAAAAAA="], lambda _: "refused") == "refused"
