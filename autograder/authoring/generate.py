"""Making the students' version of a notebook with nbgrader's own steps, as the course sets them."""

import copy
import logging
import re
from contextlib import chdir, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ClearSolutions, SaveCells
from traitlets.config.loader import Config, PyFileConfigLoader

from autograder.authoring import hidden_setup
from autograder.common.errors import CourseError
from autograder.model.course import Course
from autograder.model.stamp import checksum

_FOLDERS = ("source", "release", "submitted", "autograded", "feedback")
_PLACES = ("db_url", "directory_structure", *(f"{folder}_directory" for folder in _FOLDERS))
_QUIET = logging.Logger(__name__, logging.CRITICAL)

# Other metadata is dropped: saved widgets and editors' extensions keep results and history there.
_NOTEBOOK_METADATA = ("kernelspec", "language_info", "title", "authors", "rise", "accelerator")
_CELL_METADATA = (
    *("nbgrader", "deletable", "editable", "tags", "jupyter"),
    *("slideshow", "raw_mimetype", "format", "cellView"),
)
_SELF_CHECKS = re.compile(r"^(?:from|import) bayeslab\b.*\bchecks\b", re.MULTILINE)
_RAISE_OUTSIDE_FUNCTION = re.compile(r"(?m)(?<=^# YOUR CODE HERE\n)raise NotImplementedError\(\)$")
# What to do about nbgrader's errors, by the first of these that its message has.
_ADVICE = {
    "code_stub": "Only Python can be graded. If this is Python, choose its kernel and save again.",
    "no such file": "Correct its name in nbgrader_config.py.",
    "too new": "A later nbgrader saved it, and there is no way to read it with this one.",
    "region detected": "Set the cell's type in the Create Assignment panel, or remove the region.",
    "statement": "Give each BEGIN line one END line, below it in the same cell.",
    "": "Correct the cell's type, id or points in JupyterLab's Create Assignment panel.",
}


@dataclass(frozen=True)
class Generated:
    source: Any
    master: Any  # what nbgrader would save in the gradebook
    released: Any

    def released_file(self) -> bytes:
        return f"{nbformat.writes(self.released)}\n".encode()


def course_config(course: Course) -> Config:
    if not course.nbgrader_config.is_file():
        return Config()
    try:
        with chdir(course.root):
            config = PyFileConfigLoader(str(course.nbgrader_config)).load_config()
    except Exception as error:
        raise CourseError(f"Correct {course.nbgrader_config}: {error}") from error
    ours, theirs = CourseDirectory(root=str(course.root)), CourseDirectory(config=config)
    theirs.root = ours.root
    for place in _PLACES:
        if getattr(theirs, place) != getattr(ours, place):
            raise CourseError(
                f"{course.nbgrader_config} changes CourseDirectory.{place}, so nbgrader and "
                "bayes-course would work on different files. Remove that line."
            )
    return config


def ignored_names(config: Config) -> list[str]:
    """Patterns for the files and folders that nbgrader would not release."""
    return list(CourseDirectory(config=config).ignore)


def generate(course: Course, config: Config, path: Path) -> Generated:
    steps = GenerateAssignment(CourseDirectory(config=config), config=config).preprocessors
    config.ClearMarkScheme.check_attachment_leakage = False  # `_drop_traces` removes them
    resources: dict[str, Any] = {
        "nbgrader": {"assignment": path.parent.name, "notebook": path.stem},
        "metadata": {"path": str(path.parent)},
    }
    where = path.relative_to(course.root)
    notebook = source = master = _read(path, where)
    hidden_setup.gather(notebook, where)
    with chdir(course.root):
        for kind in steps:
            if kind is ClearSolutions:
                give_ids(notebook)
                source = copy.deepcopy(notebook)
                hidden_setup.pack(notebook)
            if kind is SaveCells:
                master = copy.deepcopy(notebook)
                continue
            step = kind(config=config, log=_QUIET)
            _name_failing_cell(step)
            try:
                notebook, resources = step.preprocess(notebook, resources)
            except Exception as error:
                cell = "".join(getattr(error, "__notes__", ()))
                cause = str(error.__context__ or error).strip().splitlines()[0]
                advice = next(v for k, v in _ADVICE.items() if k in cause.lower())
                raise CourseError(f"{where}{cell}: {cause.rstrip('.')}. {advice}") from error
            if kind is ClearSolutions:
                _let_run_all_continue(notebook, source)
    _drop_traces(notebook)
    hidden_setup.unlock(notebook)
    return Generated(source, master, notebook)


def _read(path: Path, where: Path) -> Any:
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text("utf-8-sig")), 4)
    except Exception as error:
        raise CourseError(
            f"{where} is not a readable notebook. Open it in JupyterLab and save it again."
        ) from error
    updater = MetadataValidator()  # as `nbgrader update` does, but the file stays as it is
    updater.log = updater.v1.log = updater.v2.log = _QUIET
    for cell in notebook.cells:
        # What cannot be updated is refused by nbgrader's first step.
        with suppress(ValueError, TypeError):
            updater.upgrade_cell_metadata(cell)
    return notebook


def _let_run_all_continue(notebook: Any, source: Any) -> None:
    """A self-check reports a blank answer, so the stub need not raise and stop the later cells.

    A notebook whose text tells students to replace that line keeps it.
    """
    text = "\n".join(cell.source for cell in source.cells)
    if _SELF_CHECKS.search(text) and "NotImplementedError" not in text:
        for cell in notebook.cells:
            cell.source = _RAISE_OUTSIDE_FUNCTION.sub("", cell.source)


def _drop_traces(notebook: Any) -> None:
    """nbgrader takes a solution out of a cell's text, but leaves its pictures and metadata."""
    for key in notebook.metadata.keys() - _NOTEBOOK_METADATA:
        del notebook.metadata[key]
    for cell in notebook.cells:
        for key in cell.metadata.keys() - _CELL_METADATA:
            del cell.metadata[key]
        text, attached = unquote(cell.source), cell.pop("attachments", {})
        if shown := {
            name: picture
            for name, picture in attached.items()
            if re.search(rf"attachment:{re.escape(unquote(name))}(?![\w.-])", text)
        }:
            cell.attachments = shown


def give_ids(notebook: Any) -> None:
    """Ids are what is left of a cell's identity in editors that drop nbgrader's metadata."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    taken: set[str] = set()
    for cell in notebook.cells:
        name = cell.get("id") or checksum(_grade_id(cell) or cell.source)
        while name in taken:
            name = checksum(name)
        cell.id = name
        taken.add(name)


def _name_failing_cell(step: Any) -> None:
    """nbgrader's errors do not say which cell they are about."""
    process = step.preprocess_cell

    def naming(cell: Any, resources: Any, index: int) -> Any:
        try:
            return process(cell, resources, index)
        except Exception as error:
            error.add_note(f", cell {_grade_id(cell) or index + 1}")
            raise

    step.preprocess_cell = naming


def _grade_id(cell: Any) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))
