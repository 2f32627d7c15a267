"""One run of a notebook: a worker for its cells, and a fresh namespace for its tests."""

import os
import random
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Self

import numpy as np

from autograder.execution.containment import quietly, time_limit
from autograder.execution.workspace import Workspace
from autograder.sandbox.outside.bridge import Bridge
from autograder.sandbox.outside.connection import CellRun, Connection
from autograder.sandbox.outside.launcher import Launcher
from autograder.sandbox.outside.watchdog import WorkerLost
from autograder.sandbox.wire.patches import Patches, copy_of_builtins


class WorkerSession:
    def __init__(
        self,
        launcher: Launcher,
        workspace: Workspace,
        seconds: float,
        own_files: Mapping[Path, bytes],
    ) -> None:
        self.workspace = workspace
        self.seconds = seconds
        self._launcher = launcher
        self._own_files = own_files
        self.has_own_modules = any(
            name.suffix == ".py" for name in own_files
        )  # set-up may run them
        self._to_replay: list[tuple[str, bool]] = []  # the cells that ended no worker
        self._bridge: Bridge | None = None
        self.has_dropped_cell = False  # one that ran at first did not survive a replay
        self.patches = Patches()
        # As in a notebook, so that a test can `patch("__main__.f")` or `patch("builtins.sum")`.
        self._modules = {"__main__": ModuleType("__main__"), "builtins": copy_of_builtins()}
        self.namespace = vars(self._modules["__main__"])
        self.namespace["__builtins__"] = self._modules["builtins"]

    def __enter__(self) -> Self:
        self._real_modules = {name: sys.modules[name] for name in self._modules}
        sys.modules.update(self._modules)
        # Every student gets the same draws in a test, and not the ones that a worker gets.
        random.seed(1)
        np.random.seed(1)
        return self

    def __exit__(self, *_: object) -> None:
        # A test that failed half-way has not tidied up, and the next student must not pay for it.
        self.patches.undo()
        sys.modules.update(self._real_modules)
        os.chdir(self._launcher.folder)
        if self._bridge:
            self._bridge.connection.close()

    def bridge(self) -> Bridge:
        """The way to a live worker. If the last was lost, a new one first replays the cells."""
        while self._bridge is None or self._bridge.connection.lost:
            self.workspace.reset(self._own_files)
            connection = Connection(self._launcher, self.seconds)
            self._bridge = Bridge(
                connection, self.namespace, self.patches, self.workspace.hand_over
            )
            for place, cell in enumerate(self._to_replay):
                if self._bridge.run_cell(*cell).lost:
                    del self._to_replay[place]
                    self.has_dropped_cell = True
                    break
        return self._bridge

    def run_in_judge(self, code: CodeType) -> bool:
        """Whether a statement of the instructor's ran to its end in the tests' namespace."""
        connection = self.bridge().connection
        with suppress(Exception, SystemExit, WorkerLost), quietly():
            with time_limit(self.seconds, connection):
                exec(code, self.namespace)
            return True
        return False

    def replace_worker(self) -> None:
        """Undo what the tests have done to the worker."""
        self.patches.undo()
        with suppress(WorkerLost):
            self.bridge().connection.lose("was replaced")

    def run(self, code: str, is_test: bool = False) -> CellRun:
        run = self._run_once(self.bridge(), code, is_test)
        if not run.lost:
            self._to_replay.append((code, is_test))
        return run

    def _run_once(self, bridge: Bridge, code: str, is_test: bool) -> CellRun:
        if not bridge.has_callbacks:
            return bridge.run_cell(code, is_test)
        run = CellRun()
        with suppress(WorkerLost), quietly(), time_limit(self.seconds, bridge.connection):
            run = bridge.run_cell(code, is_test)
        return CellRun(lost=bridge.connection.lost) if bridge.connection.lost else run
