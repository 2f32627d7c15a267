"""What an answer uses, though it is defined further down.

A kernel remembers whatever was run, in any order, so such an answer worked for the student. Each
need is run early only if its name turns out to have no value.
"""

import builtins
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from autograder.common.python_code import (
    DEFINITIONS,
    IMPORTS,
    defined_names,
    global_names,
    imports,
    parse,
)
from autograder.model.assignment import SourceCell
from autograder.repair.answers import Answer
from autograder.repair.cells import MatchedCell
from autograder.repair.slips import runnable

_MOST_NEEDS = 50  # for one cell


@dataclass(frozen=True)
class Need:
    name: str
    supplier: MatchedCell | str  # a whole cell, or one import statement
    answer: Answer | None = None  # the answer that the supplying cell is run for


class Needs:
    def __init__(
        self, source: Sequence[SourceCell], cells: list[MatchedCell], answers: Sequence[Answer]
    ) -> None:
        self._source = source
        self._place = {cell: n for n, cell in enumerate(cells)}
        self._runnable = [cell for cell in cells if self._is_run(cell)]
        found = [each for cell in self._runnable if cell.edited for each in imports(cell.code)]
        self._imports = {each.name: each.statement for each in reversed(found)}
        self._stars = list(dict.fromkeys(each.statement for each in found if each.name == "*"))
        self._suppliers: dict[str, MatchedCell] = {}
        for cell in reversed(self._runnable):
            self._suppliers |= dict.fromkeys(self._defines(cell), cell)
        self._out_of_place = {cell for answer in answers for cell in answer.elsewhere}
        self._answer_of = {cell: a for a in answers for cell in (*a.parts, *a.elsewhere)}
        origins = [cell.origin for cell in self._runnable if cell.origin is not None]
        is_as_released = len(origins) == len(self._runnable) and origins == sorted(origins)
        if is_as_released and not self._out_of_place:
            self._answer_of = {}  # no cell can need a later one, so none has to be read
        # An added cell above an answer counts as part of it, if the answer uses its names.
        for cell in reversed(self._runnable):
            for _, other in self._supplied(cell) if cell in self._answer_of else ():
                if other.origin is None and self._place[other] < self._place[cell]:
                    self._answer_of.setdefault(other, self._answer_of[cell])

    def of(self, cell: MatchedCell) -> list[Need]:
        """In the order in which to run them."""
        if not cell.edited and cell not in self._answer_of:
            return []
        cells = sorted(islice(self._cells_for(cell), _MOST_NEEDS), key=lambda n: self._place[n[1]])
        own_stars = [each.statement for each in imports(cell.code) if each.name == "*"]
        needs = []
        for name, other in cells:
            needs += [Need(name, star) for star in own_stars[:_MOST_NEEDS]]  # one may supply it
            needs += [*self._imports_for(other), Need(name, other, self._answer_of[cell])]
        return [*needs, *self._imports_for(cell)][: 2 * _MOST_NEEDS]

    def _cells_for(self, cell: MatchedCell) -> Iterator[tuple[str, MatchedCell]]:
        if not (answer := self._answer_of.get(cell)):
            return
        # A function needs nothing until it is called.
        only_defines = all(isinstance(s, DEFINITIONS + IMPORTS) for s in parse(cell.code).body)
        due = self._place[answer.last if answer.last and only_defines else cell]
        users = [cell]
        for user in users:
            for name, other in self._supplied(user):
                is_later = self._place[other] > due and not self._is_in_order(cell, other)
                if is_later and other not in users:
                    users.append(other)
                    yield name, other

    def _imports_for(self, cell: MatchedCell) -> Iterator[Need]:
        """An import works wherever it was typed, and even if its own cell failed."""
        for name in self._names_used(cell) if self._imports and cell.edited else ():
            if name in self._imports:
                yield Need(name, self._imports[name])
            elif name not in self._suppliers:
                yield from (Need(name, star) for star in self._stars[:_MOST_NEEDS])

    def _supplied(self, cell: MatchedCell) -> Iterator[tuple[str, MatchedCell]]:
        names = (name for name in self._names_used(cell) if name not in self._imports)
        return ((name, self._suppliers[name]) for name in names if name in self._suppliers)

    def _is_in_order(self, cell: MatchedCell, other: MatchedCell) -> bool:
        """Whether the source has them in this order too. That order is never changed."""
        if cell.origin is None or other.origin is None or cell in self._out_of_place:
            return False
        return cell.origin <= other.origin

    def _is_run(self, cell: MatchedCell) -> bool:
        if cell.origin is None:
            return cell.saved.is_code and cell.stub_of is None
        original = self._source[cell.origin]
        return original.is_code and cell.stub_of is None and (cell.edited or original.is_setup)

    def _code(self, cell: MatchedCell) -> list[str]:
        """A locked cell is also run as it was released."""
        if cell.origin is not None and (original := self._source[cell.origin]).is_locked:
            return [runnable(cell.code), original.given]
        return [runnable(cell.code)]

    def _defines(self, cell: MatchedCell) -> set[str]:
        return set().union(*map(defined_names, self._code(cell)))

    def _names_used(self, cell: MatchedCell) -> list[str]:
        used = set().union(*map(global_names, self._code(cell)))
        return sorted(used - self._defines(cell) - vars(builtins).keys())
