"""Stopping a worker that takes too much, in a way that the machine's load does not affect.

The time charged is the worker's processor time plus the time it is seen asleep. Time that it spends
ready to run but waiting for a core is free.
"""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import psutil

from autograder.sandbox import limits, scratch

TICK = 0.05
TIMED_OUT = "timed out"
OUT_OF_MEMORY = "ran out of memory"
_LIBRARIES = 512 * limits.MB
_AWAKE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
_GONE = (psutil.NoSuchProcess, FileNotFoundError)
_PATIENCE = 100  # times the limit, by the clock: the last resort for a worker that is never charged


class WorkerLost(BaseException):
    """The worker died or was stopped. Its text completes the sentence "Your code ...".

    Not an Exception, so that a test's own `except Exception` lets it through.
    """


def timed_out(seconds: float) -> WorkerLost:
    return WorkerLost(f"{TIMED_OUT}: it ran past the time limit of {seconds:g} s")


class Watchdog:
    def __init__(
        self,
        pid: int,
        folder: Path,
        seconds: float,
        memory: int | None,
        has_replied: Callable[[], bool],
    ) -> None:
        self._most_resident = memory or limits.MEMORY + _LIBRARIES
        stated = (memory or limits.MEMORY) // limits.MB
        self.out_of_memory = f"{OUT_OF_MEMORY} (the limit is {stated:,} MB)"
        self._pid = pid
        self._folder = folder
        self._seconds = seconds
        self._has_replied = has_replied
        self._looked = time.monotonic()
        self.restart()

    def restart(self) -> None:
        """Begin a cell or a test."""
        self.charged = 0.0
        self._started = time.monotonic()
        self._processor: float | None = None
        self._was_asleep = False

    def check(self) -> None:
        now = time.monotonic()
        elapsed = now - self._looked
        if elapsed < TICK:
            return
        self._looked = now
        with suppress(*_GONE):  # the channel is about to report it
            self._charge(elapsed)
            if self._worker.memory_info().rss > self._most_resident:
                raise WorkerLost(self.out_of_memory)
            self._check_quotas()
        if self.charged > self._seconds or now - self._started > _PATIENCE * (self._seconds + 1):
            raise timed_out(self._seconds)

    def finish(self) -> None:
        """End a cell or a test."""
        with suppress(*_GONE):
            self._check_quotas()

    @cached_property
    def _worker(self) -> psutil.Process:
        return psutil.Process(self._pid)

    def _charge(self, elapsed: float) -> None:
        with self._worker.oneshot():
            processor = sum(self._worker.cpu_times()[:2])
            asleep = self._worker.status() not in _AWAKE
        threads = self._threads()
        used = 0.0 if self._processor is None else processor - self._processor
        self._processor = processor
        asleep |= sys.platform == "darwin" and not used  # there, every process is called running
        # With threads, the main one sleeps while the others compute.
        asleep = asleep and not (threads > 1 and used) and not self._has_replied()
        self.charged += used
        if asleep:
            self.charged += elapsed if self._was_asleep else TICK
        self._was_asleep = asleep

    def _check_quotas(self) -> None:
        if self._threads() > limits.THREADS:
            raise WorkerLost(f"started more than {limits.THREADS} threads")
        if scratch.is_overfull(self._folder):
            raise WorkerLost(
                f"wrote more than {limits.DISK // limits.MB} MB or {limits.DISK_ENTRIES:,} files"
            )

    def _threads(self) -> int:
        if sys.platform != "linux":
            return int(self._worker.num_threads())
        # A link for each thread's folder, and the two that any folder has. psutil's way is slower.
        return os.stat(f"/proc/{self._pid}/task").st_nlink - 2  # noqa: PTH116

    def heard(self) -> None:
        """The worker has sent a whole message, so it has not slept since the last look."""
        self._was_asleep = False
