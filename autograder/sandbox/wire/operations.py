"""What a test can do to a student's object, by the name of the special method that does it."""

import copy
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.sandbox.wire import outlines

Operation = Callable[..., Any]

# Nothing that these return is worth more than the same value returned outright.
HARMLESS: dict[str, Operation] = {
    "__call__": operator.call,
    "__iter__": iter,
    "__next__": next,
    "__reversed__": reversed,
    "__len__": len,
    "__getitem__": operator.getitem,
    "__bool__": bool,
    "__int__": int,
    "__float__": float,
    "__repr__": repr,
    "__str__": str,
    "__format__": format,
    "__hash__": hash,
    "__array__": lambda value, dtype=None, copy=None: np.asarray(value, dtype),
    "dir": dir,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "signature": outlines.describe_signature,
    "code": outlines.describe_code,
}

COMPARISONS: dict[str, Operation] = {
    f"__{name}__": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def _reflected(operation: Operation) -> Operation:
    return lambda value, other: operation(other, value)


_OPERATORS = (
    "add",
    "sub",
    "mul",
    "matmul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "and",
    "or",
    "xor",
)

_ARITHMETIC = {
    **{f"__{name}__": getattr(operator, f"__{name}__") for name in _OPERATORS},
    **{f"__i{name}__": getattr(operator, f"__i{name}__") for name in _OPERATORS},
    **{f"__r{name}__": _reflected(getattr(operator, f"__{name}__")) for name in _OPERATORS},
}
_IN_PLACE = {f"__i{name}__": f"__{name}__" for name in _OPERATORS}

# With these an object could tell a test what it wants to hear, as in `abs(answer - right) < 0.01`.
# A test gets them only if it needed them for the model solution.
GUARDED: dict[str, Operation] = {
    "getattr": getattr,
    "setattr": setattr,
    "__contains__": operator.contains,
    "__setitem__": operator.setitem,
    "__delitem__": operator.delitem,
    "__neg__": operator.neg,
    "__invert__": operator.invert,
    "__abs__": abs,
    "__round__": round,
    "__enter__": lambda value: value.__enter__(),
    "__exit__": lambda value, *failure: value.__exit__(*failure),
    **_ARITHMETIC,
    **COMPARISONS,
}

OPERATIONS = HARMLESS | GUARDED


def permission(name: str, with_their_object: bool) -> str:
    """What a test must have needed to do this. `v - w` is no licence for `answer - 0.5`."""
    needed = _IN_PLACE.get(name, name)
    is_mixed = name in _ARITHMETIC and not with_their_object
    return f"{needed} with a test's value" if is_mixed else needed
