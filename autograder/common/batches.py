"""Gathering what arrives quickly, so that a lock or a commit serves many items."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_T = TypeVar("_T")


def in_batches(items: Iterable[_T], seconds: float = 0.1) -> Iterator[list[_T]]:
    """A batch ends with the first item that arrives this long after the last batch did."""
    batch, due = [], time.monotonic() + seconds
    for item in items:
        batch.append(item)
        if time.monotonic() >= due:
            yield batch
            batch, due = [], time.monotonic() + seconds
    if batch:
        yield batch
