"""Python values as JSON. Decoding builds only the plain types listed here, whatever it is sent.

None, bools, floats, strings and small integers stand for themselves. All else is `[tag, ...]`.
"""

import datetime
import math
from base64 import b64decode, b64encode
from collections import Counter, OrderedDict, UserDict, UserList, defaultdict, deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np

from autograder.sandbox import limits
from autograder.sandbox.wire import stateful, tables
from autograder.sandbox.wire.channel import TooLarge

_SELF_EVIDENT = frozenset({type(None), bool, float, str})
_COLLECTIONS: dict[str, Any] = {
    kind.__name__: kind for kind in (list, tuple, set, frozenset, deque, UserList)
}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, OrderedDict, Counter, UserDict)}
_FACTORIES = {kind.__name__: kind for kind in (int, float, str, list, set, dict, Counter)}
_BINARY = {kind.__name__: kind for kind in (bytes, bytearray)}
_MOMENTS: dict[str, Any] = {
    kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)
}
_PARTS = {
    complex: ("real", "imag"),
    Fraction: ("numerator", "denominator"),
    range: ("start", "stop", "step"),
    slice: ("start", "stop", "step"),
    datetime.timedelta: ("days", "seconds", "microseconds"),
}
_FROM_PARTS = {kind.__name__: kind for kind in _PARTS}
_ARRAY_KINDS = "biufcUSMm"
_MUTABLE = frozenset(
    {list, set, deque, UserList, bytearray, np.ndarray, defaultdict, *_MAPPINGS.values()}
)

Other = Callable[[Any], Any]


class Shared(Protocol):
    """What the codec needs of `Identities`. A record is an instance of a test's own plain class."""

    is_record: Callable[[type], bool]

    def label(self, container: Any, content: Any) -> list[Any]: ...

    def resolve(self, label: int, build: Callable[[], Any], array: Any) -> Any: ...


def is_mutable(value: Any) -> bool:
    return type(value) in _MUTABLE or tables.is_table(value)


def encode(value: Any, other: Other, shared: Shared | None = None, depth: int = 0) -> Any:
    """`value` as JSON. Whatever is not plain data is given to `other` to encode."""
    kind = type(value)
    if kind in _SELF_EVIDENT:
        return value
    if kind is int:
        return value if value.bit_length() < 64 else ["int", hex(_bounded(value))]
    if depth > limits.DEPTH:
        raise TooLarge(f"a value is nested more than {limits.DEPTH} deep")

    def each(items: Any) -> list[Any]:
        return [
            i if type(i) in _SELF_EVIDENT else encode(i, other, shared, depth + 1) for i in items
        ]

    if kind in (tuple, list):  # by far the commonest
        content: Any = [kind.__name__, each(value)]
    elif (parts := tables.to_parts(value)) is not None:
        content = ["table", encode(parts, other, None, depth + 1)]
    elif shared and shared.is_record(kind):
        members = each(vars(value).items())
        return shared.label(value, ["record", other(kind), members])
    elif shared and stateful.is_stateful(value) and (state := stateful.state_of(value)):
        return shared.label(value, ["stateful", kind.__name__, encode(state, other)])
    else:
        content = _encode(value, each)
    if content is None:
        return other(value)
    return shared.label(value, content) if shared and is_mutable(value) else content


def _encode(value: Any, each: Callable[[Any], list[Any]]) -> Any:
    kind = type(value)
    name = kind.__name__
    if _COLLECTIONS.get(name) is kind:
        return [name, each(value)]
    if _MAPPINGS.get(name) is kind:
        return [name, each(value), each(value.values())]
    if kind is defaultdict:
        factory = next((n for n, made in _FACTORIES.items() if made is value.default_factory), "")
        return [name, each(value), each(value.values()), factory]
    if (
        kind is Fraction
        and value.denominator.bit_length() > limits.INTEGER_BITS
        and abs(value) < 1e300
    ):
        return float(value)  # exact arithmetic on much data can be this long, and still right
    if kind in _PARTS:
        return [name, each(getattr(value, part) for part in _PARTS[kind])]
    if _BINARY.get(name) is kind:
        return [name, b64encode(value).decode()]
    if _MOMENTS.get(name) is kind:
        return [name, value.isoformat()]
    if kind is Decimal:
        return [name, str(_bounded_decimal(value))]
    if value is Ellipsis:
        return ["..."]
    if kind is np.ndarray and value.dtype.kind == "O":
        return ["objects", list(value.shape), each(value.flat)]
    if (kind is np.ndarray or issubclass(kind, np.generic)) and value.dtype.kind in _ARRAY_KINDS:
        if value.nbytes > limits.MESSAGE:
            raise TooLarge(f"an array is larger than {limits.MESSAGE // limits.MB} MB")
        array = np.asarray(value)
        tag = "array" if kind is np.ndarray else "scalar"
        return [tag, list(array.shape), array.dtype.str, b64encode(array.tobytes()).decode()]
    return None


def decode(data: Any, other: Other, shared: Shared | None = None, depth: int = 0) -> Any:
    """The value that `data` stands for. Tags that are not plain data are given to `other`."""
    if type(data) is not list:
        if type(data) is dict:
            raise ValueError("not an encoded value")
        return data
    if depth > limits.DEPTH + 1:
        raise TooLarge("nested too deep")

    def each(items: list[Any]) -> Any:
        # A generator, so that the judge's timer can interrupt a set of colliding hashes.
        return (
            i if type(i) in _SELF_EVIDENT else decode(i, other, shared, depth + 1) for i in items
        )

    tag = data[0]
    if tag in _COLLECTIONS:
        return _COLLECTIONS[tag](each(data[1]))
    if tag in _MAPPINGS:
        return _MAPPINGS[tag](dict(zip(each(data[1]), each(data[2]), strict=True)))
    if tag in _FROM_PARTS:
        parts = list(each(data[1]))
        if tag != "slice" and not all(type(part) in (int, float) for part in parts):
            raise ValueError("not made of numbers")
        return _FROM_PARTS[tag](*parts)
    if tag in _BINARY:
        return _BINARY[tag](b64decode(data[1]))
    if tag in _MOMENTS:
        return _MOMENTS[tag].fromisoformat(data[1])
    match data:
        case ["shared", int(label), content, array] if shared:
            return shared.resolve(label, lambda: decode(content, other, shared, depth), array)
        case ["record", description, members] if shared:
            if not shared.is_record(kind := other(description)):
                raise ValueError("not a test's class")
            record = kind() if kind is SimpleNamespace else object.__new__(kind)
            vars(record).update(each(members))
            return record
        case ["stateful", name, state] if shared:
            return stateful.rebuild(name, decode(state, _refuse, None, depth + 1))
        case ["defaultdict", keys, values, factory]:
            return defaultdict(_FACTORIES.get(factory), zip(each(keys), each(values), strict=True))
        case ["table", parts]:
            return tables.from_parts(decode(parts, other, None, depth + 1))
        case ["int", digits]:
            return _bounded(int(digits, 16))
        case ["Decimal", str(text)]:
            return _bounded_decimal(Decimal(text))
        case ["..."]:
            return ...
        case ["objects", shape, items]:
            return np.fromiter(each(items), object).reshape(_bounded_shape(shape))
        case ["array" | "scalar", shape, str(dtype), content] if dtype[1] in _ARRAY_KINDS:
            flat = np.frombuffer(bytearray(b64decode(content)), dtype)
            array = flat.reshape(_bounded_shape(shape))
            return array if tag == "array" else array[()]
    return other(data)


def _refuse(data: Any) -> Any:
    raise ValueError("not plain data")


def _bounded(number: int) -> int:
    if number.bit_length() > limits.INTEGER_BITS:
        raise TooLarge("an integer has too many digits")
    return number


def _bounded_decimal(number: Decimal) -> Decimal:
    _, digits, exponent = number.as_tuple()
    if len(digits) + (abs(exponent) if isinstance(exponent, int) else 0) > limits.DECIMAL_EXPONENT:
        raise TooLarge("a decimal has too many digits")
    return number


def _bounded_shape(shape: list[int]) -> list[int]:
    # An empty array costs nothing to send, yet a test could loop over its other axis for ever.
    if len(shape) > 32 or math.prod(max(1, length) for length in shape) > limits.MESSAGE:
        raise TooLarge("an array has too many rows")
    return shape
