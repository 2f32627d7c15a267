"""Keeping a container that both sides hold as if it were one object.

Each gets a label when it first crosses. So `f(xs) is xs` holds, a change to `xs` on either side
reaches the other, and a test notices two calls that return one and the same list.
"""

import itertools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.sandbox.wire import codec, contents, stateful, views
from autograder.sandbox.wire.channel import TooLarge
from autograder.sandbox.wire.tables import is_table

# Every call looks for changes in all that is shared. Past this much, what crossed before the call
# is left as two copies. The unit is the time to compare one item; a container costs more.
_BUDGET = 10_000
_CONTAINER, _TABLE = 50, 1000
_BYTES_AN_ITEM = 64


@dataclass(slots=True)
class _Entry:
    container: Any
    snapshot: contents.Snapshot  # as the other side last knew it

    def references(self) -> int:
        return sys.getrefcount(self.container)

    def cost(self) -> int:
        items = len(self.snapshot) // (_BYTES_AN_ITEM if type(self.snapshot) is bytes else 1)
        return items + (_TABLE if is_table(self.container) else _CONTAINER)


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
        """Makes room first, unless this is a callback: the outer call still needs its arguments."""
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
        array = self._describe(container) if type(container) is np.ndarray else None
        self._remember(label := next(self._fresh), container)
        return ["shared", label, content, array]

    def resolve(self, label: int, build: Callable[[], Any], array: Any) -> Any:
        if label in self._entries:
            self._has_repeats = True
            return self._entries[label].container
        container = build()
        if id(container) in self._labels or not self._can_share(container):
            raise ValueError("not a new container")
        if array:
            is_writeable, whole, place = array
            if whole in self._entries:
                container = views.view_of(self._entries[whole].container, place, container)
            container.flags.writeable &= bool(is_writeable)
        self._remember(label, container)
        return container

    def changes(self) -> list[Any]:
        """The containers that this side has changed in place since it last said so."""
        changes = []
        for entry in list(self._entries.values()):
            if not contents.is_unchanged(entry.container, entry.snapshot):
                entry.snapshot = contents.snapshot(entry.container)
                changes.append(self._change(entry.container))
        if None in changes:
            self._forget_all()
        return list(filter(None, changes))

    def apply(self, changes: list[Any], other: codec.Other) -> None:
        is_alike = True
        for _, label, content, _ in changes:
            if entry := self._entries.get(label):
                is_alike &= contents.overwrite(entry.container, codec.decode(content, other, self))
                entry.snapshot = contents.snapshot(entry.container)
        if not is_alike:
            self.check_size(None)  # while there is still a record of what to check
            self._forget_all()

    def check_size(self, value: Any) -> None:
        """For the judge to call on what it has decoded, before a test can touch it."""
        if self._has_repeats:
            self._has_repeats = False
            held = [entry.container for entry in self._entries.values()]
            for each in (value, held):
                contents.check_size(each, self._labels)

    def _can_share(self, value: Any) -> bool:
        return codec.is_mutable(value) or stateful.is_stateful(value) or self.is_record(type(value))

    def _change(self, container: Any) -> list[Any] | None:
        """None if it can no longer cross: it has come to hold itself, say."""
        with suppress(TooLarge):
            data: list[Any] = codec.encode(container, self._other, self)
            return data if data[0] == "shared" else None
        return None

    def _describe(self, array: Any) -> list[Any]:
        whole = self._arrays.get(views.memory_of(array))
        place = whole and views.place_in(self._entries[whole].container, array)
        return [array.flags.writeable, whole, place]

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
