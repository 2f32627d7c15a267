"""Nothing that a student reads in a chapter is an answer to a problem set."""

import re
from numbers import Real

import nbformat
import pytest

from tests.support.chapters import CHAPTERS, COURSE, numbers_in, read_chapter, words_shown
from tests.support.printed import is_printed_as

PROBLEM_SETS = sorted((COURSE.parent / "source").glob("ps*/ps*.ipynb"))


def model_answers(path):
    """What the model solution gives for each name that the questions award points for."""
    cells, namespace = nbformat.read(path, as_version=4).cells, {}
    for cell in cells:
        if cell.cell_type == "code" and not cell.metadata.get("nbgrader", {}).get("grade"):
            exec(cell.source, namespace)
    text = "\n".join(cell.source for cell in cells)
    numbers = {name: namespace[name] for name in re.findall(r"^- `(\w+)` \(\d", text, re.MULTILINE)}
    assert numbers and all(isinstance(value, Real) for value in numbers.values())
    return numbers, re.findall(r"^def (\w+)", text, re.MULTILINE)


def figures(printed):
    return len(re.sub(r"\D", "", printed).strip("0"))


@pytest.fixture(scope="module")
def chapter_text():
    notebooks = [read_chapter(number) for number in range(1, len(CHAPTERS) + 1)]
    sources = [cell.source for notebook in notebooks for cell in notebook.cells]
    return "\n".join(sources + [text for n in notebooks for text in words_shown(n).values()])


@pytest.mark.parametrize("path", PROBLEM_SETS, ids=lambda path: path.stem)
def test_no_graded_number_or_function_is_handed_out(path, chapter_text):
    numbers, functions = model_answers(path)
    # An answer needs three figures, and shorter numbers meet by chance.
    shown = {printed for printed in numbers_in(chapter_text) if figures(printed) >= 3}
    leaks = [(name, x) for name, value in numbers.items() for x in shown if is_printed_as(value, x)]
    assert not leaks
    library = "\n".join(file.read_text("utf-8") for file in (COURSE / "bayeslab").rglob("*.py"))
    assert not [name for name in functions if f"def {name}(" in chapter_text + library]
