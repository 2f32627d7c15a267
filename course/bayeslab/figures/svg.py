"""Writes a canvas as SVG, small and quickly enough to follow a slider."""

from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from itertools import pairwise

from bayeslab.figures.canvas import DASHES, Area, Canvas, Dots, Line, Mark, Point, Text
from bayeslab.figures.palette import PAPER

# Every system has one of these, and their letters are about equally wide.
FONTS = "Arial,Helvetica,Roboto,sans-serif"
_ANCHORS = {"left": "", "centre": ' text-anchor="middle"', "right": ' text-anchor="end"'}


def to_svg(canvas: Canvas, alt: str) -> str:
    width, height = canvas.width, canvas.height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="{FONTS}" fill="none" role="img" '
        f'aria-label="{escape(alt)}"><rect width="{width}" height="{height}" fill="{PAPER}"/>'
        f"{''.join(map(_element, canvas.marks))}</svg>"
    )


def to_image_tag(canvas: Canvas, alt: str) -> str:
    """The picture as an <img>, which JupyterLab shows even in a notebook that it does not trust."""
    data = b64encode(to_svg(canvas, alt).encode()).decode()
    return (
        f'<img src="data:image/svg+xml;base64,{data}" width="{canvas.width}" alt="{escape(alt)}">'
    )


def _element(mark: Mark) -> str:
    match mark:
        case Text():
            weight = ' font-weight="bold"' if mark.bold else ""
            return (
                f'<text x="{mark.x:.1f}" y="{mark.baseline}" font-size="{mark.size}" '
                f'fill="{mark.colour}"{weight}{_ANCHORS[mark.align]}>{escape(mark.text)}</text>'
            )
        case Area():
            return f'<path d="{_path(mark.points)}Z" fill="{mark.colour}"/>'
        case Line():
            dashes = f' stroke-dasharray="{DASHES[0]} {DASHES[1]}"' if mark.dashed else ""
            return (
                f'<path d="{_path(mark.points)}" stroke="{mark.colour}" '
                f'stroke-width="{mark.width}" stroke-linejoin="round"{dashes}/>'
            )
        case Dots():
            return (
                f'<path {_rows(mark.centres)} stroke="{mark.colour}" '
                f'stroke-width="{2 * mark.radius:.2f}" '
                f'stroke-linecap="{"square" if mark.square else "round"}"/>'
            )


def _path(points: Iterable[Point]) -> str:
    return "M" + " ".join([f"{x:.1f},{y:.1f}" for x, y in points])


@lru_cache(maxsize=16)
def _rows(centres: tuple[Point, ...]) -> str:
    """Dots as the ends of very short dashes, so that an evenly spaced row is one short stroke."""
    steps = [x - left if y == level else 0 for (left, level), (x, y) in pairwise(centres)]
    pitch = min((step for step in steps if step > 0), default=1)
    starts = [0, *(place for place, step in enumerate(steps, 1) if abs(step - pitch) > 1e-6)]
    strokes = [
        f"{_path([centres[start]])}h{(end - start - 0.5) * pitch:.1f}"
        for start, end in pairwise([*starts, len(centres)])
    ]
    return f'd="{"".join(strokes)}" stroke-dasharray="0.01 {pitch - 0.01:.3f}"'
