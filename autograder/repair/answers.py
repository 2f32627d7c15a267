"""Which cells make up each code answer, and so after which cell its tests run.

An answer is its own cell and whatever was added between that and the self-check. A cell further
down can supply a name that the answer lacks, but never changes one that it has.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from autograder.common.python_code import words
from autograder.model.assignment import SourceCell
from autograder.repair.cells import MatchedCell


@dataclass(eq=False)
class Answer:
    id: str  # of the answer cell nearest to its tests
    section: range  # of source cells: what leads up to some tests, and then those tests
    parts: list[MatchedCell]  # the student's versions of the section's answer cells
    is_begun: bool = False  # they define one of the names asked for
    elsewhere: list[MatchedCell] = field(default_factory=list)  # other cells that define those
    last: MatchedCell | None = None  # its tests run after this cell
    later: list[MatchedCell] = field(default_factory=list)  # cells that define its names again
    has_strays: bool = False  # no answer was found, yet something was typed near the question
    retests: Answer | None = None  # the earlier one that is tested, if the section has none

    @property
    def typed(self) -> set[MatchedCell]:
        own = {*self.elsewhere, *(part for part in self.parts if part.edited)}
        return own | self.retests.typed if self.retests else own


class AnswerFinder:
    def __init__(self, source: Sequence[SourceCell], asked: Mapping[int, Set[str]]) -> None:
        self._source = source
        self._asked = asked
        self._wanted = {
            section: {name for index in section for name in asked.get(index, ())}
            for section in _sections(source)
        }
        self._wanted_at = {i: names for section, names in self._wanted.items() for i in section}
        self._words = {s: {w for i in s for w in words(source[i].source)} for s in self._wanted}

    def find(self, cells: list[MatchedCell]) -> list[Answer]:
        answers: list[Answer] = []
        # Two exercises that ask for the same name cannot both take it from one cell.
        taken: set[tuple[MatchedCell, str]] = set()
        for section, wanted in self._wanted.items():
            answer = self._answer(cells, section, taken)
            used = (a for a in reversed(answers) if self._wanted[a.section] & self._words[section])
            if not answer.id and (earlier := next(used, None)):
                answer.retests, answer.later = earlier, earlier.later
                answer.last = max(filter(None, (answer.last, earlier.last)), key=cells.index)
            answers.append(answer)
            taken |= {(cell, name) for cell in answer.elsewhere for name in cell.defines & wanted}
        return answers

    def _answer(
        self, cells: list[MatchedCell], section: range, taken: set[tuple[MatchedCell, str]]
    ) -> Answer:
        source, wanted = self._source, self._wanted[section]
        in_section = {  # each released cell's place in the source, by its place in `cells`
            n: cell.origin
            for n, cell in enumerate(cells)
            if cell.origin is not None and cell.origin in section and cell.marks_a_place(source)
        }
        start = min(in_section, default=0)
        end = max((n for n, index in in_section.items() if source[index].is_code), default=-1)
        ids = [source[index].grade_id for index in section if index in self._asked]
        parts = [cells[n] for n, index in in_section.items() if index in self._asked]
        missing = wanted.difference(*(part.defines for part in parts))
        answer = Answer(ids[-1] if ids else "", section, parts, is_begun=missing != wanted)

        def include(cell: MatchedCell) -> None:
            if cell.defines & wanted:
                answer.elsewhere.append(cell)
                missing.difference_update(cell.defines)

        # Above the answer cell: in a cell of the student's own, or in the set-up.
        above = (c for c in cells[start : end + 1] if c.saved.is_code and c not in parts)
        for cell in [cell for cell in above if cell.defines & missing]:
            include(cell)

        # Down to the self-check. If that is gone, down to where a name is defined again.
        rest = cells[end + 1 :]
        below = list(takewhile(lambda c: c.origin in section or not c.marks_a_place(source), rest))
        checks = [c for c in below if c.origin in section and source[c.origin or 0].is_test]
        for n, cell in enumerate(below[: below.index(checks[0])] if checks else below, end + 1):
            if not checks and cell.saved.is_code and cell.defines & (wanted - missing):
                break
            if cell.saved.is_code and (checks or cell.origin is None or cell.defines & missing):
                include(cell)
                end = n

        # Anywhere, for the names that are still missing. The cells just below are tried first.
        candidates = dict(self._candidates(cells, section))
        for n in sorted(candidates, key=lambda n: candidates[n] not in below) if missing else ():
            if any((cells[n], name) not in taken for name in cells[n].defines & missing):
                passed = (candidates[m] for m in range(end + 1, n + 1) if m in candidates)
                if not any(cell.defines & (wanted - missing) for cell in passed):
                    include(cells[n])
                    end = max(end, n)

        if not ids:  # the source marks no answer cell, so its ordinary cells hold the work
            answer.parts = [c for c in cells[start : end + 1] if c.saved.is_code and c.edited]
        answer.last = cells[end] if end >= 0 else None
        answer.later = _redefining(cells, answer, end, set(candidates.values()), wanted)
        if not answer.typed:
            names = set().union(*self._asked.values())  # code that defines one is graded elsewhere
            near = (cell for cell in _around(source, cells, parts) if cell.edited)
            answer.has_strays = any(not (c.saved.is_code and c.defines & names) for c in near)
        return answer

    def _candidates(
        self, cells: list[MatchedCell], section: range
    ) -> Iterator[tuple[int, MatchedCell]]:
        """Other code that was typed, but not in another exercise that asks for the same names."""
        wanted, in_such_exercise = self._wanted[section], False
        for n, cell in enumerate(cells):
            if cell.origin is not None and cell.marks_a_place(self._source) and not cell.restored:
                theirs = self._wanted_at.get(cell.origin, set())
                in_such_exercise = cell.origin not in section and bool(theirs & wanted)
            is_answer = cell.origin in self._asked
            is_code = cell.origin not in section if is_answer else cell.saved.is_code
            if is_code and cell.edited and not in_such_exercise:
                yield n, cell


def _sections(source: Sequence[SourceCell]) -> Iterator[range]:
    """Tests with no code between them judge the same answer, so they share a section.

    Code that a person marks is an answer of its own, unless a test follows before another answer.
    """
    ends = [0]
    has_code, marked_to = True, 0
    for index, cell in enumerate(source):
        if cell.is_test:
            ends = [*(ends if has_code else ends[:-1]), index + 1]
            has_code = False
        elif cell.is_answer and cell.is_code and not cell.is_marked and marked_to > ends[-1]:
            ends.append(marked_to)
        elif cell.is_answer and cell.is_code and cell.is_marked:
            marked_to = index + 1
        has_code |= cell.is_code and not cell.is_test
    return (range(start, end) for start, end in pairwise(ends))


def _redefining(
    cells: list[MatchedCell], answer: Answer, end: int, others: set[MatchedCell], wanted: Set[str]
) -> list[MatchedCell]:
    """The cells that define one of an answer's names again, with other code."""
    typed = answer.typed
    found: list[MatchedCell] = []
    earlier: list[MatchedCell] = []
    for n, cell in enumerate(cells):
        if cell in typed or (n > end and cell in others):
            # The model solution may itself set a name in two answer cells.
            same = (c for c in earlier if cell not in answer.parts or c.origin == cell.origin)
            first = [c for c in same if c.defines & cell.defines & wanted]
            if (first or (n > end and cell.defines & wanted)) and not any(
                c.code.strip() == cell.code.strip() for c in (*first, *found[-1:])
            ):
                found.append(cell)
            earlier += [cell] if cell in typed and cell.defines & wanted else []
    return found


def _around(
    source: Sequence[SourceCell], cells: list[MatchedCell], parts: list[MatchedCell]
) -> list[MatchedCell]:
    """The cells from the question that these answer cells follow, up to the next question."""
    if not parts:
        return []
    place = cells.index(parts[0])
    prose = [
        n for n, c in enumerate(cells) if c.origin is not None and not source[c.origin].is_code
    ]
    start = max((n for n in prose if n < place), default=0)
    end = min((n for n in prose if n > place), default=len(cells))
    return [c for c in cells[start:end] if c.origin is None or not source[c.origin].is_answer]
