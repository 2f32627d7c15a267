"""Lets a test use a student's names as if both ran in one notebook, but never trusts them."""

import builtins
import random
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import numpy as np

from autograder.model.calls import CallResult
from autograder.sandbox.outside import proxies
from autograder.sandbox.outside.connection import CellRun, Connection, module_name
from autograder.sandbox.outside.crossing import Crossing
from autograder.sandbox.wire import codec
from autograder.sandbox.wire.names import SharedNames
from autograder.sandbox.wire.operations import COMPARISONS, GUARDED, OPERATIONS, permission
from autograder.sandbox.wire.patches import Patches, PatchWatcher


class Bridge:
    def __init__(
        self,
        connection: Connection,
        namespace: dict[str, Any],
        patches: Patches,
        hand_over: Callable[[Any], None],
    ) -> None:
        """`hand_over` is shown what a test passes to the student's code, before it crosses."""
        self.connection, self._hand_over = connection, hand_over
        self._crossing = Crossing(self)
        self._shared = self._crossing.shared
        self._names = SharedNames(namespace, self._crossing.encode)
        self._patches = PatchWatcher(patches, self._crossing.encode)
        self.has_seen_inputs = False
        self.operations: set[str] = set()  # that this test has needed
        self.refused_comparison = ""  # the class of an object that was not asked if it is equal
        self.raised: set[str] = set()  # the built-in kinds of the student's errors in this test
        self.missing_module = ""  # that the student's code needed in this test

    @property
    def has_callbacks(self) -> bool:
        return bool(self._crossing.callbacks)

    def run_cell(self, code: str, is_test: bool) -> CellRun:
        """The cell may call a function that an earlier test left in the worker."""
        self.has_seen_inputs |= is_test
        return self.connection.run_cell(code, is_test, self._serve_callback)

    def begin_test(
        self,
        fetch: Sequence[str],
        watch: Sequence[str],
        push: Sequence[str],
        allowed: Collection[str] | None,
        code: str,
    ) -> None:
        """Bring the student's `fetch` names into the test's namespace.

        Later changes to `watch` come from the worker, and changes to `push` go to it. Only the
        `allowed` guarded operations reach the worker; with None, for the model solution, all do.
        Random seeds and warnings cross only if the test's `code` speaks of them.
        """
        self._watch = watch
        self._allowed = allowed
        self._random_states = _random_states() if "seed" in code else None
        self.operations = set()
        self.refused_comparison = ""
        self.raised = set()
        self.missing_module = ""
        self.connection.watchdog.restart()
        self._take_changes(self.connection.ask("share", fetch, watch, "warn" in code), fetch)
        self._names.watch(push)

    def push_changes(self) -> None:
        """Repeat in the worker what the test has done to objects, names, libraries and seeds."""
        changes = self._shared.changes(), self._names.changes(), self._patches.changes()
        states = None
        if self._random_states and self._random_states != (now := _random_states()):
            self._random_states = states = now
        if any(changes) or states:
            self.has_seen_inputs = True
            self.connection.ask("update", *changes, states)

    def operate(self, name: str, target: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if name in COMPARISONS:
            return self._compare(name, target, *arguments)
        if self._may(name, *arguments[:1]):
            return self._request(name, target, *arguments, **keywords)
        plain = self._plain(target)
        if plain is not target:
            return OPERATIONS[name](plain, *arguments, **keywords)
        if name == "__contains__":
            return arguments[0] in iter(target)
        if name == "getattr":
            raise AttributeError(arguments[0])
        raise TypeError("the answer is not of the kind that this test expects")

    def call_each(self, function: Any, inputs: Iterable[Sequence[Any]]) -> list[CallResult]:
        encode, inputs = self._crossing.encode, list(inputs)
        self._hand_over(inputs)
        batch = [[encode(each, as_copy=True) for each in arguments] for arguments in inputs]
        self.push_changes()
        replies = self._ask("call_each", encode(function), batch)
        with self.connection.distrusting():
            results = [self._result(reply) for reply, _ in zip(replies, batch, strict=True)]
        for _, error in results:
            if error is not None and not isinstance(error, Exception):
                raise error  # as `sys.exit()` would in a loop of ordinary calls
        return [CallResult(*result) for result in results]

    def _may(self, name: str, operand: Any = None) -> bool:
        needed = permission(name, proxies.origin(operand) is not None)
        self.operations.add(needed)
        return name not in GUARDED or self._allowed is None or needed in self._allowed

    def _compare(self, name: str, target: Any, other: Any) -> Any:
        """An object is asked only about another of the student's, as in a test of its class."""
        plain = self._plain(target)
        if plain is not target:
            return COMPARISONS[name](plain, other)
        if proxies.origin(other) is None:
            self.refused_comparison = type(target).__name__
            return NotImplemented
        if not self._may(name) or self._equals_anything(target):
            return NotImplemented
        return self._request(name, target, other)

    def _equals_anything(self, target: Any) -> bool:
        try:
            return self._request("__eq__", target, object()) is True
        except Exception:
            return False

    def _plain(self, target: Any) -> Any:
        """The data in a subclass of a list, say; any other object is returned as it is."""
        plain = self._request("plain", target)
        return target if plain is None or proxies.origin(plain) else plain

    def _request(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        self.push_changes()
        self._hand_over((arguments, keywords))
        encode = self._crossing.encode
        with self._shared.call():
            positional = [encode(value) for value in arguments]
            named = {key: encode(value) for key, value in keywords.items()}
            reply = self._ask("operate", name, positional, named)
        self._take_changes(reply, self._watch)
        with self.connection.distrusting():
            value, error = self._result(reply)
            sys.stdout.write(reply["printed"])
            warned = [self._crossing.decode_error(each) for each in reply["warned"]]
        for warning in warned:
            if isinstance(warning, Warning):
                warnings.warn(warning, stacklevel=1)
        if error is not None:
            raise error
        return value

    def _ask(self, *request: Any) -> Any:
        self.has_seen_inputs = True
        return self.connection.ask(*request, on_callback=self._serve_callback)

    def _result(self, reply: dict[str, Any]) -> tuple[Any, Any]:
        if "error" in reply:
            error = self._crossing.decode_error(reply["error"])
            self.raised.add(builtin_kind(error))
            self.missing_module = self.missing_module or module_name(reply["error"][2])
            return None, error
        return self._crossing.decode(reply["value"]), None

    def _take_changes(self, reply: Any, asked: Sequence[str]) -> None:
        with self.connection.distrusting():
            self._crossing.apply(reply["changed"])
            names = reply["names"]
            self._names.apply({n: names[n] for n in asked if n in names}, self._crossing.decode)

    def _serve_callback(self, number: Any, data: Any) -> tuple[bool, Any]:
        with self.connection.distrusting():
            function = self._crossing.callbacks[number]
            arguments, keywords = self._crossing.decode(data)
        try:
            return False, self._crossing.encode(function(*arguments, **keywords), as_copy=True)
        except Exception as error:
            return True, self._crossing.encode(error)


def builtin_kind(error: BaseException) -> str:
    """The name of its nearest built-in class."""
    return str(next(k.__name__ for k in type(error).__mro__ if vars(builtins).get(k.__name__) is k))


def _random_states() -> Any:
    return codec.encode((random.getstate(), np.random.get_state()), id)
