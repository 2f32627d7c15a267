"""Making a course folder's `reference/` importable in the judge, as the package `reference`."""

import sys
from collections.abc import Sequence
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, ModuleSpec
from pathlib import Path

from autograder.execution.helper_modules import UncachedLoader


def import_reference(reference: Path, source: Path) -> None:
    """Nothing else in the course becomes importable. A `reference` beside the notebook wins."""

    class Finder:
        @staticmethod
        def find_spec(name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
            if name.partition(".")[0] != reference.name:
                return None
            folders = map(str, path or (source, reference.parent))
            finders = (FileFinder(folder, (UncachedLoader, SOURCE_SUFFIXES)) for folder in folders)
            return next(filter(None, (finder.find_spec(name) for finder in finders)), None)

    sys.meta_path.insert(0, Finder)
