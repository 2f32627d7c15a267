"""Where workers cannot be confined, grading refuses unless it is told otherwise."""

import os
import subprocess
import sys

import pytest

from autograder.sandbox.outside.launcher import Launcher
from autograder.sandbox.outside.readable import Access
from tests.support.courses import FULL, grades, hand_in, new_course, paste
from tests.support.gradescope import without_landlock
from tests.support.installations import python_for_everyone
from tests.support.notebooks import solved

NOBODY = 65534
as_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="takes another user's rights"
)


def grade_without_landlock(venv, course, *options, **more):
    return subprocess.run(
        [venv / "bin/python", "-m", "autograder", "grade", "ps1", *options],
        cwd=course.root,
        capture_output=True,
        text=True,
        preexec_fn=without_landlock,
        **more,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="simulates an older Linux")
def test_an_ordinary_user_without_landlock(home, wheel_venv):
    course = new_course(home / "no-landlock", keep=["ps1"])
    hand_in(course, "ada", solved())
    user = {"env": {"HOME": str(course.root), "PATH": os.defpath}}
    if os.geteuid() == 0:
        if not python_for_everyone():
            pytest.skip("no Python here may be run by an ordinary user")
        subprocess.run(["chown", "-R", str(NOBODY), course.root], check=True)
        user["user"] = NOBODY
    refused = grade_without_landlock(wheel_venv, course, **user)
    assert refused.returncode == 1
    assert "cannot be confined" in refused.stderr
    assert "--unconfined" in refused.stderr
    assert not course.reports("ps1").exists()
    grade_without_landlock(wheel_venv, course, "--unconfined", check=True, **user)
    assert grades(course)["ada"]["score"] == str(FULL)


@as_root
def test_root_without_landlock_must_choose_it_and_opens_no_folder_for_a_worker(home, wheel_venv):
    course = new_course(home / "shut-out", keep=["ps1"])
    hand_in(course, "ada", solved())
    unasked = grade_without_landlock(wheel_venv, course)
    assert "This machine has no Landlock" in unasked.stderr
    assert not course.reports("ps1").exists()
    paste(course, unasked.stderr)
    wheel_venv.chmod(0o700)
    try:
        refused = grade_without_landlock(wheel_venv, course)
        assert wheel_venv.stat().st_mode & 0o777 == 0o700
    finally:
        wheel_venv.chmod(0o755)
    assert refused.returncode == 1
    assert "where any user can reach them" in refused.stderr
    assert not course.reports("ps1").exists()


def test_a_folder_that_holds_a_secret_is_allowed_entry_by_entry(tmp_path):
    for name in ("lib/numpy", "lib/autograder", "other"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "lib/shortcut").symlink_to(tmp_path / "lib/autograder")
    access = Access()
    access.allow(tmp_path, {tmp_path / "lib/autograder"})
    assert set(access.readable) == {tmp_path / "lib/numpy", tmp_path / "other"}


def test_a_server_that_is_no_longer_wanted_leaves_quietly(tmp_path, capfd):
    with Launcher([tmp_path], [], [], confined=True) as launcher:
        pass
    assert capfd.readouterr().err == ""
    assert not launcher.folder.exists()
