"""Which exercises differ between two editions of a notebook. Grading and the site both ask here.

An exercise's figures are the set-up values, data files and supplied modules that its model answer
and its test use, directly or through other lines above it.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.common.python_code import IMPORTS, bound_by, global_names, imports, parse, words
from autograder.model.assignment import Edition, Exercise, SourceCell
from autograder.model.stamp import essence

_POINTS = re.compile(r"\d+(?:\.\d+)? *(?:points?|pts?|marks?)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_COMMENT = re.compile(r"#.*\d.*")
_ONLY_SHOWS = re.compile(r"(?:print|display)\(|plt\.|['\"]")
_TO_READ = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".md", ".html")


class Differences(NamedTuple):
    """The ids of exercises that are in both editions."""

    other_figures: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()  # those, and any whose question asks something else
    is_set_up_otherwise: bool = False  # a set-up line or a file is changed or gone, used or not


def differences(old: Edition, new: Edition) -> Differences:
    before = {exercise.id: exercise for exercise in old.exercises}
    both = [_Pair(old, before[e.id], new, e) for e in new.exercises if e.id in before]
    other_figures = frozenset(pair.now.id for pair in both if pair.has_other_figures())
    reworded = frozenset(
        pair.now.id for pair in both if pair.is_asked_otherwise() or pair.has_unrecorded_module()
    )
    then, today = (_lines(c for c in each.notebook.cells if c.is_setup) for each in (old, new))
    is_otherwise = _changed_files(old, new) or any(then[name] != today[name] for name in then)
    return Differences(other_figures, other_figures | reworded, bool(is_otherwise))


def new_setup_for(test: SourceCell, old: Edition, new: Edition) -> list[str]:
    """The set-up lines that one of today's tests uses, and that `old` has nothing in place of."""
    above = new.notebook.cells[: new.notebook.cells.index(test)]
    setup = [cell for cell in above if cell.is_setup]
    names = _used_by([test.source], setup) & _bound_in(setup)
    names -= _bound_in(cell for cell in old.notebook.cells if cell.is_code and not cell.is_test)
    lines = (line for cell in setup for name, line in _effects(cell.source) if name in names)
    return list(dict.fromkeys(lines))


class _Pair:
    """One exercise in both editions."""

    def __init__(self, old: Edition, was: Exercise, new: Edition, now: Exercise) -> None:
        self._old, self._was, self._new, self.now = old, was, new, now
        self._then, self._today = _down_to(old, was), _down_to(new, now)
        # Today's test counts for both, so a test that is corrected changes no figure by itself.
        answers = [c for c in (*self._then, *self._today) if c.grade_id in now.answer_ids]
        code = [cell.source for cell in (*answers, self._today[-1]) if cell.is_code]
        self._used = _used_by(code, self._then)
        lines = _lines(cell for cell in self._then if not cell.is_test)
        self._reached = "\n".join([*code, *(line for name in self._used for line in lines[name])])

    def has_other_figures(self) -> bool:
        then, today = (_lines(c for c in each if c.is_setup) for each in (self._then, self._today))
        if any(then[name] != today[name] for name in self._used & then.keys()):
            return True
        return any(map(self._uses, _changed_files(self._old, self._new)))

    def has_unrecorded_module(self) -> bool:
        """It used a module, and the old record does not say what that held."""
        unrecorded = self._new.modules.keys() - self._old.modules.keys()
        code = "\n".join(cell.source for cell in self._then if cell.is_code)
        return any(_names(self._reached, each) and _names(code, each) for each in unrecorded)

    def is_asked_otherwise(self) -> bool:
        """A number in its prompt was replaced, or its model answer changed with any handout."""
        was, now = (_NUMBER.findall(_POINTS.sub("", e.prompt)) for e in (self._was, self.now))
        if Counter(was) - Counter(now) and Counter(now) - Counter(was):
            return True
        has_same_wording = _wording(self._today) <= _wording(self._then)
        if has_same_wording and not _changed_files(self._old, self._new) & self._new.files.keys():
            return False
        if not self.now.solution_is_code:
            return essence(self._was.solution) != essence(self.now.solution)
        then, today = (_lines(c for c in each if c.is_answer) for each in (self._then, self._today))
        return any(then[name] != today[name] for name in self._used)

    def _uses(self, file: str) -> bool:
        """Data that no code names is reached by a pattern or a module, and so counts for all."""
        if _names(self._reached + self._was.prompt, file):
            return True
        all_code = "\n".join(cell.source for cell in self._old.notebook.cells if cell.is_code)
        is_data = file in self._new.files and not file.lower().endswith(_TO_READ)
        return is_data and not _names(all_code, file)


def _changed_files(old: Edition, new: Edition) -> set[str]:
    return {name for name, _ in old.files.items() - new.files.items()}


def _bound_in(cells: Iterable[SourceCell]) -> set[str]:
    return {name for cell in cells for name in bound_by(parse(cell.source))}


def _down_to(edition: Edition, exercise: Exercise) -> Sequence[SourceCell]:
    cells = edition.notebook.cells
    return cells[: [cell.grade_id for cell in cells].index(exercise.id) + 1]


def _lines(cells: Iterable[SourceCell]) -> dict[str, list[str]]:
    """For each name, the statements that set or change it, without comments or layout."""
    found = defaultdict(list)
    for cell in (each for each in cells if each.is_code):
        for name, line in _effects(cell.source):
            found[name].append(line)
    return found


def _effects(code: str) -> Iterator[tuple[str, str]]:
    for statement in parse(code).body:
        line = ast.unparse(statement)
        if isinstance(statement, IMPORTS):
            yield from imports(line)
        elif not _ONLY_SHOWS.match(line):
            yield from ((name, line) for name in bound_by(statement) or global_names(line))


def _used_by(code: Iterable[str], cells: Sequence[SourceCell]) -> set[str]:
    lines = _lines(cell for cell in cells if not cell.is_test)
    used = {"*"}  # any name may come from `import *`
    waiting = list(code)
    while waiting:
        for name in global_names(waiting.pop()) - used:
            used.add(name)
            waiting += lines[name]
    return used


def _wording(cells: Sequence[SourceCell]) -> set[str]:
    """The prose, the answers' stubs, and the set-up's comments that hold a number."""
    shown = [cell.released for cell in cells if not cell.is_test and not cell.is_setup]
    shown += [text for cell in cells if cell.is_setup for text in _COMMENT.findall(cell.released)]
    return {essence(_POINTS.sub("", text)) for text in shown}


def _names(text: str, file: str) -> bool:
    path = PurePosixPath(file)
    return path.name in text or (path.suffix == ".py" and path.stem in words(text))
