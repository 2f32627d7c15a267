"""Gathering a written answer, wherever near its question it was typed."""

from collections.abc import Sequence

from autograder.grading.restoring.matching import Piece
from autograder.grading.restoring.text import new_lines
from autograder.model.assignment import SourceCell


def written_pieces(source: Sequence[SourceCell], pieces: list[Piece], index: int) -> list[Piece]:
    """The cells that a marker should read for source cell `index`."""
    places = [n for n, piece in enumerate(pieces) if piece.origin == index]
    start, end = places[0], places[-1] + 1
    answered = any(pieces[n].edited for n in places)

    def is_loose(piece: Piece) -> bool:
        return piece.origin is None or source[piece.origin].is_test

    while start and is_loose(pieces[start - 1]):
        start -= 1
    above = pieces[start - 1].origin if start else None
    if above is not None and source[above].is_answer:
        # Code that follows another answer belongs to that one.
        near = [p for p in pieces[start : places[0]] if not p.cell.is_code]
    else:
        near = pieces[max(start - 1, 0) : places[0]]
    while end < len(pieces) and is_loose(pieces[end]):
        end += 1
    near += pieces[places[0] : end]
    found = [
        piece
        for piece in near
        if piece.edited
        and (piece.origin in (None, index) or (piece.origin == above and not answered))
    ]
    if found:
        return found
    # Rather than give 0 unseen, show the marker any prose that the student added elsewhere.
    return [
        piece
        for piece in pieces
        if piece.edited
        and not piece.cell.is_code
        and (piece.origin is None or not source[piece.origin].is_answer)
    ]


def written_text(source: Sequence[SourceCell], pieces: list[Piece], as_code: bool) -> str:
    texts = []
    for piece in pieces:
        text = piece.cell.text.strip()
        if piece.origin is not None and not as_code:
            text = new_lines(text, source[piece.origin].released)
        is_aside = piece.cell.is_code and piece.origin is None and not as_code
        texts.append(f"````\n{text}\n````" if is_aside else text)
    return "\n\n".join(dict.fromkeys(filter(None, texts)))
