"""Keeping code that runs in the judge from printing, reading input, or running for ever."""

import io
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache

from autograder.sandbox.outside.connection import Connection
from autograder.sandbox.outside.watchdog import WorkerLost, timed_out

_TICK = 0.2
_IDLE = 0.002  # with less computing than this in a tick, the judge was asleep
_running: list[_Clock] = []


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def quietly(errors: io.StringIO | None = None) -> Iterator[None]:
    stdin, sys.stdin = sys.stdin, io.StringIO()
    try:
        with (
            redirect_stdout(_Discard()),
            redirect_stderr(errors or _Discard()),
            warnings.catch_warnings(record=True, action="ignore"),
        ):
            yield
    finally:
        sys.stdin = stdin


@contextmanager
def time_limit(seconds: float, connection: Connection) -> Iterator[None]:
    """Limits the judge's own computing and sleeping. A time-out ends the worker too."""
    _start_ticking()
    _running.append(clock := _Clock(seconds, connection))
    try:
        yield
    finally:
        _running.remove(clock)
        if clock.charged > seconds:  # decided here, so that a test's own `except:` cannot hide it
            with suppress(WorkerLost):
                connection.lose(str(timed_out(seconds)))


class _Clock:
    def __init__(self, seconds: float, connection: Connection) -> None:
        self._seconds, self._connection = seconds, connection
        self._processor = time.process_time()
        self.charged = 0.0

    def tick(self) -> None:
        before, self._processor = self._processor, time.process_time()
        used = self._processor - before
        # Time spent waiting for the worker is its watchdog's to charge.
        self.charged += used if used > _IDLE or self._connection.is_waiting else _TICK
        if self.charged > self._seconds:
            raise timed_out(self._seconds)


@cache
def _start_ticking() -> None:
    """From a thread: a timer of the clock's time would take SIGALRM from tests that use it."""
    judge = threading.get_ident()

    def on_tick(*_: object) -> None:
        for clock in _running:
            clock.tick()

    def keep_time() -> None:
        while True:
            time.sleep(_TICK)
            if _running:
                signal.pthread_kill(judge, signal.SIGPROF)

    signal.signal(signal.SIGPROF, on_tick)
    threading.Thread(target=keep_time, daemon=True).start()
