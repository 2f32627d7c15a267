"""Which containers in a request and its reply are one and the same, as in `[[0] * 3] * 3`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.sandbox.wire.tables import is_table


class Identities:
    """Every mention carries the whole content, so no value is larger than its message."""

    def __init__(self) -> None:
        self.containers: dict[int, Any] = {}
        self.changed: set[int] = set()  # the other side has changed these in place
        self._labels: dict[int, int] = {}
        self._contents: dict[int, Any] = {}

    def label(self, container: Any, content: Any) -> list[Any]:
        label = self._labels.get(id(container), len(self.containers))
        self._remember(label, container, content)
        return ["shared", label, content]

    def resolve(self, label: int, content: Any, build: Callable[[Any], Any]) -> Any:
        if label not in self.containers:
            self._remember(label, build(content), content)
        elif label in self.changed:
            self.changed.remove(label)
            self._contents[label] = content
            _overwrite(self.containers[label], build(content))
        elif content != self._contents[label]:
            return build(content)
        return self.containers[label]

    def _remember(self, label: int, container: Any, content: Any) -> None:
        self._labels[id(container)] = label
        self.containers[label] = container
        self._contents[label] = content


def _overwrite(container: Any, content: Any) -> None:
    if type(content) is not type(container):
        raise ValueError("not the same container")
    if isinstance(container, np.ndarray):
        container[...] = content
    elif is_table(container):
        container.__init__(content)
    else:
        container.clear()
        (container.update if isinstance(container, dict | set) else container.extend)(content)
