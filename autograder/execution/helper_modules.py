"""Letting tests import the modules beside the notebook, but never one that a student can write."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from autograder.sandbox.import_path import add_helpers

_earlier: dict[str, Path] = {}  # the kept file to read in place of each of today's


class UncachedLoader(SourceFileLoader):
    """Cached bytecode goes by a file's size and its time in seconds, so it can miss an edit."""

    def path_stats(self, path: str) -> NoReturn:
        raise OSError

    def get_data(self, path: str) -> bytes:
        return super().get_data(str(_earlier.get(path, path)))


class HelperModules:
    """The supplied modules as one release had them. `earlier` has the files that have changed."""

    def __init__(
        self, source: Path, supplies: Iterable[Path], earlier: Mapping[Path, Path]
    ) -> None:
        self._earlier = {str(source.resolve() / name): kept for name, kept in earlier.items()}
        self._names = module_names(supplies) - sys.stdlib_module_names if earlier else set()
        self._loaded: dict[str, ModuleType] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        todays = self._swap(self._loaded)
        _earlier.update(self._earlier)
        try:
            yield
        finally:
            _earlier.clear()
            self._loaded = self._swap(todays)

    def _swap(self, modules: Mapping[str, ModuleType]) -> dict[str, ModuleType]:
        replaced = {name: sys.modules.pop(name) for name in self._names & sys.modules.keys()}
        sys.modules.update(modules)
        return replaced


def module_names(files: Iterable[Path]) -> set[str]:
    """The dotted names by which these files are imported."""
    modules = (path.with_suffix("") for path in files if path.suffix == ".py")
    return {".".join(path.parts).removesuffix(".__init__") for path in modules}


def import_from_source(
    scratch: Path, source: Path, supplies: Iterable[Path], student_files: Iterable[str]
) -> None:
    """Imports come from `source`, even if a set-up cell puts the working folder on the path.

    The source's version of a file that students finish is the model solution, so it is refused.
    """
    source = source.resolve()
    refused = {str(source / name) for name in student_files}

    class Finder(FileFinder):
        def find_spec(self, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
            spec = super().find_spec(name, target)
            if spec and spec.origin in refused:
                raise ImportError(f"{name} is the student's own module")
            return spec

    def finder(entry: str) -> FileFinder:
        path = Path(entry).resolve()
        if path.is_relative_to(scratch):
            path = source / path.relative_to(scratch)
        if not path.is_relative_to(source):
            raise ImportError
        return Finder(str(path), (UncachedLoader, SOURCE_SUFFIXES))

    sys.path_hooks.insert(0, finder)
    add_helpers(str(source), module_names(supplies))
