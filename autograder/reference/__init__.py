"""The reference solutions, for instructors only: formulas for numbers, and a module of
functions with their hidden inputs for each problem set."""

from collections.abc import Callable, Mapping, Sequence

from autograder.model.results import Score
from autograder.reference.formulas import FORMULAS
from autograder.scoring import Unanswerable, score_numbers
from bayeslab.checks import OwnQuestion, Question

__all__ = ["FORMULAS", "score_steps"]

# ps1's hypotheses with their p, h and f. Some wrong methods come close with these figures, which
# the set keeps all the same. Any change to them brings back the cautions of `build`.
_CLOSE_ON_PURPOSE = [
    ("fraud", 0.001, 0.95, 0.02),
    ("spam", 0.3, 0.25, 0.01),
    ("malicious", 0.0001, 0.99, 0.01),
]


def score_steps(
    question: Question | OwnQuestion,
    namespace: Mapping[str, object],
    points: Sequence[float] | None = None,
    **formulas: Callable[..., float] | Unanswerable,
) -> Score:
    """Score a question by the course's formulas, and by `formulas` for quantities of your own."""
    is_known = (
        isinstance(question, Question)
        and (question.words.get("H"), *map(question.givens.get, "phf")) in _CLOSE_ON_PURPOSE
    )
    return score_numbers(question, namespace, points, is_known, **{**FORMULAS, **formulas})
