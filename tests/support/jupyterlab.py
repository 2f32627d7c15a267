"""A real JupyterLab server, and a notebook open in it, for browser tests and benchmarks."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import nbformat
from playwright.sync_api import Page

PATIENCE_S = 90
_LINK = re.compile(r"(http://(?:localhost|127\.0\.0\.1):\d+/(?:\S*token=\S+|(?=\nCtrl-C)))\s")

# Windowing takes cells that are out of view out of the page, where no test could find them.
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}


def find_chromium():
    names = ("chromium", "chromium-browser", "chromium-headless-shell")
    return next(filter(None, map(shutil.which, names)), None)


@dataclass
class OpenNotebook:
    page: Page

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run_cell(self, index):
        self.page.evaluate(
            "index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", index
        )
        self.command("notebook:run-cell")

    def use_theme(self, theme):
        """Switch to the "Light" or the "Dark" theme."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.wait_for_selector(f"[data-jp-theme-name='JupyterLab {theme}']", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def shut_down(self):
        self.page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")


@dataclass
class JupyterLab:
    root: Path
    url: str
    token: str

    def write(self, name, *sources):
        """Save a notebook of code cells in the server's folder."""
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.root / name)

    def open(self, page, name):
        """Open a notebook under `root`, and wait until its kernel is ready."""
        page.set_default_timeout(PATIENCE_S * 1000)
        workspace = secrets.token_hex(4)
        page.goto(f"{self.url}lab/workspaces/{workspace}/tree/{name}?token={self.token}")
        page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget
                ?.sessionContext?.session?.kernel?.status === 'idle'"""
        )
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        page.evaluate("() => jupyterapp.shell.collapseLeft()")
        return OpenNotebook(page)


@contextmanager
def serve(root):
    """Run JupyterLab on a free loopback port, with none of the user's settings or trust."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        for plugin, values in SETTINGS.items():
            path = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(values))
        token = secrets.token_hex(16)
        environment = os.environ | {
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "IPYTHONDIR": str(home / "ipython"),
            "JUPYTER_TOKEN": token,
        }
        options = [
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
            "--ServerApp.ip=127.0.0.1",
            "--ServerApp.port=0",
            "--LabApp.extension_manager=readonly",
        ]
        log = home / "server.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                cwd=root,
                env=environment,
                stdout=output,
                stderr=output,
            )
        try:
            yield JupyterLab(Path(root), urljoin(working_link(server, log), "/"), token)
        finally:
            server.terminate()
            server.wait(PATIENCE_S)


def working_link(server, log):
    """The link in a server's log. Jupyter prints it a little before it listens there."""
    deadline = time.monotonic() + PATIENCE_S
    while server.poll() is None and time.monotonic() < deadline:
        if found := _LINK.search(log.read_text()):
            link = urlsplit(found[1])
            with suppress(ConnectionError), socket.create_connection((link.hostname, link.port)):
                return found[1]
        time.sleep(0.1)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
