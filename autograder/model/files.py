"""Small jobs on files that several parts share."""

import hashlib
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Give `path` this content. An interruption leaves the old file or the new, never a part."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next run reuses what an interrupted one left.
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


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
