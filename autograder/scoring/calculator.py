"""What sound working comes to when the figures on the way are rounded.

A calculation is replayed on numbers that round their own sums and products, so this holds for
any formula, an instructor's included, without its inner steps being named.
"""

import operator
from collections.abc import Callable, Container
from typing import Any

from bayeslab.answers import FIGURES, round_to


class Calculator:
    """Numbers the results as they come, and rounds those in `rounded`."""

    def __init__(self, rounded: Container[int] = ()) -> None:
        self._rounded = rounded
        self.results = 0

    def enter(self, given: Any) -> Any:
        """A given, which is never rounded, though whatever is worked from it may be."""
        if isinstance(given, tuple):
            return tuple(map(self.enter, given))
        return _Figure(given, given, self) if type(given) is float else given

    def result(self, value: Any) -> Any:
        if isinstance(value, _Figure) or not isinstance(value, float):
            return value
        kept = round_to(value, FIGURES) if self.results in self._rounded else value
        self.results += 1
        return _Figure(kept, value, self)


def roundings(calculation: Callable[[Calculator], float]) -> list[float]:
    """The outcomes of rounding any one result, the first few, or all that push the same way.

    The last are about as far as rounding can stray, so other choices need not be tried.
    """

    def outcome(calculator: Calculator) -> float:
        value = calculation(calculator)
        return value.in_full if isinstance(value, _Figure) else value

    exact = outcome(counter := Calculator())
    every = range(counter.results)
    singly = [outcome(Calculator({index})) for index in every]
    up = {index for index in every if singly[index] > exact}
    down = {index for index in every if singly[index] < exact}
    first_few = (every[: index + 1] for index in every[1:])
    return singly + [outcome(Calculator(some)) for some in (*first_few, up, down)]


def _key(operation: Callable[[float, float], float], *, reflected: bool = False) -> Any:
    def press(figure: "_Figure", other: float) -> Any:
        left, right = (other, figure) if reflected else (figure, other)
        return figure.calculator.result(operation(float(left), float(right)))

    return press


class _Figure(float):
    """A number as it was written down, which remembers what the display showed."""

    in_full: float
    calculator: Calculator

    def __new__(cls, kept: float, in_full: float, calculator: Calculator) -> "_Figure":
        figure = super().__new__(cls, kept)
        figure.in_full, figure.calculator = in_full, calculator
        return figure

    __add__ = __radd__ = _key(operator.add)
    __mul__ = __rmul__ = _key(operator.mul)
    __sub__, __rsub__ = _key(operator.sub), _key(operator.sub, reflected=True)
    __truediv__, __rtruediv__ = _key(operator.truediv), _key(operator.truediv, reflected=True)
    __pow__, __rpow__ = _key(operator.pow), _key(operator.pow, reflected=True)
