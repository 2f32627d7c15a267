"""Where workers cannot be confined, grading refuses unless it is told otherwise."""

import subprocess
import sys

import pytest

from autograder.sandbox.outside.launcher import Launcher
from autograder.sandbox.outside.readable import Access
from tests.support.courses import FULL, grades, hand_in, new_course
from tests.support.notebooks import solved

WITHOUT_LANDLOCK = """\
import errno, pyseccomp
from autograder.cli import main
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
calls.load()
main()"""


@pytest.mark.skipif(sys.platform != "linux", reason="simulates an older Linux")
def test_a_kernel_without_landlock(tmp_path):
    course = new_course(tmp_path, keep=["ps1"])
    hand_in(course, "ada", solved())
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, "grade", "ps1"]
    refused = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert refused.returncode == 1
    assert "cannot be confined" in refused.stderr
    assert "--unconfined" in refused.stderr
    assert not course.reports("ps1").exists()
    subprocess.run([*command, "--unconfined"], cwd=tmp_path, check=True, capture_output=True)
    assert grades(course)["ada"]["score"] == str(FULL)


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
