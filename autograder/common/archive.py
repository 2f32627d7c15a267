"""Reading a zip that someone else made. Nothing is unpacked to disk."""

import io
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.common.errors import CourseError

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_INDEX_BYTES_PER_ENTRY = 1024
_IN_INDEX = b"PK\x01\x02"  # what each entry of a zip's index starts with
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    OverflowError,
)

MB = 2**20
MAX_FILE_BYTES = 150 * MB  # for any one file that a student hands in

IS_LINK = "it is a link, not a file"


class ArchiveError(CourseError):
    """A zip, or one file in it, cannot be read."""


@dataclass(frozen=True)
class Entry:
    name: str  # with `/` between folders
    size: int
    modified: str  # ISO 8601, in whatever zone the zip was made
    refusal: str  # why it must not be read, as a clause ("it is a link, not a file"); or empty
    read: Callable[[], bytes]  # raises ArchiveError if the entry is refused or damaged


def read_zip(
    source: Path | bytes, *, max_bytes: int, max_entries: int, max_entry_bytes: int | None = None
) -> Iterator[Entry]:
    """The files in a zip. One that would take the unpacked total past `max_bytes` is refused."""
    archive = _open(io.BytesIO(source) if isinstance(source, bytes) else source, max_entries)
    room = max_bytes
    for info in archive.infolist():
        name = _name(info)
        if not name or name.endswith("/"):
            continue
        refusal = _refusal(info, name) or too_large(info.file_size, max_entry_bytes or max_bytes)
        if not refusal and info.file_size > room:
            refusal = f"the zip unpacks to more than the limit of {_megabytes(max_bytes)}"
        if not refusal:
            room -= info.file_size
        modified = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*info.date_time)
        read = partial(_read, archive, info, name, refusal)
        yield Entry(name, info.file_size, modified, refusal, read)


def too_large(size: int, limit: int) -> str:
    """The refusal for a file of this size, or nothing if it is within the limit."""
    return f"it is larger than the limit of {_megabytes(limit)}" if size > limit else ""


def _megabytes(size: int) -> str:
    return f"{size / MB:,.6g} MB"


class _WatchedIndex(io.BufferedReader):
    """ZipFile reads the whole index at once, and then parses it. This refuses a long one first."""

    def __init__(self, file: Path | io.BytesIO, max_entries: int) -> None:
        super().__init__(io.FileIO(file) if isinstance(file, Path) else io.BytesIO(file.getvalue()))
        self._most = max_entries

    def read(self, size: int | None = -1, /) -> bytes:
        if (size or 0) <= self._most * _INDEX_BYTES_PER_ENTRY:
            content = super().read(size)
            if not content.startswith(_IN_INDEX) or content.count(_IN_INDEX) <= self._most:
                return content
        raise ArchiveError(f"The zip holds more than the limit of {self._most:,} files.")


def _open(file: Path | io.BytesIO, max_entries: int) -> zipfile.ZipFile:
    try:
        with _WatchedIndex(file, max_entries) as watched:
            zipfile.ZipFile(watched).close()
        return zipfile.ZipFile(file)
    except _UNREADABLE as error:
        raise ArchiveError("The zip is damaged or incomplete, or is not a zip.") from error


def _name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        # Many programs write UTF-8 without setting the flag that says so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    name = re.sub(r"(?<![^/])\./|(?<=/)/+", "", name.replace("\\", "/"))
    return unicodedata.normalize("NFC", name)


def _refusal(info: zipfile.ZipInfo, name: str) -> str:
    if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
        return "its name points outside the zip"
    if stat.S_ISLNK(info.external_attr >> 16):
        return IS_LINK
    if info.flag_bits & _ENCRYPTED:
        return "it is protected by a password"
    # Python unpacks the other methods without a bound on their output.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is compressed by an unusual method"
    return ""


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str, refusal: str) -> bytes:
    if refusal:
        raise ArchiveError(f"{name} was refused: {refusal}.")
    try:
        with archive.open(info) as file:
            # With a length, an entry that lies about its size cannot fill the memory.
            return file.read(info.file_size + 1)
    except _UNREADABLE as error:
        raise ArchiveError(f"{name} is damaged in the zip.") from error
