"""A question whose numbers follow from a name or id that the student types."""

import hashlib
import math
from collections.abc import Mapping
from typing import Any, Self

from bayeslab.checks import messages
from bayeslab.checks.messages import Line, Mark
from bayeslab.checks.question import Question, UnusableGivens
from bayeslab.diagnosis import Part
from bayeslab.givens import Figure, Givens
from bayeslab.own_ids import ID_ADVICE, ID_VARIABLE, read_id
from bayeslab.quantities.quantity import Quantity, WrongFormula

_ATTEMPTS = 200
# A question without `Figure`s may already be with students, so its draws must never change.
_NEVER_PASSED_OVER = ("posterior_odds", "true_alerts", "false_alerts")


class OwnQuestion:
    """Like `Question`, but each given is a list of values from which one is drawn."""

    def __init__(self, /, *words: str, **choices: Any) -> None:
        self.words = words
        self._declared = Givens.declared(choices)
        for name, values in self._declared.stated.items():
            if isinstance(values, str) or not hasattr(values, "__iter__"):
                raise ValueError(f"Give {name} a list of values to draw from, even if only one.")
        self.choices = {name: tuple(values) for name, values in self._declared.stated.items()}
        if empty := [name for name, values in self.choices.items() if not values]:
            raise ValueError(f"{empty[0]} has no values to draw from.")
        self.quantities: dict[str, str | Quantity] = {}
        self._wrong: list[dict[str, WrongFormula]] = []

    def asks(self, /, **quantities: str | Quantity) -> Self:
        self.quantities = quantities
        return self

    def recognises(self, /, **wrong: WrongFormula) -> Self:
        self._wrong.append(wrong)
        return self

    def draw(self, own_id: str) -> Question:
        """This student's question. No wrong method gives a public value of it, even rounded."""
        for attempt in range(_ATTEMPTS):
            try:
                question = self._attempt(own_id, attempt)
                parts = question.parts
            except UnusableGivens:
                continue
            if not any(map(self._is_unfair, parts)):
                return question
        raise ValueError(
            "In every draw a wrong method gives the right answer, or divides by zero. "
            "Widen the choices."
        )

    def numbers_for(self, typed: object) -> tuple[Any, ...]:
        """This student's givens, in the order in which the question lists them."""
        if not (own_id := read_id(typed)):
            raise messages.TerseError(ID_ADVICE)
        return tuple(self.as_shown(self.draw(own_id)).values())

    def as_shown(self, drawn: Question) -> dict[str, Any]:
        """The figures of a draw that its student is given."""
        shown = dict(drawn.declared.stated)
        # Answers that are already handed in rely on getting f, last, for a bare specificity.
        if self.words and "specificity" in shown and not self._declared.words:
            shown["f"] = 1 - shown.pop("specificity")
        return shown

    def my_numbers(self, namespace: Mapping[str, object]) -> tuple[Any, ...]:
        """The givens for the notebook's `my_id`. Without one they are nan, and Run All goes on."""
        typed = namespace.get(ID_VARIABLE)
        if read_id(typed) or messages.is_grading():
            return self.numbers_for(typed)
        print(ID_ADVICE)
        return (math.nan,) * len(self.choices)

    def check(self, namespace: Mapping[str, object]) -> None:
        """The self-check, given the notebook's `globals()`."""
        if messages.is_grading():
            return
        if own_id := read_id(namespace.get(ID_VARIABLE)):
            self.draw(own_id).check(namespace)
        else:
            lines = {ID_VARIABLE: Line(Mark.WRONG, ID_ADVICE)}
            messages.show(lines, "your id", "your answers, which depend on it")

    def _is_unfair(self, part: Part) -> bool:
        if (right := part.public_value) is None:
            return False
        if not self._declared.words:
            return part.key not in _NEVER_PASSED_OVER and bool(part.collisions(right))
        return bool(part.collisions(right) or part.close_methods(right))

    def _attempt(self, own_id: str, attempt: int) -> Question:
        # A hash, unlike `random`, gives the same draw in every version of Python.
        subject = self.words[0] if self.words else " ".join(self.choices)
        seed = f"{subject}|{own_id}|{attempt}".encode()
        index = int.from_bytes(hashlib.sha256(seed).digest())
        givens: dict[str, Any] = {}
        for name, values in self.choices.items():
            index, position = divmod(index, len(values))
            words = self._declared.words.get(name)
            givens[name] = Figure(values[position], words) if words else values[position]
        question = Question(*self.words, **givens, **self._declared.derived)
        question.asks(**self.quantities)
        for wrong in self._wrong:
            question.recognises(**wrong)
        return question
