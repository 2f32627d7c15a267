"""What an answer's cells showed, in the student's notebook and in the grader's run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby, takewhile

from autograder.common.words import counted, printable
from autograder.execution.first_run import NotebookRun
from autograder.model.assignment import SourceCell, SourceNotebook
from autograder.model.results import ExerciseResult, Output
from autograder.repair.answers import Answer
from autograder.repair.cells import MatchedCell
from autograder.repair.repairer import Repaired
from autograder.sandbox.outside.connection import CellRun
from autograder.submission.saved_outputs import saved_outputs

# What is kept for one answer from each of the two sources. docs/marking.md states these figures.
MOST_OUTPUTS = 12
MOST_CHARACTERS = 400_000  # a picture of 300 kB, in base64
LONGEST_TEXT = 5_000
MOST_ROWS, MOST_COLUMNS, LONGEST_ENTRY = 62, 22, 100  # room for what pandas shows by default


def with_outputs(
    results: Iterable[ExerciseResult], source: SourceNotebook, repaired: Repaired, run: NotebookRun
) -> Iterator[ExerciseResult]:
    places = {cell.grade_id: index for index, cell in enumerate(source.cells)}
    # A code cell that a person marks shows its outputs under its own question.
    marked = {
        c for c in repaired.cells if c.origin is not None and source.cells[c.origin].is_marked
    }
    for result in results:
        index = places[result.id]
        is_written = index in repaired.written
        cells = (
            repaired.written[index]
            if is_written
            else _cells_of(repaired.answers[index], source.cells, repaired.cells, marked)
        )
        # Of a released cell only the pictures belong to the answer: its text is a self-check's.
        saved = _kept(
            output
            for cell in cells
            for output in saved_outputs(cell.saved)
            if cell.edited or output.kind == "picture"
        )
        ran = [cell for cell in cells if cell.edited and cell in run.cells]
        rerun = _kept(output for cell in ran for output in _shown(run.cells[cell]))
        if not is_written and not any(output.kind == "picture" for output in rerun):
            rerun = ()  # the tests have said more about the values than printing them would
        is_private = bool(rerun) and not run.after_tests.isdisjoint(ran)
        yield (
            replace(result, saved=saved, rerun=rerun, rerun_is_private=is_private)
            if saved or rerun
            else result
        )


def _cells_of(
    answer: Answer, source: Sequence[SourceCell], cells: list[MatchedCell], marked: set[MatchedCell]
) -> list[MatchedCell]:
    """The answer's cells, and those below them as far as the next question."""

    def belongs(cell: MatchedCell) -> bool:
        if cell.origin is None or cell.origin in answer.section:
            return True
        return source[cell.origin].is_code and not source[cell.origin].is_answer

    parts = set(answer.parts) - marked
    below = takewhile(belongs, dropwhile(lambda cell: cell not in parts, cells))
    wanted = {*answer.typed, *below} - marked
    return [cell for cell in cells if cell in wanted]


def _shown(run: CellRun) -> Iterator[Output]:
    if run.printed.strip():
        yield Output("text", run.printed)
    for png in run.pictures:
        yield Output("picture", f"data:image/png;base64,{png}")
    if run.error:
        yield Output("text", f"{run.error.kind}: {run.error.message}".removesuffix(": "))


def _kept(outputs: Iterable[Output]) -> tuple[Output, ...]:
    kept: list[Output] = []
    room, left_out = MOST_CHARACTERS, 0
    for output in map(_shortened, _with_texts_joined(outputs)):
        size = len(output.text) + sum(len(entry) for row in output.rows for entry in row)
        if len(kept) < MOST_OUTPUTS and size <= room:
            kept.append(output)
            room -= size
        else:
            left_out += 1
    if left_out:
        kept.append(Output("notice", f"Left out for lack of room: {counted(left_out, 'output')}."))
    return tuple(kept)


def _with_texts_joined(outputs: Iterable[Output]) -> Iterator[Output]:
    """Jupyter splits printed text where the kernel happened to pause."""
    for kind, group in groupby(outputs, lambda output: output.kind):
        if kind == "text":
            yield Output("text", "\n".join(output.text.rstrip() for output in group))
        else:
            yield from group


def _shortened(output: Output) -> Output:
    if output.kind == "picture":
        return output
    rows = [
        (*(printable(entry, LONGEST_ENTRY) for entry in row[:MOST_COLUMNS]), "…")[: len(row)]
        for row in output.rows[:MOST_ROWS]
    ]
    if len(output.rows) > MOST_ROWS:
        rows.append(("…",))
    return Output(output.kind, printable(output.text, LONGEST_TEXT), tuple(rows))
