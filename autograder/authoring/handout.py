"""The files that students get."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from autograder.model.course import Course
from autograder.model.files import package_folder, write_whole

Files = dict[str, bytes]  # by path, with `/` between folders

STUDENTS_ZIP = "students.zip"


def files_in(folder: Path) -> Files:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


def inside(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def library() -> Files:
    """A copy goes beside each notebook, because nbgrader's exchange ships only that folder."""
    return inside("bayeslab", files_in(package_folder("bayeslab")))


def chapters(course: Course) -> Files:
    return files_in(course.chapters) | library()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        write_whole(folder / name, content)


def zipped(files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # undated, so that the same course gives the same bytes
            entry.external_attr = 0o100644 << 16
            writer.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
