"""Puts the course inside the wheel, for `bayes-course init` to copy. A clone needs no such copy."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

TEMPLATE = (
    ".gitignore",
    "course.toml",
    "nbgrader_config.py",
    "course/*.*",
    "lectures/*.ipynb",
    "reference/*.py",
    "source",
    "release/*/*.*",
)


class IncludeTemplate(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        for pattern in TEMPLATE if version != "editable" else ():
            for path in root.glob(pattern):
                name = path.relative_to(root).as_posix()
                build_data["force_include"][name] = f"autograder/template/{name}"
