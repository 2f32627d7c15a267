"""Turning a notebook's run into results, in words that give away no hidden test."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from autograder.execution.first_run import NotebookRun
from autograder.execution.obstacles import obstacle_to
from autograder.execution.own_numbers import own_numbers
from autograder.execution.planning import GradingPlan
from autograder.execution.second_run import disagreement
from autograder.execution.testing import TestRun
from autograder.model.assignment import SourceCell, SourceNotebook
from autograder.model.results import ExerciseResult, Note, Score
from autograder.repair.answers import Answer
from autograder.repair.cells import MatchedCell
from autograder.repair.repairer import Repaired
from autograder.repair.written import written_text
from autograder.sandbox import limits
from autograder.sandbox.outside.bridge import builtin_kind
from autograder.sandbox.outside.connection import CellRun

_LONGEST_ANSWER = 100_000
_MOST_NOTES = 10
_MOST_LATER = 5
_NO_ANSWER = "No answer was given."
_DEFINED_AGAIN = "This answer lost points, and a later cell defines it again."
_RUN_EARLY = "This answer lost points, and relies on a later cell, which was run first."
_CAUSES = {
    "SystemExit": "It tried to exit Python.",
    "EOFError": "Nobody can answer input() during grading.",
    "PermissionError": "During grading, code cannot start programs, use the network, or open "
    "files outside its own folder.",
    "NotImplementedError": "Remove the line `raise NotImplementedError()` once you have answered.",
}


def exercise_results(
    source: SourceNotebook,
    plan: GradingPlan,
    repaired: Repaired,
    run: NotebookRun,
    second: Mapping[int, TestRun],
    in_files: str,
) -> Iterator[ExerciseResult]:
    """Each exercise's result, from the first `run` and the `second`.

    `in_files` is code from the student's modules: the answer, where no cell holds one.
    """
    for index, cell in enumerate(source.cells):
        if cell.is_marked:
            yield _written(source, cell, repaired.written[index])
        elif cell.is_test:
            result = _tested(source.name, index, plan, repaired, run, in_files)
            test, first = plan.tests[index], run.tests[index]
            doubts = [first.doubt(test), disagreement(test, first, second.get(index))]
            for doubt in dict.fromkeys([*doubts, *(step.doubt for step in result.steps)]):
                result = result.held_for(doubt) if doubt else result
            if type(value := run.tests[index].value) is Score and value.drawn:
                result = replace(result, own_numbers=own_numbers(value.drawn, source.cells[:index]))
            yield result


def repair_notes(repaired: Repaired, run: NotebookRun) -> list[Note]:
    ids = dict.fromkeys(need.answer.id for need in run.needed if need.answer)
    early = (f"The answer to {id} relies on a cell below it, which was run first." for id in ids)
    return [*repaired.notes, *map(Note, early)]


def running_notes(plan: GradingPlan, repaired: Repaired, run: NotebookRun) -> list[Note]:
    """What was stopped or cut short while the notebook ran, and what could not be graded."""
    notes = []
    for cell, each in run.cells.items():
        if each.lost:
            notes.append(Note(f"{_name(cell)} {each.lost}. The rest was graded."))
        if each.cut:
            text = f"{_name(cell)} printed too much: its output was cut at {limits.PRINTED:,}"
            notes.append(Note(f"{text} characters."))
    del notes[_MOST_NOTES:]
    for index, test in run.tests.items():
        answer, planned = repaired.answers[index], plan.tests[index]
        if test.lost:
            notes.append(Note(f"A function or object under test {test.lost}. The rest was graded."))
        if answer.has_strays and test.score(planned) < planned.cell.points:
            text = f"The answer cell {answer.id} is empty."
            notes.append(Note(f"{text} What was typed near it could not be graded.", True))
    if run.skipped:
        text = f"Added cells used up their time, so {run.skipped:,} of them were not run."
        notes.append(Note(text, attention=True))
    return list(dict.fromkeys(notes))


def _written(
    source: SourceNotebook, marked: SourceCell, cells: list[MatchedCell]
) -> ExerciseResult:
    """It has no score, and so waits for a marker, unless it is empty."""
    text = _shortened(written_text(source.cells, cells, marked.is_code))
    pasted = (uri for cell in cells for uri in cell.saved.pictures)
    pictures = tuple(uri for uri in pasted if not any(uri in c.released for c in source.cells))
    result = ExerciseResult(source.name, marked.grade_id, None, text, marked.is_code)
    if marked.is_answer and not text and not pictures:
        return replace(result, score=0.0, problem=_NO_ANSWER)
    return replace(result, pictures=pictures)


def _tested(
    notebook: str,
    index: int,
    plan: GradingPlan,
    repaired: Repaired,
    run: NotebookRun,
    in_files: str,
) -> ExerciseResult:
    answer, test, planned = repaired.answers[index], run.tests[index], plan.tests[index]
    typed = answer.typed
    cells = [cell for cell in repaired.cells if cell in typed]
    runs = [run.cells[cell] for cell in cells if cell in run.cells]
    code = _shortened("\n\n".join(cell.code.strip() for cell in cells).strip() or in_files)
    points = planned.cell.points
    score = test.score(planned)
    steps = test.value.steps if type(test.value) is Score and not test.lost else ()
    result = ExerciseResult(notebook, planned.cell.grade_id, score, code, True, steps=steps)
    if score == points and test.error is None:
        return result
    if not code and score == 0 and not test.lost:
        return replace(result, problem=_NO_ANSWER, steps=())
    faults = [f"Your code {fault}" for each in runs if (fault := cell_fault(each))]
    problem = " ".join(dict.fromkeys([*faults[:2], _test_fault(plan, run, index)]))
    result = replace(result, problem=problem.strip())
    if score == points:
        return result
    own = [*cells, *_down_to_test(answer, repaired)]
    if obstacle := obstacle_to(run, index, own, planned.cell.source):
        result = replace(result, missing_module=obstacle.module).held_for(obstacle.reason)
    early = [n.supplier for n in run.needed if n.answer is answer]
    early_cells = [cell for cell in early if isinstance(cell, MatchedCell) and cell.edited]
    if later := answer.later or early_cells:
        result = replace(result, later=tuple(_shortened(c.code) for c in later[-_MOST_LATER:]))
        result = result.held_for(_DEFINED_AGAIN if answer.later else _RUN_EARLY)
    return result


def _down_to_test(answer: Answer, repaired: Repaired) -> list[MatchedCell]:
    """The cells from the answer's first down to its test."""
    places = [n for n, c in enumerate(repaired.cells) if c in answer.parts or c is answer.last]
    return repaired.cells[places[0] : places[-1] + 1] if places else []


def _name(cell: MatchedCell) -> str:
    first_line = cell.saved.text.strip().partition("\n")[0][:40]
    if cell.origin is not None and cell.saved.grade_id:
        return f"The cell {cell.saved.grade_id[:40]}"
    return f"The cell that begins “{first_line}”"


def cell_fault(run: CellRun) -> str:
    if run.lost:
        return f"{run.lost}."
    if not run.error:
        return ""
    kind, message = run.error.kind, run.error.message.strip().rstrip(".")
    where = f" at line {run.error.line}" if run.error.line else ""
    detail = f": {message}" if message and kind not in _CAUSES else ""
    return f"stopped{where} with {kind}{detail}. {_CAUSES.get(kind, '')}".strip()


def _test_fault(plan: GradingPlan, run: NotebookRun, index: int) -> str:
    test_run, cell = run.tests[index], plan.tests[index].cell
    error = test_run.error
    if test_run.lost:
        return f"When it was tested, your code {test_run.lost}."
    if error is None:
        return "" if type(test_run.value) is Score else "The answer did not pass all of the test."
    if type(error) is NameError and error.name in run.undefined[index]:
        return f"`{error.name}` is not defined."
    line = cell.source.splitlines()[test_run.line - 1].strip() if test_run.line else ""
    is_visible = line and line in map(str.strip, cell.released.splitlines())
    check = f"the check `{line}`" if is_visible else "a hidden test"
    # Only the built-in class is named: an error's own name and message could hold hidden inputs.
    kind = builtin_kind(error)
    if hasattr(error, "__origin__"):  # it came from the worker
        return f"Your code raised {kind} in {check}. {_CAUSES.get(kind, '')}".strip()
    if isinstance(error, AssertionError):
        return f"The answer did not pass {check}."
    return f"The answer is not of the kind that {check} expects ({kind})."


def _shortened(answer: str) -> str:
    if len(answer) <= _LONGEST_ANSWER:
        return answer
    return f"{answer[:_LONGEST_ANSWER]}\n\n(Cut here. The whole is in the notebook handed in.)"
