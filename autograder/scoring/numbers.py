"""Part credit for a question whose answers are numbers."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol, cast

from autograder.model.results import Score, StepResult
from autograder.scoring.steps import step_points, step_result
from bayeslab.answers import describe, read_number, says_unknown
from bayeslab.diagnosis import Finding, Part, diagnose
from bayeslab.hints import Method
from bayeslab.own_ids import ID_ADVICE, ID_VARIABLE, read_id
from bayeslab.working import Formulas, Unanswerable, Working, can_be_followed

_SAMPLE_DRAWS = 200
_MOST_COLLISIONS = 4  # in those draws

_sampled: set[str] = set()


class FixedQuestion(Protocol):
    """What scoring needs of `bayeslab.checks.Question`."""

    givens: dict[str, Any]

    @property
    def parts(self) -> tuple[Part, ...]: ...


class DrawnQuestion(Protocol):
    """What scoring needs of `bayeslab.checks.OwnQuestion`."""

    choices: dict[str, tuple[Any, ...]]

    def draw(self, own_id: str) -> FixedQuestion: ...

    def as_shown(self, drawn: Any) -> dict[str, Any]: ...


def score_numbers(
    question: FixedQuestion | DrawnQuestion,
    namespace: Mapping[str, object],
    /,
    points: Sequence[float] | None = None,
    **formulas: Callable[..., Any] | Unanswerable,
) -> Score:
    """Score each part of `question` as answered in `namespace`, by default for a point each."""
    if not hasattr(question, "draw"):  # `isinstance` of a protocol is slow
        _require_distinct(question, formulas)
        return Score(*_steps(question, namespace, points, formulas))
    question = cast(DrawnQuestion, question)
    own_id = read_id(namespace.get(ID_VARIABLE))
    drawn = question.draw(own_id)
    if not own_id:
        finding = Finding(0, f"No id was given. {ID_ADVICE}")
        possible = sum(step_points(points, len(drawn.parts)))
        return Score(step_result("Your own numbers", possible, finding))
    _require_distinct_draws(question, drawn, formulas)
    return Score(
        *_steps(drawn, namespace, points, formulas), own_id=own_id, drawn=question.as_shown(drawn)
    )


def _steps(
    question: FixedQuestion,
    namespace: Mapping[str, object],
    points: Sequence[float] | None,
    formulas: Formulas,
) -> Iterator[StepResult]:
    scorer = _Scorer(Working(formulas, question.givens))
    worth = step_points(points, len(question.parts))
    for part, possible in zip(question.parts, worth, strict=True):
        if part.name in namespace:
            answer = namespace[part.name]
            finding, known = scorer.score(part, answer), scorer.recognisable(part, answer)
            yield step_result(part.label, possible, finding, describe(answer), known)
        else:
            yield step_result(part.label, possible, Finding(0, f"{part.name} was not defined."))


class _Scorer:
    """Scores one student's parts in order, remembering what they stated for each."""

    def __init__(self, working: Working) -> None:
        self._working = working
        self._stated: dict[str, float] = {}
        self._names: dict[str, str] = {}
        self._wrong_steps: list[str] = []
        self._trivial: dict[str, float] = {}  # steps given as 0 or as certainty

    def score(self, part: Part, answer: object) -> Finding:
        if isinstance(formula := self._working.formulas.get(part.key), Unanswerable):
            told = f"This cannot be found from what the question gives. {formula.why}"
            return Finding(1) if says_unknown(answer) else Finding(0, told)
        if says_unknown(answer):
            return Finding(0, f"The question gives enough to find this. {part.advice}".strip())
        number = read_number(answer)
        right = float(self._working.value(part.key))
        finding = diagnose(part, answer, right, self._followed(part, number))
        finding = finding or self._unexplained(part)
        self._names[part.key] = part.name
        if not finding.share:
            self._wrong_steps.append(part.key)
        if number is not None:
            (self._stated if can_be_followed(number, part.form) else self._trivial)[part.key] = (
                number
            )
        return finding

    def recognisable(self, part: Part, answer: object) -> list[Method]:
        """The wrong methods that `answer` is checked for."""
        formula = self._working.formulas.get(part.key)
        if read_number(answer) is None or isinstance(formula, Unanswerable):
            return []
        return [method for method, _ in part.wrong_values(float(self._working.value(part.key)))]

    def _followed(self, part: Part, number: float | None) -> Iterator[tuple[str, float]]:
        for used, value in self._working.following_from(part.key, self._stated, number):
            yield " and ".join(self._names[step] for step in used), value

    def _unexplained(self, part: Part) -> Finding:
        sentences = ["This is not the right value, and matches no common wrong method."]
        before = self._working.steps_before(part.key)
        if first := next((step for step in self._wrong_steps if step in before), None):
            sentences.append(f"The first step that went wrong is {self._names[first]}.")
            if first in self._trivial:
                sentences.append(
                    f"You gave it as {self._trivial[first]:g}, which leaves later steps nothing "
                    "to work out, so they cannot earn points from it."
                )
        if part.advice:
            # The student may have done all this, and slipped somewhere else.
            sentences.append(f"Compare your working with this method: {part.advice}")
        return Finding(0, " ".join(sentences))


def _collisions(question: FixedQuestion, formulas: Formulas) -> list[str]:
    """Where a self-check, which lacks the right value, would take it for a wrong method's."""
    working = Working(formulas, question.givens)
    return [
        f"“{method.name}” cannot be told from the right {part.name}"
        for part in question.parts
        if part.public_value is None and not isinstance(formulas.get(part.key), Unanswerable)
        for method in part.collisions(float(working.value(part.key)))
    ]


def _require_distinct(question: FixedQuestion, formulas: Formulas) -> None:
    if collisions := _collisions(question, formulas):
        raise ValueError(f"With these givens {collisions[0]}. Change one of the numbers.")


def _require_distinct_draws(
    question: DrawnQuestion, drawn: FixedQuestion, formulas: Formulas
) -> None:
    """A draw can be passed over only for a public value, so other choices are sampled once."""
    if all(part.public_value is not None for part in drawn.parts):
        return
    identity = repr((question.choices, [part.name for part in drawn.parts]))
    if identity in _sampled:
        return
    draws = (question.draw(f"sample {number}") for number in range(_SAMPLE_DRAWS))
    found = [collisions[0] for draw in draws if (collisions := _collisions(draw, formulas))]
    if len(found) > _MOST_COLLISIONS:
        raise ValueError(
            f"In {len(found)} of {_SAMPLE_DRAWS} draws a wrong method gives the right value. "
            f"Most often, {Counter(found).most_common(1)[0][0]}. Change the lists of values."
        )
    _sampled.add(identity)
