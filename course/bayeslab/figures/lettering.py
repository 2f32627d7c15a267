"""Text as outlines, put together from words that are typeset once.

matplotlib takes milliseconds to typeset a line, and a frame has dozens of lines.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from bayeslab.figures.canvas import Text

# The font that matplotlib ships, so that every machine lays a picture out alike.
FAMILY = "DejaVu Sans"
HALF_CAPITAL = 0.365
_EM = text_to_path.FONT_SCALE
_ALIGNMENTS = {"left": 0, "centre": 0.5, "right": 1}


class _Outline(NamedTuple):
    path: Path
    advance: float


def outline(mark: Text) -> tuple[Path, Affine2D]:
    """The shape of a text, and the transform that puts it in its place on the canvas."""
    path, advance = _line(mark.text, mark.bold)
    scale = mark.size / _EM
    left = mark.x - _ALIGNMENTS[mark.align] * advance * scale
    # On a whole pixel, the feet of the letters are sharp.
    baseline = round(mark.y + HALF_CAPITAL * mark.size)
    return path, Affine2D.from_values(scale, 0, 0, -scale, left, baseline)


@lru_cache(maxsize=1024)
def _line(text: str, bold: bool) -> _Outline:
    # Words are kept whole for their kerning. Numbers never repeat, so they go digit by digit.
    pieces = [_piece(piece, bold) for piece in re.findall(r"[A-Za-z]+|.", text)]
    vertices, pen = [], 0.0
    for piece in pieces:
        vertices.append(np.add(piece.path.vertices, (pen, 0)))
        pen += piece.advance
    codes = np.concatenate([np.asarray(piece.path.codes) for piece in pieces])
    return _Outline(Path(np.concatenate(vertices), codes), pen)


@lru_cache(maxsize=4096)
def _piece(text: str, bold: bool) -> _Outline:
    font = FontProperties(family=FAMILY, style="normal", weight="bold" if bold else "normal")
    # matplotlib reports no advance, so see how far the piece pushes a bar that follows it.
    vertices, codes = map(np.asarray, text_to_path.get_text_path(font, f"{text}|"))
    bar = np.flatnonzero(codes == Path.MOVETO)[-1]
    unmoved, _ = text_to_path.get_text_path(font, "|")
    return _Outline(Path(vertices[:bar], codes[:bar]), vertices[bar][0] - unmoved[0][0])
