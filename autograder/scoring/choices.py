"""Multiple choice, where each wrong option has its own explanation."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from autograder.model.results import Score, StepResult
from autograder.scoring.steps import step_points, step_result
from bayeslab.answers import describe, read_letter, read_text
from bayeslab.diagnosis import Finding
from bayeslab.hints import Method

RIGHT = None  # in place of an explanation: the option earns the points

Options = Mapping[str, Method | str | None]  # by letter


class Offered(Protocol):
    """What scoring needs of `bayeslab.checks.ChoiceQuestion`."""

    letters: dict[str, str]


def score_choices(
    question: Offered,
    namespace: Mapping[str, object],
    /,
    points: Sequence[float] | None = None,
    **options: Options,
) -> Score:
    """Score each choice by its `options`: `RIGHT`, or a text or `Method` that says why not."""
    for name, offered in question.letters.items():
        if sorted(options.get(name, ())) != sorted(offered) or RIGHT not in options[name].values():
            raise ValueError(
                f"Give {name} an entry for each of {', '.join(offered)}: "
                "RIGHT for the right option, and an explanation for each of the others."
            )
    pairs = zip(question.letters, step_points(points, len(question.letters)), strict=True)
    return Score(*(_step(name, namespace, options[name], possible) for name, possible in pairs))


def _step(name: str, namespace: Mapping[str, object], options: Options, worth: float) -> StepResult:
    label = name.replace("_", " ").capitalize()
    if name not in namespace:
        return step_result(label, worth, Finding(0, f"{name} was not defined."))
    chosen = read_letter(namespace[name])
    if chosen is None or chosen not in options:
        is_prose = chosen is None and len(read_text(namespace[name])) > 1
        doubt = f"{name} is text that may name an option." if is_prose else ""
        expected = Finding(0, f"Expected one of {', '.join(options)}, in quotes.", doubt=doubt)
        return step_result(label, worth, expected, chosen or describe(namespace[name]))
    match options[chosen]:
        case Method() as method:
            finding = Finding(method.share, method.hint, (method,))
        case str(explanation):
            finding = Finding(0, explanation)
        case _:
            finding = Finding(1)
    known = (option for option in options.values() if isinstance(option, Method))
    return step_result(label, worth, finding, chosen, known)
