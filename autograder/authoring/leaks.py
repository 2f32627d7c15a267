"""Looking for solutions and hidden tests in what students get."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from markdown_it import MarkdownIt
from rapidfuzz import fuzz
lazy from pypdfium2 import PdfDocument, PdfiumError

from autograder.authoring.library import LIBRARY_ZIP
from autograder.common.errors import CourseError
from autograder.common.python_code import imported_packages
from autograder.model.assignment import Assignment, SourceCell, SourceNotebook, cell_place
from autograder.model.course import Course
from autograder.model.packages import INSTRUCTORS_PACKAGES
from autograder.model.settings import how_to_set, read_settings

# nbgrader takes only the exact spelling of a delimiter, and releases what a near miss encloses.
_DELIMITER = re.compile(
    r"[ \t]*[#=]+[ \t]*(?:begin|end)[\s_-]*"
    r"(?:solution|hidden[\s_-]*(?:test|set[\s_-]*up)|mark[\s_-]*scheme)",
    re.IGNORECASE,
)
_REGION = re.compile(rb"BEGIN (?:SOLUTION|HIDDEN TESTS|HIDDEN SETUP|MARK SCHEME)")
_VERBS = ("begin", "start", "end", "stop")
_REGIONS = ("solution", "hiddentests", "hiddensetup", "markscheme")
_SHORTEST_SECRET = 20  # characters; anything shorter could be in a file by chance
_MOST_LINES_TO_TYPE = 3
_MARKUP = (".html", ".htm", ".xml")
_ZIPS = (".zip", ".docx", ".pptx", ".odt")  # an office document is a zip of XML
# The rest of a zip is taken for data, which may be huge once unpacked.
_SEARCHED_IN_ZIPS = (".ipynb", ".py", ".md", ".tex", ".txt", ".pdf", *_MARKUP, *_ZIPS)


def has_marked_region(path: Path) -> bool:
    """Whether the file has a solution's or a hidden test's first line, as a source's copy does."""
    return bool(_REGION.search(path.read_bytes()))


def check_for_markers(assignment: Assignment, files: Mapping[str, bytes]) -> None:
    """Refuse a released cell that shows signs of what should have been taken out of it."""
    beside = {name.partition("/")[0].removesuffix(".py") for name in files}
    texts = {where: cell.given for where, _, cell in _cells(assignment)}
    for where, text in (texts | assignment.student_files).items():
        if marker := next(filter(_is_delimiter, text.splitlines()), None):
            raise CourseError(
                f"{where}: students would see `{marker.strip()}` and what it encloses. Spell "
                "it `### BEGIN SOLUTION`, `### BEGIN HIDDEN TESTS` or `### BEGIN HIDDEN SETUP`, "
                "with its END line. If it marks nothing, reword it."
            )
    for where, _, cell in _cells(assignment):
        for package, statement in imported_packages(cell.given if cell.is_code else "").items():
            if package in INSTRUCTORS_PACKAGES and package not in beside:
                raise CourseError(
                    f"{where}: students would see `{statement}`. "
                    "Move it between `### BEGIN HIDDEN TESTS` and `### END HIDDEN TESTS`."
                )


def check_for_copies(
    course: Course, assignments: Iterable[Assignment], files: Mapping[str, bytes]
) -> None:
    """Refuse a solution, hidden test or file of `reference/` that is also among students' files."""
    texts = {name: _squeeze(_text(name.lower(), content)) for name, content in _distinct(files)}
    for path in (path for path in course.reference_files() if path.suffix == ".py"):
        code = _squeeze(path.read_text("utf-8-sig", "replace"))
        for name, text in texts.items():
            if len(code) >= _SHORTEST_SECRET and code in text:
                own = path.relative_to(course.root)
                raise CourseError(f"{name} holds a copy of {own}. Remove it there.")
    for assignment in assignments:
        shown = read_settings(course).shown.get(assignment.name, [])
        for where, notebook, cell in _cells(assignment):
            secret = _secret_lines(cell)
            if sum(map(len, secret)) < _SHORTEST_SECRET or _is_shown(notebook, cell, shown):
                continue
            for name, text in texts.items():
                if all(line in text for line in secret):
                    what = "solution" if cell.is_answer else "hidden test"
                    allow = how_to_set(course, "shown", {assignment.name: [*shown, cell.grade_id]})
                    raise CourseError(
                        f"{where}: its {what} is also in {name}. Remove it there or, if students "
                        f"are meant to see it, {allow}"
                    )


def shown_solutions(course: Course, assignment: Assignment) -> list[str]:
    """Where the cells are whose solution students see on purpose."""
    shown = read_settings(course).shown.get(assignment.name, [])
    return [where for where, nb, cell in _cells(assignment) if _is_shown(nb, cell, shown)]


def _is_shown(notebook: SourceNotebook, cell: SourceCell, shown: list[str]) -> bool:
    """Whether it is listed as shown, or is a few lines to type from a code block just above."""
    if cell.grade_id in shown:
        return True
    secret = _secret_lines(cell) if cell.is_answer and cell.is_code else set()
    if not 0 < len(secret) <= _MOST_LINES_TO_TYPE:
        return False
    above = reversed(notebook.cells[: notebook.cells.index(cell)])
    question = takewhile(lambda each: not each.is_code and not each.is_answer, above)
    parts = (part for each in question for part in MarkdownIt().parse(each.released))
    blocks = _squeeze("".join(p.content for p in parts if p.type in ("fence", "code_block")))
    return all(line in blocks for line in secret)


def _distinct(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """Each file once, as every set has a copy of the library, and the documents in a zip."""
    first: dict[tuple[str, bytes], str] = {}
    for name, content in files.items():
        first.setdefault((name.rpartition(".")[2].lower(), content), name)
    for (_, content), name in first.items():
        yield from _unpacked(name, content)


def _unpacked(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """The file and, if it is a zip, the documents in it at any depth."""
    yield name, content
    if name.lower().endswith(_ZIPS) and name != LIBRARY_ZIP:
        with suppress(BadZipFile, RuntimeError), ZipFile(BytesIO(content)) as archive:
            for inner in archive.namelist():
                if inner.lower().endswith(_SEARCHED_IN_ZIPS):
                    yield from _unpacked(f"{name}/{inner}", archive.read(inner))


def _text(name: str, content: bytes) -> str:
    if name.endswith(".ipynb"):
        with suppress(ValueError, KeyError):
            return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    if name.endswith(".pdf"):
        with suppress(PdfiumError), PdfDocument(content) as pages:
            return "\n".join(page.get_textpage().get_text_bounded() for page in pages)
    text = content.decode(errors="replace")
    return html.unescape(re.sub("<[^<>]*>", "", text)) if name.endswith(_MARKUP) else text


def _cells(assignment: Assignment) -> Iterator[tuple[str, SourceNotebook, SourceCell]]:
    for notebook in assignment.notebooks:
        for number, cell in enumerate(notebook.cells, 1):
            where = cell_place(assignment.name, notebook.name, cell.grade_id or number)
            yield where, notebook, cell


def _is_delimiter(line: str) -> bool:
    """Also when mistyped, reworded or turned round: `## HIDEN TESTS START`."""
    if _DELIMITER.match(line):
        return True
    words = re.findall("[a-z]+", line.lower()) if line.lstrip().startswith(("#", "=")) else []
    return 1 < len(words) < 5 and any(
        any(fuzz.ratio(verb, each) >= 75 or sorted(verb) == sorted(each) for each in _VERBS)
        and any(fuzz.ratio("".join(rest), each) >= 85 for each in _REGIONS)
        for verb, rest in ((words[0], words[1:]), (words[-1], words[:-1]))
    )


def _secret_lines(cell: SourceCell) -> set[str]:
    released = _squeeze(cell.given)
    lines = (line for line in cell.source.splitlines() if not _DELIMITER.match(line))
    own = (_squeeze(line) for line in lines if not line.lstrip().startswith(("import ", "from ")))
    return {line for line in own if not line.startswith("#") and line not in released}


def _squeeze(text: str) -> str:
    return "".join(text.split())
