"""Where root has no Landlock, a worker runs as another user, and file modes keep it out."""

import fcntl
import json
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

lazy from landlock import LandlockError, landlock_abi_version

from autograder.common.errors import CourseError
from autograder.model.course import Course
from autograder.model.settings import how_to_set, read_settings
from autograder.sandbox.outside.readable import hidden_from_workers

# What has been changed, so that the next command can undo it if this one is killed.
_RECORD = Path("/run/bayes-course-modes")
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
    """As `chmod o=`, until the last command that needs it ends. Nothing is ever opened wider."""
    with _RECORD.open("a+", encoding="utf-8") as record:
        _RECORD.chmod(0o600)
        fcntl.flock(record, fcntl.LOCK_SH)
        try:
            for path in hidden_from_workers(private):
                with suppress(OSError):  # if it matters, the proof of confinement fails
                    _close(path, record)
            yield
        finally:
            with suppress(BlockingIOError):
                fcntl.flock(record, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _restore(record)


def _close(path: Path, record: IO[str]) -> None:
    found = path.stat()
    if rights := found.st_mode & stat.S_IRWXO:
        print(json.dumps([str(path), found.st_ino, rights]), file=record, flush=True)
        path.chmod(found.st_mode & ~rights)


def _restore(record: IO[str]) -> None:
    record.seek(0)
    for name, inode, rights in map(json.loads, record):
        with suppress(OSError):
            if (found := Path(name).stat()).st_ino == inode:
                Path(name).chmod(found.st_mode | rights)
    record.truncate(0)
