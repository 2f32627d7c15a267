"""The worker's half of the wire: objects that are not plain data stay here, behind a number."""

import array
import builtins
import enum
import pickle
from base64 import b64decode
from collections import UserList, UserString, deque
from collections.abc import Callable, ItemsView, KeysView, Mapping, ValuesView
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Number
from typing import Any

import numpy as np

from autograder.sandbox.inside.failed_imports import Unimported, missing_module, use
from autograder.sandbox.wire import codec
from autograder.sandbox.wire.channel import TooLarge
from autograder.sandbox.wire.identities import Identities
from autograder.sandbox.wire.operations import OPERATIONS

_SCALARS: dict[type, Callable[[Any], Any]] = {
    float: float.__float__,
    int: int.__int__,
    str: str.__str__,
    Fraction: Fraction,
    Decimal: Decimal,
}
_COPIES: dict[type, Callable[[Any], Any]] = {
    Unimported: use,
    np.ndarray: np.asarray,
    **{kind: kind for kind in (list, tuple, dict, set, frozenset, deque)},
    KeysView: set,
    ItemsView: set,
    ValuesView: list,
    Mapping: dict,
    UserList: list,
    array.array: list,
    UserString: str,
    str: str.__str__,  # a member of a string enum
    Number: float,
}
_BUILT_IN_ERRORS = {
    kind
    for kind in vars(builtins).values()
    if type(kind) is type and issubclass(kind, BaseException)
}


class Objects:
    def __init__(self, call_judge: Callable[..., Any]) -> None:
        self._call_judge = call_judge
        self._kept: dict[int, Any] = {}
        self._classes: dict[type, list[Any]] = {}
        self._records: dict[type, int] = {}  # the judge's number for each of a test's classes
        self.shared = Identities(-1, self._encode_other, self._records.__contains__)

    def encode(self, value: Any, as_copy: bool = False) -> Any:
        try:
            return codec.encode(value, self._encode_other, None if as_copy else self.shared)
        except TooLarge:
            return self._handle(value)

    def decode(self, data: Any) -> Any:
        return codec.decode(data, self._decode_other, self.shared)

    def apply(self, changes: list[Any]) -> None:
        self.shared.apply(changes, self._decode_other)

    def encode_error(self, error: BaseException) -> list[Any]:
        return [self._handle(error), self.encode(error.args, as_copy=True), missing_module(error)]

    def _encode_other(self, value: Any) -> Any:
        if isinstance(value, type):
            number = self._records.get(value)
            return self._describe(value) if number is None else ["yours", number]
        if not isinstance(value, enum.Enum):
            for kind, as_plain in _SCALARS.items():
                if issubclass(type(value), kind):
                    return self.encode(as_plain(value))
        return self._handle(value)

    def _handle(self, value: Any) -> list[Any]:
        return ["object", self._keep(value), self._describe(type(value))]

    def _describe(self, kind: type) -> list[Any]:
        if kind in _BUILT_IN_ERRORS:  # the judge has the same ones
            return ["class", self._keep(kind), "builtins", kind.__name__, [], []]
        if kind not in self._classes:
            bases = [self._describe(base) for base in kind.__bases__ if base is not object]
            methods = [
                name
                for name in OPERATIONS
                if name.startswith("__") and any(name in vars(base) for base in kind.__mro__)
            ]
            module = str(kind.__module__)
            self._classes[kind] = ["class", self._keep(kind), module, kind.__name__, bases, methods]
        return self._classes[kind]

    def _keep(self, value: Any) -> int:
        self._kept[id(value)] = value
        return id(value)

    def _stand_in(self, number: int, name: str) -> Callable[..., Any]:
        """A test's function has a name and becomes a method on a class. A mock does neither."""
        if not name:
            return staticmethod(partial(self._call_judge, number))

        def function(*arguments: Any, **keywords: Any) -> Any:
            return self._call_judge(number, *arguments, **keywords)

        function.__name__ = function.__qualname__ = name
        return function

    def _decode_other(self, data: list[Any]) -> Any:
        match data:
            case ["yours", number]:
                return self._kept[number]
            case ["callback", number, name]:
                return self._stand_in(number, name)
            case ["iterator", callback]:
                return iter(self._decode_other(callback), object())
            case ["record class", number, pickled]:
                self._records[kind := self._decode_other(pickled)] = number
                return kind
        # Unpickling is safe in this direction only: the judge is trusted.
        return pickle.loads(b64decode(data[1]))


def plain_copy(value: Any) -> Any:
    """The data in a container or number of some other class, or None."""
    return next((copy(value) for kind, copy in _COPIES.items() if isinstance(value, kind)), None)
