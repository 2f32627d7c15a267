"""Timing whole commands, from process start to exit, and printing the figures."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent
# Bytecode is cached for both sides: without it, stock nbgrader looks nearly twice as slow as it is.
ENVIRONMENT = os.environ | {
    "PYTHONDONTWRITEBYTECODE": "",
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float  # of all its processes together, sampled


def seconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def timed(folder, program, *arguments, watch_memory=False, succeeds=True, **variables):
    start, peak = time.perf_counter(), 0
    with (Path(folder) / ".log").open("w+") as log:
        command = subprocess.Popen(
            [BIN / program, *map(str, arguments)],
            cwd=folder,
            env=ENVIRONMENT | variables,
            stdout=log,
            stderr=log,
        )
        while watch_memory and command.poll() is None:
            with suppress(psutil.Error):
                root = psutil.Process(command.pid)
                family = [root, *root.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.2)
        if (command.wait() == 0) != succeeds:
            log.seek(0)
            raise RuntimeError(log.read())
    return Timing(time.perf_counter() - start, peak / 2**20)


def table(heading, *rows):
    print()
    for row in (heading, ["---"] * len(heading), *rows):
        print("|", " | ".join(row), "|", flush=True)
