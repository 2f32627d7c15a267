"""A question whose answers are numbers."""

from collections.abc import Mapping
from typing import Any, Self

from bayeslab import answers
from bayeslab.answers import Form
from bayeslab.checks import verdict
from bayeslab.checks.parts import Part
from bayeslab.checks.quantities import Quantity

_RATES = ("p", "h", "f", "h2", "f2")


class Question:
    """Holds its own copy of the givens, so that a name reused later changes nothing.

    Question("ill", "positive", p=0.02, h=0.9, f=0.1).asks(p_positive="evidence")
    """

    def __init__(self, hypothesis: str, evidence: str, /, **givens: Any) -> None:
        # In the notebook, `f=1 - specificity` would do that step for the student.
        if "specificity" in givens:
            givens["f"] = 1 - givens.pop("specificity")
        for name in _RATES:
            if not 0 <= givens.get(name, 0) <= 1:
                raise ValueError(f"{name} is a probability, from 0 to 1, but is {givens[name]}.")
        self.words = (hypothesis, evidence)
        self.givens: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in givens.items()
        }
        self.parts: tuple[Part, ...] = ()

    def asks(self, **quantities: str | Quantity) -> Self:
        """Name each variable that the student defines, in order, with the quantity it holds."""
        self.parts = tuple(
            Part.of(name, asked, self.words, self.givens) for name, asked in quantities.items()
        )
        return self

    def check(self, namespace: Mapping[str, object]) -> None:
        """The self-check, given the notebook's `globals()`."""
        if verdict.is_grading():
            return
        faults = {
            part.name: part.fault(namespace[part.name])
            if part.name in namespace
            else verdict.NOT_DEFINED
            for part in self.parts
        }
        unchecked = "whether a value that passes is right"
        if short := [part.name for part in self.parts if _may_be_short(part, namespace)]:
            unchecked += f". If you rounded {' or '.join(short)}, keep three significant figures"
        verdict.give(faults, "the form of each answer, and common wrong methods", unchecked)


def _may_be_short(part: Part, namespace: Mapping[str, object]) -> bool:
    if part.is_in_library or part.quantity.form is Form.COUNT:
        return False
    number = answers.read_number(namespace.get(part.name))
    return number is not None and answers.is_short(number)
