"""Working out a quantity from the givens, or from the student's own earlier steps."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from bayeslab.answers import Form, read_number
from bayeslab.formulas import parameters


@dataclass(frozen=True)
class Unanswerable:
    """In place of a formula: the right answer is "unknown". Whoever gives another is told `why`."""

    why: str


# A formula's parameters are named after givens or other formulas, which makes the steps a graph.
Formulas = Mapping[str, Callable[..., Any] | Unanswerable]


@dataclass(frozen=True)
class Working:
    formulas: Formulas
    givens: Mapping[str, Any]

    def value(self, key: str, assumed: Mapping[str, float] | None = None) -> Any:
        """The right value of `key`, or what it comes to if some steps are as `assumed`."""
        if assumed and key in assumed:
            return assumed[key]
        if key in self.givens:
            return self.givens[key]
        formula = self._formula(key)
        return formula(*[self.value(name, assumed) for name in parameters(formula)])

    def steps_before(self, key: str) -> list[str]:
        """The givens and steps that `key` rests on, each after those that it rests on in turn."""
        direct = [] if key in self.givens else list(parameters(self._formula(key)))
        further = [step for name in direct for step in self.steps_before(name)]
        return list(dict.fromkeys(further + direct))

    def following_from(
        self, key: str, stated: Mapping[str, float], number: float | None
    ) -> Iterator[tuple[tuple[str, ...], float]]:
        """What `key` comes to from each selection of the earlier steps that a student stated."""
        earlier = [step for step in self.steps_before(key) if step in stated]
        if not earlier or self.is_copied(number):
            return
        for used in _selections(earlier):
            if any(number == stated[step] for step in used):
                continue
            for value in self._if_possible(key, {step: stated[step] for step in used}):
                yield used, value

    def is_copied(self, number: float | None) -> bool:
        """Whether `number` is one of the givens. That is no working, even if it happens to fit."""
        return any(number == read_number(given) for given in self.givens.values())

    def _formula(self, key: str) -> Callable[..., Any]:
        if key not in self.formulas:
            raise ValueError(f"{key!r} is neither a given nor a formula. Add it as one of these.")
        if isinstance(formula := self.formulas[key], Unanswerable):
            raise ValueError(f"No formula can use {key}, since it is Unanswerable.")
        return formula

    def _if_possible(self, key: str, assumed: Mapping[str, float]) -> list[float]:
        try:
            return [float(self.value(key, assumed))]
        except Exception:  # an instructor's formula may raise anything for a value it never meets
            return []


def can_be_followed(number: float, form: Form) -> bool:
    """Zero and certainty make every later step trivial, so nothing follows through from them."""
    return number != 0 and not (form is Form.PROBABILITY and number == 1)


def _selections(steps: list[str]) -> Iterator[tuple[str, ...]]:
    for size in range(1, len(steps) + 1):
        yield from combinations(steps, size)
