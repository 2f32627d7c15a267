"""The chapters, and the numbers in their prose."""

import re
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import nbformat

from tests.support.printed import is_printed_as

COURSE = Path(__file__).parents[2] / "course"
CHAPTERS = sorted(COURSE.glob("*.ipynb"))
NUMBERS = range(1, len(CHAPTERS) + 1)
WIDGET = "application/vnd.jupyter.widget-view+json"

_NUMBER = re.compile(r"−?\d+(?:(?:,|\{,\})\d{3})*(?:\.\d+)?(?:\\?%)?")
# Digits that state no quantity. The forms are exact, so that an edit turns one into a number.
_NOTATION = re.compile(
    r"""
    \[[Cc]hapter\ (\d)\]\(0\1_\w+\.ipynb\)  # a link whose text and target agree
    | E_[12] | \\log_\{10\} | \^2 | 2\\pi | 2\\sigma
    | 1\ [-+]\ (?=p|\\text)
    | CC\ BY\ 4\.0 | Part[\ -][12]
    """,
    re.VERBOSE,
)


def read_chapter(number):
    return nbformat.read(CHAPTERS[number - 1], as_version=4)


def parts(number):
    """The chapter as one notebook, or as one for each of its parts."""
    cells = read_chapter(number).cells
    starts = [index for index, cell in enumerate(cells) if re.match("# [A-Z]", cell.source)]
    stretches = (cells[start:end] for start, end in pairwise([*starts, len(cells)]))
    taught = (each for each in stretches if "**By the end of this" in each[0].source)
    return [nbformat.v4.new_notebook(cells=each) for each in taught]


def headings(notebook):
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.findall(r"^## (.+)", prose, re.MULTILINE)


def run_cells(number, *ids, replacing=("", "")):
    """The names that these cells define, after an edit such as a reader would make."""
    sources = {cell.id: cell.source for cell in read_chapter(number).cells}
    names = {}
    with patch("matplotlib.pyplot.show", lambda: names["plt"].close()):
        for cell_id in ids:
            exec(sources[cell_id].replace(*replacing), names)
    return names


def words_shown(notebook):
    """The text of each cell's outputs, without markup or pictures."""
    return {
        cell.id: "".join(map(_words, cell.outputs))
        for cell in notebook.cells
        if cell.cell_type == "code"
    }


def _words(output):
    data = output.get("data", {})
    if "image/png" in data:
        return ""
    html = re.sub(r"<style>.*?</style>|<[^>]*>", "", data.get("text/html", ""))
    return output.get("text", "") + data.get("text/plain", "") + html


def numbers_in(text):
    return [found.replace("\\", "") for found in _NUMBER.findall(_NOTATION.sub(" ", text))]


def disagreements(notebook, expected):
    """Where the prose differs from `expected`: by cell id, the value of each number in order."""
    prose = {
        cell.id: numbers_in(cell.source) for cell in notebook.cells if cell.cell_type == "markdown"
    }
    found = []
    for cell_id in sorted(prose.keys() | expected.keys()):
        printed, values = prose.get(cell_id, []), expected.get(cell_id, [])
        if len(printed) != len(values):
            found.append(f"{cell_id}: {len(values)} values are computed for {printed}")
            continue
        found += [
            f"{cell_id}: says {text} where the value is {float(value):.6g}"
            for text, value in zip(printed, values, strict=True)
            if not is_printed_as(value, text)
        ]
    return found


def over(value):
    """The numerator and denominator of a fraction in its lowest terms."""
    return Fraction(value).as_integer_ratio()
