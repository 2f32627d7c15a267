"""The docs' recipe for Canvas, as real commands against the stand-in."""

import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from autograder.cli import main
from tests.support.canvas import TOKEN
from tests.support.classroom import contents
from tests.support.courses import FULL, new_course, run
from tests.support.notebooks import ROOT, solved
from tests.support.platforms import ADA, TOM, ZOE

SHOWN = re.findall(
    r"^bayes-course (.* --canvas) ", (ROOT / "docs/canvas.md").read_text("utf-8"), re.MULTILINE
)
# Python runs this at the start of each process that inherits the path.
SPY = """
import os, sys
with open({log!r}, "a") as log:
    print("judge" in " ".join(sys.orig_argv), "CANVAS_TOKEN" in os.environ, file=log)
"""


def test_the_recipe_with_an_export_that_is_killed(tmp_path, canvas, monkeypatch):
    course = new_course(tmp_path / "course", keep=["ps1"])
    (course.root / "course.toml").write_text("[late]\npercent_per_day = 10")
    canvas.enrol(ADA, TOM, ZOE)
    canvas.hand_in(ADA, {"ps1.ipynb": bytes(solved(ids_explain=""))})
    prying = solved(ids_explain="", fraud="import os\nraise ValueError(os.getenv('CANVAS_TOKEN'))")
    canvas.hand_in(TOM, {"ps1.ipynb": bytes(prying)}, time="2026-03-03T09:00:00Z")
    (tmp_path / "sitecustomize.py").write_text(SPY.format(log=str(log := tmp_path / "log")))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    grade, export = (command.split() for command in SHOWN)

    printed = run(course, *grade, canvas.url, "--jobs", 1).stdout
    assert "Fetched 2 new hand-ins" in printed
    assert {"True False"} == {x for x in log.read_text().splitlines() if x.startswith("True")}
    assert "ValueError: None" in (course.feedback("treed", "ps1") / "ps1.html").read_text("utf-8")

    # It dies with a grade on its way, so it never learns that Canvas took it.
    command = [sys.executable, "-m", "autograder", *export, canvas.url, "--yes"]
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.DEVNULL) as process:
        canvas.before = lambda request: request.method == "PUT" and process.kill()
    assert process.returncode < 0

    monkeypatch.chdir(course.root)
    canvas.assignment["points_possible"] = 200  # ten times those of ps1
    assert "add --yes" in CliRunner().invoke(main, ["export", "ps1"]).output
    printed += CliRunner().invoke(main, ["export", "ps1"], input="y\n").output
    assert "Posted to 2 students" in printed
    assert canvas.scores() == {"aquill": FULL * 10, "treed": (FULL - 3) * 9}
    assert (len(canvas.pages(ADA)), len(canvas.pages(TOM))) == (1, 1)

    printed += CliRunner().invoke(main, ["grade", "ps1"]).output
    assert "Fetched 0 new hand-ins" in printed
    assert TOKEN not in printed + repr(contents(course.root))
    monkeypatch.delenv("CANVAS_TOKEN")
    assert "nothing new is fetched" in CliRunner().invoke(main, ["grade", "ps1"]).output


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("grade ps1 source --canvas URL", "Give no file with it"),
        ("grade ps1 --canvas 55", "the address of the assignment's page"),
        ("export ps1 --out up.csv", "either --sheet and --out, or --canvas"),
        ("export ps1 --canvas URL --column ps1", "either --sheet and --out, or --canvas"),
    ],
)
def test_mistakes(room, monkeypatch, command, message):
    monkeypatch.chdir(room.course.root)
    assert message in CliRunner().invoke(main, command.split()).output


def test_the_file_routes_do_not_load_the_library():
    code = "import sys, autograder.cli, autograder.workflows.grade, autograder.workflows.export\n"
    subprocess.run(
        [sys.executable, "-c", f"{code}assert 'canvasapi' not in sys.modules"], check=True
    )
