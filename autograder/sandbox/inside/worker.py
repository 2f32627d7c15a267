"""One submission's process: it runs cells, and does to its objects what the judge asks."""

import hashlib
import pickle
import random
import socket
from contextlib import redirect_stdout
from types import ModuleType
from typing import Any

import numpy as np

from autograder.sandbox import limits
from autograder.sandbox.inside.objects import Objects, plain_copy
from autograder.sandbox.inside.shell import Printed, Shell
from autograder.sandbox.wire.channel import Channel, TooLarge
from autograder.sandbox.wire.identities import Identities
from autograder.sandbox.wire.names import SharedNames, content_of, plain_content
from autograder.sandbox.wire.operations import OPERATIONS
from autograder.sandbox.wire.patches import Patches

_OPERATIONS = OPERATIONS | {"plain": plain_copy}


class Worker:
    def __init__(self, link: socket.socket, shell: Shell) -> None:
        self._channel = Channel(link)
        self._shell = shell
        self._objects = Objects(self._call_judge)
        self._names = SharedNames(shell.user_ns, self._objects.encode)
        self._patches = Patches()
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

    def _share(self, names: list[str], watched: list[str]) -> dict[str, Any]:
        self._names.watch(watched)
        return self._names.current(names)

    def _update(self, changes: dict[str, Any], patches: dict[str, Any], random_states: Any) -> None:
        self._patches.apply(patches, self._objects.decode)
        self._names.apply(changes, self._objects.decode)
        if random_states:
            python_state, numpy_state = self._objects.decode(random_states)
            random.setstate(python_state)
            np.random.set_state(numpy_state)

    def _operate(self, name: str, arguments: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
        shared, encode = Identities(), self._objects.encode
        values = [self._objects.decode(data, shared) for data in (*arguments, *keywords.values())]
        before = {label: content_of(each) for label, each in shared.containers.items()}
        positional, named = values[: len(arguments)], values[len(arguments) :]
        reply: dict[str, Any] = {}
        with redirect_stdout(Printed(limits.PRINTED_IN_TEST)) as printed:
            try:
                result = _OPERATIONS[name](*positional, **dict(zip(keywords, named, strict=True)))
            except BaseException as error:
                reply["error"] = self._objects.encode_error(error)
            else:
                reply["value"] = encode(result, shared)
        changed = [
            n for n, content in before.items() if content_of(shared.containers[n]) != content
        ]
        return reply | {
            "printed": printed.getvalue(),
            "names": self._names.changes(),
            "changed": [[label, encode(shared.containers[label], shared)] for label in changed],
        }

    def _call_each(self, function: Any, inputs: list[Any]) -> list[dict[str, Any]]:
        function = self._objects.decode(function)
        outcomes = []
        for arguments in inputs:
            try:
                value = function(*map(self._objects.decode, arguments))
                outcomes.append({"value": self._objects.encode(value)})
            except BaseException as error:
                outcomes.append({"error": self._objects.encode_error(error)})
        return outcomes

    def _call_judge(self, number: int, /, *arguments: Any, **keywords: Any) -> Any:
        self._channel.send(["callback", number, self._objects.encode((arguments, keywords))])
        failed, data = self.serve()
        if failed:
            raise self._objects.decode(data)
        return self._objects.decode(data)


def _digest(value: Any) -> str:
    """Empty for what cannot change in place, or cannot be looked into."""
    if getattr(getattr(value, "__dataclass_params__", None), "frozen", False):
        return ""
    try:
        return hashlib.sha256(pickle.dumps(value)).hexdigest()
    except Exception:
        return ""
