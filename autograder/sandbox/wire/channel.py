"""JSON messages over a socket, each preceded by its length."""

import json
import socket
from collections.abc import Callable
from typing import Any

from autograder.sandbox import limits

_HEADER = 4
READY = b"+"  # a worker's first word, once it is confined and before it has run any code
NEEDS_JUPYTER = 86  # the exit code of a worker that lacks IPython, matplotlib and ipywidgets


class TooLarge(ValueError):
    """A value or message is past what may cross between worker and judge."""


class Channel:
    def __init__(self, link: socket.socket, on_wait: Callable[[], None] = lambda: None) -> None:
        """`on_wait` is called between reads and writes, however slowly the other side goes."""
        self._link = link
        self._on_wait = on_wait
        self._received = bytearray()

    def send(self, message: Any) -> None:
        body = json.dumps(message, separators=(",", ":"), check_circular=False).encode()
        if len(body) > limits.MESSAGE:
            raise TooLarge(f"a value is larger than {limits.MESSAGE // limits.MB} MB")
        unsent = memoryview(len(body).to_bytes(_HEADER) + body)
        while unsent:
            try:
                unsent = unsent[self._link.send(unsent) :]
            except TimeoutError:
                self._on_wait()

    def receive(self) -> Any:
        size = int.from_bytes(self._read(_HEADER))
        if size > limits.MESSAGE:
            raise TooLarge("the message is too large")
        return json.loads(self._read(size))

    def _read(self, size: int) -> bytearray:
        while len(self._received) < size:
            self._on_wait()
            try:
                chunk = self._link.recv(1 << 16)
            except TimeoutError:
                continue
            if not chunk:
                raise EOFError
            self._received += chunk
        wanted = self._received[:size]
        del self._received[:size]
        return wanted
