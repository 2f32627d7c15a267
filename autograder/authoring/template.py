"""The course that comes with this program."""

from pathlib import Path

from autograder.common.files import package_folder


def template_folder() -> Path:
    """A wheel carries the course inside the package. In a clone, the course is the clone."""
    package = package_folder("autograder")
    return package / "template" if (package / "template").is_dir() else package.parent
