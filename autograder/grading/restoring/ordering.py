"""Putting back the cells that are gone, and finding each test's place after its answer."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from autograder.grading.restoring.matching import Piece, as_released
from autograder.grading.restoring.text import words
from autograder.model.assignment import SourceCell


@dataclass
class Reach:
    """How far down the notebook one answer goes."""

    last: Piece | None  # its tests run after this cell
    elsewhere: list[Piece] = field(default_factory=list)  # other cells that the answer is in
    doubtful: set[str] = field(default_factory=set)  # names given a second value that may be meant
    disputed: set[str] = field(default_factory=set)  # names that different cells give a value
    has_strays: bool = False  # no answer was found, yet something was typed near the question


def with_given_cells(source: Sequence[SourceCell], pieces: list[Piece]) -> list[Piece]:
    """The student's order, with every cell but the tests present, and set-up before its use."""
    pieces = list(pieces)

    def origin_at(place: int) -> SourceCell | None:
        origin = pieces[place].origin
        return None if origin is None else source[origin]

    for index, cell in enumerate(source):
        if cell.is_test:
            continue
        place = next((n for n, piece in enumerate(pieces) if piece.origin == index), None)
        if place is None:
            earlier = [
                (piece.origin, n)
                for n, piece in enumerate(pieces)
                if piece.origin is not None
                and piece.origin < index
                and not source[piece.origin].is_test
            ]
            previous, place = max(earlier, default=(None, -1))
            place += 1
            # The student's own cells stay with the answer that they follow.
            follows_answer = previous is not None and source[previous].is_answer
            while follows_answer and not pieces[place - 1].restored and place < len(pieces):
                if (following := origin_at(place)) and not following.is_test:
                    break
                place += 1
            pieces.insert(place, Piece(as_released(cell), index, edited=False, restored=True))
        if cell.is_code and not cell.is_answer:
            setup = pieces.pop(place)
            users = (
                n
                for n, piece in enumerate(pieces[:place])
                if (piece.origin or 0) > index and source[piece.origin or 0].is_answer
            )
            place = above = next(users, place)
            while above and pieces[above - 1].origin is None:
                above -= 1
            # Cells typed between a prompt and its set-up were run with the set-up already done.
            prompt = origin_at(above - 1) if above else None
            follows_prompt = prompt and not prompt.is_code and not prompt.is_answer
            pieces.insert(above if follows_prompt else place, setup)
    return pieces


def find_reach(
    source: Sequence[SourceCell],
    pieces: list[Piece],
    group: range,
    asked: Mapping[int, Set[str]],
) -> Reach:
    """`group` is a run of source cells: what leads to some tests, and then those tests."""
    parts = [p for p in pieces if p.origin in group and p.origin in asked]
    anchors = [
        n for n, p in enumerate(pieces)
        if p.origin is not None and p.origin in group
        and source[p.origin].is_code and not source[p.origin].is_test
    ]  # fmt: skip
    end = max(anchors, default=-1)
    wanted = {name for index in group for name in asked.get(index, ())}
    answered = {name for part in parts for name in part.binds} & wanted
    reach = Reach(None)

    # An answer begun in a cell of the student's own, above the answer cell.
    start = min((n for n, p in enumerate(pieces) if p.origin in group), default=0)
    own_above = [p for p in pieces[start : end + 1] if p.origin is None and p.cell.is_code]
    reach.elsewhere = [p for p in own_above if p.binds & (wanted - answered)]

    adjacent = []
    for piece in pieces[end + 1 :]:
        if piece.origin is not None and not source[piece.origin].is_test:
            break
        adjacent.append(piece)
    # What stands above the self-check is part of the answer, as the student saw it.
    check = next((n for n, piece in enumerate(adjacent) if piece.origin in group), None)
    used = wanted.union(*(words(part.code) for part in parts))
    known = {name for piece in pieces[: end + 1] for name in piece.binds}
    start = end + 1
    for n, piece in enumerate(adjacent, start):
        if not piece.cell.is_code:
            continue
        above_check = check is not None and n - start < check
        if not above_check and piece.binds & answered:
            reach.doubtful |= piece.binds & answered if check is None else set()
            break
        needed = piece.binds & ((wanted - answered) | (used - known))
        known |= piece.binds
        if above_check or needed or (check is None and piece.origin is None):
            end = n
            reach.elsewhere += [piece] if piece.binds & wanted else []

    missing = wanted - answered - {name for piece in reach.elsewhere for name in piece.binds}
    for n, piece in enumerate(pieces):
        is_theirs = piece.cell.is_code and not missing & asked.get(
            -1 if piece.origin is None else piece.origin, set()
        )
        if is_theirs and piece.binds & missing and piece not in parts:
            missing -= piece.binds
            reach.elsewhere.append(piece)
            end = max(end, n)
    for piece in pieces[end + 1 :]:
        if piece.copy_of in group:
            reach.doubtful |= piece.binds & answered
    reach.last = pieces[end] if end >= 0 else None
    reach.disputed = _disputed(pieces, group, wanted)
    if not reach.elsewhere and not any(part.edited for part in parts):
        answers = set().union(*asked.values())  # code that gives one of these is graded elsewhere
        near = (piece for piece in _around(source, pieces, parts) if piece.edited)
        reach.has_strays = any(not (p.cell.is_code and p.binds & answers) for p in near)
    return reach


def _disputed(pieces: list[Piece], group: range, wanted: set[str]) -> set[str]:
    """Only a cell that the student added or copied starts a dispute: the model may reuse names."""
    seen: set[int | None] = {None}
    texts: dict[str, set[str]] = {}
    in_added: set[str] = set()
    for piece in pieces:
        if piece.origin in group or (piece.origin is None and piece.cell.is_code):
            for name in piece.binds & wanted:
                texts.setdefault(name, set()).add(piece.code.strip())
            in_added |= piece.binds if piece.origin in seen else set()
            seen.add(piece.origin)
    return {name for name in texts if name in in_added and len(texts[name]) > 1}


def _around(source: Sequence[SourceCell], pieces: list[Piece], parts: list[Piece]) -> list[Piece]:
    """The cells from the question that these answer cells follow, up to the next question."""
    if not parts:
        return []
    place = pieces.index(parts[0])
    prose = [
        n for n, p in enumerate(pieces) if p.origin is not None and not source[p.origin].is_code
    ]
    start = max((n for n in prose if n < place), default=0)
    end = min((n for n in prose if n > place), default=len(pieces))
    return [p for p in pieces[start:end] if p.origin is None or not source[p.origin].is_answer]
