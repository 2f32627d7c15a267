"""Saying in plain words what had to be put right in a notebook."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from autograder.grading.reading.notebook import Notebook
from autograder.grading.restoring.matching import Piece
from autograder.grading.restoring.ordering import Reach
from autograder.model.assignment import SourceCell
from autograder.model.results import Note


def describe_repairs(
    source: Sequence[SourceCell],
    notebook: Notebook,
    matched: list[Piece],
    reaches: Mapping[range, Reach],
    answers: Mapping[int, list[Piece]],
) -> list[Note]:
    versions: dict[int | None, list[Piece]] = {}
    for piece in matched:
        versions.setdefault(piece.origin, []).append(piece)
    if versions.keys() <= {None}:
        text = "None of the assignment's cells were found. Answers were recognised by their names."
        return [Note(text, attention=True)]
    notes = list(_identity(source, matched))
    copies = Counter(cell.grade_id for cell in notebook.cells)
    for index, cell in enumerate(source):
        # A cell that was added to the source after this copy was released was not deleted.
        if index in versions or not notebook.stamp or cell.id in notebook.stamp:
            found = versions.get(index, [])
            notes += _one_cell(source, index, found, copies[cell.grade_id], matched)
    for group, reach in reaches.items():
        name = _answer_name(source, group)
        if reach.elsewhere:
            notes.append(Note(f"The answer to {name} was found in another cell, and graded there."))
        if reach.doubtful:
            names = ", ".join(sorted(reach.doubtful))
            text = f"A later cell gives {names} another value. The one in {name} was graded."
            notes.append(Note(text, attention=True))
    for index, found in answers.items():
        cell, outside = source[index], [piece.origin != index for piece in found]
        if cell.is_marked and cell.is_answer and any(outside):
            text = f"Text typed outside the answer cell {cell.grade_id} is shown to the marker."
            notes.append(Note(text, attention=all(outside)))
    return notes


def describe_doubts(source: Sequence[SourceCell], group: range, reach: Reach) -> list[Note]:
    """What the instructor should look at if this answer turns out to lose points."""
    name, texts = _answer_name(source, group), []
    if reach.has_strays:
        texts.append(
            f"The answer cell {name} is empty. What was typed near it could not be graded."
        )
    if reach.disputed and not reach.doubtful:
        names = ", ".join(sorted(reach.disputed))
        texts.append(
            f"More than one cell gives {names} a value. What counted is the value at the test of "
            f"{name}."
        )
    return [Note(text, attention=True) for text in texts]


def _answer_name(source: Sequence[SourceCell], group: range) -> str:
    """Of the answer cell nearest to the group's tests."""
    cells = (source[index] for index in reversed(group))
    return next((cell.grade_id for cell in cells if cell.is_answer and cell.is_code), "")


def _identity(source: Sequence[SourceCell], matched: list[Piece]) -> Iterator[Note]:
    tagged = [p for p in matched if p.origin is not None and source[p.origin].grade_id]
    untagged = [piece for piece in tagged if not piece.cell.grade_id]
    if untagged:
        how = "their text and place" if any(p.guessed for p in untagged) else "their cell ids"
        which = "The cells" if len(untagged) == len(tagged) else "Some cells"
        yield Note(f"{which} had lost their nbgrader metadata, and were matched by {how}.")


def _one_cell(
    source: Sequence[SourceCell], index: int, found: list[Piece], copies: int, matched: list[Piece]
) -> Iterator[Note]:
    cell = source[index]
    name = cell.grade_id or f"number {index + 1}"
    if cell.is_answer:
        if not found:
            yield Note(f"The answer cell {name} was deleted.")
        elif len(found) > 1 or copies > 1:
            yield Note(
                f"The answer cell {name} was copied or split. Its parts were taken in order."
            )
        elif cell.is_code and not found[0].cell.is_code:
            yield Note(
                f"The answer cell {name} had been turned into Markdown, and was run as code."
            )
    elif cell.is_test:
        if fault := _test_fault(source, index, found, copies, matched):
            yield Note(f"The test cell {name} was {fault}. The original test was used.")
    elif cell.is_code and not found:
        yield Note(f"The set-up cell {name} was deleted, and has been put back.")
    elif cell.is_code and found[0].edited and cell.nbgrader.get("locked"):
        yield Note(f"The locked cell {name} was edited. It was run, and then the original was too.")


def _test_fault(
    source: Sequence[SourceCell], index: int, found: list[Piece], copies: int, matched: list[Piece]
) -> str:
    if not found:
        return "deleted"
    if copies > 1:
        return "copied"
    if found[0].edited or not found[0].cell.is_code:
        return "edited"
    if found[0].cell.points not in (None, source[index].points):
        return "given other points"
    place = matched.index(found[0])
    others = [
        (n < place, piece.origin < index)
        for n, piece in enumerate(matched)
        if piece.origin is not None and not source[piece.origin].is_test
    ]
    return "moved" if any(above != earlier for above, earlier in others) else ""
