"""The fork server: loads the libraries once, confines itself, then forks a worker on request.

It is started by exec with a clean environment, and reads nothing of any submission, so a worker
inherits no answer and no classmate's work.
"""

import ast
import errno
import gc
import importlib
import os
import pkgutil
import random
import resource
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy.random  # NumPy would otherwise load it late, in every worker

from autograder.sandbox import limits, scratch
from autograder.sandbox.import_path import add_helpers
from autograder.sandbox.inside.plain import LIBRARIES, PlainShell
from autograder.sandbox.inside.shell import Shell
from autograder.sandbox.inside.worker import Worker, rehearse
from autograder.sandbox.wire.channel import READY, Channel
from autograder.sandbox.wire.patches import copy_of_builtins
lazy from autograder.sandbox.inside.jupyter import JupyterShell

_CAPS = {
    resource.RLIMIT_CORE: 0,
    resource.RLIMIT_FSIZE: limits.FILE_SIZE,
    resource.RLIMIT_NOFILE: limits.OPEN_FILES,
}


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    # The judge may have gone at any moment, and then there is nothing to say.
    with suppress(ConnectionError, EOFError):
        _serve(control)
    os._exit(0)  # the judge waits for this, and taking the libraries apart is slow


def _serve(control: socket.socket) -> None:
    replies = Channel(control)
    setup = replies.receive()
    folder = Path(setup["scratch"])
    shell = _warm_up(folder, setup["preload"], setup["cells"], setup["jupyter"])
    # macOS ignores a limit on addresses; there the watchdog limits memory.
    caps = _CAPS | (
        {resource.RLIMIT_AS: _size() + limits.MEMORY} if sys.platform == "linux" else {}
    )
    try:
        confine_worker = _confine(setup, folder)
    except Exception as error:
        replies.send(f"{type(error).__name__}: {error}")
        return
    add_helpers("", setup["helpers"])
    replies.send(None)
    gc.freeze()  # or each worker's first collection would copy all of this process's memory

    with suppress(OSError):
        while links := socket.recv_fds(control, 1, 1)[1]:
            worker = os.fork()
            if worker == 0:
                control.close()
                _become_worker(links[0], shell, caps, confine_worker)
            os.close(links[0])
            os.setpgid(worker, worker)
            try:
                replies.send(worker)
                control.recv(1)  # the judge has finished with this worker, or has died
            finally:
                with suppress(OSError):  # macOS refuses to signal a group that has ended
                    os.killpg(worker, signal.SIGKILL)
                _, status = os.waitpid(worker, 0)
            replies.send(os.waitstatus_to_exitcode(status))
    # In case the judge has died. Before Linux 5.19, only the judge can remove a very deep folder.
    with suppress(OSError):
        scratch.empty(folder)


def _warm_up(folder: Path, preload: list[str], cells: list[str], jupyter: bool) -> Shell:
    os.chdir(folder)
    for module in preload:
        with suppress(Exception):  # the cell that imports it will say what is wrong
            pkgutil.resolve_name(module)
    shell: Shell
    if jupyter or LIBRARIES & sys.modules.keys() or not all(map(_is_python, cells)):
        shell = JupyterShell(str(folder))
    else:
        shell = PlainShell()
    for code in cells:
        with suppress(Exception):
            shell.compile(code, False)
    rehearse(shell)
    # Students get a copy of the builtins, so that replacing one breaks only their own code.
    theirs = sys.modules["builtins"] = copy_of_builtins()
    shell.user_ns["__builtins__"] = shell.user_ns["__builtin__"] = theirs
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    os.environ["HOME"] = os.environ["TMPDIR"] = str(folder)
    os.environ["USER"] = "student"
    sys.dont_write_bytecode = True
    threading.stack_size(2 * limits.MB)  # so that the limit on threads comes before that on memory
    numpy.random.seed(0)  # the same draws in every run, so that grading again changes no score
    return shell


def _is_python(code: str) -> bool:
    with suppress(SyntaxError, ValueError):
        return bool(ast.parse(code))
    return False


def _confine(setup: dict[str, Any], folder: Path) -> Callable[[], None]:
    if not setup["confined"]:
        return lambda: None
    system = "macos" if sys.platform == "darwin" else "linux"
    means = importlib.import_module(f"{__package__}.{system}")
    readable, listable = ([Path(path) for path in setup[key]] for key in ("readable", "listable"))
    confine_worker: Callable[[], None] = (
        means.confine_as(setup["user"])
        if setup["user"]
        else means.confine_server(readable, listable, folder)
    )
    return confine_worker


def _size() -> int:
    """This process's addresses, in bytes. Loading psutil for it would make every fork slower."""
    return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()


def _become_worker(
    link: int, shell: Shell, caps: dict[int, int], confine: Callable[[], None]
) -> NoReturn:
    try:
        os.dup2(1, 2)  # until now, errors went to the instructor's terminal
        for limit, most in caps.items():
            _cap(limit, most)
        random.seed(0)  # unlike NumPy's generator, this one takes a new seed at each fork
        confine()
        judge = socket.socket(fileno=link)
        judge.sendall(READY)
        Worker(judge, shell).serve()
    except MemoryError:
        os._exit(errno.ENOMEM)
    finally:
        os._exit(0)


def _cap(limit: int, most: int) -> None:
    """A tighter limit that the command itself runs under cannot be raised, so it stays."""
    _, ceiling = resource.getrlimit(limit)
    most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
    resource.setrlimit(limit, (most, most))


if __name__ == "__main__":
    main()
