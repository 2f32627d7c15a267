"""Which edition of a notebook a student's copy is of, by the stamp that it was released with.

A stamp only picks out an edition that the course has on record. It never supplies a figure.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from autograder.model.assignment import Edition, SourceCell
from autograder.model.stamp import DATA, MODULES
from autograder.submission.figures import Differences, differences, new_setup_for
from autograder.submission.notebook import Notebook


@dataclass(frozen=True)
class Origin:
    """How a copy's release differs from today's. The sets hold the ids of exercises."""

    edition: Edition | None = None  # None if it cannot be told
    other_figures: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()  # those too whose question is, or may be, another
    is_set_up_otherwise: bool = False
    added: frozenset[str] = frozenset()  # since this copy
    is_handed_out: bool = False  # the instructor has said so
    by_old_test: frozenset[str] = frozenset()  # today's test does not fit this copy's figures


def changed_exercises(old: Edition, present: Edition) -> frozenset[str]:
    """The ids of the exercises whose figures or question differ."""
    return differences(old, present).changed


def fits(edition: Edition, stamp: Mapping[str, str]) -> bool:
    """Whether a copy with this stamp differs at most in its tests, or in its cells' ids."""
    # Older stamps say nothing of files, and so fit any.
    ours = {id: v for id, v in edition.stamp.items() if id not in (DATA, MODULES) or id in stamp}
    ids = (ours.keys() | stamp.keys()) - {c.id for c in edition.notebook.cells if c.is_test}
    has_same_texts = sorted(ours.values()) == sorted(stamp.values())
    return has_same_texts or all(ours.get(id) == stamp.get(id) for id in ids)


def with_todays_tests(old: Edition, present: Edition, but: Collection[str] = ()) -> Edition:
    """The old notebook's wording, set-up and files, with today's tests and model answers.

    The exercises in `but` keep their old test and model answer, for today's points.
    """
    today = {cell.grade_id: cell for cell in present.notebook.cells if cell.grade_id}
    had = {cell.grade_id for cell in old.notebook.cells}
    kept = {id for e in present.exercises if e.id in but for id in (e.id, *e.answer_ids)}
    new_tests = [e for e in present.exercises if e.id not in had and not e.written]

    def todays_test(id: str) -> SourceCell:
        lines = new_setup_for(today[id], old, present)
        return replace(today[id], source="\n".join([*lines, today[id].source]))

    def cells() -> Iterator[SourceCell]:
        for cell in old.notebook.cells:
            now = today.get(cell.grade_id)
            if not now or (now.is_test, now.is_answer) != (cell.is_test, cell.is_answer):
                yield from () if cell.is_test else (cell,)
            elif cell.grade_id in kept or not (cell.is_test or cell.is_answer):
                yield replace(cell, nbgrader=now.nbgrader)
            elif cell.is_test:
                yield replace(todays_test(cell.grade_id), id=cell.id)
            else:
                yield replace(cell, source=now.source, nbgrader=now.nbgrader)
            yield from (
                todays_test(e.id) for e in new_tests if (cell.grade_id,) == e.answer_ids[-1:]
            )

    notebook = replace(old.notebook, cells=tuple(cells()))
    return replace(old, notebook=notebook, exercises=present.exercises)


class Editions:
    """The editions of one notebook that the course has on record."""

    def __init__(
        self, present: Edition, earlier: Sequence[Edition], handed_out: Collection[str]
    ) -> None:
        self._present, self._handed_out = present, handed_out
        self._known = [present, *reversed(earlier)]  # the latest first
        self._differences = {present.id: Differences()}

    def origin(self, copy: Notebook) -> Origin:
        fitting = [each for each in self._known if not copy.stamp or fits(each, copy.stamp)]
        added = frozenset(self._added_since(copy, fitting))
        if not fitting:
            return Origin(changed=self._below_first_difference(copy), added=added)
        own = fitting[0]
        changed = frozenset(id for each in fitting for id in self._from_today(each).changed)
        if not copy.stamp or not all(each.files.items() <= own.files.items() for each in fitting):
            return Origin(changed=changed, added=added)
        other_figures, _, is_set_up_otherwise = self._from_today(own)
        is_handed_out = any(each.id in self._handed_out for each in fitting)
        return Origin(own, other_figures, changed, is_set_up_otherwise, added, is_handed_out)

    def _from_today(self, edition: Edition) -> Differences:
        if edition.id not in self._differences:
            self._differences[edition.id] = differences(edition, self._present)
        return self._differences[edition.id]

    def _added_since(self, copy: Notebook, fitting: Sequence[Edition]) -> Iterator[str]:
        had = {cell.grade_id for cell in copy.cells}
        had |= {cell.grade_id for cell in self._present.notebook.cells if cell.id in copy.stamp}
        known = [{exercise.id for exercise in each.exercises} for each in fitting]
        for exercise in self._present.exercises:
            is_in_all = known and all(exercise.id in ids for ids in known)
            if not is_in_all and had.isdisjoint({exercise.id, *exercise.answer_ids}):
                yield exercise.id

    def _below_first_difference(self, copy: Notebook) -> frozenset[str]:
        """For a release that is not on record, whose cells are known only by their checksums."""
        ours, theirs = self._present.stamp, set(copy.stamp.values())
        cells = list(self._present.notebook.cells)
        has_same_files = all(ours.get(key) == copy.stamp.get(key) for key in (DATA, MODULES))
        if has_same_files and len(copy.stamp) <= len(ours):
            cells = list(dropwhile(lambda cell: cell.is_test or ours[cell.id] in theirs, cells))
        return frozenset(cell.grade_id for cell in cells)
