"""Which of a notebook's answers a student's copy has tried, as far as reading it can tell."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from autograder.common.python_code import defined_names
from autograder.model.assignment import SourceNotebook
from autograder.model.stamp import checksum
from autograder.submission.notebook import Cell, Notebook


@dataclass(frozen=True)
class AssignedNotebook:
    """One of the assignment's notebooks."""

    source: SourceNotebook
    asked: Mapping[int, Set[str]]  # the names that each code answer must define, by its place

    def attempts(self, copy: Notebook) -> dict[str, str]:
        """What was typed for each answer, by its id: in its cell, or one that defines its names."""
        cells, typed = self.source.cells, self._typed(copy)
        ids = {cell.id for cell in cells} | {cell.grade_id for cell in cells if cell.grade_id}
        added_text = [c for c in typed if not c.is_code and not {c.id, c.grade_id} & ids]
        found = {}
        for index, cell in enumerate(cells):
            if cell.is_answer:
                names = self.asked.get(index, set())
                own = [c for c in typed if c.grade_id == cell.grade_id or c.id == cell.id]
                others = [c for c in typed if c.is_code and defined_names(c.text) & names]
                found[cell.grade_id] = own or (others if cell.is_code else added_text)
        # An assignment with no answer cell is done in its ordinary cells.
        found = found or {"": typed}
        return {id: "\n".join(c.text.strip() for c in each) for id, each in found.items() if each}

    def names_defined(self, copy: Notebook) -> int:
        """How many of the names asked for it defines."""
        names = (defined_names(cell.text) for cell in self._typed(copy) if cell.is_code)
        return len(set().union(*names) & set().union(*self.asked.values()))

    def _typed(self, copy: Notebook) -> list[Cell]:
        released = {checksum(""), *copy.stamp.values()}
        released |= {checksum(cell.released) for cell in self.source.cells}
        return [cell for cell in copy.cells if cell.pictures or checksum(cell.text) not in released]
