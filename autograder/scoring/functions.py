"""Part credit for a function, tried on many inputs against a solution.

Messages are built from the trial's own words. Nothing that the student's function returned or
raised is quoted, since that could carry a hidden input out.
"""

import io
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any

from autograder.model.calls import CallResult, call_each
from autograder.model.results import Score, StepResult
from autograder.scoring import cautions
from autograder.scoring.steps import step_result
from bayeslab.answers import read_number, read_values
from bayeslab.diagnosis import Finding
from bayeslab.hints import MOST_REASONS, Method, Reason, Words, explain
from bayeslab.rounding import gives

Arguments = tuple[Any, ...]
# What each wrong method returns. Pairs let one method have several values.
Mistakes = Mapping[Method, Any] | Iterable[tuple[Method, Any]]

_ORDINARY_FIRST = "Get the ordinary inputs right first: this may have the same cause."
_NAMED_ERRORS = (
    NotImplementedError,
    ZeroDivisionError,
    OverflowError,
    NameError,
    TypeError,
    IndexError,
    AssertionError,
    ValueError,
)


@dataclass(frozen=True)
class Cases:
    """Inputs of one kind, credited together. A ValueError from the solution is expected too."""

    label: str
    points: float
    draw: Callable[[Random], Iterable[Arguments]]
    advice: str


@dataclass(frozen=True)
class Trial:
    """How one function is tested. The ordinary cases come first."""

    name: str
    solution: Callable[..., Any]
    cases: Sequence[Cases]
    mistakes: Callable[..., Mistakes] | None = None  # takes the function's own arguments
    _: KW_ONLY
    words: Words = field(default_factory=dict)  # for the letters in hints
    exact: bool = False  # the prompt forbids rounding the result

    def __post_init__(self) -> None:
        if not all(isinstance(method, Method) for method, _ in self._mistaken):
            raise ValueError(
                f"The keys of {self.name}'s mistakes must be Method objects. "
                "For keys of the course's, return bayeslab.methods.by_method({...})."
            )

    def score(self, namespace: Mapping[str, object]) -> Score:
        function = namespace.get(self.name)
        if not callable(function):
            return self._nothing(f"{self.name} was not defined as a function.")
        calls = self._run(function)
        ordinary = self._step(0, calls[0], self.cases[0].advice)
        # Without this, always raising ValueError would pass the refusals, and so on.
        if not _varies(calls[0]) and (not ordinary.earned or _varies(self.expected[0])):
            return self._nothing(_why_no_result(calls[0]))
        others = (
            self._step(index, calls[index], self._advice(index, ordinary))
            for index in range(1, len(self.cases))
        )
        if cautions.is_building() and ordinary.earned:
            caution = cautions.on_example(self.name, self._passing_self_check(namespace))
            ordinary = replace(ordinary, message=caution)
        return Score(ordinary, *others)

    @cached_property
    def inputs(self) -> list[list[Arguments]]:
        return [list(cases.draw(Random(f"{self.name} {cases.label}"))) for cases in self.cases]

    @cached_property
    def expected(self) -> list[list[CallResult]]:
        expected = [call_each(self.solution, inputs) for inputs in self.inputs]
        for call in (call for group in expected for call in group):
            if call.error is not None and not isinstance(call.error, ValueError):
                raise call.error
        return expected

    @cached_property
    def _packed_inputs(self) -> bytes:
        return pickle.dumps([arguments for inputs in self.inputs for arguments in inputs])

    @cached_property
    def _mistaken(self) -> list[tuple[Method, list[Any]]]:
        return self._wrong_values(self.inputs[0])

    def _wrong_values(self, inputs: Sequence[Arguments]) -> list[tuple[Method, list[Any]]]:
        """Each wrong method, with its values on these inputs."""
        if self.mistakes is None:
            return []
        found = (self.mistakes(*arguments) for arguments in inputs)
        rows = [list(wrong.items() if isinstance(wrong, Mapping) else wrong) for wrong in found]
        # A method may have several values on an input, or none.
        return [
            (method, list(values))
            for method in dict.fromkeys(method for method, _ in rows[0])
            for values in zip(*([x for m, x in row if m == method] for row in rows), strict=False)
        ]

    def _passing_self_check(self, namespace: Mapping[str, Any]) -> Iterator[Method]:
        """The wrong methods that are right on every example of this function's question."""
        for asked in namespace.values():
            if hasattr(type(asked), "public_examples") and asked.name == self.name:
                inputs, results = zip(*asked.public_examples, strict=True)
                with suppress(ArithmeticError, ValueError):  # an example may be an edge case
                    wrong = self._wrong_values(inputs)
                    yield from (m for m, values in wrong if gives(values, results, self.exact))

    def _run(self, function: Callable[..., object]) -> list[list[CallResult]]:
        # A fresh copy of the inputs, which the function may change. Stock nbgrader gives 0 to a
        # cell that writes to stderr, as a warning does.
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            calls = iter(call_each(function, pickle.loads(self._packed_inputs)))
        return [[next(calls) for _ in inputs] for inputs in self.inputs]

    def _advice(self, index: int, ordinary: StepResult) -> str:
        """Advice on an edge case would mislead while the formula itself is wrong."""
        refusals = any(call.error for call in self.expected[index])
        return self.cases[index].advice if ordinary.earned or refusals else _ORDINARY_FIRST

    def _step(self, index: int, calls: list[CallResult], advice: str) -> StepResult:
        cases = self.cases[index]
        pairs = zip(calls, self.expected[index], strict=True)
        failures = [(got, wanted) for got, wanted in pairs if not self._passes(got, wanted)]
        known = [method for method, _ in self._mistaken] if index == 0 else []
        if not failures:
            return step_result(cases.label, cases.points, Finding(1), recognisable=known)
        methods = self._methods(calls) if index == 0 else []
        extent = "every" if len(failures) == len(calls) else "at least one"
        how = ", or ".join(dict.fromkeys(_failure(*failure) for failure in failures))
        advice = explain([Reason.of(method, self.words) for method in methods]) or advice
        message = f"On {extent} input of this kind it failed: {how}. {advice}"
        finding = Finding(0, message, tuple(methods))
        return step_result(cases.label, cases.points, finding, recognisable=known)

    def _passes(self, got: CallResult, wanted: CallResult) -> bool:
        if wanted.error is not None:
            return isinstance(got.error, ValueError)
        return got.error is None and gives(got.value, wanted.value, self.exact)

    def _methods(self, calls: list[CallResult]) -> list[Method]:
        returned = [call.value for call in calls]
        fitting = (method for method, values in self._mistaken if gives(returned, values))
        return list(dict.fromkeys(fitting))[:MOST_REASONS]

    def _nothing(self, message: str) -> Score:
        total = sum(cases.points for cases in self.cases)
        return Score(step_result(self.name, total, Finding(0, message)))


def _failure(got: CallResult, wanted: CallResult) -> str:
    if got.error is not None:
        instead = " in place of ValueError" if wanted.error is not None else ""
        return f"it raised {_error_name(got.error)}{instead}"
    if wanted.error is not None:
        return "it did not raise ValueError"
    return "it returned the wrong value"


def _error_name(error: Exception) -> str:
    return next((kind.__name__ for kind in _NAMED_ERRORS if isinstance(error, kind)), "an error")


def _varies(calls: list[CallResult]) -> bool:
    """Whether a function gives numbers that depend on its arguments."""
    return len({_numbers(call.value) for call in calls} - {()}) > 1


def _numbers(value: object) -> tuple[float, ...]:
    numbers = map(read_number, read_values(value) or [value])
    return tuple(number for number in numbers if number is not None)


def _why_no_result(calls: list[CallResult]) -> str:
    first = calls[0]
    if isinstance(first.error, NotImplementedError):
        return "The function raises NotImplementedError before it returns a result."
    if first.error is not None:
        return f"The function raises {_error_name(first.error)} on ordinary inputs."
    if first.value is None:
        return "The function returns None. Is a return statement missing?"
    if not _numbers(first.value):
        return "The function does not return a number."
    return "The function returns the same value whatever its arguments are."
