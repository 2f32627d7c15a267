"""Which edition a student's copy is of.

A copy can only point to an edition that the course has on record. Its own figures are never used.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.grading.editions.questions import Question, lines, numbers, questions, refigured
from autograder.grading.reading.notebook import Notebook
from autograder.model.assignment import Edition, SourceCell, SourceNotebook
from autograder.model.stamp import checksum


@dataclass(frozen=True)
class _Signs:
    edition: Edition | None  # None for the source as it stands
    checksums: dict[str, str]
    code: set[str]
    prose: set[str]


class Recogniser:
    def __init__(self, source: SourceNotebook, earlier: Sequence[Edition]) -> None:
        changed = [(each, refigured(each.notebook, source)) for each in earlier]
        keys = {key for _, found in changed for key in found}
        self._signs = [_signs(each, each.notebook, keys) for each, found in changed if found]
        self._signs.append(_signs(None, source, keys))

    def editions_of(self, copy: Notebook) -> list[Edition | None]:
        """Those that it fits best, the oldest first. There are several only if it does not say."""
        if len(self._signs) == 1:
            return [None]
        # A student may type in a correction, but cannot go back behind the copy that they got.
        stamped = [
            sum(copy.stamp.get(id) == value for id, value in each.checksums.items())
            - len(each.checksums)
            for each in self._signs
        ]
        possible = self._signs[stamped.index(max(stamped)) if copy.stamp else 0 :]
        found = set().union(*(lines(cell.text, cell.is_code) for cell in copy.cells))
        fits = [(len(each.code & found), len(each.prose & found)) for each in possible]
        return [each.edition for each, fit in zip(possible, fits, strict=True) if fit == max(fits)]


class Unseen:
    """Finds the questions that a copy, by its own account, did not set as this notebook does.

    A student could forge that account, so it earns nothing: it sends the exercise to a person.
    """

    def __init__(self, source: SourceNotebook) -> None:
        self._questions = questions(source)

    def with_other_figures(self, copy: Notebook) -> set[str]:
        return self._ids(
            question
            for question in self._questions
            if any(_lacks(copy, cell, statement) for cell, statement in question.givens)
        )

    def added_since(self, copy: Notebook) -> set[str]:
        present = {name for cell in copy.cells for name in (cell.id, cell.grade_id)}
        known = present | copy.stamp.keys()
        return self._ids(
            question
            for question in self._questions
            if copy.stamp
            and not any({cell.id, cell.grade_id or cell.id} & known for cell in question.cells)
        )

    def _ids(self, found: Iterator[Question]) -> set[str]:
        return {cell.grade_id for question in found for cell in question.cells}


def _signs(edition: Edition | None, notebook: SourceNotebook, keys: set[str]) -> _Signs:
    cells = [
        cell
        for question in questions(notebook)
        if question.key in keys
        for cell in (*question.shown, *(cell for cell, _ in question.givens))
    ]
    return _Signs(
        edition,
        {cell.id: checksum(cell.released) for cell in cells},
        {line for cell in cells if cell.is_code for line in lines(cell.released, True)},
        {line for cell in cells if not cell.is_code for line in lines(cell.released, False)},
    )


def _lacks(copy: Notebook, cell: SourceCell, statement: str) -> bool:
    """Whether the copy has this cell as it was released, but without this statement's numbers."""
    stamped = copy.stamp.get(cell.id)
    if stamped is None or stamped == checksum(cell.released):
        return False
    for theirs in copy.cells:
        if checksum(theirs.text) == stamped:
            rest = iter(numbers(theirs.text))
            return not all(number in rest for number in numbers(statement))
    return False
