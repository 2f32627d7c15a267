"""The one folder that a worker may write in. Nothing about what is in it can be assumed."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from autograder.sandbox import limits


def empty(folder: Path) -> None:
    for path in list(folder.iterdir()):
        remove(path)


def remove(path: Path) -> None:
    """Remove whatever is there, however deep and whatever its permissions, following no link."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except OSError, RecursionError:
        _flatten(path)
        shutil.rmtree(path)


def _flatten(top: Path) -> None:
    """Move every folder under `top` directly into it, and make each accessible."""
    top.chmod(0o700)
    pending = [top]
    while pending:
        for entry in list(os.scandir(pending.pop())):
            if entry.is_dir(follow_symlinks=False):
                Path(entry.path).chmod(0o700)
                pending.append(Path(entry.path).rename(top / uuid4().hex))


def give_to(user: int, folder: Path) -> None:
    """Make `user` the owner of all that is there, following no link."""
    pending = [str(folder)]
    while pending:
        with suppress(OSError):  # the worker is running, and has just removed it
            if not Path(path := pending.pop()).is_symlink():
                os.lchown(path, user, user)
                pending += (entry.path for entry in os.scandir(path))


def is_overfull(folder: Path) -> bool:
    size = count = 0
    pending = [str(folder)]
    while pending:
        try:
            for entry in os.scandir(pending.pop()):
                count += 1
                size += entry.stat(follow_symlinks=False).st_size
                if count > limits.DISK_ENTRIES or size > limits.DISK:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
        except FileNotFoundError, NotADirectoryError:
            continue  # the worker is running, and has just removed it
        except OSError:
            return True  # a folder that cannot be measured could hold anything
    return False
