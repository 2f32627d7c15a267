"""The code to run, in order, with each test straight after its answer."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from autograder.common.python_code import imports
from autograder.model.assignment import SourceCell
from autograder.repair.answers import Answer
from autograder.repair.cells import MatchedCell
from autograder.repair.needs import Need, Needs
from autograder.repair.slips import runnable

_MOST_IMPORTS = 50


@dataclass(frozen=True)
class RunCode:
    code: str
    cell: MatchedCell | None = None  # None for code that is not run in its own place
    is_extra: bool = True  # the student added or copied it, so it is on their time allowance
    is_setup: bool = False  # it is the instructor's own, as released


@dataclass(frozen=True)
class RunIfNeeded:
    need: Need
    code: list[str]


@dataclass(frozen=True)
class RunTest:
    index: int
    after: MatchedCell | None


Action = RunCode | RunIfNeeded | RunTest


def actions(
    source: Sequence[SourceCell],
    asked: Mapping[int, Set[str]],
    cells: list[MatchedCell],
    answers: Sequence[Answer],
) -> Iterator[Action]:
    needs = Needs(source, cells, answers)
    typed = {cell.origin: cell.code for cell in cells}
    seen: set[int | None] = {None}  # so a cell with no origin is always extra
    defined: set[str] = set()
    for cell in (None, *cells):  # None stands for the top, where a test may come first
        # A stub must not overwrite an answer given above it.
        if cell and not (cell.stub_of is not None and defined & asked[cell.stub_of]):
            codes = _code(source, cell)
            for need in needs.of(cell) if codes else ():
                supplier = need.supplier
                yield RunIfNeeded(
                    need, [supplier] if isinstance(supplier, str) else _code(source, supplier)
                )
            is_setup = cell.origin is not None and source[cell.origin].is_setup and not cell.edited
            yield from (RunCode(code, cell, cell.origin in seen, is_setup) for code in codes)
            defined |= cell.defines if codes else set()
        seen.add(cell.origin if cell else None)
        for index in (i for answer in answers if answer.last is cell for i in answer.section):
            if source[index].is_test:
                # In a notebook, the imports in a test's visible part serve later cells too.
                found = imports(source[index].released) + imports(typed.get(index, ""))
                lines = list(dict.fromkeys(each.statement for each in found))
                yield from map(RunCode, lines[:_MOST_IMPORTS])
                yield RunTest(index, cell)


def _code(source: Sequence[SourceCell], cell: MatchedCell) -> list[str]:
    """What to run for this cell."""
    if cell.origin is None:
        return [runnable(cell.code)] if cell.saved.is_code else []
    original = source[cell.origin]
    if not original.is_code:
        return []
    if original.is_test:
        return [cell.code] if cell.edited and cell.saved.is_code else []
    if not cell.edited:
        return [original.given]
    if original.is_answer:
        return [runnable(cell.code)]
    # What was added to a locked cell works, and then its figures are put back.
    return [cell.code, original.given] if original.is_locked else [cell.code]
