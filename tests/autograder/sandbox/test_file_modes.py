"""A path is closed to other users for exactly as long as some command needs it closed."""

import random
import subprocess
import sys
from contextlib import ExitStack

import pytest

from autograder.sandbox.outside import file_modes
from autograder.sandbox.outside.file_modes import closed_to_others

OPEN, CLOSED = 0o775, 0o770
COMMAND = """
import os, sys
from pathlib import Path
from autograder.sandbox.outside import file_modes
file_modes._RECORDS, own, shared = map(Path, sys.argv[1:])
file_modes.hidden_from_workers = list
"""


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.setattr(file_modes, "_RECORDS", tmp_path / "records")
    monkeypatch.setattr(file_modes, "hidden_from_workers", list)
    for name in "abcd":
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(OPEN)
    return [tmp_path / name for name in "abcd"]


def mode(path):
    return path.stat().st_mode & 0o777


def start(code, own, shared):
    return subprocess.Popen(
        [sys.executable, "-c", COMMAND + code, file_modes._RECORDS, own, shared]
    )


def test_a_course_opens_again_while_another_is_still_being_graded(folders):
    first, second, package, _ = folders
    with closed_to_others([first, package]):
        with closed_to_others([second, package]):
            assert [*map(mode, folders)] == [CLOSED, CLOSED, CLOSED, OPEN]
        assert [*map(mode, folders)] == [CLOSED, OPEN, CLOSED, OPEN]
    assert [*map(mode, folders)] == [OPEN] * 4


@pytest.mark.parametrize("seed", range(10))
def test_commands_may_begin_and_end_in_any_order(folders, seed):
    rng, running = random.Random(seed), []
    for _ in range(40):
        if running and rng.random() < 0.55:
            running.pop(rng.randrange(len(running)))[0].close()
        else:
            running.append((command := ExitStack(), needs := rng.sample(folders, 2)))
            command.enter_context(closed_to_others(needs))
        needed = {path for _, needs in running for path in needs}
        assert [*map(mode, folders)] == [CLOSED if path in needed else OPEN for path in folders]
    for command, _ in running:
        command.close()
    assert not [*file_modes._RECORDS.iterdir()]


def test_commands_that_run_at_once_keep_what_they_share_closed(folders):
    *courses, package = folders
    code = f"""
for _ in range(200):
    with file_modes.closed_to_others([own, shared]):
        assert [path.stat().st_mode & 0o777 for path in (own, shared)] == [{CLOSED}] * 2
    assert own.stat().st_mode & 0o777 == {OPEN}"""
    commands = [start(code, course, package) for course in courses]
    assert [command.wait() for command in commands] == [0, 0, 0]
    assert mode(package) == OPEN


@pytest.mark.parametrize("next_needs", [0, 1, 2])
def test_the_next_command_puts_back_what_a_killed_one_closed(folders, next_needs):
    start("with file_modes.closed_to_others([own, shared]): os._exit(0)", *folders[:2]).wait()
    assert [*map(mode, folders)] == [CLOSED, CLOSED, OPEN, OPEN]
    with closed_to_others(folders[:next_needs]):
        assert {*map(mode, folders[:next_needs])} <= {CLOSED}
    assert [*map(mode, folders)] == [OPEN] * 4


def test_a_folder_put_in_the_place_of_a_closed_one_is_not_opened(folders):
    course, private = folders[:2]
    private.chmod(0o700)
    with closed_to_others([course]):
        private.rename(course)
    assert mode(course) == 0o700
