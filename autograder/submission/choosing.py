"""Picking out, by content, the file that is each of an assignment's notebooks."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath

from autograder.common.archive import ArchiveError, Entry
from autograder.model.exchange import EXCHANGE_FILES
from autograder.model.results import Note
from autograder.model.stamp import checksum, stamp_key
from autograder.submission.attempts import AssignedNotebook
from autograder.submission.files import CHECKPOINTS
from autograder.submission.notebook import Cell, NotANotebook, Notebook, as_released, read_notebook

MAX_NOTEBOOKS = 100
MAX_TOTAL_TEXT = 12_000_000  # characters in the cells of all of them
_MOST_NOTES = 10
_CERTAIN, _LEAST_FOR_OURS, _LEAST_FOR_OTHER = 0.75, 0.2, 0.1  # likenesses
_NOTEBOOK_ENDINGS = ("", ".json", ".txt")  # what browsers and platforms make of `.ipynb`
_EXPORTS = {".html": "an HTML export", ".htm": "an HTML export", ".pdf": "a PDF export"}

_Outlines = dict[str, list[tuple[str, str, str]]]  # each cell's checksum and two ids, by notebook


@dataclass(frozen=True)
class Candidate:
    name: str
    notebook: Notebook
    assigned: AssignedNotebook  # the notebook that it is a copy of
    likeness: float
    disputed: frozenset[str] = frozenset()  # the answers to which another copy has a different one

    @cached_property
    def answers(self) -> dict[str, str]:
        """The text of each answer that was attempted, by its id."""
        return self.assigned.attempts(self.notebook)


@dataclass
class Choice:
    chosen: dict[str, Candidate] = field(default_factory=dict)  # by source notebook
    repairs: list[Note] = field(default_factory=list)
    refusals: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class Chooser:
    assigned: Mapping[str, AssignedNotebook]  # this assignment's notebooks, by name
    others: Mapping[str, Notebook]  # the course's other notebooks, by what to call them
    stamps: Mapping[str, str]  # whose each known release is, by `stamp_key`. Ours are ""

    def choose(self, files: Sequence[Entry]) -> Choice:
        choice = Choice()
        found: dict[str, list[Candidate]] = {name: [] for name in self.assigned}
        faults = [f"{file.name} was refused: {file.refusal}." for file in files if file.refusal]
        other_work = []
        files = [file for file in files if not file.refusal and file.name not in EXCHANGE_FILES]
        for file, notebook in _notebooks_among(files, faults):
            name, likeness = self._identify(file, notebook)
            if name in found:
                found[name].append(Candidate(file.name, notebook, self.assigned[name], likeness))
            else:
                what = name or "another notebook"
                other_work.append(f"{file.name} is {what}, not this assignment.")
        for name, candidates in found.items():
            # A blank copy beside one that cannot be read is not the work, and must not score 0.
            if candidates and (not faults or any(each.answers for each in candidates)):
                choice.chosen[name] = _best(name, candidates, len(other_work), choice.repairs)
        if len(choice.chosen) < len(self.assigned):
            faults += other_work or _what_came_instead(files, bool(faults or choice.chosen))
        choice.refusals = [Note(text, attention=True) for text in _at_most(faults)]
        return choice

    def _identify(self, file: Entry, notebook: Notebook) -> tuple[str, float]:
        """The notebook that this one most resembles. Ties go to this assignment, then by name."""
        # A make-up differs from its original in a few figures, so only the stamp tells them apart.
        if owner := self.stamps.get(stamp_key(notebook.stamp)):
            return owner, 0
        stem = PurePosixPath(file.name).stem
        likeness = _likeness(self._ours, notebook)
        ours = max(likeness, key=lambda name: (likeness[name], name == stem))
        if owner is None and likeness[ours] < _CERTAIN and self.others:
            rivals = _likeness(self._others, notebook)
            other = max(rivals, key=rivals.__getitem__)
            if rivals[other] > max(likeness[ours], _LEAST_FOR_OTHER):
                return other, 0
        if likeness[ours] > _LEAST_FOR_OURS:
            return ours, likeness[ours]
        # Work in a fresh notebook is known by the names that it defines. One with a stamp is not
        # fresh: it was released as another notebook, which may since have left the course.
        ours = max(self.assigned, key=lambda name: self.assigned[name].names_defined(notebook))
        is_ours = not notebook.stamp and self.assigned[ours].names_defined(notebook)
        return (ours if is_ours else ""), likeness[ours]

    @cached_property
    def _ours(self) -> _Outlines:
        return {n: _outline(map(as_released, e.source.cells)) for n, e in self.assigned.items()}

    @cached_property
    def _others(self) -> _Outlines:
        return {name: _outline(each.cells) for name, each in self.others.items()}


def _notebooks_among(files: Sequence[Entry], faults: list[str]) -> list[tuple[Entry, Notebook]]:
    """Those that can be read. Autosaved copies count only when there is nothing else."""
    named = [file for file in files if ".ipynb" in PurePosixPath(file.name).name.lower()]
    saved = [file for file in named if CHECKPOINTS not in file.name]
    renamed = [file for file in files if _ending(file) in _NOTEBOOK_ENDINGS]
    if len(saved or named) > MAX_NOTEBOOKS:
        faults.append(f"More than the limit of {MAX_NOTEBOOKS} notebooks were handed in.")
        return []
    found, text = [], 0
    for file in dict.fromkeys((*(saved or named), *renamed[:MAX_NOTEBOOKS])):
        try:
            found.append((file, notebook := read_notebook(file.read())))
            text += sum(len(cell.text) for cell in notebook.cells)
        except ArchiveError as error:
            faults.append(str(error))
        except NotANotebook as error:
            if file in named and _ending(file) not in _EXPORTS:
                has_autosave = saved and len(saved) < len(named)
                hint = f" {CHECKPOINTS} has an autosaved copy, which may be older."
                faults.append(f"{file.name} {error}.{hint if has_autosave else ''}")
        if text > MAX_TOTAL_TEXT:
            faults.append(
                f"The notebooks hold more than the limit of {MAX_TOTAL_TEXT:,} characters."
            )
            return []
    return found


def _outline(cells: Iterable[Cell]) -> list[tuple[str, str, str]]:
    return [(checksum(cell.text), cell.id, cell.grade_id) for cell in cells]


def _likeness(outlines: _Outlines, notebook: Notebook) -> dict[str, float]:
    """For each, the mean of two shares of its cells: those found by text, and those by an id."""
    texts = {checksum(cell.text) for cell in notebook.cells if 0 < len(cell.text) < 100_000}
    ids = {name for cell in notebook.cells for name in (cell.id, cell.grade_id) if name}
    return {
        name: sum((text in texts) + (id in ids or grade_id in ids) for text, id, grade_id in cells)
        / (2 * len(cells) or 1)
        for name, cells in outlines.items()
    }


def _best(
    name: str, candidates: list[Candidate], other_work: int, repairs: list[Note]
) -> Candidate:
    expected = f"{name}.ipynb"
    best = candidates[0]
    if len(candidates) > 1:
        best = max(
            candidates, key=lambda c: (len(c.answers), _number(c), c.name == expected, c.name)
        )
    rest = [each for each in candidates if each is not best]
    if CHECKPOINTS in best.name:
        repairs.append(Note(f"Only an autosaved copy was found, {best.name}. It was graded.", True))
    elif rest:
        # The choice is a guess if another copy has an answer that this one lacks.
        others = (each.answers.items() - best.answers.items() for each in rest)
        best = replace(best, disputed=frozenset(id for each in others for id, _ in each))
        guessed = bool(best.disputed)
        passed_over = ", ".join(_at_most([each.name for each in rest]))
        is_fullest = all(len(each.answers) < len(best.answers) for each in rest)
        reason = "it has the most answers" if is_fullest else "no other has more answers"
        text = f"Several copies were handed in. {best.name} was graded, since {reason}."
        differing = " Their answers differ." if guessed else ""
        repairs.append(Note(f"{text} Not graded: {passed_over}.{differing}", guessed))
    elif best.name != expected or other_work:
        among = "Of the notebooks handed in, " if other_work else ""
        repairs.append(Note(f"{among}{best.name} was recognised as {expected} and graded."))
    return best


def _number(candidate: Candidate) -> int:
    """A browser saves a later download as `ps1 (1).ipynb`, and Canvas as `ps1-1.ipynb`."""
    found = re.search(r"(?:\((\d{1,3})\)|-(\d{1,3}))\.ipynb$", candidate.name)
    return int(found[1] or found[2]) if found else 0


def _what_came_instead(files: Sequence[Entry], explained: bool) -> list[str]:
    exports = [
        f"{file.name} is {_EXPORTS[_ending(file)]}, not a notebook."
        for file in files
        if _ending(file) in _EXPORTS
    ]
    if exports or explained:
        return exports
    names = ", ".join(_at_most([file.name for file in files]))
    return [f"No notebook was handed in, only {names}." if files else "No file was handed in."]


def _ending(file: Entry) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _at_most(texts: list[str]) -> list[str]:
    more = len(texts) - _MOST_NOTES
    return [*texts[:_MOST_NOTES], f"({more:,} more like these)"] if more > 0 else texts
