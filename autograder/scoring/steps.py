"""A finding about one step, as the data that a result keeps."""

from collections.abc import Iterable, Sequence

from autograder.model.results import StepResult, WrongMethod
from bayeslab.diagnosis import Finding
from bayeslab.hints import Method


def step_points(points: Sequence[float] | None, count: int) -> Sequence[float]:
    if points is not None and len(points) != count:
        raise ValueError(f"Give points for each of the {count} parts asked for.")
    return [1] * count if points is None else points


def step_result(
    label: str,
    possible: float,
    finding: Finding,
    given: str = "",
    recognisable: Iterable[Method] = (),
) -> StepResult:
    return StepResult(
        label,
        float(possible * finding.share),
        float(possible),
        finding.message,
        given,
        tuple(method.key or method.name for method in finding.methods),
        tuple(WrongMethod(m.name, m.hint, m.chapter, m.section) for m in finding.methods),
        tuple(dict.fromkeys(method.name for method in recognisable)),
        finding.doubt,
    )
