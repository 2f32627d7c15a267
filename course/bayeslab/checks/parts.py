"""One number that a question asks for, and what can be seen to be wrong with an answer to it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bayeslab import answers
from bayeslab.answers import Form
from bayeslab.checks.quantities import QUANTITIES, Quantity
from bayeslab.methods import METHODS, Method, explain, in_words, matching, method_key
from bayeslab.probability import bayes, likelihood_ratio, to_odds, total_probability
from bayeslab.wrong_values import Values, slips

Givens = Mapping[str, Any]

ROUNDING_REACH = 0.01  # relative: how far a few steps, each rounded, commonly move a result

# Where the library that students already have gives a quantity outright, the self-check uses it
# to tell a short exact value from one rounded too far, and never to accuse a rounded right answer.
_FROM_LIBRARY: dict[str, Callable[..., float]] = {
    "evidence": lambda p, h, f: total_probability(h, p, f),
    "posterior": lambda p, h, f: bayes(h, p, f),
    "false_per_true": lambda p, h, f: 1 / to_odds(bayes(h, p, f)),
    "prior_odds": lambda p: to_odds(p),
    "ratio": lambda h, f: likelihood_ratio(h, f),
    "posterior_by_odds": lambda p, ratio: bayes(ratio / (1 + ratio), p, 1 / (1 + ratio)),
    "alerts": lambda n, p, h, f: n * total_probability(h, p, f),
    "posterior_by_counts": lambda p, h, f: bayes(h, p, f),
    "after_two": lambda p, h, f, h2, f2: bayes(h2, bayes(h, p, f), f2),
}


def parameters(formula: Callable[..., Any]) -> tuple[str, ...]:
    code = formula.__code__
    return code.co_varnames[: code.co_argcount]


@dataclass(frozen=True)
class Part:
    name: str  # the variable that the student defines
    key: str  # the quantity's key; an instructor's own quantity goes by the variable's name
    quantity: Quantity
    words: tuple[str, str]  # what H and E stand for
    givens: Givens
    wrong: Values

    @classmethod
    def of(cls, name: str, asked: str | Quantity, words: tuple[str, str], givens: Givens) -> "Part":
        if isinstance(asked, str) and asked not in QUANTITIES:
            raise ValueError(f"No quantity is called {asked!r}. Use: {', '.join(QUANTITIES)}.")
        key, quantity = (asked, QUANTITIES[asked]) if isinstance(asked, str) else (name, asked)
        wrong = _apply(quantity.wrong, givens, name)
        if unknown := {method_key(method) for method in wrong} - METHODS.keys():
            raise ValueError(f"Add {min(unknown)!r} to bayeslab.methods, or use a key from there.")
        return cls(name, key, quantity, words, givens, wrong)

    @property
    def label(self) -> str:
        label = in_words(self.quantity.label, *self.words)
        return label if label.startswith("P(") else label[:1].upper() + label[1:]

    @property
    def is_probability(self) -> bool:
        return self.quantity.form is Form.PROBABILITY

    @property
    def is_in_library(self) -> bool:
        return self.key in _FROM_LIBRARY and self.quantity is QUANTITIES[self.key]

    def explain(self, methods: list[Method], number: float, right: float | None) -> str:
        text = explain(methods, *(in_words(event, *self.words) for event in self.quantity.events))
        if self.is_in_library and right and math.isclose(number, right, rel_tol=ROUNDING_REACH):
            text += "\nRounding on the way can give this value too: keep every digit until the end."
        return text

    def wrong_values(self, right: float | None) -> Values:
        """Every wrong method's value, with the misreportings of `right` if that is known."""
        return self.wrong | slips(right) if self.is_probability and right else self.wrong

    def methods_giving(
        self, number: float, right: float | None, figures: int = answers.FIGURES
    ) -> list[Method]:
        # The right value cut to two figures is not blamed on a method that only rounds to it.
        if right is not None and answers.agrees(number, right, answers.FIGURES - 1):
            figures = answers.EVERY_FIGURE
        return matching(number, self.wrong_values(right), figures)

    def collisions(self, right: float) -> list[Method]:
        """The wrong methods that cannot be told from `right` once both are rounded."""
        rounded = [answers.round_to(right * nudge, answers.FIGURES) for nudge in _EITHER_WAY]
        wrong = self.wrong_values(right)
        return [method for number in (right, *rounded) for method in matching(number, wrong)]

    def is_ambiguous(self) -> bool:
        return bool(self.collisions(self._from_library()))

    def fault(self, answer: object) -> str:
        """What the self-check has to say against this answer, if anything."""
        number = answers.read_number(answer)
        if number is None:
            return self.not_a_number(answer)
        right = self._from_library() if self.is_in_library else None
        if right is not None and answers.agrees(number, right):
            return ""
        if methods := self.methods_giving(number, right):
            return self.explain(methods, number, right)
        if not self.quantity.form.allows(number):
            return self.out_of_range(number)
        if right is not None and answers.is_short(number):
            return "This is wrong, or has too few digits. Give at least three significant figures."
        return ""

    def not_a_number(self, answer: object) -> str:
        if answers.comma_readings(answer):
            return (
                "A comma makes this a tuple of two numbers. "
                "Write a decimal point, and no commas between thousands."
            )
        return f"Expected {self.quantity.form.value}, but this is {answers.describe(answer)}."

    def out_of_range(self, number: float) -> str:
        percent = self.is_probability and 1 < number <= 100
        advice = (
            " If it is a percentage, divide by 100; if it is odds, convert them." if percent else ""
        )
        return f"Expected {self.quantity.form.value}.{advice}"

    def _from_library(self) -> float:
        value: float = _apply(_FROM_LIBRARY[self.key], self.givens, self.name)
        return value


_REST_OF = {"miss_rate": "h", "specificity": "f"}
_EITHER_WAY = (1 - 1e-9, 1 + 1e-9)  # a tie may be rounded up or down


def _apply(formula: Callable[..., Any], givens: Givens, name: str) -> Any:
    try:
        return formula(*(_given(givens, parameter) for parameter in parameters(formula)))
    except KeyError as missing:
        raise ValueError(
            f"{name} needs a given called {missing}. Add it to the question."
        ) from None
    except ArithmeticError:
        raise ValueError(
            f"The wrong methods for {name} cannot be worked out from these givens. "
            "Keep counts above 0, and rates strictly between 0 and 1."
        ) from None


def _given(givens: Givens, name: str) -> Any:
    """A given by name. A likelihood ratio may be given as its two rates."""
    if name in _REST_OF and name not in givens:
        return 1 - givens[_REST_OF[name]]
    if name.startswith("ratio") and name not in givens:
        suffix = name.removeprefix("ratio")
        return givens[f"h{suffix}"] / givens[f"f{suffix}"]
    return givens[name]
