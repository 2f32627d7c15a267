"""Set-up code that students run but need not read, and the figures that prompts take from it.

All such code goes into one folded cell, so that a lone notebook carries its own self-checks and a
changed figure makes a new edition. It is encoded to keep it out of sight, and is no secret.
"""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from nbformat.v4 import new_code_cell

from autograder.common.errors import CourseError
from autograder.common.python_code import IMPORTS, bound_by, parse, parse_whole
from autograder.model.assignment import SourceCell
from autograder.model.packing import TITLE, packed

_REGION = re.compile(r"(?ms)^### BEGIN HIDDEN SETUP[ \t]*\n(.*?)^### END HIDDEN SETUP[ \t]*$\n?")
_FIGURE = re.compile(r"\{\{ (\w+)(%?) \}\}")
_IDS = ("imports", "hidden-setup")


def gather(notebook: Any, where: Path) -> None:
    """Move the hidden set-up into one cell, still as plain code, and fill in the prompts."""
    holders = [c for c in notebook.cells if c.cell_type == "code" and _REGION.search(c.source)]
    if not holders:
        return
    for cell in holders:
        tags = cell.metadata.get("nbgrader", {})
        if tags.get("solution") or tags.get("grade"):
            raise CourseError(
                f"{where}, cell {tags.get('grade_id')}: hidden set-up cannot stand in an answer or "
                "a test. Move it to a read-only cell above."
            )
        try:
            parse_whole(cell.source)
        except SyntaxError as error:
            raise CourseError(
                f"{where}, cell {tags.get('grade_id') or notebook.cells.index(cell) + 1}: line "
                f"{error.lineno} is not plain Python ({error.msg}). A cell with hidden set-up can "
                "use no magics, so move any to a cell of their own."
            ) from None
    _refuse_reused_names([part for c in holders for part in _REGION.findall(c.source)], where)
    code = "\n".join(_REGION.sub(r"\1", cell.source).strip() for cell in holders)
    gathered = _folded_cell(f"{TITLE}\n{code}", notebook)
    notebook.cells.insert(notebook.cells.index(holders[0]), gathered)
    for cell in holders:
        cell.source = _REGION.sub("", cell.source).strip()
    notebook.cells = [cell for cell in notebook.cells if cell.source or cell not in holders]
    _fill_in_figures(notebook, figures(code), where)


def pack(notebook: Any) -> None:
    for cell in notebook.cells:
        if cell.source.startswith(TITLE):
            cell.source = packed(cell.source)


def unlock(released: Any) -> None:
    """Stock nbgrader refuses a locked cell that is not in the source. Editors still protect it."""
    for cell in released.cells:
        if cell.source.startswith(TITLE):
            cell.metadata.nbgrader.pop("checksum", None)
            cell.metadata.nbgrader.locked = False


def figures(code: str) -> dict[str, Any]:
    """The names that `code` sets to a plain number or text."""
    found = {}
    for statement in parse(code).body:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                with suppress(ValueError, TypeError):
                    found[name] = ast.literal_eval(value)
    return {name: value for name, value in found.items() if type(value) in (int, float, str)}


def unseen_figures(cells: Sequence[SourceCell]) -> dict[str, Any]:
    """The figures whose names students do not see."""
    hidden = "\n".join(cell.source for cell in cells if cell.is_hidden_setup)
    shown = {name for cell in cells if cell.is_code for name in bound_by(parse(cell.released))}
    return {name: value for name, value in figures(hidden).items() if name not in shown}


def with_figures(solution: str, unseen: Mapping[str, Any]) -> str:
    """A model solution as a student would type it, with these figures in place of their names."""
    lines = [line.encode() for line in solution.split("\n")]
    names = (n for n in ast.walk(parse(solution)) if isinstance(n, ast.Name) and n.id in unseen)
    for name in sorted(names, key=lambda name: -name.col_offset):
        line, start, end = lines[name.lineno - 1], name.col_offset, name.end_col_offset
        if isinstance(name.ctx, ast.Load) and line[start:end] == name.id.encode():
            lines[name.lineno - 1] = line[:start] + repr(unseen[name.id]).encode() + line[end:]
    return b"\n".join(lines).decode()


def _folded_cell(code: str, notebook: Any) -> Any:
    # Stock nbgrader would put the source's own cell in place of one with the same id.
    taken = {cell.metadata.get("nbgrader", {}).get("grade_id") for cell in notebook.cells}
    name = next((each for each in _IDS if each not in taken), _IDS[-1])
    tags = {"grade": False, "locked": True, "solution": False, "task": False}
    metadata = {
        "cellView": "form",
        "jupyter": {"source_hidden": True},
        "nbgrader": {"grade_id": name, "schema_version": 3, **tags},
    }
    return new_code_cell(code, id=name, metadata=metadata)


def _refuse_reused_names(regions: list[str], where: Path) -> None:
    bodies = ([s for s in parse(region).body if not isinstance(s, IMPORTS)] for region in regions)
    uses = Counter(name for body in bodies for name in bound_by(ast.Module(body, [])))
    if twice := sorted(name for name, count in uses.items() if count > 1):
        raise CourseError(
            f"{where}: {twice[0]} is set in more than one hidden set-up. They all run together, "
            "so give each exercise names of its own."
        )


def _fill_in_figures(notebook: Any, known: dict[str, Any], where: Path) -> None:
    def written(found: re.Match[str]) -> str:
        name, percent = found.groups()
        if name not in known:
            raise CourseError(
                f"{where}: a prompt has `{found[0]}`, but no hidden set-up has a line that sets "
                f"{name} to a plain number or text, such as `{name} = 0.05`. Add one or, to "
                "show the braces themselves, take out the spaces in them."
            )
        if isinstance(value := known[name], str):
            return value + percent
        return f"{(Decimal(repr(value)) * (100 if percent else 1)).normalize():,f}{percent}"

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _FIGURE.sub(written, cell.source)
