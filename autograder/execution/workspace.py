"""The files in the folder where a notebook runs. Its worker and its tests both work there."""

import filecmp
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any

from autograder.common.errors import CourseError
from autograder.sandbox import limits, scratch

_READ_TO_COMPARE = limits.MB


class Workspace:
    def __init__(
        self,
        folder: Path,
        supplies: Mapping[Path, Path],
        student_files: Mapping[Path, bytes],
        test_data: Mapping[Path, Path] = {},
        shelf: Path | None = None,
    ) -> None:
        """`supplies` gives the file to copy for each name in `folder`.

        `student_files` are those of them that students finish, as released. A student's own
        version takes the place of one of these, and of no other. `test_data` is held back from
        students, and waits on the `shelf`, which only the judge can read.
        """
        self._folder, self._shelf = folder, shelf or folder
        self._supplies = {n: path for n, path in supplies.items() if n not in student_files}
        self._test_data = {n: path for n, path in test_data.items() if n not in supplies}
        self._copied: dict[Path, object] = {}  # the state of each file that was put there
        self._linked: set[Path] = set()
        self._written_again: set[Path] = set()
        self.student_files = student_files
        self.model_files = {name: supplies[name].read_bytes() for name in student_files}
        self._writable: set[Path] = set()  # supplied files that the model solution changes

    def reset(self, own_files: Mapping[Path, bytes]) -> None:
        scratch.empty(self._folder)
        # On a full disk, a student's code would fail through no fault of theirs.
        if shutil.disk_usage(self._folder).free < limits.FILE_SIZE:
            raise CourseError(f"The disk of {self._folder} is full. Free some space and run again.")
        for name, content in {**self.student_files, **own_files}.items():
            # A zip can hold a name that no file may have.
            with suppress(OSError, ValueError), self._make_room(name).open("xb") as file:
                file.write(content)
        for name, original in self._supplies.items():
            self._copy(name, original)

    @contextmanager
    def lending_test_data(self, to_worker: bool) -> Iterator[None]:
        """Within this, a test finds the held-back files in the folder.

        Unless they are lent `to_worker`, each is a link, which only the judge can follow.
        """
        for name, original in self._test_data.items():
            (self._copy if to_worker else self._link)(name, original)
        try:
            yield
        finally:
            self._linked.clear()
            for name, original in self._test_data.items():
                if _is_written_again(self._folder / name, original):
                    self._written_again.add(name)
                self._make_room(name)
                del self._copied[name]

    def hand_over(self, arguments: object) -> None:
        """Let the worker read each held-back file whose name, or folder, a test passes to it."""
        for text in _texts_in(arguments) if self._linked else ():
            path = Path(os.path.relpath(text, self._folder) if text.startswith("/") else text)
            for name in [each for each in self._linked if path in (each, *each.parents[:-1])]:
                self._linked.remove(name)
                self._copy(name, self._test_data[name])

    def finished_modules(self, own_files: Mapping[Path, bytes]) -> str:
        """The text of the modules that students finish, where this student has changed them."""
        return "\n\n".join(
            f"# {name}\n{own_files[name].decode(errors='replace')}"
            for name, released in self.student_files.items()
            if name.suffix == ".py" and own_files.get(name, released).split() != released.split()
        )

    def altered(self) -> list[Path]:
        return [
            name
            for name in self._copied
            if name not in self._writable and self._state(name) != self._copied[name]
        ]

    def allow_changes_so_far(self) -> None:
        """What the model solution changes, a student's code may change too."""
        self._writable.update(self.altered())
        # A held-back file that it makes is only left over from the instructor's own run.
        made = self._written_again | {name for name in self._test_data if self._state(name)}
        self._test_data = {n: path for n, path in self._test_data.items() if n not in made}

    def restore(self) -> None:
        """Put back any supplied file that was changed, since a test may read it."""
        for name in self.altered():
            self._copy(name, self._supplies[name])

    def _link(self, name: Path, original: Path) -> None:
        shelved = self._shelf / name  # a copy, in case the test writes to it
        if not (shelved.exists() and filecmp.cmp(original, shelved)):
            shelved.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(original, shelved)
        self._make_room(name).symlink_to(shelved)
        self._copied[name] = self._state(name)
        self._linked.add(name)

    def _copy(self, name: Path, original: Path) -> None:
        with original.open("rb") as content, self._make_room(name).open("xb") as copy:
            shutil.copyfileobj(content, copy)
        # With the source's old time on the copy, a write in the same clock tick shows too.
        found = original.stat()
        os.utime(self._folder / name, (found.st_atime, found.st_mtime), follow_symlinks=False)
        self._copied[name] = self._state(name)

    def _make_room(self, name: Path) -> Path:
        """The path for a new file, with whatever stood in its way removed. No link is followed."""
        for parent in (self._folder / each for each in reversed(name.parents[:-1])):
            if parent.is_symlink() or not parent.is_dir():
                scratch.remove(parent)
                parent.mkdir()
            parent.chmod(0o700)
        scratch.remove(self._folder / name)
        return self._folder / name

    def _state(self, name: Path) -> object:
        """A small file's content, or else its status with `ctime`, which no program can set."""
        path = self._folder / name
        with suppress(OSError, RuntimeError):  # the second is a loop of links
            found = path.lstat()
            if path.parent.resolve() == path.parent:
                if stat.S_ISREG(found.st_mode) and found.st_size <= _READ_TO_COMPARE:
                    return path.read_bytes()
                return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
        return None


def _is_written_again(path: Path, original: Path) -> bool:
    """Whether a copy has a new time, yet the same content."""
    with suppress(OSError):
        is_new = path.stat().st_mtime > original.stat().st_mtime + 0.001
        return is_new and filecmp.cmp(path, original, shallow=False)
    return False


def _texts_in(value: Any, depth: int = 4) -> Iterator[str]:
    kind = type(value)  # `isinstance` would ask a student's object
    if kind is str or issubclass(kind, PurePath):
        yield str(value)
    elif depth and kind in (list, tuple, set, dict):
        for part in value.values() if kind is dict else value:
            yield from _texts_in(part, depth - 1)
