"""The course that comes with this program, and the record of which version a folder was given."""

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from autograder.common.errors import CourseError
from autograder.common.files import Files, files_in, inside, package_folder

RECORD = ".shipped.json"  # in a course folder: the fingerprint of each file that it was given
FOLDERS = ("course", "lectures", "reference", "source")
FILES = ("nbgrader_config.py", ".gitignore")
_ROLES = ("grade_id", "grade", "solution", "locked", "task")


def template_folder() -> Path:
    """A wheel carries the course inside the package. In a clone, the course is the clone."""
    package = package_folder("autograder")
    return package / "template" if (package / "template").is_dir() else package.parent


def content_of(root: Path) -> Files:
    """What a course folder teaches. The chapters use the installed `bayeslab`, as grading does."""
    files = {name: (root / name).read_bytes() for name in FILES if (root / name).is_file()}
    for folder in FOLDERS:
        files |= inside(folder, files_in(root / folder))
    return {name: data for name, data in files.items() if not name.startswith("course/bayeslab/")}


def fingerprints(files: Mapping[str, bytes]) -> dict[str, str]:
    """For each file, what changes when it is edited, but not when it is run or saved again.

    Course folders store these, so the way in which they are made cannot change.
    """
    return {name: sha256(_essence(name, data)).hexdigest()[:16] for name, data in files.items()}


def record_in(root: Path) -> dict[str, str]:
    """The fingerprints of what a course folder was given. Empty if it has no record."""
    try:
        return dict(json.loads((root / RECORD).read_bytes())) if (root / RECORD).is_file() else {}
    except ValueError, TypeError:
        raise CourseError(f"{root / RECORD} is damaged. Restore it, or delete it.") from None


def unrecorded_releases() -> list[dict[str, str]]:
    """The fingerprints of 0.2.0 and 0.1.0, whose `init` left no record."""
    return list(json.loads(Path(__file__).with_name("unrecorded.json").read_bytes()).values())


def _essence(name: str, content: bytes) -> bytes:
    if name.endswith(".ipynb"):
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            cells = (cell for cell in json.loads(content)["cells"] if "".join(cell["source"]))
            return json.dumps(list(map(_as_written, cells)), sort_keys=True).encode()
    return content.replace(b"\r\n", b"\n")


def _as_written(cell: Any) -> list[Any]:
    metadata = cell["metadata"]
    tags = metadata.get("nbgrader", {})
    return [
        cell["cell_type"],
        "".join(cell["source"]).strip(),
        cell.get("attachments") or None,
        [metadata.get(key) or None for key in ("tags", "slideshow")],
        [tags.get(key) or None for key in _ROLES],
        float(tags.get("points") or 0),
    ]
