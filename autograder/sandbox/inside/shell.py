"""Running notebook cells as Jupyter would, with nothing to wait for and little kept."""

import ast
import builtins
import importlib
import inspect
import io
import sys
from abc import ABC, abstractmethod
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from traceback import walk_tb
from types import CodeType
from typing import Any

from autograder.sandbox import limits
from autograder.sandbox.inside.failed_imports import (
    HANDLER,
    DeferImportErrors,
    missing_module,
    on_failure,
)
from autograder.sandbox.wire.final_value import reduced
from autograder.sandbox.wire.outlines import remember_source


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

    def close(self) -> None:
        pass

    def reconfigure(self, **_: Any) -> None:
        pass


class _ErrorOutput(Printed):
    """Passes its text on, and notes that there was some."""

    def __init__(self, printed: Printed) -> None:
        super().__init__(0)
        self._printed = printed
        self.is_used = False

    def write(self, text: str) -> int:
        self.is_used |= bool(text)
        return self._printed.write(text)


class Shell(ABC):
    def __init__(self, namespace: dict[str, Any]) -> None:
        sys.breakpointhook = ignore
        builtins.input = _refuse_input
        setattr(builtins, HANDLER, on_failure)
        namespace["exit"] = namespace["quit"] = sys.exit
        self.user_ns = namespace
        self.user_ns_hidden = {*namespace, "__builtins__", "__builtin__"}
        self.compile = cache(self._compile)

    def run(self, code: str, is_test: bool = False) -> dict[str, Any]:
        """In a test, a failed import is an error at once: it may be what the test checks."""
        printed = Printed(limits.PRINTED)
        errors = _ErrorOutput(printed)
        value, failure = None, None
        self._close_figures()  # those that a test had drawn would show its inputs
        if is_test:
            importlib.invalidate_caches()  # it may have been lent a module
        with redirect_stdout(printed), redirect_stderr(errors):
            try:
                value = self._execute(code, is_test)
            except BaseException as error:
                failure = self._describe(error, _filename(code))
            wrote_to_stderr = errors.is_used
            pictures = self._take_pictures()
        return {
            "printed": printed.getvalue(),
            "cut": printed.cut,
            "pictures": pictures,
            "error": failure,
            "value": reduced(value),
            "wrote_to_stderr": wrote_to_stderr,
        }

    def _execute(self, code: str, is_test: bool) -> Any:
        """The cell's final value, which is also printed as Jupyter would show it."""
        value = None
        for part in self.compile(code, is_test):
            value = eval(part, self.user_ns)
            if part.co_flags & inspect.CO_COROUTINE:
                value = self._awaited(value)
        if value is not None:
            self.user_ns["_"] = value
            print(repr(value))
        return value

    def _compile(self, code: str, is_test: bool) -> list[CodeType]:
        """The cell's statements and, if it ends in one, the expression that Jupyter would show."""
        filename, flags = _filename(code), ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        remember_source(filename, code)
        try:
            # Most cells are plain Python, and IPython's rewriting costs more than running them.
            tree = ast.parse(code)
        except SyntaxError:
            tree = ast.parse(self._as_python(code))
        if "import" in code and not is_test:
            tree = DeferImportErrors().visit(tree)
        shown = []
        is_silenced = code.rstrip().endswith(";")
        if tree.body and isinstance(last := tree.body[-1], ast.Expr) and not is_silenced:
            tree.body.pop()
            shown = [compile(ast.Expression(last.value), filename, "eval", flags)]
        return [compile(tree, filename, "exec", flags), *shown]

    def _describe(self, error: BaseException, filename: str) -> list[Any]:
        """Its nearest built-in class, its message, the cell's line, and a missing module."""
        kind = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
        if isinstance(error, SyntaxError):
            return [kind.__name__, str(error.msg), error.lineno or 0, ""]
        lines = [n for at, n in walk_tb(error.__traceback__) if at.f_code.co_filename == filename]
        return [kind.__name__, str(error)[:500], lines[0] if lines else 0, missing_module(error)]

    @abstractmethod
    def _as_python(self, code: str) -> str:
        """The cell with its magics rewritten."""

    @abstractmethod
    def _awaited(self, coroutine: Any) -> Any: ...

    @abstractmethod
    def _take_pictures(self) -> list[str]:
        """The open figures, which it closes, as PNG in base64."""

    @abstractmethod
    def _close_figures(self) -> None: ...


def _filename(code: str) -> str:
    return f"<cell {hash(code) % 2**32:x}>"


def ignore(*_: Any, **__: Any) -> None:
    pass


def _refuse_input(prompt: object = "") -> str:
    raise EOFError("nobody can answer input() during grading")
