"""A test's final value, reduced to all that its score can depend on."""

from contextlib import suppress
from typing import Any

import numpy as np

OTHER = "other"
Final = bool | float | str | None


def reduced(value: Any) -> Final:
    if value is None:
        return None
    if type(value) in (bool, np.bool_):
        return bool(value)
    with suppress(OverflowError):
        if type(value) in (int, float) or issubclass(type(value), np.floating | np.integer):
            return float(value)
    return OTHER
