"""Small jobs on files that several parts share."""

import hashlib
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO

lazy import chardet

from autograder.common.errors import CourseError

Files = dict[str, bytes]  # by path, with `/` between folders


def write_whole(path: Path, content: bytes) -> None:
    """Give `path` this content. An interruption leaves the old file or the new, never a part."""
    if path.is_file() and path.read_bytes() == content:
        return
    with _replacing(path) as partial:
        partial.write_bytes(content)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        write_whole(folder / name, content)


def write_zip(path: Path, files: Iterable[tuple[str, bytes]]) -> None:
    with _replacing(path) as partial:
        _fill_zip(partial, files)


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    _fill_zip(content := io.BytesIO(), files)
    return content.getvalue()


def _fill_zip(target: Path | IO[bytes], files: Iterable[tuple[str, bytes]]) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in files:
            entry = zipfile.ZipInfo(name)  # undated, so that the same files give the same zip
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)


def partial_name(name: str) -> str:
    """Fixed, so that the next run reuses what an interrupted one left."""
    return f".{name}.partial"


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(partial_name(path.name))
    yield partial
    partial.replace(path)


def visible_files(folder: Path) -> list[Path]:
    """The files under `folder`, relative to it, but for hidden ones and bytecode."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(
        path for path in files if not any(p.startswith((".", "__pycache__")) for p in path.parts)
    )


def files_in(folder: Path) -> Files:
    return {path.as_posix(): (folder / path).read_bytes() for path in visible_files(folder)}


def inside(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def digest(folder: Path, files: Iterable[Path]) -> str:
    """Changes whenever the name or the content of one of these files in `folder` does."""
    hasher = hashlib.sha256()
    for path in sorted(files):
        hasher.update(bytes(path.relative_to(folder)) + hashlib.sha256(path.read_bytes()).digest())
    return hasher.hexdigest()


def package_folder(name: str) -> Path:
    """Where a package is installed, found without importing it."""
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).resolve().parent


def decode(content: bytes, name: str) -> tuple[str, str]:
    """The text of a file that someone saved, and the encoding in which to write it back."""

    encoding = chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "utf-8"
    with suppress(UnicodeError, LookupError):
        return content.decode(encoding), encoding
    raise CourseError(f"{name} cannot be read as text. Save it as UTF-8, and try again.")
