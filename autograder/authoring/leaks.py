"""Looking for solutions and hidden tests in what students get."""

import re
from collections.abc import Mapping

from autograder.common.errors import CourseError
from autograder.model.assignment import Assignment, SourceCell

# nbgrader takes only the exact spelling of a delimiter, and releases what a near miss encloses.
_DELIMITER = re.compile(
    r"^[ \t]*[#=]+[ \t]*(?:begin|end)[\s_-]*(?:solution|hidden[\s_-]*test|mark[\s_-]*scheme).*",
    re.IGNORECASE | re.MULTILINE,
)
_INSTRUCTORS_IMPORT = re.compile(r"^\s*(?:from|import)\s+autograder\b.*", re.MULTILINE)
_TELLING = 20  # characters; anything shorter could be in a file by chance


def check_for_leaks(assignment: Assignment, shipped: Mapping[str, str]) -> None:
    """`shipped` has the text of every file that students get, by name."""
    squeezed = {name: _squeeze(text) for name, text in shipped.items()}
    for notebook in assignment.notebooks:
        for number, cell in enumerate(notebook.cells, 1):
            where = f"{notebook.name}.ipynb, cell {cell.grade_id or number}"
            if found := _DELIMITER.search(cell.released):
                raise CourseError(
                    f"{where}: students would see `{found[0].strip()}` and what it encloses. Spell "
                    "it `### BEGIN SOLUTION` or `### BEGIN HIDDEN TESTS`, with its END line."
                )
            if cell.is_code and (found := _INSTRUCTORS_IMPORT.search(cell.released)):
                raise CourseError(
                    f"{where}: students would see `{found[0].strip()}`. "
                    "Move it between `### BEGIN HIDDEN TESTS` and `### END HIDDEN TESTS`."
                )
            secret = _secret_lines(cell)
            for name, text in squeezed.items() if sum(map(len, secret)) >= _TELLING else ():
                if all(line in text for line in secret):
                    what = "solution" if cell.is_answer else "hidden test"
                    raise CourseError(f"{where}: its {what} is also in {name}. Remove it there.")


def _secret_lines(cell: SourceCell) -> set[str]:
    released = _squeeze(cell.released)
    lines = (line for line in cell.source.splitlines() if not _DELIMITER.match(line))
    own = (_squeeze(line) for line in lines if not line.lstrip().startswith(("import ", "from ")))
    return {line for line in own if not line.startswith("#") and line not in released}


def _squeeze(text: str) -> str:
    return "".join(text.split())
