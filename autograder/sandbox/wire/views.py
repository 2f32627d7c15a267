"""An array that is a view of another, as `a[:2]` is of `a`, stays one on the other side."""

from contextlib import suppress
from typing import Any

import numpy as np


def memory_of(array: Any) -> int:
    """The same for an array and all its views."""
    return id(array if array.base is None else array.base)


def place_in(whole: Any, view: Any) -> list[Any]:
    return [view.ctypes.data - whole.ctypes.data, list(view.strides)]


def view_of(whole: Any, place: list[Any], copy: Any) -> Any:
    """The view at that place if it holds just what `copy` does, and otherwise the copy."""
    offset, strides = place
    is_plain = all(type(each) is np.ndarray and not each.dtype.hasobject for each in (whole, copy))
    if is_plain and whole.size and all(abs(n) <= whole.nbytes for n in (offset, *strides)):
        with suppress(ValueError, TypeError):  # NumPy refuses a view that leaves the array
            view = np.ndarray(copy.shape, copy.dtype, whole, offset, strides)
            if view.tobytes() == copy.tobytes():
                return view
    return copy
