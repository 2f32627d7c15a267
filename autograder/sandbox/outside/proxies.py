"""Stand-ins in the judge for a student's objects and classes.

Each class in the worker gets a mirror class here, so `isinstance`, `type` and `except` work in a
test as they would in the notebook.
"""

import builtins
import sys
from collections.abc import Callable
from types import FunctionType, GeneratorType, ModuleType
from typing import Any, Protocol

from autograder.sandbox.wire import outlines
from autograder.sandbox.wire.operations import COMPARISONS, OPERATIONS

_PLAIN_CLASSES = (bool, int, float, complex, str, bytes, list, tuple, dict, set, frozenset)
_UNLISTED_CLASSES = {
    ("builtins", kind.__name__): kind for kind in (FunctionType, GeneratorType, ModuleType)
}
# Libraries probe special names to learn what a value is; `__array_interface__` would even have
# NumPy read the judge's memory at an address of the worker's choosing. Only these are asked.
_DESCRIPTIVE = (
    "__name__",
    "__qualname__",
    "__annotations__",
    "__defaults__",
    "__dataclass_fields__",
)


class Owner(Protocol):
    def operate(self, name: str, target: Any, /, *arguments: Any, **keywords: Any) -> Any: ...

    def call_each(self, function: Any, inputs: Any) -> Any: ...


class Mirror(type):
    """The type of a mirror class. Calling one makes an instance in the worker."""

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        return _operate("__call__", cls, *arguments, **keywords)

    def __getattr__(cls, name: str) -> Any:
        return _attribute(cls, name)

    def __dir__(cls) -> Any:
        return _operate("dir", cls)

    def __setattr__(cls, name: str, value: Any) -> None:
        _operate("setattr", cls, name, value)


class Proxy:
    def __getattr__(self, name: str) -> Any:
        return _attribute(self, name)

    @property
    def __dict__(self) -> Any:  # type: ignore[override]
        return _operate("getattr", self, "__dict__")

    def __dir__(self) -> Any:
        return _operate("dir", self)

    def __copy__(self) -> Any:
        return _operate("copy", self)

    def __deepcopy__(self, memo: Any) -> Any:
        return _operate("deepcopy", self)

    def __setattr__(self, name: str, value: Any) -> None:
        if _is_special(name):
            super().__setattr__(name, value)
        else:
            _operate("setattr", self, name, value)

    def __call_each__(self, inputs: Any) -> Any:
        return self.__origin__[0].call_each(self, inputs)

    def __reduce_ex__(self, protocol: Any) -> Any:
        raise TypeError("a student's object cannot be pickled outside the worker")


def origin(value: Any) -> tuple[Owner, int] | None:
    """Where a proxy or a mirror class came from, and its number there."""
    if issubclass(type(value), Mirror):
        return vars(value).get("__origin__")  # type: ignore[no-any-return]
    return value.__origin__ if issubclass(type(value), Proxy) else None


def mirror_class(
    owner: Owner, number: int, module: str, name: str, bases: list[type], methods: list[str]
) -> type:
    real = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    real = real if isinstance(real, type) and module != "__main__" else None
    real = _UNLISTED_CLASSES.get((module, name), real)
    if real and issubclass(real, BaseException):
        return real
    members: dict[str, Any] = {
        method: _forward(method)
        for method in (*methods, *COMPARISONS)
        if method in OPERATIONS and _is_special(method)
    }
    members |= {
        "__origin__": (owner, number),
        "__module__": module,
        "__doc__": _Docstring(),
        "__real__": real,
    }
    # `isinstance` also asks `__class__`, which is how a proxy can pass for a list or a DataFrame.
    native = real or next((b for b in map(as_value, bases) if b in _PLAIN_CLASSES), None)
    members["__class__"] = property(lambda proxy: native or type(proxy))
    mirrors: list[type] = [base for base in bases if isinstance(base, Mirror)]
    errors = [base for base in bases if not isinstance(base, Mirror)]
    return Mirror(name, (*(mirrors or [Proxy]), *errors), members)


def as_value(kind: type) -> type:
    """A class that is itself an answer. Only the plainest are ever the judge's own."""
    real = vars(kind).get("__real__")
    return real if real in _PLAIN_CLASSES else kind


def new_proxy(owner: Owner, number: int, kind: Any) -> Any:
    """An instance of a mirror class, or of a real exception class, with none of its code run."""
    native = next(base for base in kind.__mro__ if vars(builtins).get(base.__name__) is base)
    proxy = native.__new__(kind)
    proxy.__origin__ = (owner, number)
    return proxy


class _Docstring:
    def __get__(self, proxy: Any, kind: type) -> Any:
        target = kind if proxy is None else proxy
        try:
            return _operate("getattr", target, "__doc__")
        except AttributeError:
            return None


def _attribute(target: Any, name: str) -> Any:
    if name == "__signature__" and callable(target):
        return outlines.rebuild_signature(_operate("signature", target))
    if name == "__code__":
        return outlines.rebuild_code(_operate("code", target))
    if _is_special(name) and name not in _DESCRIPTIVE:
        raise AttributeError(name)
    return _operate("getattr", target, name)


def _forward(name: str) -> Callable[..., Any]:
    return lambda self, /, *arguments, **keywords: _operate(name, self, *arguments, **keywords)


def _operate(name: str, target: Any, /, *arguments: Any, **keywords: Any) -> Any:
    source = origin(target)
    if source is None:
        raise TypeError("a test cannot subclass a student's class")
    return source[0].operate(name, target, *arguments, **keywords)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
