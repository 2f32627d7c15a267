"""One notebook's run: a worker for its cells, and a fresh namespace for its tests."""

import random
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Self

import numpy as np

from autograder.grading.judging.workspace import Workspace
from autograder.sandbox.bridge import Bridge
from autograder.sandbox.connection import CellRun, Connection
from autograder.sandbox.launcher import Launcher


class Session:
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
        self._survived: list[str] = []
        self._bridge: Bridge | None = None
        # As in a notebook, so that `patch("__main__.f")` works in a test.
        self._main = ModuleType("__main__")
        self.namespace = vars(self._main)

    def __enter__(self) -> Self:
        self._real_main, sys.modules["__main__"] = sys.modules["__main__"], self._main
        # Every student gets the same draws in a test, and not the ones that a worker gets.
        random.seed(1)
        np.random.seed(1)
        return self

    def __exit__(self, *_: object) -> None:
        sys.modules["__main__"] = self._real_main
        if self._bridge:
            self._bridge.connection.close()

    def bridge(self) -> Bridge:
        """The way to a live worker. A new one first replays the cells that did no harm."""
        while self._bridge is None or self._bridge.connection.lost:
            self.workspace.reset(self._own_files)
            connection = Connection(self._launcher, self.seconds)
            self._bridge = Bridge(connection, self.namespace)
            for place, code in enumerate(self._survived):
                if connection.run_cell(code).lost:
                    del self._survived[place]
                    break
        return self._bridge

    def run(self, code: str) -> CellRun:
        run = self.bridge().connection.run_cell(code)
        if not run.lost:
            self._survived.append(code)
        return run
