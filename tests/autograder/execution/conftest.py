"""One fork server for each module of tests, with this process as the judge."""

import pytest

from autograder.execution.session import WorkerSession
from autograder.execution.workspace import Workspace
from autograder.sandbox.outside.launcher import Launcher


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    return tmp_path_factory.mktemp("private")


@pytest.fixture(scope="module")
def launcher(private):
    with Launcher([private], [], [], confined=True) as launcher:
        launcher.load_jupyter()
        yield launcher


@pytest.fixture
def new_session(launcher, monkeypatch):
    monkeypatch.chdir(launcher.folder)

    def new(own_files=None, seconds=30):
        return WorkerSession(launcher, Workspace(launcher.folder, {}, {}), seconds, own_files or {})

    return new


@pytest.fixture
def session(new_session):
    with new_session() as session:
        yield session
