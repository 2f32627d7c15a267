"""The files that students get."""

from collections.abc import Mapping
from pathlib import Path

from autograder.common.files import package_folder, visible_files, write_whole
from autograder.model.course import Course

Files = dict[str, bytes]  # by path, with `/` between folders


def files_in(folder: Path) -> Files:
    return {path.as_posix(): (folder / path).read_bytes() for path in visible_files(folder)}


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
