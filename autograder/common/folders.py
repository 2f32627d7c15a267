"""Reading a folder that someone else filled, in the same form as a zip. No link is followed."""

import os
import stat
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from unicodedata import normalize

from autograder.common.archive import IS_LINK, ArchiveError, Entry, too_large
from autograder.common.words import without_surrogates

MAX_DEPTH = 20


def read_folder(
    root: Path,
    *,
    max_entries: int,
    max_entry_bytes: int,
    skip: Callable[[str], bool] = lambda name: False,
) -> list[Entry]:
    """The files under `root`, or `root` itself. Folders count towards `max_entries` too."""
    if root.is_file():
        return [_file(root.resolve(), root.name, max_entry_bytes)]
    entries, pending, count = [], [(root, "")], 0
    while pending:
        folder, within = pending.pop()
        if within.count("/") > MAX_DEPTH:
            entries.append(refused(within[:-1], f"it is more than {MAX_DEPTH} folders deep"))
            continue
        if not os.access(folder, os.R_OK | os.X_OK):
            entries.append(refused(within[:-1] or root.name, "you have no permission to open it"))
            continue
        with os.scandir(folder) as listing:
            for found in (found for found in listing if not skip(found.name)):
                if (count := count + 1) > max_entries:
                    raise ArchiveError(f"It holds more than the limit of {max_entries:,} files.")
                name = within + found.name
                if found.is_dir(follow_symlinks=False):
                    pending.append((Path(found.path), f"{name}/"))
                else:
                    entries.append(_file(Path(found.path), name, max_entry_bytes))
    return sorted(entries, key=lambda entry: entry.name)


def refused(name: str, reason: str) -> Entry:
    def read() -> bytes:
        raise ArchiveError(f"{name} was refused: {reason}.")

    return Entry(_clean(name), 0, "", reason, read)


def _file(path: Path, name: str, max_bytes: int) -> Entry:
    status = path.lstat()
    if stat.S_ISLNK(status.st_mode):
        return refused(name, IS_LINK)
    if not stat.S_ISREG(status.st_mode):
        return refused(name, "it is not an ordinary file")
    if not os.access(path, os.R_OK):
        return refused(name, "you have no permission to open it")
    if refusal := too_large(status.st_size, max_bytes):
        return refused(name, refusal)
    modified = datetime.fromtimestamp(status.st_mtime).isoformat()
    return Entry(_clean(name), status.st_size, modified, "", path.read_bytes)


def _clean(name: str) -> str:
    return normalize("NFC", without_surrogates(name))
