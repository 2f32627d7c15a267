"""Starting the judge's fork servers, and asking them for workers."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from autograder.common.errors import CourseError
from autograder.sandbox import scratch
from autograder.sandbox.environment import GRADING_ENVIRONMENT, INHERITED
from autograder.sandbox.outside.file_modes import relies_on_modes, worker_user
from autograder.sandbox.outside.readable import worker_access
from autograder.sandbox.wire.channel import NEEDS_JUPYTER, READY, Channel

_SERVER = "autograder.sandbox.inside.server"
_STARTS, _START_SECONDS = 3, 60


class GraderFault(CourseError):
    """Grading failed before any of the student's code had run, so no score may come of it."""


def cannot_confine(reason: str) -> CourseError:
    return CourseError(
        f"Student code cannot be confined on this machine ({reason}).\n"
        "Grading needs macOS, or Linux with libseccomp installed and either Landlock (5.13 or "
        "later) or root's rights. To run student code with your own rights instead, add "
        "--unconfined."
    )


class Launcher:
    """Starts workers one at a time, all in the same scratch folder."""

    def __init__(
        self,
        private: Sequence[Path],
        preload: Sequence[str],
        cells: Sequence[str],
        confined: bool,
        helpers: Collection[str] = (),
        memory: int | None = None,
    ) -> None:
        """Workers start with the `preload` modules imported, and the released `cells` compiled.

        `helpers` names the modules that are supplied beside the notebook. `memory` is the most
        that a worker may hold, on a machine with too little for the usual limit.
        """
        self.memory = memory
        self.user = worker_user() if confined and relies_on_modes() else None
        self.folder = Path(tempfile.mkdtemp(prefix="bayes-course-")).resolve()
        self._shelf: Path | None = None
        access = worker_access(private)
        self._setup = {
            "scratch": str(self.folder),
            "preload": preload,
            "cells": cells,
            "helpers": sorted(helpers),
            "confined": confined,
            "user": self.user,
            "readable": list(map(str, access.readable)),
            "listable": list(map(str, access.listable)),
        }
        self._server = self._plain = _Server(self._setup | {"jupyter": False})
        self._jupyter: _Server | None = None
        self._lacked_jupyter = False

    def attempt[T](self, work: Callable[[], T], for_all: bool = False) -> T:
        """Do `work`, and if a worker asks for Jupyter's libraries, do it again with them.

        With `for_all`, all later work then has them from the start.
        """
        usual, self._lacked_jupyter = self._server, False
        try:
            result = work()
            if not self._lacked_jupyter:
                return result
        except Exception:
            if not self._lacked_jupyter:
                raise
        self.load_jupyter()
        try:
            return work()
        finally:
            self._server = self._server if for_all else usual

    def load_jupyter(self) -> None:
        if self._jupyter is None:
            scratch.empty(self.folder)  # it starts there, and is not confined until it is ready
            self._jupyter = _Server(self._setup | {"jupyter": True})
            self._jupyter.wait_until_ready()
        self._server, self._lacked_jupyter = self._jupyter, False

    def start_worker(self) -> tuple[int, socket.socket]:
        if self._lacked_jupyter:
            raise RuntimeError("This work needs Jupyter's libraries.")  # which `attempt` loads
        for _ in range(_STARTS):
            pid, link = self._server.start_worker()
            link.settimeout(_START_SECONDS)
            with suppress(OSError):
                if link.recv(len(READY)) == READY:
                    return pid, link
            self._server.stop_worker()
            link.close()
        raise GraderFault("A worker ended before it had run any code.")

    def shelf(self) -> Path:
        """A folder for the judge's own files, which workers cannot read."""
        self._shelf = self._shelf or Path(tempfile.mkdtemp("-shelf", dir=self.folder.parent))
        return self._shelf

    def share_files(self) -> None:
        """Let a worker that is another user read and change what the judge has put there."""
        if self.user:
            scratch.give_to(self.user, self.folder)

    def stop_worker(self) -> int:
        """End the worker, and return its exit code: negative for the signal that killed it."""
        code = self._server.stop_worker()
        self._lacked_jupyter = code == NEEDS_JUPYTER and self._server is self._plain
        return code

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for server in filter(None, (self._plain, self._jupyter)):
            server.close()
        scratch.empty(self.folder)
        self.folder.rmdir()
        if self._shelf:
            scratch.remove(self._shelf)


class _Server:
    def __init__(self, setup: dict[str, Any]) -> None:
        self._control, theirs = socket.socketpair()
        self._replies = Channel(self._control)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", _SERVER, str(theirs.fileno())],
                env=GRADING_ENVIRONMENT
                | {key: os.environ[key] for key in INHERITED if key in os.environ},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._replies.send(setup)
        self._is_ready = False

    def wait_until_ready(self) -> None:
        if not self._is_ready and (reason := self._reply()):
            raise cannot_confine(reason)
        self._is_ready = True

    def start_worker(self) -> tuple[int, socket.socket]:
        self.wait_until_ready()
        ours, theirs = socket.socketpair()
        # Open until the server has it: macOS discards a socket that only a message refers to.
        with theirs:
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
            return self._reply(), ours

    def stop_worker(self) -> int:
        self._control.send(b"-")
        return int(self._reply())

    def close(self) -> None:
        self._control.close()
        self._process.wait()

    def _reply(self) -> Any:
        try:
            return self._replies.receive()
        except EOFError, ConnectionError:
            raise CourseError(
                "The process that starts workers has stopped. Run the command again to finish."
            ) from None
