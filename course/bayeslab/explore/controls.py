"""The kinds of control, and the sliders that several explorers share.

A label may name the story's words, as in "P({h})".
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import ipywidgets
import traitlets

from bayeslab.explore import words
from bayeslab.probability import to_odds


class _SelectionSlider(ipywidgets.SelectionSlider):
    # The kernel's echo of each move would travel ahead of the new picture, and hold it up.
    index = traitlets.Int(0).tag(sync=True, echo_update=False)


@dataclass(frozen=True)
class Slider:
    """Moves between round values, so that one slider holds both 1 in 10,000 and 50%."""

    label: str
    stops: Sequence[float]
    readout: Callable[[Any], str] = words.number
    only_stops: bool = False
    per_row: int = 1

    def accept(self, name: str, value: object) -> float:
        if isinstance(value, Real) and value in self.stops:
            return self.stops[self.stops.index(value)]
        if self.only_stops:
            raise ValueError(f"{name} must be one of {list(self.stops)}, not {value!r}.")
        # The first and the last stop are extremes, such as 0 and infinity.
        first, low, *_, high, last = self.stops
        if not (isinstance(value, Real) and low <= float(value) <= high):
            raise ValueError(
                f"{name} must be {first:g}, {last:g} or a number from {low:g} to {high:g}, "
                f"not {value!r}."
            )
        return float(value)

    def widget(self, needed: Iterable[float]) -> ipywidgets.SelectionSlider:
        stops = sorted({*self.stops, *needed})
        return _SelectionSlider(options=[(self.readout(stop), stop) for stop in stops])


@dataclass(frozen=True)
class Choice:
    label: str
    stops: Sequence[str]
    per_row: int = 1

    def accept(self, name: str, value: object) -> str:
        return choose(name, value, self.stops)

    def widget(self, needed: Iterable[str]) -> ipywidgets.Dropdown:
        return ipywidgets.Dropdown(options=self.stops)


@dataclass(frozen=True)
class TextBox:
    label: str
    per_row: int = 1

    def accept(self, name: str, value: object) -> str:
        if not isinstance(value, str):
            raise ValueError(f"{name} must be text in quotes, not {value!r}.")
        return value

    def widget(self, needed: Iterable[str]) -> ipywidgets.Text:
        return ipywidgets.Text()


Control = Slider | Choice | TextBox


def choose(name: str, wanted: object, options: Iterable[str]) -> str:
    """The option that `wanted` names, whatever its capitals, spaces and hyphens."""

    def letters(text: object) -> str:
        return "".join(filter(str.isalnum, str(text).lower()))

    spelt = {letters(option): option for option in options}
    if letters(wanted) not in spelt:
        raise ValueError(f"{name} must be one of {list(spelt.values())}, not {wanted!r}.")
    return spelt[letters(wanted)]


def steps(first: float, last: float, step: float) -> list[float]:
    return [round(first + index * step, 9) for index in range(round((last - first) / step) + 1)]


_RARE = [1 / n for n in (100_000, 50_000, 20_000, 10_000, 5_000, 2_000, 1_000, 500, 200)]
PROBABILITIES = [
    0,
    *_RARE,
    *steps(0.01, 0.09, 0.01),
    *(0.1, 0.12),
    *steps(0.15, 0.9, 0.05),
    *steps(0.91, 0.99, 0.01),
    *(0.995, 0.999, 0.9999, 1),
]
PRIOR = Slider("Prior, P({h})", PROBABILITIES, words.rate)
TEST_SLIDERS = {
    "prior": PRIOR,
    "hit_rate": Slider("Hit rate, P({sign} | {h})", PROBABILITIES, words.rate),
    "false_alarm_rate": Slider("False alarms, P({sign} | {not_h})", PROBABILITIES, words.rate),
}

_ONE_IN = (10_000, 5_000, 2_000, 1_000, 500, 200, 100, 50, 20, 10, 5, 4, 3)
_UNLIKELY = [*(1 / n for n in _ONE_IN), 0.4]
_RATIOS = (1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 33, 50, 100, 200, 500, 1000)
ODDS_SLIDERS = {
    "prior": Slider(
        "Prior odds, {h} : {not_h}",
        [0, *_UNLIKELY, 0.5, *(1 - prior for prior in reversed(_UNLIKELY)), 1],
        lambda prior: f"{words.odds(to_odds(prior))} ({words.rate(prior)})",
    ),
    "ratio": Slider(
        "Likelihood ratio",
        [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 0.8, 1, *_RATIOS, math.inf],
    ),
}
