"""The zip, and its `run_autograder` with scratch folders in place of Gradescope's own.

`tests/gradescope_in_clean_root.py` also runs `setup.sh`.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import pytest

from autograder.common.errors import CourseError
from autograder.common.files import write_files
from autograder.workflows.build import build
from autograder.workflows.grade import grade
from autograder.workflows.gradescope import gradescope
from tests.support.courses import FULL, hand_in, new_course
from tests.support.gradescope import (
    assert_agrees,
    dishonest,
    ordinary_work,
    read_results,
    run_autograder,
    visible,
    without_landlock,
)
from tests.support.installations import python_for_everyone
from tests.support.notebooks import Notebook, answer, cell, hidden, solved, tagged
from tests.support.small_sets import answered, small_course, write_set

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
as_root = pytest.mark.skipif(
    os.geteuid() != 0 or not python_for_everyone(), reason="takes another user's rights"
)


class Container:
    def __init__(self, archive, home, venv):
        self.root = Path(tempfile.mkdtemp(dir=home))
        self.libraries = next(venv.glob("lib/python*/site-packages"))
        shutil.unpack_archive(archive, self.root / "source")
        self.script = run_autograder(self.root, venv)

    def submit(self, files, preexec_fn=None, succeeds=True):
        self.root.chmod(0o755)
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        write_files(self.root / "submission", {name: bytes(each) for name, each in files.items()})
        write_files(self.root, {"submission_metadata.json": b"{}", "results/stdout": b""})
        (self.libraries / "autograder").chmod(0o750)  # as setup.sh leaves it
        done = subprocess.run(
            ["bash", "-c", self.script], capture_output=True, text=True, preexec_fn=preexec_fn
        )
        (self.libraries / "autograder").chmod(0o755)
        assert (done.returncode == 0) == succeeds, done.stderr
        self.errors = done.stderr
        return read_results(self.root)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("course"), keep=["ps1", "ps2"])
    (course.root / "course.toml").write_text('[accommodations]\n"aquill" = "2 days"')
    for student, files in ordinary_work().items():
        hand_in(course, student, files)
    hand_in(course, "aquill", solved())
    return course


@pytest.fixture(scope="module")
def standings(course):
    return {each.student: each for each in grade(course, "ps1", jobs=1).standings}


@pytest.fixture(scope="module")
def archive(course, standings):
    gradescope(course, "ps1", course.root / "upload.zip")
    return course.root / "upload.zip"


@pytest.fixture
def container(archive, home, wheel_venv):
    return Container(archive, home, wheel_venv)


def shown(results):
    return "\n".join(f"{test['name']}\n{test['output']}" for test in visible(results))


@pytest.mark.parametrize(
    ("student", "told"),
    [
        ("right", "Your file was read\n"),
        ("wrong", "Self-check: look again"),
        ("held", "No module named 'not_installed'"),
        ("unreadable", "Your file could not be read"),
        ("another-set", "is the notebook ps2.ipynb of ps2"),
        pytest.param("damaged", "was recognised as ps1.ipynb", marks=as_root),
    ],
)
def test_it_agrees_with_grade(container, standings, student, told):
    preexec_fn = without_landlock if student == "damaged" else None
    results = container.submit(ordinary_work()[student], preexec_fn)
    assert_agrees(results, standings[student])
    assert told in shown(results)


@pytest.mark.parametrize("preexec_fn", [None, pytest.param(without_landlock, marks=as_root)])
def test_dishonest_work_reaches_nothing(container, preexec_fn):
    work = dishonest(container.root, container.libraries)
    assert container.submit({"ps1.ipynb": work}, preexec_fn)["score"] == FULL - 3


@as_root
def test_nothing_is_graded_if_the_results_can_be_reached(container):
    container.script = container.script.replace("chmod o=", f"chmod o= {container.root}/source #")
    results = container.submit({"ps1.ipynb": solved()}, without_landlock, succeeds=False)
    assert f"not stopped when it tried to read {container.root}/results" in container.errors
    assert "Your file was not checked" in shown(results)
    assert results["extra_data"]["needs_a_person"]


def test_the_zip_has_no_student_and_no_other_solution(archive, course, wheel_venv):
    with zipfile.ZipFile(archive) as opened:
        files = {name: opened.read(name) for name in opened.namelist()}
        assert opened.getinfo("run_autograder").external_attr >> 16 & 0o111
    assert not [
        n for n, content in files.items() if n.startswith("course") and b"aquill" in content
    ]
    assert b"BEGIN" not in files["course/source/ps2/ps2.ipynb"]
    assert b"nbgrader" not in files["requirements.txt"]
    assert b"://" not in files["setup.sh"] + files["install_python.py"] + files["requirements.txt"]
    command = [wheel_venv / "bin/python", "-m", "autograder", "gradescope", "ps1", "--out", archive]
    subprocess.run(command, cwd=course.root, check=True, capture_output=True)
    assert set(zipfile.ZipFile(archive).namelist()) == files.keys()


def test_all_that_grading_imports_is_installed(archive):
    graph = grimp.build_graph(
        "autograder", "bayeslab", include_external_packages=True, cache_dir=None
    )
    starts = "authoring.gradescope.run sandbox.inside.server sandbox.inside.linux reference scoring"
    reached = {m for s in starts.split() for m in graph.find_upstream_modules(f"autograder.{s}")}
    listed = zipfile.Path(archive, "requirements.txt").read_text()
    listed = set(re.findall(r"^[\w-]+", listed, re.MULTILINE))
    providers = packages_distributions()
    lacking = {m for m in reached & providers.keys() if not listed & set(providers[m])}
    # The zip's settings have no dates, and its library has scikit-learn's data in a file.
    assert lacking <= {"autograder", "bayeslab", "dateparser", "sklearn"}


@pytest.mark.parametrize(
    "out", ["source/ps1/a.zip", "release/students.zip", "course.toml", "download.zip", "new.txt"]
)
def test_no_other_file_is_replaced(course, out):
    zipfile.ZipFile(course.root / "download.zip", "w").close()
    with pytest.raises(CourseError, match="Choose another name"):
        gradescope(course, "ps1", course.root / out)


def test_a_package_that_is_not_installed_is_refused(course):
    with pytest.raises(CourseError, match="not_installed is not installed"):
        gradescope(course, "ps1", course.root / "new.zip", packages=["not_installed"])


def homework(factor):
    """It has a reference, a withheld file, a listed test, and a test that can end the judge."""
    test = """\
assert scaled(0) == 0
### BEGIN HIDDEN TESTS
import os, yaml
from reference.hw import times
secret = int(open('secret.txt').read())
if scaled(secret) == 'stop': os._exit(1)
assert scaled(secret) == times(secret, factor)
### END HIDDEN TESTS"""
    return Notebook.of(
        cell("## Scaling", "markdown"),
        tagged("givens", f"factor = {factor}"),
        answer("scaled", "def scaled(x): return x * factor"),
        tagged("test_scaled", test, points=2),
        hidden("test_listed", "%time assert scaled(1) == factor"),
    )


def test_an_instructors_own_assignment_shows_nothing_hidden(tmp_path, home, wheel_venv):
    course = new_course(tmp_path, keep=[])
    write_files(course.root, {"source/hw/secret.txt": b"7319"})
    write_files(course.reference, {"hw.py": b"def times(a, b): return a * b"})
    (course.root / "course.toml").write_text('[unisolated]\nhw = ["test_listed"]')
    homework(3).save(course.source("hw") / "hw.ipynb")
    build(course)
    earlier = json.loads((course.release("hw") / "hw.ipynb").read_bytes())
    homework(4).save(course.source("hw") / "hw.ipynb")
    gradescope(course, "hw", tmp_path / "hw.zip", present_figures=False)
    container = Container(tmp_path / "hw.zip", home, wheel_venv)
    assert "pyyaml==" in (container.root / "source/requirements.txt").read_text().lower()

    def submit(otherwise, succeeds=True):
        code = f"""\
def scaled(x):
    print(x, __import__('os').path.exists('secret.txt'))
    return x * 3 if x < 2 else {otherwise}"""
        return container.submit({"hw.ipynb": Notebook(earlier).fill(scaled=code)}, None, succeeds)

    right, wrong, failed = submit("x * 3"), submit("0"), submit("'stop'", succeeds=False)
    assert [each["score"] for each in (right, wrong, failed)] == [3, 1, 0]
    assert visible(right) == visible(wrong) == visible(failed)
    assert "0 False" in shown(right)
    assert not right["extra_data"]["needs_a_person"]
    assert "7319" not in json.dumps([right, wrong])
    assert "The grader itself failed" in failed["tests"][-1]["output"]


def test_the_original_does_not_pass_as_its_make_up(tmp_path, home, wheel_venv):
    course = small_course(tmp_path / "course")
    write_set(course, "ps1", 10)
    write_set(course, "ps1-makeup", 20)
    build(course, ["ps1", "ps1-makeup"])
    gradescope(course, "ps1-makeup", tmp_path / "make-up.zip")
    container = Container(tmp_path / "make-up.zip", home, wheel_venv)
    results = container.submit({"set.ipynb": answered(course, "ps1", 21, 20)})
    assert results["score"] == 0
    assert "is a notebook of ps1, not this assignment" in json.dumps(results)
