"""A picture that depends on controls. It needs no widgets, so it can also be drawn for print."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bayeslab.explore.controls import Control
from bayeslab.explore.stories import Preset
from bayeslab.figures.canvas import LEAST_NARROW, LEAST_WIDE, WIDTH, Canvas


@dataclass(repr=False)
class Drawing:
    draw: Callable[..., str]
    controls: Mapping[str, Control]
    presets: Mapping[str, Preset]
    height: int
    narrow_height: int
    kept: Sequence[str] = ()  # the controls that a preset's button leaves as they are

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.draw) or "").split())

    def picture(self, setting: Preset, room: int = WIDTH) -> tuple[Canvas, str]:
        """The picture at one setting, to fit `room` pixels, and its result as a sentence."""
        if room >= LEAST_WIDE:
            canvas = Canvas(self.height)
        else:
            canvas = Canvas(self.narrow_height, max(room, LEAST_NARROW))
        return canvas, self.draw(canvas, setting.story, **setting.values)
