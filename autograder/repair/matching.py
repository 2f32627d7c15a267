"""Which source cell each of a student's cells is a version of: by id, by text, then by place."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import replace
from itertools import takewhile

from rapidfuzz import fuzz

from autograder.common.python_code import defined_names, imports, is_python
from autograder.model.assignment import SourceNotebook
from autograder.model.stamp import checksum, essence
from autograder.repair.cells import SHORTEST_MERGED, MatchedCell, place_after
from autograder.repair.slips import without_comments
from autograder.submission.notebook import Notebook, as_released

_ALIKE = 80  # percent
_COMPARED = 2000  # characters at the start of each cell


class Matcher:
    def __init__(self, source: SourceNotebook, asked: Mapping[int, Set[str]]) -> None:
        """`asked` has the names that each code answer must define."""
        self._source = source.cells
        self._asked = asked
        self._released = [essence(as_released(cell).text) for cell in source.cells]
        self._to_fill_in = [
            _names_to_fill_in(cell.released) if cell.is_code and not cell.nbgrader else set()
            for cell in source.cells
        ]
        self._times_asked = Counter(name for names in asked.values() for name in names)
        self._stubs = {_without_layout(source.cells[index].released): index for index in asked}
        self._stubs.pop("", None)
        self._by_grade_id = {c.grade_id: i for i, c in enumerate(source.cells) if c.grade_id}
        self._by_id = {cell.id: index for index, cell in enumerate(source.cells)}

    def match(self, notebook: Notebook) -> list[MatchedCell]:
        cells = [
            MatchedCell(saved, self._by_grade_id.get(saved.grade_id, self._by_id.get(saved.id)))
            for saved in notebook.cells
        ]
        self._match_by_text(cells)
        for cell in cells:
            self._compare(cell, notebook)
        cells = [
            c for c in cells if c.origin is not None or c.saved.text.strip() or c.saved.pictures
        ]
        # The prompt of an exercise that has since been dropped is nothing that the student wrote.
        released = set(notebook.stamp.values())
        prose = (c for c in cells if c.origin is None and not c.saved.is_code)
        dropped = {c for c in prose if not c.saved.pictures and checksum(c.saved.text) in released}
        cells = self._without_copies([cell for cell in cells if cell not in dropped])
        found = {cell.origin for cell in cells} - {None}
        for index, source in enumerate(self._source):
            # In a notebook with no released cell, answers can be found only by their names.
            if source.is_answer and index not in found and found:
                self._match_by_place(index, cells, notebook)
        if any(cell.origin is None and not cell.saved.is_code for cell in cells):
            self._take_markdown_as_code(cells)
        return cells

    def _take_markdown_as_code(self, cells: list[MatchedCell]) -> None:
        """An added Markdown cell is run if it is Python and defines a name that is asked for."""
        missing = set(self._times_asked)
        waiting: list[MatchedCell] = []  # added Markdown cells since the last test
        for cell in (*cells, None):
            if cell is None or (cell.origin is not None and self._source[cell.origin].is_test):
                for own in waiting:
                    if own.defines & missing and is_python(own.code):
                        own.saved = replace(own.saved, text=own.code, is_code=True)
                missing |= {name for name, times in self._times_asked.items() if times > 1}
                waiting = []
            elif cell.saved.is_code or cell.origin in self._asked:
                missing -= cell.defines
            elif cell.origin is None:
                waiting.append(cell)

    def _compare(self, cell: MatchedCell, notebook: Notebook) -> None:
        cell.edited = self._is_edited(cell, notebook)
        if cell.origin in self._asked and not cell.edited:
            cell.stub_of = cell.origin
        elif cell.edited and "NotImplementedError" in cell.saved.text:
            cell.stub_of = self._stubs.get(_without_layout(cell.code))

    def _is_edited(self, cell: MatchedCell, notebook: Notebook) -> bool:
        if cell.origin is None or (cell.saved.pictures and self._source[cell.origin].is_answer):
            return True
        source, text = self._source[cell.origin], essence(cell.saved.text)
        return not (
            text == self._released[cell.origin]
            or checksum(text) == notebook.stamp.get(source.id)
            or (source.is_test and text == essence(source.source))
            or (not source.is_code and text.split() == self._released[cell.origin].split())
        )

    def _match_by_text(self, cells: list[MatchedCell]) -> None:
        """Exact matches come first, so that a close one never takes another's cell."""
        taken = {cell.origin for cell in cells}
        for least in (100, _ALIKE):
            for index, source in enumerate(self._source):
                if index in taken or source.is_answer:
                    continue
                # Of equal matches, such as empty cells, the first after its neighbour is taken.
                start = place_after(self._source, cells, index)
                unmatched = [c for c in cells[start:] + cells[:start] if c.origin is None]
                scores = [self._similarity(cell, index) for cell in unmatched]
                if scores and max(scores) >= least:
                    best = unmatched[scores.index(max(scores))]
                    best.origin, best.guessed = index, True
                    taken.add(index)

    def _similarity(self, cell: MatchedCell, index: int) -> float:
        released, text = self._released[index], essence(cell.saved.text[: 50 * _COMPARED])
        if text == released:
            return 100
        if cell.saved.is_code != self._source[index].is_code:
            return 0
        if len(released) > SHORTEST_MERGED and released in text:
            return 99
        ratio = fuzz.ratio(text[:_COMPARED], released[:_COMPARED], score_cutoff=_ALIKE)
        is_filled_in = self._to_fill_in[index] and cell.defines == self._to_fill_in[index]
        return min(98, ratio or (_ALIKE if is_filled_in else 0))

    def _without_copies(self, cells: list[MatchedCell]) -> list[MatchedCell]:
        """Leave one version of each given cell, and one run of parts for each answer."""
        dropped: set[MatchedCell] = set()
        versions: dict[int, list[MatchedCell]] = {}
        for cell in cells:
            if cell.origin is not None:
                versions.setdefault(cell.origin, []).append(cell)
        copied = {index: found for index, found in versions.items() if len(found) > 1}
        for index in sorted(copied, key=lambda index: self._source[index].is_answer):
            kept = self._versions_to_keep(index, copied[index], cells)
            for cell in set(copied[index]) - set(kept):
                cell.origin = None
                if not cell.edited or any(cell.saved.text == k.saved.text for k in kept):
                    dropped.add(cell)
        # A copy that has lost its ids is known by its text.
        absent = {text for index, text in enumerate(self._released) if index not in versions}
        unchanged = set(self._released) - absent
        return [
            cell
            for cell in cells
            if cell not in dropped
            and not (cell.origin is None and essence(cell.saved.text) in unchanged)
        ]

    def _versions_to_keep(
        self, index: int, versions: list[MatchedCell], cells: list[MatchedCell]
    ) -> list[MatchedCell]:
        if not self._source[index].is_answer:
            return [max(versions, key=lambda c: (not c.edited, self._similarity(c, index)))]
        # Split the versions into runs that no other cell of the assignment interrupts.
        runs: dict[tuple[int, int], list[MatchedCell]] = {}
        before = (-1, 0)
        for place, cell in enumerate(cells):
            if cell.origin == index:
                runs.setdefault(before, []).append(cell)
            elif cell.marks_a_place(self._source) or (runs and (cell.origin or 0) > index):
                before = (cell.origin or 0, place)
        # The run in the right place follows the nearest earlier cell of the source.
        right = max(runs, key=lambda before: (before[0] if before[0] < index else -2, -before[1]))
        parts = [cell for cell in runs[right] if cell.edited]
        if index in self._asked and (code := [c.defines for c in parts if c.saved.is_code]):
            # A copy turned into text is a note or a discarded try, unless it defines a new name.
            given = set().union(*code)
            parts = [cell for cell in parts if cell.saved.is_code or cell.defines - given]
        return parts or runs[right][:1]

    def _match_by_place(self, index: int, cells: list[MatchedCell], notebook: Notebook) -> None:
        source, names = self._source[index], self._asked.get(index, set())
        others = set().union(*self._asked.values()) - names

        start = place_after(self._source, cells, index)
        gap = self._gap(index, cells[start:])
        given = (c for c in cells[max(start - 1, 0) : start + len(gap)] if c.origin is not None)
        is_merged = any(names <= c.defines for c in given if names and c.origin not in self._asked)
        above_check = set(takewhile(lambda c: c.origin is None or c.origin < index, gap))

        def fit(cell: MatchedCell) -> tuple[bool, ...]:
            is_stub = essence(cell.saved.text) == self._released[index]
            if is_merged:  # the answer is in its set-up cell or its test, not in an added cell
                return (is_stub,)
            is_same_kind = cell.saved.is_code == source.is_code
            gives = bool(cell.defines & names)
            is_free = gives or not cell.defines & others
            return is_stub, gives and cell in above_check, gives, is_same_kind and is_free

        best = max((cell for cell in gap if cell.origin is None), key=fit, default=None)
        if best and any(fit(best)):
            best.origin, best.guessed = index, True
            self._compare(best, notebook)

    def _gap(self, index: int, below: list[MatchedCell]) -> list[MatchedCell]:
        """The cells down to the nearest later cell of the source that survives."""
        return list(
            takewhile(
                lambda c: (c.origin or 0) <= index or not c.marks_a_place(self._source), below
            )
        )


def _without_layout(code: str) -> str:
    return "".join(without_comments(code).replace("'", '"').split())


def _names_to_fill_in(code: str) -> frozenset[str]:
    """The names that students fill in, such as `NAME = ""` in nbgrader's header."""
    return defined_names(code) - {each.name for each in imports(code)}
