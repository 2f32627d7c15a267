"""Scales, and the axes that show them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from bayeslab.figures.canvas import Canvas, Point
from bayeslab.figures.palette import INK, MUTED, PAPER, RULE, WASH

PERCENT_TICKS = {0: "0%", 0.25: "25%", 0.5: "50%", 0.75: "75%", 1: "100%"}


@dataclass(frozen=True)
class Scale:
    """Places values from `low` to `high` on pixels from `start` to `end`; others at the ends."""

    low: float
    high: float
    start: float
    end: float
    log: bool = False

    def __call__(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.log:
            share = math.log(value / self.low) / math.log(self.high / self.low)
        else:
            share = (value - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)


def ruler(canvas: Canvas, x: Scale, y: float, ticks: Mapping[float, str]) -> None:
    """A horizontal axis with its labels underneath."""
    canvas.line([(x.start, y), (x.end, y)], MUTED)
    for value, label in ticks.items():
        canvas.line([(x(value), y), (x(value), y + 4)], MUTED)
        canvas.text(x(value), y + 14, label, MUTED, size=11, align="centre")


def pin(canvas: Canvas, centre: Point, colour: str = INK, *, hollow: bool = False) -> None:
    """The dot that marks the present setting, set off from whatever lies under it."""
    canvas.dots([centre], 6.5, PAPER)
    canvas.dots([centre], 5, colour)
    if hollow:
        canvas.dots([centre], 3, PAPER)


@dataclass(frozen=True)
class Plot:
    """A pair of scales on a canvas."""

    canvas: Canvas
    x: Scale
    y: Scale

    def at(self, x: float, y: float) -> Point:
        return self.x(x), self.y(y)

    def x_axis(self, ticks: Mapping[float, str], title: str) -> None:
        ruler(self.canvas, self.x, self.y.start, ticks)
        middle = (self.x.start + self.x.end) / 2
        self.canvas.text(middle, self.y.start + 33, title, MUTED, align="centre")

    def y_axis(self, ticks: Mapping[float, str]) -> None:
        for value, label in ticks.items():
            if value != self.y.low:
                self.curve([self.x.low, self.x.high], [value, value], WASH, 1)
            self.canvas.text(self.x.start - 9, self.y(value), label, MUTED, size=11, align="right")

    def curve(
        self,
        xs: Iterable[float],
        ys: Iterable[float],
        colour: str,
        width: float = 2,
        *,
        dashed: bool = False,
    ) -> None:
        """A line through the points. Where it leaves the top of the plot, it is broken off."""
        points, top = list(zip(xs, ys, strict=True)), self.y.high
        stretch = [self.at(x, y) for x, y in points[:1] if y <= top]
        for (x0, y0), (x1, y1) in pairwise(points):
            if (y0 > top) != (y1 > top):
                stretch.append(self.at(x0 + (x1 - x0) * (top - y0) / (y1 - y0), top))
            if y1 <= top:
                stretch.append(self.at(x1, y1))
            else:
                self.canvas.line(stretch, colour, width, dashed=dashed)
                stretch = []
        self.canvas.line(stretch, colour, width, dashed=dashed)

    def point(self, x: float, y: float, colour: str = INK) -> None:
        """Mark a point, with guides to both axes."""
        guides = [self.at(self.x.low, y), self.at(x, y), self.at(x, self.y.low)]
        self.canvas.line(guides, RULE)
        pin(self.canvas, self.at(x, y), colour)
