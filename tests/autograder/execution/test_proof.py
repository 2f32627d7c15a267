import pytest

from autograder.common.errors import CourseError
from autograder.common.files import package_folder
from autograder.execution.proof import prove_confinement
from autograder.execution.session import WorkerSession
from autograder.execution.workspace import Workspace
from autograder.sandbox.inside.macos import profile
from autograder.sandbox.outside.launcher import Launcher


@pytest.fixture
def source(private):
    (private / "hw.ipynb").touch()
    return private / "hw.ipynb"


def test_a_worker_that_can_read_the_source_is_refused(session, source):
    prove_confinement(session, source, [])
    with pytest.raises(CourseError, match="not stopped when it tried to read the source"):
        prove_confinement(session, package_folder("numpy") / "__init__.py", [])


def test_a_worker_that_cannot_write_is_refused(session, source):
    session.run("import os\ndef refuse(path): raise PermissionError(path)\nos.mkdir = refuse")
    with pytest.raises(CourseError, match="cannot write in its temporary folder"):
        prove_confinement(session, source, [])


def test_a_worker_that_cannot_read_a_library_is_refused(source, monkeypatch):
    monkeypatch.chdir(source.parent)
    with (
        Launcher([source.parent, package_folder("bayeslab")], [], [], confined=True) as launcher,
        WorkerSession(launcher, Workspace(launcher.folder, {}, {}), 30, {}) as session,
        pytest.raises(CourseError, match=r"cannot read .*bayeslab.* right answers would fail"),
    ):
        prove_confinement(session, source, [])


def test_every_file_rule_for_macos_names_its_paths(tmp_path):
    rules = profile([], [], tmp_path / 'a "b"').splitlines()
    allowed = [rule for rule in rules if rule.startswith("(allow file-")]
    assert len(allowed) == 4
    assert all('(subpath "/' in rule or '(literal "/' in rule for rule in allowed)
    assert 'a \\"b\\"")' in allowed[0]
    assert not [rule for rule in rules if "network" in rule or "mach" in rule or "exec*" in rule]


def test_no_rule_for_macos_grows_with_the_number_of_libraries(tmp_path):
    libraries = [tmp_path / f"library{number}" for number in range(2000)]
    rules = profile(libraries, libraries, tmp_path).splitlines()
    assert max(map(len, rules)) < len(str(tmp_path)) + 100
    assert sum("library1999" in rule for rule in rules) == 2
