"""The judge's line to one worker. Any misbehaviour of the worker ends it, as `WorkerLost`."""

import builtins
import errno
import select
import signal
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

from autograder.common.words import without_surrogates
from autograder.sandbox import limits
from autograder.sandbox.outside.launcher import Launcher
from autograder.sandbox.outside.watchdog import TICK, Watchdog, WorkerLost
from autograder.sandbox.wire.channel import Channel, TooLarge
from autograder.sandbox.wire.final_value import Final, reduced

_TOO_LARGE = f"made a value larger than {limits.MESSAGE // limits.MB} MB"

_EXITED, _CRASHED, _INTERFERED = "made Python exit", "crashed Python", "interfered with the grader"
OnCallback = Callable[[Any, Any], Any]


@dataclass(frozen=True)
class CellError:
    kind: str  # the name of a built-in exception
    message: str
    line: int
    module: str = ""  # the module whose absence caused it


@dataclass(frozen=True)
class CellRun:
    printed: str = ""
    cut: bool = False
    pictures: tuple[str, ...] = ()  # PNG, in base64
    error: CellError | None = None
    lost: str = ""  # why the worker did not survive this cell
    value: Final = None
    wrote_to_stderr: bool = False


def is_limit(lost: str) -> bool:
    """Whether a worker was lost to a rule of the grader's, and not to its own code alone."""
    return bool(lost) and not lost.startswith((_EXITED, _CRASHED, _INTERFERED))


class Connection:
    def __init__(self, launcher: Launcher, seconds: float) -> None:
        self._launcher = launcher
        pid, self._link = launcher.start_worker()
        self._link.settimeout(TICK)
        self.watchdog = Watchdog(pid, launcher.folder, seconds, launcher.memory, self._has_replied)
        self._channel = Channel(self._link, self.watchdog.check)
        self.lost = ""
        self.is_waiting = False
        self._exit_code: int | None = None

    def run_cell(self, code: str, is_test: bool, on_callback: OnCallback) -> CellRun:
        self.watchdog.restart()
        try:
            reply = self.ask("run", code, is_test, on_callback=on_callback)
            with self.distrusting():
                run = CellRun(
                    _text(reply["printed"], limits.PRINTED),
                    bool(reply["cut"]),
                    tuple(map(_png, reply["pictures"][: limits.PICTURES])),
                    None if reply["error"] is None else _cell_error(*reply["error"]),
                    value=reduced(reply["value"]),
                    wrote_to_stderr=bool(reply["wrote_to_stderr"]),
                )
            self.settle(run.error.kind if run.error else "")
        except WorkerLost as lost:
            return CellRun(lost=str(lost))
        return run

    def settle(self, error_kind: str) -> None:
        """End a worker that has used up a resource, so that the cell to blame is the one to pay."""
        if error_kind == "MemoryError":
            self.lose(self.watchdog.out_of_memory)
        with self.distrusting():
            self.watchdog.finish()

    def ask(self, *request: Any, on_callback: OnCallback | None = None) -> Any:
        """Send a request, and serve the worker's callbacks until its reply comes."""
        if self.lost:
            raise WorkerLost(self.lost)
        while True:
            message = self._exchange(request)
            self.watchdog.heard()
            match message:
                case ["reply", reply]:
                    return reply
                case ["too large"]:
                    self.lose(_TOO_LARGE)
                case ["callback", number, arguments] if on_callback:
                    request = ("return", *on_callback(number, arguments))
                case _:
                    self._interfered()

    @contextmanager
    def distrusting(self) -> Iterator[None]:
        """Whatever goes wrong while reading what the worker sent is the worker's doing."""
        try:
            yield
        except WorkerLost as lost:
            self.lose(str(lost))
        except EOFError, ConnectionError:
            self._died()
        except TooLarge:
            self.lose(_TOO_LARGE)
        except Exception:
            self._interfered()

    def lose(self, reason: str) -> NoReturn:
        self.lost = self.lost or reason
        self.close()
        raise WorkerLost(self.lost) from None

    def close(self) -> int:
        if self._exit_code is None:
            self._exit_code = self._launcher.stop_worker()
            self._link.close()
        return self._exit_code

    def _exchange(self, request: Any) -> Any:
        self.is_waiting = True
        try:
            self._send(request)
            with self.distrusting():
                return self._channel.receive()
        except ConnectionError:
            self._died()
        finally:
            self.is_waiting = False

    def _send(self, request: Any) -> None:
        self._launcher.share_files()
        try:
            self._channel.send(request)
        except (WorkerLost, TooLarge) as problem:
            self.lose(str(problem))

    def _died(self) -> NoReturn:
        killer = -self.close()
        if killer == signal.SIGKILL:  # as the system does when it is short of memory
            self.lose("was ended by the system")
        if killer == -errno.ENOMEM:
            self.lose(self.watchdog.out_of_memory)
        if killer in (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGILL, signal.SIGFPE):
            self.lose(f"{_CRASHED} ({signal.strsignal(killer)})")
        self.lose(_EXITED)

    def _interfered(self) -> NoReturn:
        self.lose(_INTERFERED)

    def _has_replied(self) -> bool:
        return bool(select.select([self._link], [], [], 0)[0])


def _text(value: str, length: int) -> str:
    return without_surrogates(value[:length])


def _png(content: str) -> str:
    png = b64decode(content[: 2 * limits.MB])
    if not png.startswith(b"\x89PNG"):
        raise ValueError("not a picture")
    return b64encode(png).decode()


def _cell_error(kind: str, message: str, line: int, module: str) -> CellError:
    if not issubclass(getattr(builtins, kind), BaseException):
        raise ValueError("not an exception")
    return CellError(kind, _text(message, 500), max(0, min(int(line), 10**6)), module_name(module))


def module_name(text: str) -> str:
    """The worker's word for a missing module. Only a name may reach a message or a command."""
    is_name = all(part.isidentifier() for part in text.split("."))
    return text if is_name and len(text) <= limits.MODULE_NAME else ""
