"""Every mistake on the command line names its cause and the next step."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from autograder.cli import main
from tests.support.courses import hand_in, new_course
from tests.support.notebooks import solved


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = new_course(tmp_path / "course", keep=["ps1"])
    monkeypatch.chdir(course.root)
    return course


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("grade ps9", "no assignment called 'ps9' in source/. The assignments are: ps1"),
        ("grade ps1", "nothing to grade in submitted/<student>/ps1/"),
        ("grade ps1 absent.zip", "'absent.zip' does not exist"),
        ("grade ps1 --jobs 0", "--jobs"),
        ("mark ps1", "bayes-course grade ps1"),
        ("init source", "already exists"),
    ],
)
def test_mistakes(course, command, message):
    outcome = CliRunner().invoke(main, command.split())
    assert outcome.exit_code in (1, 2)
    assert message in outcome.output


def test_outside_a_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "bayes-course init" in CliRunner().invoke(main, ["build"]).output


def test_the_summary_lists_what_to_look_at_as_plain_text(course, monkeypatch):
    hand_in(course, "ada", solved())
    hand_in(course, "ben", {"\x1b[2Jwork.ipynb": b""})
    monkeypatch.chdir(course.source("ps1"))
    output = CliRunner().invoke(main, ["grade", "ps1/"], color=True).output
    assert "1 graded, 1 unreadable" in output
    assert "ben: ?[2Jwork.ipynb is empty." in output
    assert "1 written answer to mark: bayes-course mark ps1" in output


def test_help_loads_no_heavy_library():
    code = "import sys, autograder.cli; print({'numpy', 'nbgrader', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
