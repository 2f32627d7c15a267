"""Keeping a container that both sides hold as if it were one object.

Each gets a label when it first crosses. So `f(xs) is xs` holds, a change to `xs` on either side
reaches the other, and a test notices two calls that return one and the same list.
"""

import itertools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.sandbox.wire import codec, contents, views
from autograder.sandbox.wire.channel import TooLarge
from autograder.sandbox.wire.tables import is_table

# Every call looks for changes in all that is shared. Past this much, what crossed before the call
# is left as two copies. The unit is the time to compare one item; a container costs more.
_BUDGET = 10_000
_CONTAINER, _TABLE = 50, 1000


@dataclass(slots=True)
class _Entry:
    container: Any
    snapshot: contents.Snapshot  # as the other side last knew it

    def references(self) -> int:
        return sys.getrefcount(self.container)

    def cost(self) -> int:
        return len(self.snapshot) + (_TABLE if is_table(self.container) else _CONTAINER)


_UNUSED = _Entry([], ()).references()


class Identities:
    def __init__(self, sign: int, other: codec.Other, is_record: Callable[[type], bool]) -> None:
        """The two sides' labels differ in `sign`. `other` encodes what is not plain data."""
        self.is_record = is_record
        self._other = other
        self._fresh = itertools.count(sign, sign)
        self._entries: dict[int, _Entry] = {}
        self._labels: dict[int, int] = {}  # by the container's id
        self._arrays: dict[int, int] = {}  # the label of the first array on each piece of memory
        self._calls = 0
        self._has_repeats = False

    @contextmanager
    def call(self) -> Iterator[None]:
        """Nothing is forgotten until this call ends, even if it calls back."""
        if not self._calls:
            self._tidy()
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1

    def label(self, container: Any, content: Any) -> list[Any]:
        """Every mention carries the content, so either side may forget a label at any time."""
        if (label := self._labels.get(id(container))) is not None:
            return ["shared", label, content, None]
        whole = self._whole(container)
        self._remember(label := next(self._fresh), container)
        return ["shared", label, content, whole]

    def resolve(self, label: int, build: Callable[[], Any], whole: Any) -> Any:
        if label in self._entries:
            self._has_repeats = True
            return self._entries[label].container
        container = build()
        if whole and whole[0] in self._entries:
            container = views.view_of(self._entries[whole[0]].container, whole[1], container)
        if id(container) in self._labels or not self.is_shared(container):
            raise ValueError("not a new container")
        self._remember(label, container)
        return container

    def is_shared(self, value: Any) -> bool:
        return codec.is_mutable(value) or self.is_record(type(value))

    def changes(self) -> list[Any]:
        """The containers that this side has changed in place since it last said so."""
        changes = []
        for entry in list(self._entries.values()):
            if not contents.is_unchanged(entry.container, entry.snapshot):
                entry.snapshot = contents.snapshot(entry.container)
                try:
                    changes.append(codec.encode(entry.container, self._other, self))
                except TooLarge:  # it has come to hold itself, say
                    self._forget_all()
                    return []
        return changes

    def apply(self, changes: list[Any], other: codec.Other) -> None:
        for _, label, content, _ in changes:
            if entry := self._entries.get(label):
                contents.overwrite(entry.container, codec.decode(content, other, self))
                entry.snapshot = contents.snapshot(entry.container)

    def check_size(self, value: Any) -> None:
        """For the judge to call on what it has decoded, before a test can touch it."""
        if self._has_repeats:
            self._has_repeats = False
            held = [entry.container for entry in self._entries.values()]
            for each in (value, held):
                contents.check_size(each, self._labels)

    def _whole(self, view: Any) -> list[Any] | None:
        label = self._arrays.get(views.memory_of(view)) if type(view) is np.ndarray else None
        if label is None:
            return None
        return [label, views.place_in(self._entries[label].container, view)]

    def _remember(self, label: int, container: Any) -> None:
        self._entries[label] = _Entry(container, contents.snapshot(container))
        self._labels[id(container)] = label
        if type(container) is np.ndarray:
            self._arrays.setdefault(views.memory_of(container), label)

    def _tidy(self) -> None:
        # Newest first: a container is labelled after its parts, and they are free once it is.
        for label in reversed(list(self._entries)):
            if self._entries[label].references() <= _UNUSED:
                del self._labels[id(self._entries.pop(label).container)]
        self._arrays = {key: label for key, label in self._arrays.items() if label in self._entries}
        if sum(entry.cost() for entry in self._entries.values()) > _BUDGET:
            self._forget_all()

    def _forget_all(self) -> None:
        """Never just some: a change to a forgotten part would go unseen in what holds it."""
        self._entries, self._labels, self._arrays = {}, {}, {}
