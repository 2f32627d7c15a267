"""The files of one submission, with its zips opened and its links refused."""

import hashlib
import os
import re
import warnings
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
MAX_ZIP_DEPTH = 3

TIMESTAMP = "timestamp.txt"
EXCHANGE_FILES = (TIMESTAMP, "submission_secret.txt")
CHECKPOINTS = ".ipynb_checkpoints"
_ZONE = re.compile(r"[A-Z]{3,4}|[A-Z]\w+(?:/[\w+-]+)+")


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
        unpacker = _Unpacker()
        return (entry for file in self.files for entry in unpacker.unpack(file))


class _Unpacker:
    """All of a submission's zips, and the zips in them, share one allowance."""

    def __init__(self) -> None:
        self._bytes = MAX_TOTAL_BYTES
        self._files = MAX_FILES

    def unpack(self, file: Entry, depth: int = 0) -> Iterator[Entry]:
        if file.refusal or not file.name.lower().endswith(".zip"):
            yield file
            return
        try:
            entries = self._entries(file, depth)
        except ArchiveError as error:
            reason = str(error).rstrip(".")
            yield _refused(file.name, reason[0].lower() + reason[1:])
            return
        for entry in entries:
            if entry.refusal or not any(map(_is_clutter, entry.name.split("/"))):
                yield from self.unpack(replace(entry, name=f"{file.name}/{entry.name}"), depth + 1)

    def _entries(self, file: Entry, depth: int) -> list[Entry]:
        if depth >= MAX_ZIP_DEPTH:
            raise ArchiveError(f"It is more than the limit of {MAX_ZIP_DEPTH} zips deep.")
        crowded = ArchiveError(f"The zips hold more than the limit of {MAX_FILES:,} files.")
        if self._files <= 0:
            raise crowded
        limits = {"max_entries": MAX_FILES, "max_entry_bytes": MAX_FILE_BYTES}
        entries = list(read_zip(file.read(), max_bytes=self._bytes, **limits))
        self._files -= len(entries)
        if self._files < 0:
            raise crowded
        self._bytes -= sum(entry.size for entry in entries if not entry.refusal)
        return entries


def parse_timestamp(text: bytes) -> str:
    """nbgrader's timestamp as ISO 8601 in UTC. Raises ValueError or OverflowError."""
    from dateutil import parser, tz  # as nbgrader does, so that both read the same time

    written = text[:100].decode("utf-8-sig").strip()
    start, _, name = written.rpartition(" ")
    zone = tz.gettz(name) if _ZONE.fullmatch(name) else None
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            moment: datetime = parser.parse(start if zone else written)
    except parser.UnknownTimezoneWarning as warning:
        raise ValueError(warning) from None
    moment = moment.replace(tzinfo=moment.tzinfo or zone)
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
