"""A test's changes to builtins and libraries, such as `patch("random.random")`.

They are repeated in the worker, where the student's code would have met them in a notebook.
"""

import builtins
import importlib
import sys
from collections.abc import Callable, Set
from contextlib import suppress
from types import ModuleType
from typing import Any

from autograder.sandbox.wire.names import GONE

_DELETED = ...


def copy_of_builtins() -> ModuleType:
    module = ModuleType("builtins")
    vars(module).update(vars(builtins))
    return module


def patchable(words: Set[str]) -> dict[str, Any]:
    """The functions of loaded modules that code with these words could replace, by dotted name."""
    modules = {*words, "builtins"} - {"__main__"}
    return {
        f"{path}.{name}": vars(module)[name]
        for path, module in list(sys.modules.items())
        if module and path.rpartition(".")[2] in modules
        for name in words
        if callable(vars(module).get(name))
    }


class Patches:
    """Either side's record of what the patched names were at first."""

    def __init__(self) -> None:
        self.originals: dict[str, Any] = {}

    def current(self) -> dict[str, Any]:
        was = self.originals.items()
        return {path: now for path, original in was if (now := _get(path)) is not original}

    def apply(self, changes: dict[str, Any], decode: Callable[[Any], Any]) -> None:
        for path, data in changes.items():
            with suppress(ImportError):  # the module is the judge's alone
                original = self.originals.setdefault(path, _get(path))
                _set(path, original if data == GONE else decode(data))

    def undo(self) -> None:
        for path in self.current():
            _set(path, self.originals[path])


class PatchWatcher:
    """Finds the patches that one worker has yet to hear of."""

    def __init__(self, patches: Patches, encode: Callable[[Any], Any]) -> None:
        self._patches = patches
        self._sent: dict[str, Any] = {}
        self._encode = encode

    def changes(self) -> dict[str, Any]:
        sent, now = self._sent, self._patches.current()
        self._sent = now
        changed = [p for p in sent | now if sent.get(p, GONE) is not now.get(p, GONE)]
        return {path: self._encode(now[path]) if path in now else GONE for path in changed}


def _place(path: str) -> tuple[dict[str, Any], str]:
    module, _, name = path.rpartition(".")
    return vars(sys.modules.get(module) or importlib.import_module(module)), name


def _get(path: str) -> Any:
    namespace, name = _place(path)
    return namespace.get(name, _DELETED)


def _set(path: str, value: Any) -> None:
    namespace, name = _place(path)
    namespace[name] = value
    if value is _DELETED:
        del namespace[name]
