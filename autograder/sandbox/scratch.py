"""The one folder that a worker may write in. Nothing about what is in it can be assumed."""

import os
from pathlib import Path
from uuid import uuid4

from autograder.sandbox import limits


def empty(folder: Path) -> None:
    """Remove all that is in `folder`, however deeply nested, and whatever its permissions."""
    while entries := list(os.scandir(folder)):
        for entry in entries:
            path = Path(entry.path)
            if entry.is_dir(follow_symlinks=False):
                path.chmod(0o700)
                for child in list(os.scandir(path)):
                    if child.is_dir(follow_symlinks=False):
                        Path(child.path).chmod(0o700)
                    Path(child.path).rename(folder / uuid4().hex)
                path.rmdir()
            else:
                path.unlink()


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
        except (FileNotFoundError, NotADirectoryError):
            continue  # the worker is running, and has just removed it
        except OSError:
            return True  # a folder that cannot be measured could hold anything
    return False
