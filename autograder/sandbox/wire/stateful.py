"""Library objects whose whole state is plain data: random generators, and files in memory."""

import io
import random
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.sandbox import limits

_KINDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (random.Random, np.random.Generator, np.random.RandomState, io.StringIO, io.BytesIO)
}
_ENGINES = ("PCG64", "PCG64DXSM", "SFC64", "MT19937")
_MT19937_WORDS = 624


def is_stateful(value: Any) -> bool:
    return _KINDS.get(type(value).__name__) is type(value)


def state_of(value: Any) -> Any:
    """None for one that cannot be rebuilt from its state."""
    if isinstance(value, np.random.Generator):
        return _if_known(value.bit_generator.state)
    if isinstance(value, np.random.RandomState):
        return _if_known(value.get_state(legacy=False))
    with suppress(ValueError):  # the file is closed
        return None if isinstance(value, io.IOBase) and vars(value) else value.__getstate__()
    return None


def rebuild(name: str, state: Any) -> Any:
    kind = _KINDS[name]
    if kind in (np.random.Generator, np.random.RandomState):
        engine = _ENGINES[_ENGINES.index(state["bit_generator"])]
        # NumPy would read from any place in memory that this pointed to.
        if engine == "MT19937" and state["state"]["pos"] not in range(_MT19937_WORDS + 1):
            raise ValueError("not a generator's state")
        value = kind(getattr(np.random, engine)(0))
    else:
        value = kind()
    set_state(value, state)
    if isinstance(value, io.IOBase) and (vars(value) or value.tell() > limits.MESSAGE):
        raise ValueError("not a file's state")
    return value


def set_state(value: Any, state: Any) -> None:
    if isinstance(value, np.random.Generator):
        value.bit_generator.state = state
    else:
        value.__setstate__(state)


def _if_known(state: Any) -> Any:
    return state if state["bit_generator"] in _ENGINES else None
