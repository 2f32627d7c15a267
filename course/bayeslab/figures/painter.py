"""Paints canvases with matplotlib's renderer, quickly enough to follow a slider."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from itertools import combinations, takewhile

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from bayeslab.figures import palette
from bayeslab.figures.canvas import WIDTH, Area, Canvas, Dots, Line, Mark, Text
from bayeslab.figures.lettering import outline

# Image pixels to a canvas pixel: enough to be sharp on a high-resolution screen.
FULL_DENSITY = 2
DASHES = (4, 3)
_SQUARE = Path([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], closed=True)


class Painter:
    """Paints one frame after another. The marks that open two frames running are kept as pixels."""

    def __init__(self, height: int, density: float = FULL_DENSITY) -> None:
        self._density = density
        self._size = (round(WIDTH * density), round(height * density))
        self._renderer = RendererAgg(*self._size, dpi=72 * density)
        self._pixels = np.asarray(self._renderer.buffer_rgba())
        self._to_image = Affine2D().translate(0, -height).scale(density, -density)
        self._previous: list[Mark] = []
        self._backdrop: list[Mark] = []
        self._backdrop_pixels = np.empty_like(self._pixels)

    def paint(self, canvas: Canvas) -> Image.Image:
        marks = canvas.marks
        if self._backdrop and marks[: len(self._backdrop)] == self._backdrop:
            self._pixels[:] = self._backdrop_pixels
        else:
            self._pixels.fill(255)
            self._backdrop = []
        pairs = zip(marks, self._previous, strict=False)
        unchanged = [mark for mark, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
        if len(unchanged) > len(self._backdrop):
            self._draw(unchanged[len(self._backdrop) :])
            self._backdrop = unchanged
            self._backdrop_pixels[:] = self._pixels
        self._draw(marks[len(self._backdrop) :])
        self._previous = list(marks)
        return Image.frombytes("RGB", self._size, self._pixels.data, "raw", "RGBX")

    def _draw(self, marks: Sequence[Mark]) -> None:
        renderer, to_image = self._renderer, self._to_image
        for mark in marks:
            colour = to_rgba(mark.colour)
            pen = renderer.new_gc()
            pen.set_linewidth(0)
            pen.set_snap(False)
            match mark:
                case Text():
                    path, to_canvas = outline(mark)
                    renderer.draw_path(pen, path, to_canvas + to_image, colour)
                case Area():
                    renderer.draw_path(pen, Path(mark.points), to_image, colour)
                case Line():
                    pen.set_foreground(mark.colour)
                    pen.set_linewidth(mark.width)
                    pen.set_snap(None)
                    if mark.dashed:
                        pen.set_dashes(0, DASHES)
                    renderer.draw_path(pen, Path(mark.points), to_image)
                case Dots():
                    # Snapped, so that the dots of a grid are all alike.
                    pen.set_snap(None)
                    shape = _SQUARE if mark.square else Path.unit_circle()
                    size = Affine2D().scale(mark.radius * self._density)
                    renderer.draw_markers(pen, shape, size, Path(mark.centres), to_image, colour)


def to_png(image: Image.Image, *, small: bool = False) -> bytes:
    """Encode a frame. With one byte to a pixel this is several times as quick as with three."""
    png = BytesIO()
    indexed = image.quantize(palette=_inks(), dither=Image.Dither.NONE)
    indexed.save(png, "PNG", compress_level=9 if small else 1)
    return png.getvalue()


def to_address(image: Image.Image) -> bytes:
    """A frame as a data address. A browser reads that at once; raw bytes take it milliseconds."""
    return b"data:image/png;base64," + b64encode(to_png(image))


@cache
def _inks() -> Image.Image:
    """The palette, and the blends that smooth the edge between any two of its colours."""
    pure = [np.array(to_rgb(colour)) * 255 for colour in palette.COLOURS]
    inks = list(pure)
    for first, second in combinations(pure, 2):
        for blend in np.linspace(first, second, 9):
            # Pillow matches colours only roughly, so a near neighbour could displace a pure one.
            if np.abs(np.array(inks) - blend).max(axis=1).min() > 12:
                inks.append(blend)
    image = Image.new("P", (1, 1))
    image.putpalette(np.round(inks).astype(np.uint8).tobytes())
    return image
