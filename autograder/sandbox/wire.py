"""Python values as JSON. Decoding builds only the plain types listed here, whatever it is sent.

None, bools, floats, strings and small integers stand for themselves. All else is `[tag, ...]`.
"""

import datetime
import math
from base64 import b64decode, b64encode
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from autograder.sandbox import limits
from autograder.sandbox.channel import TooLarge

_SELF_EVIDENT = frozenset({type(None), bool, float, str})
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}
_MAPPINGS = {kind.__name__: kind for kind in (dict, OrderedDict, Counter)}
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

MUTABLE = (list, dict, set, deque, bytearray, np.ndarray)


def encode(value: Any, other: Callable[[Any], Any], depth: int = 0) -> Any:
    """`value` as JSON. Whatever is not plain data is given to `other` to encode."""
    kind = type(value)
    if kind in _SELF_EVIDENT:
        return value
    if kind is int:
        return value if value.bit_length() < 64 else ["int", hex(_bounded(value))]
    if depth > limits.DEPTH:
        raise TooLarge(f"a value is nested more than {limits.DEPTH} deep")

    def each(items: Any) -> list[Any]:
        return [encode(item, other, depth + 1) for item in items]

    name = kind.__name__
    if _COLLECTIONS.get(name) is kind:
        return [name, each(value)]
    if _MAPPINGS.get(name) is kind:
        return [name, each(value), each(value.values())]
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
        return ["objects", value.shape, each(value.flat)]
    if (kind is np.ndarray or issubclass(kind, np.generic)) and value.dtype.kind in _ARRAY_KINDS:
        if value.nbytes > limits.MESSAGE:
            raise TooLarge(f"an array is larger than {limits.MESSAGE // limits.MB} MB")
        array = np.asarray(value)
        tag = "array" if kind is np.ndarray else "scalar"
        return [tag, array.shape, array.dtype.str, b64encode(array.tobytes()).decode()]
    return other(value)


def decode(data: Any, other: Callable[[list[Any]], Any], depth: int = 0) -> Any:
    """The value that `data` stands for. Tags that are not plain data are given to `other`."""
    if type(data) is not list:
        if type(data) is dict:
            raise ValueError("not an encoded value")
        return data
    if depth > limits.DEPTH + 1:
        raise TooLarge("nested too deep")

    def each(items: list[Any]) -> Any:
        # A generator, so that the judge's timer can interrupt a set of colliding hashes.
        return (decode(item, other, depth + 1) for item in items)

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


def overwrite(container: Any, content: Any) -> None:
    """Make one of the `MUTABLE` types hold `content`, as the other side's copy now does."""
    if isinstance(container, np.ndarray):
        container[...] = content
    else:
        container.clear()
        (container.update if isinstance(container, dict | set) else container.extend)(content)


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
