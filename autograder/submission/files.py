"""The files of one submission, with its zips opened and its links refused."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.common.archive import (
    IS_LINK,
    MAX_FILE_BYTES,
    MB,
    ArchiveError,
    Entry,
    read_zip,
    too_large,
)
from autograder.common.folders import read_folder, refused
from autograder.model.exchange import EXCHANGE_FILES, TIMESTAMP

MAX_TOTAL_BYTES = 500 * MB
MAX_FILES = 10_000
MAX_ZIP_DEPTH = 3

CHECKPOINTS = ".ipynb_checkpoints"


@dataclass(frozen=True)
class HandedIn:
    files: list[Entry]

    @classmethod
    def in_folder(cls, folder: Path) -> HandedIn:
        if folder.is_symlink() or folder.parent.is_symlink():
            return cls([refused(folder.name, IS_LINK)])
        try:
            files = read_folder(
                folder, max_entries=MAX_FILES, max_entry_bytes=MAX_FILE_BYTES, skip=_is_clutter
            )
        except ArchiveError as error:
            return cls([_refused_for(folder.name, error)])
        if refusal := too_large(sum(f.size for f in files if not f.refusal), MAX_TOTAL_BYTES):
            return cls([refused(folder.name, refusal)])
        return cls(files)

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
            yield _refused_for(file.name, error)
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


def _is_clutter(name: str) -> bool:
    return name != CHECKPOINTS and (name.startswith(".") or name in ("__MACOSX", "__pycache__"))


def _refused_for(name: str, error: ArchiveError) -> Entry:
    sentence = str(error).rstrip(".")
    return refused(name, sentence[0].lower() + sentence[1:])
