"""The kinds of control, and the sliders that several explorers share.

A label may name the story's words, as in "P({h})".
"""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape
from numbers import Real
from typing import Any, Self

from bayeslab.answers import read_number, read_probability, read_written
from bayeslab.explore import words
from bayeslab.probability import to_odds


def typed_number(text: str) -> float | None:
    if text.strip().lower() in ("inf", "infinity"):
        return math.inf
    number = read_number(text)
    return None if number is None else round(number, 6)


def typed_odds(text: str) -> float | None:
    """The probability for what was typed. Here a bare number or a fraction is odds."""
    text = text.partition("(")[0]
    written = read_written(text)
    if written and written.style in ("bare", "fraction"):
        text = f"{written.top} : {written.bottom}"
    return read_probability(text)


@dataclass(frozen=True)
class Slider:
    """Moves between round values, so that one slider holds both 1 in 10,000 and 50%.

    Any other value can be typed: between the ends, or within `limits` if the ends are extremes.
    """

    label: str
    stops: Sequence[float]
    readout: Callable[[Any], str] = words.number
    from_text: Callable[[str], float | None] = typed_number
    limits: tuple[float, float] | None = None
    whole: bool = False
    per_row: int = 1

    def accept(self, name: str, value: object) -> float:
        """Check a value that was given in code."""
        if (number := self._allowed(value)) is None:
            raise ValueError(f"{name} must be {self._rule('{:g}'.format)}, not {value!r}.")
        return number

    def read(self, entry: int | str) -> float:
        """The value for a position of the slider, or for what was typed beside it."""
        if isinstance(entry, int):
            return self.stops[entry]
        named = {self.readout(stop): stop for stop in self.stops}
        if (number := self._allowed(named.get(entry.strip(), self.from_text(entry)))) is None:
            raise ValueError(f"Type {self._rule(self.readout)}.")
        return number

    def including(self, values: Iterable[float]) -> "Slider":
        return replace(self, stops=sorted({*self.stops, *values}))

    def field(self, value: float) -> dict[str, Any]:
        gaps = [0 if stop == value else abs(stop - value) for stop in self.stops]
        return {"text": self.readout(value), "position": gaps.index(min(gaps))}

    def html(self, name: str) -> str:
        readouts = [self.readout(stop) for stop in self.stops]
        slider = (
            f'<input type="range" max="{len(readouts) - 1}" '
            f'data-readouts="{escape(json.dumps(readouts))}">'
        )
        box = '<input type="text" enterkeyhint="done" autocomplete="off" spellcheck="false">'
        width = f"--box: {max(12, *map(len, readouts)) * 0.52 + 1.2:.1f}em"
        return _field(name, self.per_row, slider, f'{box}<small role="alert"></small>', width)

    def _allowed(self, value: object) -> float | None:
        if not isinstance(value, Real):
            return None
        number = float(value)
        for stop in self.stops:
            if math.isclose(number, stop, rel_tol=1e-12):
                return stop
        low, high = self.limits or (self.stops[0], self.stops[-1])
        if not low <= number <= high or (self.whole and not number.is_integer()):
            return None
        return int(number) if self.whole else number

    def _rule(self, write: Callable[[float], str]) -> str:
        first, last = write(self.stops[0]), write(self.stops[-1])
        if self.limits:
            low, high = map(write, self.limits)
            return f"{first}, {last} or a number from {low} to {high}"
        return f"a {'whole ' * self.whole}number from {first} to {last}"


class _Words:
    """What the controls whose value is text have in common."""

    def read(self, entry: str) -> str:
        return entry

    def including(self, values: Iterable[str]) -> Self:
        return self

    def field(self, value: str) -> dict[str, Any]:
        return {"text": value}


@dataclass(frozen=True)
class Choice(_Words):
    label: str
    stops: Sequence[str]
    per_row: int = 1

    def accept(self, name: str, value: object) -> str:
        return choose(name, value, self.stops)

    def html(self, name: str) -> str:
        options = "".join(f"<option>{escape(stop)}</option>" for stop in self.stops)
        return _field(name, self.per_row, f"<select>{options}</select>")


@dataclass(frozen=True)
class TextBox(_Words):
    label: str

    def accept(self, name: str, value: object) -> str:
        if not isinstance(value, str):
            raise ValueError(f"{name} must be text in quotes, not {value!r}.")
        return value

    def html(self, name: str) -> str:
        return _field(name, 1, '<input type="text">')


Control = Slider | Choice | TextBox


def _field(name: str, per_row: int, labelled: str, rest: str = "", style: str = "") -> str:
    """form.js fills in the label and the value."""
    return (
        f'<div class="bayeslab-field" data-name="{name}" data-per-row="{per_row}" style="{style}" '
        f"hidden><label><span></span>{labelled}</label>{rest}</div>"
    )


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


COUNTS = [*range(11), 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000]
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


def probability_slider(label: str, per_row: int = 1) -> Slider:
    limits = (PROBABILITIES[1], PROBABILITIES[-2])
    return Slider(label, PROBABILITIES, words.rate, read_probability, limits, per_row=per_row)


PRIOR = probability_slider("Prior, P({h})")
TEST_SLIDERS = {
    "prior": PRIOR,
    "hit_rate": probability_slider("Hit rate, P({sign} | {h})"),
    "false_alarm_rate": probability_slider("False alarms, P({sign} | {not_h})"),
}

_ONE_IN = (10_000, 5_000, 2_000, 1_000, 500, 200, 100, 50, 20, 10, 5, 4, 3)
_UNLIKELY = [*(1 / n for n in _ONE_IN), 0.4]
_RATIOS = (1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 33, 50, 100, 200, 500, 1000)
ODDS_SLIDERS = {
    "prior": Slider(
        "Prior odds, {h} : {not_h}",
        [0, *_UNLIKELY, 0.5, *(1 - prior for prior in reversed(_UNLIKELY)), 1],
        lambda prior: f"{words.odds(to_odds(prior))} ({words.rate(prior)})",
        typed_odds,
        limits=(0.0001, 0.9999),
    ),
    "ratio": Slider(
        "Likelihood ratio",
        [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 0.8, 1, *_RATIOS, math.inf],
        limits=(0.001, 1000),
    ),
}
