"""What an explorer is: a drawing that a student calls, to get it with its controls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bayeslab.explore.controls import Control, choose
from bayeslab.explore.drawing import Drawing
from bayeslab.explore.panel import Panel
from bayeslab.explore.stories import Preset
from bayeslab.figures.live import is_unattended


@dataclass(repr=False)
class Explorer(Drawing):
    def __post_init__(self) -> None:
        self.__doc__ = (
            f"{self.description}\n\nPresets: {', '.join(self.presets)}."
            f"\nKeywords: {', '.join(self.controls)}."
        )

    def __repr__(self) -> str:
        return f"An explorer. To show it, add brackets: explore.{self.draw.__name__}()"

    def __call__(self, preset: str | None = None, **values: Any) -> None:
        """Show the explorer, starting from a preset (the first, by default) and any changes."""
        if is_unattended():
            return
        name = choose("The preset", preset or next(iter(self.presets)), self.presets)
        start = self.presets[name]
        for key, value in values.items():
            if key not in start.values:
                raise TypeError(f"There is no control {key!r}. Try: {', '.join(start.values)}.")
            values[key] = self.controls[key].accept(key, value)
        Panel(self, start.but(**values)).show()


def explorer(
    controls: Mapping[str, Control],
    presets: Mapping[str, Preset],
    height: int,
    narrow_height: int,
    kept: Sequence[str] = (),
) -> Callable[[Callable[..., str]], Explorer]:
    """Make an explorer of `draw(canvas, story, **values)`. Its docstring is the alt text."""
    return lambda draw: Explorer(draw, controls, presets, height, narrow_height, kept)
