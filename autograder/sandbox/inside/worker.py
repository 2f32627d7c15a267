"""One submission's process: it runs cells, and does to its objects what the judge asks."""

import hashlib
import pickle
import random
import socket
import warnings
from contextlib import nullcontext, redirect_stdout
from types import ModuleType
from typing import Any

import numpy as np

from autograder.sandbox import limits
from autograder.sandbox.inside.objects import Objects, plain_copy
from autograder.sandbox.inside.shell import Printed, Shell
from autograder.sandbox.wire.channel import Channel, TooLarge
from autograder.sandbox.wire.names import SharedNames, plain_content
from autograder.sandbox.wire.operations import OPERATIONS
from autograder.sandbox.wire.patches import Patches

_OPERATIONS = OPERATIONS | {"plain": plain_copy}
_REHEARSALS = 10
_WARNINGS = 20  # passed on from one call, to a test that expects one


class Worker:
    def __init__(self, link: socket.socket, shell: Shell) -> None:
        self._channel = Channel(link)
        self._shell = shell
        self._objects = Objects(self._call_judge)
        self._names = SharedNames(shell.user_ns, self._objects.encode)
        self._patches = Patches()
        self._passes_on_warnings = False
        self._requests: dict[str, Any] = {
            "run": shell.run,
            "survey": self._survey,
            "share": self._share,
            "update": self._update,
            "operate": self._operate,
            "call_each": self._call_each,
        }

    def serve(self) -> Any:
        """Answer requests until the judge hangs up, or returns from a callback."""
        while True:
            verb, *arguments = self._channel.receive()
            if verb == "return":
                return arguments
            try:
                self._channel.send(["reply", self._requests[verb](*arguments)])
            except TooLarge:
                self._channel.send(["too large"])

    def _survey(self) -> dict[str, list[str]]:
        """For each global name, its object's identity, its state, and its plain content."""
        return {
            name: [str(id(value)), _digest(value), plain_content(value)]
            for name, value in self._shell.user_ns.items()
            if name not in self._shell.user_ns_hidden and not isinstance(value, ModuleType)
        }

    def _share(self, names: list[str], watched: list[str], warns: bool) -> dict[str, Any]:
        self._passes_on_warnings = warns
        self._names.watch(watched)
        return {"changed": self._objects.shared.changes(), "names": self._names.current(names)}

    def _update(
        self, changed: list[Any], names: dict[str, Any], patches: dict[str, Any], random_states: Any
    ) -> None:
        self._objects.apply(changed)
        self._patches.apply(patches, self._objects.decode)
        self._names.apply(names, self._objects.decode)
        if random_states:
            python_state, numpy_state = self._objects.decode(random_states)
            random.setstate(python_state)
            np.random.set_state(numpy_state)

    def _operate(self, name: str, arguments: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
        with self._objects.shared.call():
            positional = [self._objects.decode(data) for data in arguments]
            named = {key: self._objects.decode(data) for key, data in keywords.items()}
            result, failure = None, None
            with (
                redirect_stdout(Printed(limits.PRINTED_IN_TEST)) as printed,
                self._recording_warnings() as warned,
            ):
                try:
                    result = _OPERATIONS[name](*positional, **named)
                except BaseException as error:
                    failure = self._objects.encode_error(error)
            return {
                "changed": self._objects.shared.changes(),
                "names": self._names.changes(),
                "printed": printed.getvalue(),
                "warned": [self._objects.encode_error(w.message) for w in warned[:_WARNINGS]],
            } | ({"error": failure} if failure else {"value": self._objects.encode(result)})

    def _recording_warnings(self) -> Any:
        if self._passes_on_warnings:
            return warnings.catch_warnings(record=True, action="always")
        return nullcontext([])

    def _call_each(self, function: Any, inputs: list[Any]) -> list[dict[str, Any]]:
        function = self._objects.decode(function)
        results = []
        for arguments in inputs:
            try:
                value = function(*map(self._objects.decode, arguments))
                value = tuple(value) if isinstance(value, tuple) else value  # a named one too
                results.append({"value": self._objects.encode(value, as_copy=True)})
            except BaseException as error:
                results.append({"error": self._objects.encode_error(error)})
        return results

    def _call_judge(self, number: int, /, *arguments: Any, **keywords: Any) -> Any:
        given = self._objects.encode((arguments, keywords), as_copy=True)
        self._channel.send(["callback", number, given])
        failed, data = self.serve()
        if failed:
            raise self._objects.decode(data)
        return self._objects.decode(data)


def rehearse(shell: Shell) -> None:
    """Serve requests that change nothing, before any fork.

    Python rewrites code as it first runs it, and each worker would otherwise copy those pages.
    """
    requests = [("run", "print(1 / 3)"), ("share", ["unset"], ["unset"], False), ("return",)]
    ours, theirs = socket.socketpair()
    with ours, theirs:
        for _ in range(_REHEARSALS):
            for request in requests:
                Channel(ours).send(request)
            Worker(theirs, shell).serve()


def _digest(value: Any) -> str:
    """Empty for what cannot change in place, or cannot be looked into."""
    if getattr(getattr(value, "__dataclass_params__", None), "frozen", False):
        return ""
    try:
        return hashlib.sha256(pickle.dumps(value)).hexdigest()
    except Exception:
        return ""
