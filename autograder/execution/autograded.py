"""The notebook that formgrader shows. It prints HTML unfiltered, so none is left in it.

Test cells have only their visible part, so that feedback made from it by nbgrader leaks nothing.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from autograder.execution.first_run import NotebookRun
from autograder.model.assignment import SourceCell, SourceNotebook
from autograder.model.results import ExerciseResult
from autograder.repair.actions import RunTest
from autograder.repair.cells import MatchedCell
from autograder.repair.repairer import Repaired
from autograder.sandbox.outside.connection import CellRun

# A space after `<` opens no tag, and changes nothing in mathematics. Links and pictures are broken
# in the same way, as are the LaTeX commands that make them.
_LIVE = re.compile(r"<(?=\S)|\](?=[(\[:])|\\(?=href|require|style|class|cssId|unicode|mmlToken)")


def autograded_notebook(
    source: SourceNotebook,
    repaired: Repaired,
    run: NotebookRun,
    results: Mapping[str, ExerciseResult],
) -> bytes:
    cells = list(_cells(source, repaired, run, results))
    taken = {cell.id for cell in source.cells}
    spare = (name for n in range(len(cells) + len(taken)) if (name := f"added-{n}") not in taken)
    for cell in cells:
        cell["id"] = cell["id"] or next(spare)
    notebook = {"cells": cells, "metadata": source.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()


def _cells(
    source: SourceNotebook,
    repaired: Repaired,
    run: NotebookRun,
    results: Mapping[str, ExerciseResult],
) -> Iterator[dict[str, Any]]:
    tests_after: dict[MatchedCell | None, list[SourceCell]] = {}
    for action in repaired.actions:
        if isinstance(action, RunTest):
            tests_after.setdefault(action.after, []).append(source.cells[action.index])
    placed: set[int] = set()
    for cell in (None, *repaired.cells):
        if cell:
            original = None if cell.origin is None else source.cells[cell.origin]
            outputs = _outputs(run.cells.get(cell))
            if cell.origin is None or original is None or original.is_test or cell.origin in placed:
                if cell.edited:
                    is_code = cell.saved.is_code or cell in run.cells
                    yield _cell(is_code, _students(cell.saved.text, is_code), outputs)
            else:
                placed.add(cell.origin)
                yield _cell(original.is_code, _text(original, cell, results), outputs, original)
        for test in tests_after.get(cell, ()):
            yield _cell(
                test.is_code, test.released, _test_outputs(test, results[test.grade_id]), test
            )


def _text(original: SourceCell, cell: MatchedCell, results: Mapping[str, ExerciseResult]) -> str:
    if original.is_marked and original.is_answer and not original.is_code:
        result = results[original.grade_id]
        pictures = "".join(f"\n\n![picture]({uri})" for uri in result.pictures)
        return (_students(result.answer, False) + pictures) or original.released
    if cell.edited and (original.is_answer or original.is_code):
        return _students(cell.saved.text, original.is_code)
    return original.released


def _students(text: str, is_code: bool) -> str:
    return text if is_code else _LIVE.sub(r"\g<0> ", text)


def _cell(
    is_code: bool, text: str, outputs: list[Any], original: SourceCell | None = None
) -> dict[str, Any]:
    cell: dict[str, Any] = {
        "cell_type": "code" if is_code else "markdown",
        "id": original.id if original else "",
        "metadata": {"nbgrader": original.nbgrader} if original and original.nbgrader else {},
        "source": text,
    }
    return cell | {"execution_count": None, "outputs": outputs} if is_code else cell


def _outputs(run: CellRun | None) -> list[Any]:
    if run is None:
        return []
    printed = f"{run.printed}\n(cut here)" if run.cut else run.printed
    outputs = [_printed(printed)] if run.printed else []
    outputs += [
        {"output_type": "display_data", "metadata": {}, "data": {"image/png": png}}
        for png in run.pictures
    ]
    if run.error:
        outputs.append(_error(run.error.kind, run.error.message))
    return [*outputs, _error("Stopped", f"This cell {run.lost}.")] if run.lost else outputs


def _test_outputs(test: SourceCell, result: ExerciseResult) -> list[Any]:
    """Outputs from which nbgrader itself would read the same score."""
    reasons = [
        result.held,
        result.problem,
        *(f"{s.label}: {s.message}" for s in result.steps if s.message),
    ]
    text = "\n".join(filter(None, reasons))
    points = result.offered
    if not points and test.points:
        return [_error("No credit", text)]
    score: dict[str, Any] = {
        "output_type": "execute_result",
        "execution_count": None,
        "metadata": {},
    }
    return [
        *([_printed(text)] if text else []),
        score | {"data": {"text/plain": repr(points)}},
    ]


def _printed(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text}


def _error(name: str, text: str) -> dict[str, Any]:
    return {"output_type": "error", "ename": name, "evalue": text, "traceback": [f"{name}: {text}"]}
