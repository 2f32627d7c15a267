"""Runs every `bayes-course` command that the README and docs/ show, as it is written there."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from autograder.cli import main
from autograder.model.course import Course
from tests.support.courses import FULL, grades
from tests.support.jupyterlab import PATIENCE_S, working_link
from tests.support.notebooks import ROOT, Notebook, answer, hidden, solved
from tests.support.platforms import ADA, TOM, ZOE, Handin, read_grades, write_download, write_sheet

_SHOWN = re.compile(r"^bayes-course ([^#\n]+)|`bayes-course ([^`]+)`", re.MULTILINE)


def shown_commands():
    """Each once, in the order of a term. A verb without its arguments is only being named."""
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    found = (match for page in pages for match in _SHOWN.findall(page.read_text("utf-8")))
    commands = dict.fromkeys(tuple(shlex.split(block or inline)) for block, inline in found)
    named = {
        (verb,) for verb, each in main.commands.items() if any(p.required for p in each.params)
    }
    verbs = [*main.commands, "--help"]
    # test_canvas_*.py and test_shared_marking.py run those that involve another machine.
    offline = (c for c in commands if not {"--canvas", "--url"} & set(c))
    return sorted((c for c in offline if c not in named), key=lambda c: verbs.index(c[0]))


COMMANDS = shown_commands()


class Shell:
    def __init__(self, folder):
        self.folder, home = folder, folder / ".jupyter"
        home.mkdir()
        (home / "jupyter_server_config.py").write_text("c.ServerApp.allow_root = True")
        jupyter = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
        self.environment = os.environ | dict.fromkeys(jupyter, str(home)) | {"BROWSER": "true"}
        self.log = home / "output"

    def start(self, arguments):
        with self.log.open("w") as output:
            command = [Path(sys.executable).with_name("bayes-course"), *arguments]
            return subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stdout=output, stderr=output
            )

    def run(self, arguments):
        assert self.start(arguments).wait(PATIENCE_S * 3) == 0, self.log.read_text()
        return self.log.read_text()

    def fetch(self, arguments):
        """Start a server, read the page whose link it prints, and stop it."""
        server = self.start(arguments)
        try:
            opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            with opener.open(working_link(server, self.log), timeout=PATIENCE_S) as page:
                return page.url, page.read().decode()
        finally:
            server.terminate()
            server.wait(PATIENCE_S)


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """In the course that the docs' `init` makes, with the files that their other commands name."""
    (clone := tmp_path_factory.mktemp("term") / "clone").mkdir()
    shell = Shell(clone)
    init = next(command for command in COMMANDS if command[0] == "init")
    shell.run(init)
    shell.folder = root = (clone / init[1]).resolve()
    for unset in Course(root).assignments()[1:]:
        shutil.rmtree(root / "source" / unset)

    work = bytes(solved(ids_explain=""))  # so that no mark is awaited
    first, second = (Handin(student, {"ps1.ipynb": work}) for student in (TOM, ZOE))
    write_download(root / "download.zip", "canvas", [first])
    write_download(root / "second-download.zip", "canvas", [first, second])
    for sheet in "sheet.csv", "second-sheet.csv":
        write_sheet(root / sheet, "canvas", [ADA, TOM, ZOE])
    (root / "aquill.ipynb").write_bytes(work)
    Notebook.of(answer("x", "x = 1"), hidden("t", "assert x")).save(root / "source/hw/hw.ipynb")
    shutil.copytree(root / "source/ps1", root / "source/ps1-makeup")
    return shell


def test_the_docs_show_every_verb():
    assert {command[0] for command in COMMANDS} >= set(main.commands)


def test_each_command_does_what_the_docs_say(shell):
    course = Course(shell.folder)
    for command in COMMANDS:
        if command[0] == "lab":
            url, page = shell.fetch(command)
            assert "01_bayes_theorem.ipynb" in url
            assert "<title>JupyterLab" in page
        elif command[0] == "mark":
            assert "<title>Marking: Problem set 1" in shell.fetch(command)[1]
        elif "--preview" in command:
            assert "Problem set 1" in shell.fetch(command)[1]
        elif command[0] != "init":
            assert "Traceback" not in shell.run(command)

    assert len(grades(Course(course.root / "demo"))) == 40
    assert "ps1/ps1.ipynb" in zipfile.ZipFile(course.root / "release/students.zip").namelist()
    assert [float(row["score"]) for row in grades(course).values()] == [FULL] * 3
    assert float(grades(course, "ps1-makeup")["aquill"]["score"]) == FULL
    assert set(read_grades(course.root / "upload.csv", "canvas").values()) == {f"{FULL}.00"}
    assert len(zipfile.ZipFile(course.root / "upload-feedback.zip").namelist()) == 3
