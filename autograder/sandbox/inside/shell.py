"""Running notebook cells as Jupyter would, with nothing to wait for and little kept."""

import ast
import builtins
import inspect
import io
import sys
from base64 import b64encode
from contextlib import redirect_stderr, redirect_stdout, suppress
from traceback import walk_tb
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.sandbox import limits

_CELL = "<cell>"
# `%timeit` defines nothing, so its many runs would only use up the time limit.
_IGNORED_MAGICS = {
    "line": "matplotlib pip conda mamba micromamba uv load_ext reload_ext autoreload config "
    "pinfo pinfo2 debug timeit",
    "cell": "bash sh script timeit",
}


class Printed(io.StringIO):
    """Keeps the start of what is written to it."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self._room = limit
        self.cut = False

    def write(self, text: str) -> int:
        self.cut |= len(text) > self._room
        self._room -= super().write(text[: self._room])
        return len(text)


class Shell(InteractiveShell):
    """Shell commands, installs and widgets do nothing here, so they cost no points."""

    @classmethod
    def start(cls, folder: str) -> "Shell":
        config = Config(
            {
                "HistoryManager": {"enabled": False},
                "DisplayFormatter": {"active_types": ["text/plain"]},
            }
        )
        shell: Shell = cls.instance(config=config, ipython_dir=folder)
        for kind, names in _IGNORED_MAGICS.items():
            shell.magics_manager.magics[kind].update(dict.fromkeys(names.split(), _ignore))
        # `interact` would draw at once, which is slow and decides nothing.
        ipywidgets.interactive.update = _ignore
        ipywidgets.interactive_output = lambda function, controls: ipywidgets.Output()
        plt.show = _ignore
        builtins.input = _refuse_input
        shell.user_ns["exit"] = shell.user_ns["quit"] = sys.exit
        return shell

    def system(self, command: str) -> None:
        print("(Shell commands are skipped during grading.)")

    def getoutput(self, *_: Any, **__: Any) -> list[str]:
        return []

    def run(self, code: str) -> dict[str, Any]:
        printed = Printed(limits.PRINTED)
        failure = None
        with redirect_stdout(printed), redirect_stderr(printed):
            try:
                self._execute(code)
            except BaseException as error:
                failure = _describe(error)
            pictures = _take_pictures()
        return {
            "printed": printed.getvalue(),
            "cut": printed.cut,
            "pictures": pictures,
            "error": failure,
        }

    def _execute(self, code: str) -> None:
        try:
            # Most cells are plain Python, and IPython's rewriting costs more than running them.
            tree = ast.parse(code, _CELL)
        except SyntaxError:
            tree = ast.parse(self.transform_cell(code), _CELL)
        last = tree.body[-1] if tree.body else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        self._evaluate(tree, "exec")
        if isinstance(last, ast.Expr):
            value = self._evaluate(ast.Expression(last.value), "eval")
            if value is not None:
                self.user_ns["_"] = value
                print(repr(value))

    def _evaluate(self, tree: Any, mode: str) -> Any:
        code = compile(tree, _CELL, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        value = eval(code, self.user_ns)
        return self.loop_runner(value) if code.co_flags & inspect.CO_COROUTINE else value


def _ignore(*_: Any, **__: Any) -> None:
    pass


def _refuse_input(prompt: object = "") -> str:
    raise EOFError("nobody can answer input() during grading")


def _describe(error: BaseException) -> list[Any]:
    """The nearest built-in class of the error, its message, and the cell's line that raised it."""
    kind = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
    if isinstance(error, SyntaxError):
        return [kind.__name__, str(error.msg), error.lineno or 0]
    lines = [line for at, line in walk_tb(error.__traceback__) if at.f_code.co_filename == _CELL]
    return [kind.__name__, str(error)[:500], lines[0] if lines else 0]


def _take_pictures() -> list[str]:
    pictures = []
    for number in plt.get_fignums()[: limits.PICTURES]:
        # A figure that cannot be drawn is no reason to lose the cell's other work.
        with suppress(Exception):
            png = io.BytesIO()
            plt.figure(number).savefig(png, format="png", dpi=72)
            if png.tell() < limits.MB:
                pictures.append(b64encode(png.getvalue()).decode())
    if plt.get_fignums():
        plt.close("all")
    return pictures
