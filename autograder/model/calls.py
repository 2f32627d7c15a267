"""Calling a student's function on many inputs, wherever that function lives."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: Exception | None = None


@singledispatch
def call_each(function: Callable[..., Any], inputs: Iterable[Sequence[Any]]) -> list[Outcome]:
    """The outcome of `function(*arguments)` for each input.

    The judge registers a version that sends all the inputs to the worker in one message. There,
    changes that the function makes to its arguments are not seen: call it directly to test those.
    """
    return [_attempt(function, arguments) for arguments in inputs]


def _attempt(function: Callable[..., Any], arguments: Sequence[Any]) -> Outcome:
    try:
        return Outcome(value=function(*arguments))
    except Exception as error:
        return Outcome(error=error)
