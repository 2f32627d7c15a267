"""Where root has no Landlock, a worker runs as another user, and file modes keep it out."""

import fcntl
import json
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

lazy from landlock import LandlockError, landlock_abi_version

from autograder.common.errors import CourseError
from autograder.model.course import Course
from autograder.model.settings import how_to_set, read_settings
from autograder.sandbox.outside.readable import hidden_from_workers

# A file for each closed path says what was taken from it. Each command that needs the path closed
# holds a shared lock on that file, which ends with the command even if it is killed.
_RECORDS = Path("/run/bayes-course")
_USERS = range(61_184, 65_520)  # no account has these: systemd keeps them for temporary users


def relies_on_modes() -> bool:
    if sys.platform != "linux" or os.geteuid() != 0:
        return False

    with suppress(LandlockError):
        return not landlock_abi_version()
    return True


def check_chosen(course: Course) -> None:
    """Refuse this weaker confinement unless the instructor has asked for it."""
    if not read_settings(course).without_landlock:
        raise CourseError(
            "This machine has no Landlock, so student code could read any file outside the course "
            "that all users can, such as a class download. Grade on a machine with Landlock (Linux "
            "5.13 or later) or on macOS. To go on here, move such files into the course folder or "
            f"/root, and {how_to_set(course, 'sandbox', {'without_landlock': True})}"
        )


def worker_user() -> int:
    """Each judge's workers have their own, and so cannot enter another judge's scratch folder."""
    return _USERS[os.getpid() % len(_USERS)]


@contextmanager
def closed_to_others(private: Iterable[Path]) -> Iterator[None]:
    """As `chmod o=`, each path until the last command that needs it ends. None is opened wider."""
    with ExitStack() as locks:
        locks.callback(_reopen_unneeded)
        with _one_at_a_time():
            for path in hidden_from_workers(private):
                with suppress(OSError):  # if it matters, the proof of confinement fails
                    _close(path, locks)
        yield


def _close(path: Path, locks: ExitStack) -> None:
    found = path.stat()
    record = locks.enter_context((_RECORDS / _identity(found)).open("a", encoding="utf-8"))
    fcntl.flock(record, fcntl.LOCK_SH)
    if rights := found.st_mode & stat.S_IRWXO:
        print(json.dumps([str(path), rights]), file=record, flush=True)
        path.chmod(found.st_mode & ~rights)


def _reopen_unneeded() -> None:
    with _one_at_a_time():
        for file in _RECORDS.iterdir():
            with file.open(encoding="utf-8") as record, suppress(BlockingIOError):
                fcntl.flock(record, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for name, rights in map(json.loads, record):
                    with suppress(OSError):
                        if _identity(found := Path(name).stat()) == file.name:
                            Path(name).chmod(found.st_mode | rights)
                file.unlink()


def _identity(found: os.stat_result) -> str:
    return f"{found.st_dev}-{found.st_ino}"


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Not by filelock: Gradescope imports this module, and does not install that."""
    _RECORDS.mkdir(mode=0o700, exist_ok=True)
    folder = os.open(_RECORDS, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
