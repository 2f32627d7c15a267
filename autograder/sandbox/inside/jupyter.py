"""Magics, plots and widgets. Only a notebook that uses them pays for loading them."""

import io
from base64 import b64encode
from contextlib import suppress
from typing import Any

import ipywidgets
import matplotlib
import matplotlib.pyplot as plt
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.sandbox import limits
from autograder.sandbox.inside.failed_imports import DeferImportErrors
from autograder.sandbox.inside.shell import Shell, ignore

# `%timeit` defines nothing, so its many runs would only use up the time limit.
_IGNORED_MAGICS = {
    "line": "matplotlib pip conda mamba micromamba uv load_ext reload_ext config "
    "pinfo pinfo2 debug timeit",
    "cell": "bash sh script timeit",
}


class JupyterShell(Shell):
    """Shell commands, installs, extensions and widgets do nothing here, so they cost no points."""

    def __init__(self, folder: str) -> None:
        config = Config(
            {
                "HistoryManager": {"enabled": False},
                "DisplayFormatter": {"active_types": ["text/plain"]},
            }
        )
        self._ipython = ipython = _IPython.instance(config=config, ipython_dir=folder)
        for kind, names in _IGNORED_MAGICS.items():
            ipython.magics_manager.magics[kind].update(dict.fromkeys(names.split(), ignore))
        ipython.ast_transformers.append(DeferImportErrors())  # for `%%time` and `%run`
        # Or a test that patches the built-in one would pass only without IPython.
        ipython.user_ns.pop("open", None)
        # `interact` would draw at once, which is slow and decides nothing.
        ipywidgets.interactive.update = ignore
        ipywidgets.interactive_output = lambda function, controls: ipywidgets.Output()
        plt.show = matplotlib.use = ignore
        # matplotlib loads its backend, fonts and much else when it first draws.
        plt.plot([0, 1], label="warm")
        plt.legend()
        self._take_pictures()
        super().__init__(ipython.user_ns)

    def _as_python(self, code: str) -> str:
        return str(self._ipython.transform_cell(code))

    def _awaited(self, coroutine: Any) -> Any:
        return self._ipython.loop_runner(coroutine)

    def _take_pictures(self) -> list[str]:
        pictures = []
        for number in plt.get_fignums()[: limits.PICTURES]:
            # A figure that cannot be drawn is no reason to lose the cell's other work.
            with suppress(Exception):
                png = io.BytesIO()
                plt.figure(number).savefig(png, format="png", dpi=72)
                if png.tell() < limits.MB:
                    pictures.append(b64encode(png.getvalue()).decode())
        self._close_figures()
        return pictures

    def _close_figures(self) -> None:
        if plt.get_fignums():
            plt.close("all")


class _IPython(InteractiveShell):
    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        with suppress(UsageError):  # it belongs to a kernel or an extension that is not here
            # `%time x = 1` binds `x` in the frame at this depth, and this method adds a frame.
            return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def system(self, command: str) -> None:
        print("(Shell commands are skipped during grading.)")

    def getoutput(self, *_: Any, **__: Any) -> list[str]:
        return []
