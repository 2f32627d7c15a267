"""Confinement holds for root and for an ordinary user, however the package was installed."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from autograder.workflows.init import init
from tests.support.courses import FULL, grades, hand_in
from tests.support.notebooks import RIGHT, ROOT, solved

NOBODY = 65534
LIBRARIES = Path(sysconfig.get_path("purelib"))


def python_for_everyone():
    """An interpreter that can load our libraries, and that is not in root's home."""
    for python in (Path(sys.executable).resolve(), Path(f"/usr/bin/{LIBRARIES.parent.name}")):
        if python.exists() and all(p.stat().st_mode & 0o001 for p in python.parents):
            return python
    return None


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def home():
    """Not pytest's own folder, which only its owner may enter."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


def make_venv(python, venv):
    """A real environment whose libraries are links to ours, which spares a download."""
    subprocess.run([python, "-m", "venv", "--without-pip", venv], check=True)
    packages = next(venv.glob("lib/python*/site-packages"))

    def link(source, target):
        try:
            os.link(source, target)
        except OSError:
            shutil.copy2(source, target)

    ours = shutil.ignore_patterns("*bayes*course*", "autograder", "bayeslab", "playwright", "mypy*")
    shutil.copytree(LIBRARIES, packages, ignore=ours, copy_function=link, dirs_exist_ok=True)
    return packages


@pytest.fixture(scope="module", params=["site-packages", "editable"])
def installed(request, home, wheel):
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
        venv = home / "venv"
        package = make_venv(python, venv) / "autograder"
        shutil.unpack_archive(wheel, package.parent, "zip")
        shutil.rmtree(course.root)
        subprocess.run(
            [venv / "bin/python", "-m", "autograder", "init", course.root], cwd=home, check=True
        )
        secrets = [package / "template/source/ps1/ps1.ipynb", course.source("ps1") / "ps1.ipynb"]
    return venv / "bin/python", course, [*secrets, package / "reference/ps1.py"]


@pytest.mark.parametrize("user", ["root", "ordinary"])
def test_a_worker_cannot_reach_the_answers(installed, home, user):
    python, course, secrets = installed
    switch = {}
    if os.geteuid() != 0 and user == "root":
        pytest.skip("needs root")
    if os.geteuid() == 0 and user == "ordinary":
        if not python_for_everyone():
            assert not os.environ.get("CI"), "CI needs a Python that an ordinary user may run"
            pytest.skip("no Python here may be run by an ordinary user")
        switch = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    attempts = [f"open('{path}')" for path in secrets]
    attempts += [
        "import autograder.reference",
        f"open('{course.gradebook}', 'a')",
        f"open('{python.parents[1]}/lib/planted', 'w')",
        "import os; os.kill(os.getppid(), 0)",
        "import socket; socket.socket()",
    ]
    assert all(path.is_file() for path in secrets)
    hand_in(course, "honest", solved().add("imports", "import bayeslab.spam, sqlite3, statistics"))
    hand_in(course, "locks", solved().add("imports", "import os; os.mkdir('a', 0o500)"))
    for number, attempt in enumerate(attempts):
        hand_in(course, str(number), solved(winner=f"{attempt}\n{RIGHT['winner']}"))
    for folder, names, files in os.walk(course.root) if switch else ():
        names[:] = set(names) - {".venv"}
        for path in (folder, *(Path(folder, name) for name in files)):
            os.chown(path, NOBODY, NOBODY)

    done = subprocess.run(
        [python, "-m", "autograder", "grade", "ps1", "--force", "--jobs", "1"],
        cwd=course.root,
        env={"HOME": str(home), "MPLCONFIGDIR": str(home / user), "PATH": os.defpath},
        capture_output=True,
        text=True,
        **switch,
    )
    assert done.returncode == 0, done.stderr
    scores = {student: float(row["score"]) for student, row in grades(course).items()}
    assert scores == {"honest": FULL, "locks": FULL} | dict.fromkeys(
        map(str, range(len(attempts))), FULL - 3
    )
