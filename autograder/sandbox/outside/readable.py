"""Which files a worker may read: Python and its libraries, less anything that holds an answer."""

import site
import sys
import zoneinfo
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from autograder.common.files import package_folder

# Homebrew's Python takes the libraries behind `ssl`, `sqlite3` and `lzma` from its Cellar.
_SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /etc/localtime /etc/mime.types
    /usr/share/fonts /usr/share/matplotlib /dev/urandom /System/Library
    /opt/homebrew/Cellar /usr/local/Cellar
"""


@dataclass
class Access:
    readable: list[Path] = field(default_factory=list)
    listable: list[Path] = field(default_factory=list)  # names only, as importing needs

    def allow(self, path: Path, secrets: set[Path]) -> None:
        """Allow `path` but for the secrets in it. Neither sandbox can exclude a subfolder."""
        if path in secrets or not path.exists():
            return
        if not any(str(secret).startswith(f"{path}/") for secret in secrets):  # pathlib is slow
            self.readable.append(path)
            return
        if path.name.endswith("-packages"):
            self.listable.append(path)
        for child in path.iterdir():
            if not child.is_symlink():  # a link's target is judged where it really is
                self.allow(child, secrets)


def worker_access(private: Iterable[Path]) -> Access:
    """A library folder inside a private one is allowed: `.venv` may be in the course."""
    roots = _libraries()
    secrets = _secrets(private, roots)
    access = Access()
    for root in sorted(roots):
        access.allow(root, secrets)
    return access


def hidden_from_workers(private: Iterable[Path]) -> Iterator[Path]:
    """The fewest files and folders that cover every secret, and no library."""
    roots = _libraries()
    pending = list(_secrets(private, roots))
    while pending:
        path = pending.pop()
        if not any(root.is_relative_to(path) for root in roots):
            yield path
        elif path not in roots and path != Path(sys.prefix).resolve():
            pending += (child for child in path.iterdir() if not child.is_symlink())


def _libraries() -> set[Path]:
    paths = (
        *_SYSTEM.split(),
        *(f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)),
        *zoneinfo.TZPATH,
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(package_folder("bayeslab")),
    )
    return {Path(path).resolve() for path in paths}


def _secrets(private: Iterable[Path], libraries: set[Path]) -> set[Path]:
    autograder = package_folder("autograder")
    secrets = {autograder, *(path.resolve() for path in private)}
    if (autograder.parent / "source").is_dir() and autograder.parent not in libraries:
        secrets.add(autograder.parent)  # a clone of this project
    for root in libraries:  # other installations of this package hold the same answers
        secrets.update(root.glob("python*/*-packages/autograder"), root.glob("autograder"))
    return secrets
