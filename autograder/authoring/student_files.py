"""Supplied files that students finish and hand in: nbgrader's `Autograde.exclude_overwriting`."""

import logging
from importlib.util import decode_source
from pathlib import Path

from nbformat.v4 import new_code_cell
from nbgrader.preprocessors import ClearSolutions
from traitlets.config import Config

from autograder.common.errors import CourseError
from autograder.model.assignment import SourceCell
from autograder.model.course import Course
from autograder.model.settings import read_settings


def student_files(course: Course, name: str, config: Config) -> dict[str, SourceCell]:
    """Each as an answer cell, which is empty for a file that is not Python."""
    listed = set(map(Path, config.Autograde.get("exclude_overwriting", {}).get(name, ())))
    may_lack_model = read_settings(course).unisolated.get(name) == "all"
    found = {}
    for path in sorted(listed.intersection(course.supplies(name))):
        source = released = ""
        if path.suffix == ".py":
            try:
                source = decode_source((course.source(name) / path).read_bytes())
                released = _cleared(source, config, only_regions=may_lack_model)
            except (RuntimeError, SyntaxError, UnicodeError) as error:
                raise CourseError(
                    f"source/{name}/{path}: {error}. Save it as UTF-8, with one END line for each "
                    "BEGIN line."
                ) from error
        found[path.as_posix()] = SourceCell("", "code", source, released, "", {"solution": True})
    return found


def _cleared(source: str, config: Config, only_regions: bool) -> str:
    """As in an answer cell, a stub replaces each solution region or, with none, everything."""
    step = ClearSolutions(config=config, log=logging.Logger(__name__, logging.CRITICAL))
    if only_regions and step.begin_solution_delimeter not in source:
        return source
    cell = new_code_cell(source, metadata={"nbgrader": {"solution": True}})
    step.preprocess_cell(cell, {"language": "python"}, 0)
    return str(cell.source)
