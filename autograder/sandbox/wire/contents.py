"""Looking into a container, and changing it in place."""

import pickle
from collections import UserDict, UserList, deque
from collections.abc import Collection
from contextlib import suppress
from operator import is_
from typing import Any

import numpy as np

from autograder.sandbox import limits
from autograder.sandbox.wire import codec, stateful
from autograder.sandbox.wire.channel import TooLarge
from autograder.sandbox.wire.tables import is_table

# What a container holds, one level deep: the objects themselves, or a text of its numbers.
Snapshot = tuple[Any, ...] | bytes | str

_SEQUENCES = (list, tuple, set, frozenset, deque, UserList)


def snapshot(container: Any) -> Snapshot:
    if type(container) in _SEQUENCES:
        return tuple(container)
    if isinstance(container, np.ndarray):
        if container.dtype.hasobject:
            return tuple(container.flat)
        return f"{container.shape}{container.dtype.str}".encode() + container.tobytes()
    if stateful.is_stateful(container):
        return pickle.dumps(stateful.state_of(container))
    if isinstance(container, bytearray):
        return bytes(container)
    if is_table(container):
        return content_of(container)
    mapping = container if isinstance(container, dict | UserDict) else vars(container)
    return (*mapping, *mapping.values())


def is_unchanged(container: Any, before: Snapshot) -> bool:
    now = snapshot(container)
    if isinstance(now, tuple):
        return len(now) == len(before) and all(map(is_, now, before, strict=True))
    return now == before


def content_of(container: Any) -> str:
    """A text that changes when the container does, however deep the change."""
    with suppress(TooLarge):
        return repr(codec.encode(container, id))
    return ""


def overwrite(container: Any, content: Any) -> bool:
    """Whether the container could be made the same as `content`."""
    if type(content) is not type(container):
        return False
    if isinstance(container, np.ndarray):
        return _overwrite_array(container, content)
    if stateful.is_stateful(container):
        stateful.set_state(container, stateful.state_of(content))
    elif is_table(container):
        container.__init__(content)
    elif codec.is_mutable(container):
        container.clear()
        (container.update if hasattr(container, "update") else container.extend)(content)
    else:
        overwrite(vars(container), vars(content))
    return True


def _overwrite_array(array: Any, content: Any) -> bool:
    if (array.size, array.dtype) != (content.size, content.dtype):
        return False
    with suppress(ValueError):  # it is read-only, or a view that cannot take another shape
        if array.shape != content.shape:
            array.resize(content.shape)
        array[...] = content
    return bool(snapshot(array) == snapshot(content))  # a view may have changed with its whole


def check_size(value: Any, shared: Collection[int]) -> None:
    """Refuse a value that repeats its parts until it is more than a message could spell out."""
    sizes: dict[int, int] = {}

    def size(part: Any, depth: int) -> int:
        if id(part) not in shared and type(part) not in _SEQUENCES:
            return len(part) if type(part) in (str, bytes) else 1
        if depth > limits.DEPTH + 2:
            raise TooLarge(f"a value is nested more than {limits.DEPTH} deep")
        if id(part) not in sizes:
            held = snapshot(part)
            inner = held if isinstance(held, tuple) else ()
            sizes[id(part)] = len(held) + sum(size(each, depth + 1) for each in inner)
        return sizes[id(part)]

    if size(value, 0) > 2 * limits.MESSAGE:
        raise TooLarge(f"a value is larger than {limits.MESSAGE // limits.MB} MB")
