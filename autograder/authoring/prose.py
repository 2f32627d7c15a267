"""Warnings about prose that no longer agrees with a cell's points or an exercise's figures."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from math import isclose
from pathlib import Path

from autograder.common.words import counted
from autograder.model.assignment import Assignment, Exercise, SourceNotebook, cell_place

_POINTS = re.compile(
    r"(?:[(\[]|\bworth )\**(\d+(?:\.\d+)?) *(?:points?|pts?|marks?)\b(?! each)", re.IGNORECASE
)
_FIGURE = re.compile(r"(?<![\w.])(\d+(?:[_,]\d{3})*(?:\.\d+)?(?:e-?\d+)?)( ?\\?%)?")


def misstated_points(assignment: Assignment) -> Iterator[str]:
    """A question may state its total, its parts or both, and may have several graded cells."""
    questions: list[list[Exercise]] = []
    for exercise in assignment.exercises:
        if exercise.prompt or not questions or not _same_heading(questions[-1][0], exercise):
            questions.append([])
        questions[-1].append(exercise)
    for question in questions:
        first, points = question[0], sum(exercise.points for exercise in question)
        # A heading's points may cover several questions, so they count only over a single one.
        alone = sum(_same_heading(first, other[0]) for other in questions) == 1
        text = f"{first.title}\n{first.prompt}" if alone else first.prompt
        stated = list(map(float, _POINTS.findall(text)))
        agrees = isclose(sum(stated), points * (2 if points in stated and stated[1:] else 1))
        if stated and not agrees:
            said = " + ".join(f"{each:g}" for each in stated)
            yield (
                f"{cell_place(assignment.name, *first.key)}: the question states {said} for its "
                f"points, but is worth {counted(points, 'point')}."
            )


def stale_figures(assignment: Assignment, release: Path, saved: Assignment | None) -> Iterator[str]:
    """Compares with the figures in `release`, the folder that the last build wrote.

    A model answer in code is left out, since its test fails if it is out of date.
    """
    earlier = {exercise.key: exercise.solution for exercise in saved.exercises} if saved else {}
    for notebook in assignment.notebooks:
        before = _cell_texts(release / f"{notebook.name}.ipynb")
        for exercise in assignment.exercises:
            if exercise.notebook != notebook.name or exercise.solution_is_code:
                continue
            now, was = set[float](), set[float]()
            for cell_id, text in _cells_with_figures(notebook, exercise):
                now |= _figures(text)
                was |= _figures(before.get(cell_id, text))
            gone, quoted = was - now, _figures(exercise.solution)
            where = cell_place(assignment.name, *exercise.key)
            if old := ", ".join(f"{figure:g}" for figure in sorted(gone & quoted)):
                yield f"{where}: the model answer quotes {old}, which has changed in the question."
            elif gone and quoted and earlier.get(exercise.key) in (None, exercise.solution):
                yield f"{where}: the question's figures have changed. Check the model answer's."


def _same_heading(one: Exercise, other: Exercise) -> bool:
    titles = {re.sub(r"( \(written\))?(, part \d+)?$", "", each.title) for each in (one, other)}
    return one.notebook == other.notebook and len(titles) == 1


def _cells_with_figures(notebook: SourceNotebook, exercise: Exercise) -> Iterator[tuple[str, str]]:
    """The ids and text of the cells above an answer, back to the nearest exercise with figures."""
    place = [cell.grade_id for cell in notebook.cells].index(exercise.id)
    found = is_earlier = False
    for cell in reversed(notebook.cells[:place]):
        if cell.is_answer or cell.is_test:
            if found:
                return
            is_earlier = True
        elif not cell.is_hidden_setup:
            found = found or ((cell.is_code or is_earlier) and bool(_figures(cell.released)))
            yield cell.id, cell.released


def _figures(text: str) -> set[float]:
    return {
        round(float(digits.replace(",", "")) / (100 if percent else 1), 12)
        for digits, percent in _FIGURE.findall(_POINTS.sub("", text))
    }


def _cell_texts(path: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, KeyError):  # there has been no build yet
        cells = json.loads(path.read_bytes())["cells"]
        return {cell["id"]: "".join(cell["source"]) for cell in cells}
    return {}
