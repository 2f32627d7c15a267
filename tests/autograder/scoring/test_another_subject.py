"""An instructor sets exercises on expected value, with only the wheel and their course folder."""

import ast
import os
import re
import subprocess
import textwrap
from html import unescape

from autograder.model.course import Course
from tests.support.courses import grades, hand_in
from tests.support.notebooks import ROOT, Notebook, answer, cell, tagged

GUIDE = (ROOT / "docs" / "writing-exercises.md").read_text(encoding="utf-8")
SECTION = GUIDE.split("\n## Another subject\n")[1].split("\n## ")[0]
PROMPT, SETUP, OWN_ID, SOLUTION, REFERENCE, TEST = re.findall(r"(?s)```\w+\n(.*?)\n```", SECTION)


def cells_of_the_example(course):
    """The two cells that the example in a new course's `reference/` describes."""
    text = ast.get_docstring(ast.parse((course.reference / "example.py").read_text()))
    setup, test = map(textwrap.dedent, re.findall(r":\n\n((?:    .*\n?|\n)+)", text))
    return tagged("game", setup), answer("fair", "gain = 1"), tagged("test_game", test, points=2)


def test_a_new_set_with_its_own_reference_method_and_numbers_is_graded(wheel_venv, tmp_path):
    def python(*arguments, cwd):
        environment = {"HOME": str(tmp_path), "PATH": os.defpath}
        command = [wheel_venv / "bin/python", *arguments]
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    course = Course(tmp_path / "course")
    python("-m", "autograder", "init", course.root, cwd=tmp_path)
    (course.reference / "raffle.py").write_text(REFERENCE)
    Notebook.of(
        cell(PROMPT, "markdown"),
        tagged("raffle", SETUP),
        tagged("id", OWN_ID, solution=True),
        answer("work", SOLUTION),
        tagged("test_raffle", TEST, points=6),  # twice what its steps add up to
        cell("## A game", "markdown"),
        *cells_of_the_example(course),
    ).save(course.source("hw") / "hw.ipynb")
    python("-m", "autograder", "build", "hw", cwd=course.root)

    def own_id(name):
        return OWN_ID.replace("Christiaan Huygens", name)

    shown = python("-c", f"{SETUP}\n{own_id('ada')}", cwd=tmp_path)
    chance, prize, stake = map(float, re.findall(r"= ([\d.]+)", shown))
    adas_figures = f"winnings = {chance * prize}\ngain = {chance * prize - stake}"
    no_stake = "winnings = gain = chance * prize"
    students = {
        "ada": (adas_figures, "gain = 1"),
        "copier": (adas_figures, ""),
        "no-stake": (no_stake, "gain = 4"),
        "follows": ("winnings = prize\ngain = winnings - stake", "gain = '100%'"),
    }
    for name, (work, fair) in students.items():
        notebook = Notebook.read(course.release("hw") / "hw.ipynb")
        hand_in(course, name, notebook.fill(id=own_id(name), work=work, fair=fair), "hw")
    python("-m", "autograder", "grade", "hw", "--jobs", "1", cwd=course.root)

    rows = grades(course, "hw")
    scores = {name: (row["test_raffle"], row["test_game"]) for name, row in rows.items()}
    assert scores == {
        "ada": ("6", "2"),
        "copier": ("0", "0"),
        "no-stake": ("2", "0"),
        "follows": ("4", "2"),
    }
    told = "This matches “Stake left out”. The stake is paid whether you win or lose."
    self_check = f"{SETUP}\n{own_id('no-stake')}\n{no_stake}\nraffle.check(globals())"
    assert told in python("-X", "utf8", "-c", self_check, cwd=tmp_path)
    feedback = unescape((course.feedback("no-stake", "hw") / "hw.html").read_text("utf-8"))
    assert told in feedback
    assert "0 / 4" in feedback
    assert "Reread" not in feedback
    report = (course.reports("hw") / "index.html").read_text("utf-8")
    for name in ("Stake left out", "Prize not weighted", "Chances left out"):
        assert name in report
