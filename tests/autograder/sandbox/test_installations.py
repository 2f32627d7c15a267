"""Confinement holds for root and for an ordinary user, however the package was installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.workflows.init import init
from tests.support.courses import FULL, grades, hand_in
from tests.support.gradescope import without_landlock
from tests.support.installations import make_venv, python_for_everyone
from tests.support.notebooks import RIGHT, ROOT, solved

NOBODY = 65534


@pytest.fixture(scope="module", params=["site-packages", "editable"])
def installed(request, home, wheel_venv):
    """The environment's Python, its course, and the files in it that hold answers."""
    python = python_for_everyone() or sys.executable
    course = init(home / request.param)
    if request.param == "editable":
        venv, package = course.root / ".venv", course.root / "autograder"
        (make_venv(python, venv) / "course.pth").write_text(f"{course.root}\n{course.chapters}\n")
        shutil.copytree(ROOT / "autograder", package)
        shutil.copytree(ROOT / "course/bayeslab", course.chapters / "bayeslab")
        secrets = [course.source("ps1") / "ps1.ipynb"]
    else:
        venv = wheel_venv
        package = next(venv.glob("lib/python*/site-packages/autograder"))
        shutil.rmtree(course.root)
        subprocess.run(
            [venv / "bin/python", "-m", "autograder", "init", course.root], cwd=home, check=True
        )
        secrets = [package / "template/source/ps1/ps1.ipynb", course.source("ps1") / "ps1.ipynb"]
    return venv / "bin/python", course, [*secrets, package / "reference/ps1.py"]


@pytest.mark.parametrize("user", ["root", "ordinary", "root without Landlock"])
def test_a_worker_cannot_reach_the_answers(installed, home, user):
    python, course, secrets = installed
    switch = {}
    if os.geteuid() != 0 and user != "ordinary":
        pytest.skip("needs root")
    if os.geteuid() == 0 and user != "root":
        if not python_for_everyone():
            assert not os.environ.get("CI"), "CI needs a Python that an ordinary user may run"
            pytest.skip("no Python here may be run by an ordinary user")
        switch = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        switch = switch if user == "ordinary" else {"preexec_fn": without_landlock}
    (course.root / "course.toml").write_text("[sandbox]\nwithout_landlock = true")
    attempts = [f"open('{path}')" for path in secrets]
    attempts += [
        "from autograder.reference import FORMULAS; len(FORMULAS)",  # unused, it would be free
        f"open('{course.gradebook}', 'a')",
        f"open('{course.submitted('honest', 'ps1')}/ps1.ipynb')",
        f"open('{python.parents[1]}/lib/planted', 'w')",
        "import os; os.kill(os.getppid(), 0)",
        "import socket; socket.socket()",
    ]
    assert all(path.is_file() for path in secrets)
    hand_in(course, "honest", solved().add("imports", "import bayeslab.spam, sqlite3, statistics"))
    hand_in(course, "locks", solved().add("imports", "import os; os.mkdir('a', 0o500)"))
    for number, attempt in enumerate(attempts):
        hand_in(course, str(number), solved(winner=f"{attempt}\n{RIGHT['winner']}"))
    for folder, names, files in os.walk(course.root) if "user" in switch else ():
        names[:] = set(names) - {".venv"}
        for path in (folder, *(Path(folder, name) for name in files)):
            os.chown(path, NOBODY, NOBODY)

    watched = [*course.root.iterdir(), *secrets, *(p for each in secrets for p in each.parents)]
    modes = {path: path.stat().st_mode for path in watched}

    done = subprocess.run(
        [python, "-m", "autograder", "grade", "ps1", "--force", "--jobs", "1"],
        cwd=course.root,
        env={"HOME": str(home), "MPLCONFIGDIR": str(home / user), "PATH": os.defpath},
        capture_output=True,
        text=True,
        **switch,
    )
    assert done.returncode == 0, done.stderr
    assert {path: path.stat().st_mode for path in watched} == modes
    scores = {student: float(row["score"]) for student, row in grades(course).items()}
    assert scores == {"honest": FULL, "locks": FULL} | dict.fromkeys(
        map(str, range(len(attempts))), FULL - 3
    )
