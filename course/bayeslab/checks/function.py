"""A question whose answer is a function."""

import reprlib
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from bayeslab.checks import messages
from bayeslab.checks.messages import Line, Mark
from bayeslab.hints import Reason, explain
from bayeslab.methods import by_method
from bayeslab.rounding import gives, round_to


@dataclass(frozen=True)
class FunctionQuestion:
    """Public examples. The hidden tests use other inputs."""

    name: str
    example: tuple[Any, ...]
    returns: float | Sequence[float]
    refuses: tuple[Any, ...] | None = None  # arguments that must raise ValueError
    mistakes: Mapping[Any, Any] = field(default_factory=dict)  # on the example, by method
    evidence: str = "E"  # what a hint calls the thing that was seen
    exact: bool = False  # the prompt forbids rounding the result
    more: Sequence[tuple[tuple[Any, ...], Any]] = ()  # further arguments, each with its result

    def __post_init__(self) -> None:
        by_method(self.mistakes)  # an unknown key stops `build`, not a student's self-check

    @property
    def public_examples(self) -> list[tuple[tuple[Any, ...], Any]]:
        """Each with its result. `build` tries the hidden test's wrong methods on them."""
        return [(self.example, self.returns), *self.more]

    def check(self, namespace: Mapping[str, object]) -> None:
        """The self-check, given the notebook's `globals()`."""
        if messages.is_grading():
            return
        function = namespace.get(self.name)
        if callable(function):
            fault = self._on_example(function, self.example, self.returns, self.mistakes)
            faults = {self._call(self.example): fault}
            for arguments, returns in self.more:
                faults[self._call(arguments)] = self._on_example(function, arguments, returns, {})
            if self.refuses is not None:
                faults[self._call(self.refuses)] = self._on_refused(function, self.refuses)
        else:
            faults = {self.name: messages.NOT_A_FUNCTION}
        lines = {
            call: Line(Mark.WRONG, fault) if fault else Line(Mark.RIGHT, "As it should be.")
            for call, fault in faults.items()
        }
        unchecked = "any other input. A graded function is tried on many, including edge cases"
        messages.show(lines, "only what is listed above", unchecked)

    def _call(self, arguments: tuple[Any, ...]) -> str:
        return f"{self.name}({', '.join(map(_as_typed, arguments))})"

    def _on_example(
        self,
        function: Callable[..., object],
        arguments: tuple[Any, ...],
        returns: float | Sequence[float],
        mistakes: Mapping[Any, Any],
    ) -> str:
        try:
            returned = function(*deepcopy(arguments))
        except Exception as error:
            return f"{messages.raised(error)}\nIt should return {_shown(returns)}."
        if gives(returned, returns, self.exact):
            return ""
        fault = f"Returned {_shown(returned)}, but should return {_shown(returns)}."
        if returned is None:
            return f"{fault} Is a return statement missing?"
        wrong = by_method(mistakes)
        methods = dict.fromkeys(method for method, value in wrong if gives(returned, value))
        reasons = [Reason.of(method, {"E": self.evidence}) for method in methods]
        return f"{fault} {explain(reasons)}".strip()

    def _on_refused(self, function: Callable[..., object], arguments: tuple[Any, ...]) -> str:
        try:
            function(*deepcopy(arguments))
        except ValueError:
            return ""
        except NotImplementedError as error:
            return messages.raised(error)
        except Exception as error:
            return f"Should raise ValueError, but raised {type(error).__name__}."
        return "Should raise ValueError, but raised nothing."


def _as_typed(argument: object) -> str:
    """The argument as Python, with a long run of one character as a product."""
    if isinstance(argument, str) and len(argument) > 20 and len(set(argument)) == 1:
        return f"{argument[0]!r} * {len(argument)}"
    return repr(argument)


def _shown(value: object) -> str:
    return repr(round_to(value, 7)) if type(value) is float else reprlib.repr(value)
