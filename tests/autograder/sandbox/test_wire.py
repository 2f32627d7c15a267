import datetime
import json
from collections import Counter, UserDict, UserList, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.sandbox.wire import codec, stateful, views
from autograder.sandbox.wire.channel import TooLarge
from autograder.sandbox.wire.identities import Identities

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


@given(PLAIN)
def test_plain_data_arrives_unchanged(value):
    assert repr(across(value)) == repr(value)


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
        UserDict(a=1),
        UserList([1]),
        pd.NA,
        pd.NaT,
        pd.Timedelta(days=3, nanoseconds=1),
        pd.Timestamp("2020-06-01 09:00", tz="Europe/Oslo"),
        pd.Period("2020-06", "M"),
        pd.Interval(0, 1.5, "left"),
        pd.Series(["a", None]).unique(),
        pd.array([1, 2]),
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
    frame["bin"], frame["month"] = pd.cut(frame.a, 2), frame.index.to_period("M")
    frame["oslo"], frame["utc"] = (frame.index.tz_localize(z) for z in ("Europe/Oslo", "UTC"))
    frame["span"], frame["gap"] = pd.interval_range(0, 2), frame.index - frame.index[0]
    by_odd_labels = (frame.set_index(name) for name in ("bin", "month", "oslo", "span", "gap"))
    for each in (
        *by_odd_labels,
        frame,
        frame.set_index(["a", "c"]).T,
        pd.concat([frame] * 2),
        pd.DataFrame(),
    ):
        pd.testing.assert_frame_equal(across(each), each)
    pd.testing.assert_series_equal(across(frame.c), frame.c)


class Side:
    def __init__(self, sign):
        self.shared = Identities(sign, pytest.fail, lambda kind: False)

    def send(self, value, to):
        changes = self.shared.changes()
        with self.shared.call():
            sent = [changes, codec.encode(value, pytest.fail, self.shared)]
        return to.receive(*json.loads(json.dumps(sent)))

    def receive(self, changes, data):
        self.shared.apply(changes, pytest.fail)
        value = codec.decode(data, pytest.fail, self.shared)
        self.shared.check_size(value)
        return value


MOVES = st.tuples(st.booleans(), st.sampled_from("nlpcd"), st.integers(0, 9), st.integers(0, 9))


def play(move, held, place, other):
    """Make a list, link two, put a number in one, clear one, or drop one."""
    one, two = held[place % len(held)], held[other % len(held)]
    if move == "n":
        held.append([len(held) + 100 * place])
    elif move == "l" and all(type(part) is int for part in two) and one is not two:
        one.append(two)
    elif move == "p":
        one.append(other)
    elif move == "c":
        one.clear()
    elif move == "d" and len(held) > 1:
        del held[place % len(held)]


@given(st.lists(MOVES, max_size=30))
def test_lists_on_two_sides_behave_as_they_would_in_one_process(moves):
    sides = Side(1), Side(-1)
    alone, held = [[0]], [[[0]], None]
    held[1] = sides[0].send(held[0], sides[1])
    for side, *move in moves:
        play(move[0], alone, *move[1:])
        play(move[0], held[side], *move[1:])
        sides[side].send(None, sides[not side])
        assert held == [alone, alone]


def test_a_value_cannot_repeat_its_parts_past_the_size_of_a_message():
    doubled = ["shared", -1, ["list", [0]], None]
    for label in range(-2, -41, -1):
        doubled = ["shared", label, ["list", [doubled, ["shared", label + 1, 0, None]]], None]
    with pytest.raises(TooLarge):
        Side(1).receive([], doubled)


def test_a_list_cannot_be_made_to_hold_itself():
    judge = Side(1)
    mention = codec.encode(kept := [], pytest.fail, judge.shared)
    with pytest.raises(TooLarge):
        judge.receive([["shared", 1, ["list", [mention]], None]], None)
    assert kept[0] is kept


@given(st.integers(-99, 99) | st.integers(), st.integers(-99, 99) | st.integers())
def test_a_view_is_made_only_where_it_holds_what_was_sent(offset, stride):
    whole, sent = np.arange(8), np.array([5, 3, 1])
    arrived = views.view_of(whole, [offset, [stride]], sent)
    assert list(arrived) == [5, 3, 1]
    assert np.shares_memory(arrived, whole) == ((offset, stride) == (40, -16))
    assert np.shares_memory(views.view_of(whole, [40, [-16]], sent), whole)


def test_a_generator_is_never_pointed_outside_its_own_memory():
    state = stateful.state_of(np.random.RandomState(3))
    assert stateful.rebuild("RandomState", state).rand() == np.random.RandomState(3).rand()
    state["state"]["pos"] = -(10**6)
    with pytest.raises(ValueError, match="not a generator's state"):
        stateful.rebuild("RandomState", state)


def test_an_array_of_pointers_is_never_built():
    assert codec.decode(["array", [1], "|O", "AAAAAAAAAAA="], lambda _: "refused") == "refused"
