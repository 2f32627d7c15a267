"""Runs in the student's browser, in Pyodide, before the notebook's first cell."""

import builtins
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

import sitecustomize
from pyodide.ffi import JsException, to_js
from pyodide_js import loadPackagesFromImports

MAX_WRITES = 4_000  # from one cell; `print` makes two
CUT_OFF = "\nThe rest of this cell's output is not shown.\n"
WRITES_PER_S = 500  # that the page can show and still answer a click
WRITES_PER_FRAME = 50  # so ten frames a second
BACKLOG_S = 1
PROMPT_UPDATES = 500  # to widgets, from one cell
UPDATE_PAUSE_S = 0.02
NO_NUMPY = "NumPy could not be fetched. Check your connection, and run this cell again."


class OutputLimit:
    """An endless loop that shows things would leave the page too busy to answer its Stop button.

    A cell's output is cut off at `MAX_WRITES`. Each `clear_output` begins a new frame, and one
    that follows the last too soon is held back, to be dropped if another follows it.
    """

    def __init__(self, warn: Callable[[str], Any]) -> None:
        self._warn = warn
        self._in_cell = False
        self._writes = self._updates = 0
        self._held: list[Callable[[], Any]] = []
        self._busy_until = 0.0

    def begin_cell(self, *_: Any) -> None:
        self._in_cell = True
        self._writes = self._updates = 0

    def end_cell(self, *_: Any) -> None:
        self._release()
        self._in_cell = False

    def limited(self, send: Callable[..., Any], writes: int = 1) -> Callable[..., None]:
        def within_limit(*arguments: Any, **options: Any) -> None:
            if not self._in_cell:
                send(*arguments, **options)
            elif self._writes < MAX_WRITES:
                cost = writes + sum(len(a) // 200 for a in arguments if isinstance(a, str))
                self._writes += cost
                self._send(partial(self._pay, cost, send, *arguments, **options))
                if self._writes >= MAX_WRITES:
                    self._send(partial(self._warn, CUT_OFF))

        return within_limit

    def in_frames(self, clear: Callable[..., Any]) -> Callable[..., None]:
        def begin_frame(*arguments: Any, **options: Any) -> None:
            self._writes = 0
            self._held = [partial(self._pay, WRITES_PER_FRAME, clear, *arguments, **options)]
            if not self._in_cell or self._page_is_free():
                self._release()

        return begin_frame

    def in_order(self, send: Callable[..., Any]) -> Callable[..., None]:
        """For what cannot be dropped, such as a widget's update. A flood of it is slowed."""

        def after_held(*arguments: Any, **options: Any) -> None:
            self._release()
            self._updates += 1
            if self._in_cell and self._updates > PROMPT_UPDATES:
                time.sleep(UPDATE_PAUSE_S)
            send(*arguments, **options)

        return after_held

    def _send(self, message: Callable[[], Any]) -> None:
        if self._held:
            self._held.append(message)
            if self._page_is_free():
                self._release()
        else:
            message()

    def _page_is_free(self) -> bool:
        return self._busy_until - time.monotonic() < BACKLOG_S

    def _release(self) -> None:
        held, self._held = self._held, []
        for message in held:
            message()

    def _pay(
        self, writes: int, send: Callable[..., Any], /, *arguments: Any, **options: Any
    ) -> None:
        """The more that is sent, the longer the next frame waits."""
        self._busy_until = max(self._busy_until, time.monotonic()) + writes / WRITES_PER_S
        send(*arguments, **options)


class NumpyOnDemand:
    """Python's last resort for an import. NumPy is half as large again as all the rest, and only
    some explorers and checks need it, so it is fetched when one of them asks."""

    def __init__(self, install: Callable[[], None]) -> None:
        self._install = install

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name != "numpy":
            return None
        try:
            self._install()
        except JsException:
            raise ImportError(NO_NUMPY) from None
        PathFinder.invalidate_caches()
        return PathFinder.find_spec(name)


def no_input(prompt: object = "") -> str:
    raise RuntimeError("input() does not work on this site. Write the value in the code.")


def new_bytecode() -> Any:
    return to_js(sitecustomize.new_bytecode())


def guard_set_up(kernel: Any) -> None:
    """After an error, JupyterLite drops the cells that are waiting, and never answers them. So the
    hidden set-up, which is sent as silent, reports its error in a reply that says "ok"."""
    run_cell = kernel.run

    async def run(code: str) -> Any:
        reply = await run_cell(code)
        if reply["status"] == "ok" or not kernel.get_parent()["content"]["silent"]:
            return reply
        # The set-up is packed, so Pyodide could not see what it imports.
        error = sys.last_value
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and len(await loadPackagesFromImports(f"import {missing}")):
            return await run(code)
        return {"status": "ok", "failure": f"{type(error).__name__}: {error}"}

    kernel.run = run


async def start(keep_bytecode: Callable[[], None], install_numpy: Callable[[], None]) -> None:
    # Pyodide fetches a package when a cell imports it, but not when a module does.
    for module in Path().rglob("*.py"):
        await loadPackagesFromImports(module.read_text(errors="replace"))

    sys.meta_path.append(NumpyOnDemand(install_numpy))
    # IPython would import its whole terminal for this one function.
    terminal = sys.modules["IPython.terminal.embed"] = ModuleType("embed")
    vars(terminal)["embed"] = no_input

    from pyodide_kernel import ipython_shell as shell
    from pyodide_kernel.comm import Comm

    shell.Completer.use_jedi = False  # not loaded: it would add seconds to every start
    limit = OutputLimit(sys.stderr.write)
    for stream in (sys.stdout, sys.stderr):
        vars(stream)["write"] = limit.limited(stream.write)
    shell.display_pub.publish = limit.limited(shell.display_pub.publish, writes=10)
    shell.display_pub.clear_output = limit.in_frames(shell.display_pub.clear_output)
    shell.displayhook.finish_displayhook = limit.in_order(shell.displayhook.finish_displayhook)
    Comm.publish_msg = limit.in_order(Comm.publish_msg)
    shell.events.register("pre_run_cell", limit.begin_cell)
    shell.events.register("pre_run_cell", lambda _: setattr(builtins, "input", no_input))
    shell.events.register("post_run_cell", limit.end_cell)
    shell.events.register("post_run_cell", lambda _: keep_bytecode())
    guard_set_up(shell.kernel)
    # Now, while JupyterLite is still loading, and not when the student is waiting for a cell.
    for name in ("piplite", "ipywidgets"):
        import_module(name)
    keep_bytecode()
