"""Lets a test use a student's names as if both ran in one notebook, but never trusts them."""

import builtins
import random
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from autograder.model.calls import Outcome
from autograder.sandbox import proxies, wire
from autograder.sandbox.connection import Connection
from autograder.sandbox.crossing import Crossing
from autograder.sandbox.names import SharedNames
from autograder.sandbox.operations import COMPARISONS, GUARDED, OPERATIONS

_PATCHABLE = {"input": builtins.input, "print": builtins.print}


class Bridge:
    def __init__(self, connection: Connection, namespace: dict[str, Any]) -> None:
        self.connection = connection
        self._crossing = Crossing(self)
        self._names = SharedNames(namespace, self._crossing.encode)
        self._patched: dict[str, Any] = {}
        self._builtins = SharedNames(self._patched, self._crossing.encode)
        self._builtins.watch(_PATCHABLE)
        self.has_seen_inputs = False
        self.ran_out_of_memory = False

    def begin_test(
        self,
        fetch: Sequence[str],
        watch: Sequence[str],
        push: Sequence[str],
        allowed: Collection[str] | None,
        seeds: bool,
    ) -> None:
        """Bring the student's `fetch` names into the test's namespace.

        Later changes to `watch` come from the worker, and changes to `push` go to it. Only the
        `allowed` guarded operations reach the worker; with None, for the model solution, all do.
        """
        self._watch = watch
        self._allowed = allowed
        self._random_states = _random_states() if seeds else None
        self.operations: set[str] = set()
        self.refused_comparison = ""
        self.ran_out_of_memory = False
        self.connection.watchdog.restart()
        self._take_names(self.connection.ask("share", fetch, watch), fetch)
        self._names.watch(push)

    def push_changes(self) -> None:
        """Repeat in the worker what the test has done to names, builtins and random seeds."""
        self._patched.clear()
        for name, original in _PATCHABLE.items():
            if getattr(builtins, name) is not original:
                self._patched[name] = getattr(builtins, name)
        changes = self._names.changes() | self._builtins.changes()
        states = None
        if self._random_states and self._random_states != (now := _random_states()):
            self._random_states = states = now
        if changes or states:
            self.has_seen_inputs = True
            self.connection.ask("update", changes, states)

    def operate(self, name: str, target: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if name in COMPARISONS:
            return self._compare(name, target, *arguments)
        if self._may(name):
            return self._request(name, target, *arguments, **keywords)
        plain = self._plain(target)
        if plain is not target:
            return OPERATIONS[name](plain, *arguments, **keywords)
        if name == "getattr":
            raise AttributeError(arguments[0])
        raise TypeError("the answer is not of the kind that this test expects")

    def call_each(self, function: Any, inputs: Iterable[Sequence[Any]]) -> list[Outcome]:
        encode = self._crossing.encode
        batch = [[encode(argument) for argument in arguments] for arguments in inputs]
        replies = self._ask("call_each", encode(function), batch)
        with self.connection.distrusting():
            outcomes = [self._outcome(reply) for reply, _ in zip(replies, batch, strict=True)]
        for _, error in outcomes:
            if error is not None and not isinstance(error, Exception):
                raise error  # as `sys.exit()` would in a loop of ordinary calls
        return [Outcome(*outcome) for outcome in outcomes]

    def _may(self, name: str) -> bool:
        self.operations.add(name)
        return name not in GUARDED or self._allowed is None or name in self._allowed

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
        encode = self._crossing.encode
        values = (*arguments, *keywords.values())
        named = {key: encode(value) for key, value in keywords.items()}
        reply = self._ask("operate", name, [encode(value) for value in arguments], named)
        self._take_names(reply, self._watch, key="names")
        with self.connection.distrusting():
            for index, content in reply["changed"]:
                if type(values[index]) in wire.MUTABLE:
                    wire.overwrite(values[index], self._crossing.decode(content))
            value, error = self._outcome(reply)
            if (
                reply.get("argument") is not None
                and type(values[reply["argument"]]) in wire.MUTABLE
            ):
                value = values[reply["argument"]]
            sys.stdout.write(reply["printed"])
        if error is not None:
            raise error
        return value

    def _ask(self, *request: Any) -> Any:
        self.push_changes()
        self.has_seen_inputs = True
        return self.connection.ask(*request, on_callback=self._serve_callback)

    def _outcome(self, reply: dict[str, Any]) -> tuple[Any, Any]:
        if "error" in reply:
            error = self._crossing.decode_error(reply["error"])
            self.ran_out_of_memory |= type(error) is MemoryError
            return None, error
        return self._crossing.decode(reply["value"]), None

    def _take_names(self, reply: Any, asked: Sequence[str], key: str = "") -> None:
        with self.connection.distrusting():
            names = reply[key] if key else reply
            self._names.apply({n: names[n] for n in asked if n in names}, self._crossing.decode)

    def _serve_callback(self, number: Any, data: Any) -> tuple[bool, Any]:
        with self.connection.distrusting():
            function = self._crossing.callbacks[number]
            arguments, keywords = self._crossing.decode(data)
        try:
            return False, self._crossing.encode(function(*arguments, **keywords))
        except Exception as error:
            return True, self._crossing.encode(error)


def _random_states() -> Any:
    return wire.encode((random.getstate(), np.random.get_state()), id)
