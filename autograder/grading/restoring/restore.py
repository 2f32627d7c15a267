"""The work to do for one notebook: what to run, when to test, and what was repaired on the way."""

import builtins
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from itertools import pairwise

from autograder.grading.reading.notebook import Notebook
from autograder.grading.restoring.matching import Matcher, Piece
from autograder.grading.restoring.ordering import Reach, find_reach, with_given_cells
from autograder.grading.restoring.repairs import describe_doubts, describe_repairs
from autograder.grading.restoring.text import (
    import_lines,
    imports_by_name,
    with_parsable_commas,
    words,
)
from autograder.grading.restoring.written import written_pieces, written_text
from autograder.model.assignment import SourceNotebook
from autograder.model.results import Note

_MOST_IMPORTS = 50


@dataclass(frozen=True)
class Run:
    code: str
    piece: Piece | None  # None for code that is no cell of the student's
    is_extra: bool = False  # it is not one of the assignment's own cells


@dataclass(frozen=True)
class Test:
    index: int
    after: Piece | None


@dataclass
class Restored:
    pieces: list[Piece]
    steps: list[Run | Test] = field(default_factory=list)
    answers: dict[int, list[Piece]] = field(default_factory=dict)  # for each graded source cell
    texts: dict[int, str] = field(default_factory=dict)  # the same, as the student wrote it
    repairs: list[Note] = field(default_factory=list)
    doubts: dict[int, list[Note]] = field(default_factory=dict)  # for a test that loses points


class Restorer:
    def __init__(self, source: SourceNotebook, asked: Mapping[int, Set[str]]) -> None:
        self._cells = source.cells
        self._asked = asked
        self._matcher = Matcher(source, asked)
        self._groups = list(self._test_groups())

    def restore(self, notebook: Notebook) -> Restored:
        cells = self._cells
        matched = self._matcher.match(notebook)
        restored = Restored(with_given_cells(cells, matched))
        pieces = restored.pieces
        reaches = {group: find_reach(cells, pieces, group, self._asked) for group in self._groups}
        for group, reach in reaches.items():
            elsewhere = set(reach.elsewhere)
            answer = [
                piece
                for piece in pieces
                if piece in elsewhere
                or (piece.edited and piece.origin in group and piece.origin in self._asked)
            ]
            for index in filter(lambda index: cells[index].is_test, group):
                restored.answers[index] = answer
                restored.doubts[index] = describe_doubts(cells, group, reach)
                restored.texts[index] = "\n\n".join(piece.code.strip() for piece in answer).strip()
        for index, cell in enumerate(cells):
            if cell.is_marked:
                restored.answers[index] = written_pieces(cells, pieces, index)
                restored.texts[index] = written_text(cells, restored.answers[index], cell.is_code)
        restored.steps = list(self._steps(pieces, reaches))
        restored.repairs = describe_repairs(cells, notebook, matched, reaches, restored.answers)
        return restored

    def _test_groups(self) -> Iterator[range]:
        """Tests with no answer between them judge the same answer, so they stay together."""
        ends = [0]
        has_answer = True
        for index, cell in enumerate(self._cells):
            if cell.is_test:
                ends[len(ends) - (not has_answer) :] = [index + 1]
                has_answer = False
            has_answer |= cell.is_code and not cell.is_test
        return (range(start, end) for start, end in pairwise(ends))

    def _steps(self, pieces: list[Piece], reaches: Mapping[range, Reach]) -> Iterator[Run | Test]:
        versions = {piece.origin: piece for piece in pieces}
        seen: set[int | None] = set()
        defined: set[str] = set()
        # An import still works if it was typed in a locked cell below, or its own cell failed.
        locked = (p for p in pieces if p.edited and p.cell.is_code and p.origin is not None)
        imports = imports_by_name("\n".join(p.code for p in locked if p.origin not in self._asked))
        for piece in (None, *pieces):
            if piece:
                codes = self._code(piece, defined)
                if codes and piece.edited:
                    yield from _imports_needed(piece.code, imports)
                    defined |= piece.binds
                for code in codes:
                    yield Run(code, piece, is_extra=piece.origin is None or piece.origin in seen)
                seen.add(piece.origin)
            for group, reach in reaches.items():
                for index in group if reach.last is piece else ():
                    if self._cells[index].is_test:
                        theirs = versions[index].code if index in versions else ""
                        typed = import_lines(f"{self._cells[index].released}\n{theirs}")
                        lines = list(dict.fromkeys(typed.splitlines()))[:_MOST_IMPORTS]
                        yield from (Run(line, None, is_extra=True) for line in lines)
                        yield Test(index, piece)

    def _code(self, piece: Piece, defined: set[str]) -> list[str]:
        """What to run for this cell."""
        if piece.origin is None:
            return [with_parsable_commas(piece.code)] if piece.cell.is_code else []
        source = self._cells[piece.origin]
        if not source.is_code:
            return []
        if source.is_test:
            return [piece.code] if piece.edited and piece.cell.is_code else []
        if source.is_answer and piece.edited:
            return [with_parsable_commas(piece.code)]
        if source.is_answer:  # an untouched stub must not overwrite an answer given above it
            return [] if defined & self._asked[piece.origin] else [source.released]
        if not piece.edited:
            return [source.released]
        # What was added to a locked cell works, and then its givens are put back.
        return [piece.code, source.released] if source.nbgrader.get("locked") else [piece.code]


def _imports_needed(code: str, imports: dict[str, str]) -> Iterator[Run]:
    """Use up those of other cells' `imports` that this code needs, and add its own to them."""
    own = imports_by_name(code)
    needed = (imports.keys() & words(code)) - own.keys() - vars(builtins).keys() if imports else ()
    for name in sorted(needed)[:_MOST_IMPORTS]:
        yield Run(f"try: {name}\nexcept NameError: {imports.pop(name)}", None, is_extra=True)
    imports |= own
