"""A picture as a list of marks, measured in screen pixels from its top left corner.

Describing a picture is kept apart from writing it as SVG or painting it as a PNG. None of it
uses NumPy, which a student on the course site would have to wait for.
"""

import math
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from bayeslab.figures.palette import INK, MUTED

WIDTH = 720
# A wide picture may shrink this far. With less room it is laid out afresh, with text at full size.
LEAST_WIDE, LEAST_NARROW = 660, 256
LINE_HEIGHT = 15

T = TypeVar("T")
Point = tuple[float, float]
Align = Literal["left", "centre", "right"]
ALIGNMENTS = {"left": 0, "centre": 0.5, "right": 1}
DASHES = (4, 3)


class Text(NamedTuple):
    """One line of text. `y` is half way up its capitals."""

    x: float
    y: float
    text: str
    colour: str
    size: float
    bold: bool
    align: Align

    @property
    def baseline(self) -> int:
        """On a whole pixel, the feet of the letters are sharp."""
        return round(self.y + 0.365 * self.size)


class Area(NamedTuple):
    points: tuple[Point, ...]
    colour: str


class Line(NamedTuple):
    points: tuple[Point, ...]
    colour: str
    width: float
    dashed: bool


class Dots(NamedTuple):
    centres: tuple[Point, ...]
    radius: float
    colour: str
    square: bool


Mark = Text | Area | Line | Dots


@dataclass
class Canvas:
    """Later marks cover earlier ones."""

    height: int
    width: int = WIDTH
    marks: list[Mark] = field(default_factory=list)

    @property
    def narrow(self) -> bool:
        return self.width < WIDTH

    @property
    def left(self) -> int:
        return self.either(16, 4)

    @property
    def right(self) -> int:
        return self.width - self.left

    def either(self, wide: T, narrow: T) -> T:
        return narrow if self.narrow else wide

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: str = INK,
        *,
        size: float = 12,
        bold: bool = False,
        align: Align = "left",
    ) -> None:
        if text:
            self.marks.append(Text(x, y, text, colour, size, bold, align))

    def heading(self, x: float, y: float, text: str, align: Align = "left") -> None:
        self.text(x, y, text, size=12.5, bold=True, align=align)

    def note(self, x: float, y: float, text: str) -> None:
        """Small print, on as many lines as it needs."""
        size = 11
        letters = int((self.right - x) / (0.52 * size))
        for row, line in enumerate(textwrap.wrap(text, letters)):
            self.text(x, y + LINE_HEIGHT * row, line, MUTED, size=size)

    def area(self, points: Iterable[Point], colour: str) -> None:
        self.marks.append(Area(tuple(points), colour))

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        """A rectangle. One that is merely tiny stays visible as a hairline."""
        if width and height:
            right = x + math.copysign(max(abs(width), 0.75), width)
            bottom = y + math.copysign(max(abs(height), 0.75), height)
            self.area([(x, y), (right, y), (right, bottom), (x, bottom)], colour)

    def line(
        self, points: Iterable[Point], colour: str = INK, width: float = 1, *, dashed: bool = False
    ) -> None:
        points = tuple(points)
        if len(points) > 1:
            self.marks.append(Line(points, colour, width, dashed))

    def dots(
        self, centres: Iterable[Point], radius: float, colour: str, *, square: bool = False
    ) -> None:
        centres = tuple(centres)
        if centres:
            self.marks.append(Dots(centres, radius, colour, square))

    def arrow(self, start: float, end: float, y: float, colour: str, width: float = 3) -> None:
        """A horizontal arrow whose tip is exactly at `end`."""
        head = math.copysign(min(3 * width, abs(end - start)), end - start)
        self.box(start, y - width / 2, end - head - start, width, colour)
        self.area([(end - head, y - 1.8 * width), (end, y), (end - head, y + 1.8 * width)], colour)
