"""The files of one submission, with its zips opened and its links refused."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path, PurePosixPath

from autograder.model.archive import IS_LINK, ArchiveError, Entry, read_zip, too_large

MAX_FILE_BYTES = 150 * 2**20
MAX_TOTAL_BYTES = 500 * 2**20
MAX_FILES = 10_000
MAX_FOLDER_DEPTH = 20

TIMESTAMP = "timestamp.txt"
EXCHANGE_FILES = (TIMESTAMP, "submission_secret.txt")
CHECKPOINTS = ".ipynb_checkpoints"


@dataclass(frozen=True)
class HandedIn:
    files: list[Entry]

    @classmethod
    def in_folder(cls, folder: Path) -> "HandedIn":
        if folder.is_symlink() or folder.parent.is_symlink():
            return cls([_refused(folder.name, IS_LINK)])
        files = list(islice(_walk(folder, PurePosixPath()), MAX_FILES + 1))
        if len(files) > MAX_FILES:
            return cls([_refused(folder.name, f"it holds more than {MAX_FILES:,} files")])
        files = [file for file in files if file.name]
        if refusal := too_large(sum(f.size for f in files if not f.refusal), MAX_TOTAL_BYTES):
            return cls([_refused(folder.name, refusal)])
        return cls(sorted(files, key=lambda file: file.name))

    def fingerprint(self) -> str:
        hasher = hashlib.sha256()
        for file in self.files:
            content = b"" if file.refusal else hashlib.sha256(file.read()).digest()
            hasher.update(ascii((file.name, file.refusal, content)).encode())
        return hasher.hexdigest()

    def exchange_files(self, has_time: bool = True) -> dict[str, bytes]:
        """What nbgrader's exchange adds to a submission, and needs to return its feedback."""
        names = [name for name in EXCHANGE_FILES if has_time or name != TIMESTAMP]
        return {f.name: f.read()[:1000] for f in self.files if f.name in names and not f.refusal}

    def unpacked(self) -> Iterator[Entry]:
        """Every file that matters, with each zip's files in a folder of the zip's name."""
        room = MAX_TOTAL_BYTES
        for file in self.files:
            if file.refusal or not file.name.lower().endswith(".zip"):
                yield file
                continue
            try:
                for entry in read_zip(
                    file.read(),
                    max_bytes=room,
                    max_entries=MAX_FILES,
                    max_entry_bytes=MAX_FILE_BYTES,
                ):
                    room -= 0 if entry.refusal else entry.size
                    if entry.refusal or not any(map(_is_clutter, entry.name.split("/"))):
                        yield replace(entry, name=f"{file.name}/{entry.name}")
            except ArchiveError as error:
                reason = str(error).rstrip(".")
                yield _refused(file.name, reason[0].lower() + reason[1:])


def parse_timestamp(text: bytes) -> str:
    """nbgrader's timestamp as ISO 8601 in UTC. Raises ValueError or OverflowError."""
    from dateutil.parser import parse  # as nbgrader does, so that both read the same time

    moment: datetime = parse(text[:100].decode("utf-8-sig").strip())
    return (moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment).isoformat()


def _walk(folder: Path, within: PurePosixPath) -> Iterator[Entry]:
    if len(within.parts) > MAX_FOLDER_DEPTH:
        yield _refused(str(within), f"it is more than {MAX_FOLDER_DEPTH} folders deep")
        return
    if not os.access(folder, os.R_OK | os.X_OK):
        yield _refused(str(within), "you have no permission to open it")
        return
    for found in os.scandir(folder):
        path, name = Path(found.path), within / found.name
        if _is_clutter(found.name):
            continue
        if found.is_symlink():
            yield _refused(str(name), IS_LINK)
        elif found.is_dir():
            yield _refused("", "")  # folders count towards the limit too
            yield from _walk(path, name)
        elif not found.is_file() or not os.access(path, os.R_OK):
            yield _refused(str(name), "it is not a file that can be read")
        else:
            size = found.stat().st_size
            yield Entry(str(name), size, "", too_large(size, MAX_FILE_BYTES), path.read_bytes)


def _is_clutter(name: str) -> bool:
    return name != CHECKPOINTS and (name.startswith(".") or name in ("__MACOSX", "__pycache__"))


def _refused(name: str, reason: str) -> Entry:
    return Entry(name, 0, "", reason, bytes)
