"""A question whose answers are numbers."""

import os
import pickle
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, Self

from bayeslab.checks import messages, numbers
from bayeslab.diagnosis import Part
from bayeslab.formulas import defaults, parameters
from bayeslab.givens import Givens
from bayeslab.hints import WrongValues, in_words
from bayeslab.methods import METHODS, split_by_closeness
from bayeslab.quantities import QUANTITIES, public, translation
from bayeslab.quantities.quantity import Quantity, WrongFormula
from bayeslab.working import Working

_RATES = ("p", "h", "f", "h2", "f2")
_REST_OF = {"miss_rate": "h", "specificity": "f"}
_Split = tuple[WrongValues, WrongValues]


class UnusableGivens(ValueError):
    """A wrong method cannot be worked out from these figures."""


class Question:
    """Holds its own copy of the givens, so that a name reused later changes nothing.

    On Bayes' theorem, it starts with words for the hypothesis and the evidence:

        Question("ill", "positive", p=0.02, h=0.9, f=0.1).asks(p_positive="evidence")

    On any other subject it has only givens, and no name among them has a special meaning:

        Question(chance=0.02, prize=150, stake=5).asks(gain=Quantity(...))
    """

    def __init__(self, /, *words: str, **givens: Any) -> None:
        if len(words) not in (0, 2) or not all(isinstance(word, str) for word in words):
            raise ValueError(
                "Name each given, as in stake=5. Before them, give words for both the hypothesis "
                "and the evidence, or for neither."
            )
        self.words = dict(zip("HE", words, strict=False))
        self.declared = Givens.declared(_with_f(givens) if words else givens)
        self.givens = self.declared.values()
        self._asked: dict[str, Part | str] = {}  # by variable: its part, or a quantity's key
        if words:
            self._check_rates()

    def asks(self, /, **quantities: str | Quantity) -> Self:
        """Name each variable that the student defines, in order, with the quantity it holds."""
        # A formula of the notebook's own is applied now, as it may use a name that changes later.
        self._asked = {
            name: asked if isinstance(asked, str) else self._part(name, asked)
            for name, asked in quantities.items()
        }
        vars(self).pop("parts", None)
        if not messages.is_grading() or os.environ.get("BAYESLAB_MODEL_RUN"):
            _ = self.parts  # so that the author, and `build`, see a slip in the cell that has it
        return self

    def recognises(self, /, **wrong: WrongFormula) -> Self:
        """Add wrong methods to the variables that `asks` has named."""
        parts = {part.name: part for part in self.parts}
        for name, formula in wrong.items():
            if name not in parts:
                raise ValueError(f"The question does not ask for {name}. Name it in asks() first.")
            added, _ = self._wrong_values(formula, name)
            parts[name] = replace(parts[name], wrong=[*added, *parts[name].wrong])
        self.parts = tuple(parts.values())
        return self

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """Worked out on first use, since grading a student's cells seldom needs them."""
        return tuple(self._part(n, a) if isinstance(a, str) else a for n, a in self._asked.items())

    @cached_property
    def described(self) -> Givens:
        """The givens, with words for each that a student could misread."""
        words = {
            name: f"the figure for “{name.replace('_', ' ')}”" for name in self.declared.stated
        }
        if self.words:
            words.pop("row", None)  # a place in a table, not a figure
            known = (name for name in self.givens if name in translation.WORDS)
            words |= {name: in_words(translation.WORDS[name], self.words) for name in known}
        return replace(self.declared, words={**words, **self.declared.words})

    def check(self, namespace: Mapping[str, object]) -> None:
        """The self-check, given the notebook's `globals()`."""
        if not messages.is_grading():
            numbers.check(self, namespace)

    def _check_rates(self) -> None:
        for name in _RATES:
            if not 0 <= (rate := self.givens.get(name, 0)) <= 1:
                raise ValueError(f"{name} is a probability, from 0 to 1, but is {rate}.")

    def _part(self, name: str, asked: str | Quantity) -> Part:
        key, quantity = (asked, self._named(asked)) if isinstance(asked, str) else (name, asked)
        label = in_words(quantity.label, self.words)
        events = (in_words(event, self.words) for event in quantity.events)
        words = dict(zip("HE", events, strict=True))
        if self.words:
            words |= {"condition": self.words["H"], "no condition": in_words("not H", self.words)}
        wrong, too_close = self._wrong_values(quantity.wrong, name, is_ours=isinstance(asked, str))
        is_public = isinstance(asked, str) and (key in public.FORMULAS or key in translation.LABELS)
        part = Part(
            name,
            key,
            label if label.startswith("P(") else label[:1].upper() + label[1:],
            quantity.form,
            wrong,
            in_words(quantity.advice, words),
            words,
            self._public_value(key) if is_public else None,
            too_close=too_close,
        )
        # The course's copies of these two also say which section to reread.
        slips = METHODS["complement"], METHODS["percent"]
        return replace(part, slips=slips) if self.words else part

    def _public_value(self, key: str) -> float:
        try:
            return float(Working(public.FORMULAS, self.givens).value(key))
        except ArithmeticError:
            raise UnusableGivens(f"The {key} cannot be worked out from these givens.") from None

    def _named(self, key: str) -> Quantity:
        if self.words and key in translation.LABELS:
            self._given(key, f"Asking for {key!r}")
            return translation.given_rate(key, self.givens)
        if key not in QUANTITIES:
            raise ValueError(
                f"No quantity is called {key!r}. Make a Quantity, or use: {', '.join(QUANTITIES)}."
            )
        if not self.words:
            raise ValueError(
                f"{key!r} needs words for the hypothesis and the evidence, before the givens."
            )
        return QUANTITIES[key]

    def _wrong_values(self, formula: WrongFormula, name: str, is_ours: bool = False) -> _Split:
        absent = {p: value for p, value in defaults(formula).items() if p not in self.givens}
        try:
            used = [absent[p] if p in absent else self._given(p, name) for p in parameters(formula)]
            if is_ours:
                return _remembered(formula, pickle.dumps(used))
            return split_by_closeness(formula(*used))
        except ArithmeticError:
            raise UnusableGivens(
                f"The wrong methods for {name} cannot be worked out from these givens. "
                "Keep counts above 0, and rates strictly between 0 and 1."
            ) from None

    def _given(self, given: str, name: str) -> Any:
        """A given by name. On Bayes' theorem, some follow from the two rates."""
        if given in self.givens:
            return self.givens[given]
        if self.words and given in _REST_OF:
            return 1 - self._given(_REST_OF[given], name)
        if self.words and given.startswith("ratio"):
            suffix = given.removeprefix("ratio")
            return self._given(f"h{suffix}", name) / self._given(f"f{suffix}", name)
        raise ValueError(f"{name} needs a given called {given!r}. Add it to the question.")


@lru_cache(maxsize=256)
def _remembered(formula: WrongFormula, pickled_givens: bytes) -> _Split:
    """The values of one of the course's formulas, which the grader needs for every student."""
    return split_by_closeness(formula(*pickle.loads(pickled_givens)))


def _with_f(givens: dict[str, Any]) -> dict[str, Any]:
    """In the notebook, `f=1 - specificity` would do that step for the student."""
    return (
        givens | {"f": lambda specificity: 1 - specificity} if "specificity" in givens else givens
    )
