"""Part credit for a question whose answers are numbers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, cast

from autograder.model.results import Score, StepResult
from autograder.scoring import cautions
from autograder.scoring.steps import step_points, step_result
from bayeslab.answers import describe, read_number, read_text, says_unknown
from bayeslab.diagnosis import Finding, Part
from bayeslab.givens import Givens
from bayeslab.misreadings import KINDS
from bayeslab.own_ids import ID_ADVICE, ID_VARIABLE, read_id
from bayeslab.steps import judge
from bayeslab.working import Formulas, Unanswerable, Working, can_be_followed

_SAMPLE_DRAWS = 200


class FixedQuestion(Protocol):
    """What scoring needs of `bayeslab.checks.Question`."""

    givens: dict[str, Any]

    @property
    def parts(self) -> tuple[Part, ...]: ...

    @property
    def described(self) -> Givens: ...


class DrawnQuestion(Protocol):
    """What scoring needs of `bayeslab.checks.OwnQuestion`."""

    def draw(self, own_id: str) -> FixedQuestion: ...

    def as_shown(self, drawn: Any) -> dict[str, Any]: ...


def score_numbers(
    question: FixedQuestion | DrawnQuestion,
    namespace: Mapping[str, object],
    /,
    points: Sequence[float] | None = None,
    is_close_on_purpose: bool = False,
    **formulas: Callable[..., Any] | Unanswerable,
) -> Score:
    """Score each part of `question` as answered in `namespace`, by default for a point each.

    With `is_close_on_purpose`, `build` does not name wrong methods that fixed figures bring close.
    """
    if not hasattr(question, "draw"):  # `isinstance` of a protocol is slow
        checked = [] if is_close_on_purpose else [question]
        return Score(*_steps(question, namespace, points, formulas, checked))
    own = cast(DrawnQuestion, question)
    own_id = read_id(namespace.get(ID_VARIABLE))
    drawn = own.draw(own_id)
    if not own_id:
        finding = Finding(0, f"No id was given. {ID_ADVICE}")
        possible = sum(step_points(points, len(drawn.parts)))
        return Score(step_result("Your own numbers", possible, finding))
    samples = (own.draw(f"sample {number}") for number in range(_SAMPLE_DRAWS))
    steps = _steps(drawn, namespace, points, formulas, samples)
    return Score(*steps, own_id=own_id, drawn=own.as_shown(drawn))


def _steps(
    question: FixedQuestion,
    namespace: Mapping[str, object],
    points: Sequence[float] | None,
    formulas: Formulas,
    samples: Iterable[FixedQuestion],
) -> Iterator[StepResult]:
    """`samples` are the questions that students may get, for `build` to check."""
    parts, working = question.parts, Working(formulas, question.givens)
    answers = {part.name: namespace[part.name] for part in parts if part.name in namespace}
    findings = _findings(question, answers, working)
    if cautions.is_building():
        for name, caution in cautions.on_figures([_rights(q, formulas) for q in samples]).items():
            findings[name] = replace(findings[name], message=caution)
    rights = {part.name: right for part, right in _rights(question, formulas)}
    for part, possible in zip(parts, step_points(points, len(parts)), strict=True):
        given = describe(answers[part.name]) if part.name in answers else ""
        checked_for = []
        if part.name in rights and read_number(answers.get(part.name)) is not None:
            checked_for = [*(method for method, _ in part.wrong_values(rights[part.name])), *KINDS]
        yield step_result(part.label, possible, findings[part.name], given, checked_for)


def _findings(
    question: FixedQuestion, answers: Mapping[str, object], working: Working
) -> dict[str, Finding]:
    found, numeric = {}, []
    for part in question.parts:
        if part.name not in answers:
            found[part.name] = Finding(0, f"{part.name} was not defined.")
        elif isinstance(formula := working.formulas.get(part.key), Unanswerable):
            found[part.name] = _on_unanswerable(part, answers[part.name], formula)
        elif says_unknown(answers[part.name]):
            told = f"The question gives enough to find this. {part.advice}"
            found[part.name] = Finding(0, told.strip())
        else:
            numeric.append(part)
    judged = judge(numeric, answers, working.formulas, question.described)
    wrong: list[Part] = []
    for part in numeric:
        found[part.name] = judged[part.name] or _unexplained(part, wrong, answers, working)
        if not found[part.name].share:
            wrong.append(part)
    return found


def _on_unanswerable(part: Part, answer: object, formula: Unanswerable) -> Finding:
    if says_unknown(answer):
        return Finding(1)
    told = f"This cannot be found from what the question gives. {formula.why}"
    if read_text(answer) and read_number(answer) is None:
        return Finding(1, told, doubt=f"{part.name} is text that may mean “unknown”.")
    return Finding(0, told)


def _unexplained(
    part: Part, wrong: Sequence[Part], answers: Mapping[str, object], working: Working
) -> Finding:
    sentences = ["This is not the right value, and matches no common wrong method."]
    before = working.steps_before(part.key)
    if first := next((step for step in wrong if step.key in before), None):
        sentences.append(f"The first step that went wrong is {first.name}.")
        number = read_number(answers[first.name])
        if number is not None and not can_be_followed(number, first.form):
            sentences.append(
                f"You gave it as {number:g}, which leaves later steps nothing "
                "to work out, so they cannot earn points from it."
            )
    if part.advice:
        # The student may have done all this, and slipped somewhere else.
        sentences.append(f"Compare your working with this method: {part.advice}")
    return Finding(0, " ".join(sentences))


def _rights(question: FixedQuestion, formulas: Formulas) -> cautions.Rights:
    working = Working(formulas, question.givens)
    parts = (p for p in question.parts if not isinstance(formulas.get(p.key), Unanswerable))
    return [(part, float(working.value(part.key))) for part in parts]
