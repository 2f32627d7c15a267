"""The judge's half of the wire: what a test's values become in the worker, and the reverse."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import cloudpickle
import numpy as np

from autograder.sandbox import limits
from autograder.sandbox.outside import proxies
from autograder.sandbox.wire import codec
from autograder.sandbox.wire.channel import TooLarge
from autograder.sandbox.wire.identities import Identities

_NOT_IN_RECORDS = ("__slots__", "__call__", "__next__")


class Crossing:
    def __init__(self, owner: proxies.Owner) -> None:
        self._owner = owner
        self._known: dict[int, Any] = {}
        self._records: dict[type, list[Any]] = {}
        self.callbacks: list[Any] = []
        self.shared = Identities(1, self._encode_other, _is_record)

    def encode(self, value: Any, as_copy: bool = False) -> Any:
        if not as_copy:
            with suppress(TooLarge):  # records that point at each other can still be pickled
                return codec.encode(value, self._encode_other, self.shared)
        return codec.encode(value, self._encode_other)

    def decode(self, data: Any) -> Any:
        value = codec.decode(data, self._decode_other, self.shared)
        self.shared.check_size(value)
        return value

    def apply(self, changes: list[Any]) -> None:
        self.shared.apply(changes, self._decode_other)
        self.shared.check_size(None)

    def decode_error(self, data: list[Any]) -> BaseException:
        error = self._decode_other(data[0])
        if not issubclass(type(error), BaseException):
            raise ValueError("not an exception")
        arguments = self.decode(data[1])
        vars(BaseException)["args"].__set__(error, arguments if type(arguments) is tuple else ())
        return error  # type: ignore[no-any-return]

    def _encode_other(self, value: Any) -> Any:
        if source := proxies.origin(value):
            if source[0] is not self._owner:
                raise RuntimeError("this object was lost when an earlier test stopped the worker")
            return ["yours", source[1]]
        if isinstance(value, type) and _is_record(value):
            if value not in self._records:
                self._records[value] = ["record class", len(self._records), _pickled(value)]
            return self._records[value]
        if type(value).__module__ in ("builtins", "itertools") and isinstance(value, Iterator):
            return ["iterator", self._callback(value.__next__)]
        if callable(value) and not _is_self_contained(value):
            return self._callback(value)
        return _pickled(value)

    def _callback(self, function: Any) -> list[Any]:
        self.callbacks.append(function)
        name = function.__name__ if type(function) is FunctionType else ""
        return ["callback", len(self.callbacks) - 1, name]

    def _decode_other(self, data: list[Any]) -> Any:
        match data:
            case ["yours", int(number)]:
                return list(self._records)[number]
            case ["object", int(number), description]:
                if number not in self._known:
                    kind = self._class(description)
                    self._known[number] = proxies.new_proxy(self._owner, number, kind)
                return self._known[number]
        return proxies.as_value(self._class(data))

    def _class(self, description: list[Any], depth: int = 0) -> type:
        match description:
            case ["class", int(number), str(module), str(name), bases, methods] if (
                depth < limits.DEPTH
            ):
                if number not in self._known:
                    parents = [self._class(base, depth + 1) for base in bases]
                    self._known[number] = proxies.mirror_class(
                        self._owner, number, module, name, parents, methods
                    )
                if issubclass(type(kind := self._known[number]), type):
                    return kind  # type: ignore[no-any-return]
        raise ValueError("not a class")


def _pickled(value: Any) -> list[Any]:
    return ["pickle", b64encode(cloudpickle.dumps(value)).decode()]


def _is_record(kind: type) -> bool:
    """Whether the notebook defines this class, and its instances are just their attributes."""
    return kind is SimpleNamespace or (
        type(kind) is type
        and kind.__module__ == "__main__"
        and all(
            base.__module__ == "__main__" and vars(base).keys().isdisjoint(_NOT_IN_RECORDS)
            for base in kind.__mro__[:-1]
        )
    )


def _is_self_contained(function: Any) -> bool:
    """Whether a copy would do as well as the original. A copy spares a round trip for each call."""
    if isinstance(function, BuiltinFunctionType):
        return isinstance(function.__self__, ModuleType)  # `math.sin`, but not `calls.append`
    if type(function) is not FunctionType:
        return isinstance(function, type | np.ufunc)
    code = function.__code__
    used = [function.__globals__[name] for name in code.co_names if name in function.__globals__]
    return (
        function.__module__ == "__main__"
        and not function.__closure__
        and not function.__defaults__
        and not any(isinstance(constant, CodeType) for constant in code.co_consts)
        and all(isinstance(value, ModuleType) for value in used)
    )
