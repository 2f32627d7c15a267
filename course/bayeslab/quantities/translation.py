"""Givens that a student is asked to find in a problem's words, before any working."""

from collections.abc import Mapping
from typing import Any

from bayeslab.answers import Form
from bayeslab.hints import Method
from bayeslab.probability import bayes
from bayeslab.quantities.misreadings import apart
from bayeslab.quantities.quantity import Quantity

LABELS = {
    "p": "P(H)",
    "h": "P(E | H)",
    "f": "P(E | not H)",
    "h2": "P(second E | H)",
    "f2": "P(second E | not H)",
    "h_both": "P(both | H)",
    "f_both": "P(both | not H)",
}

# What to call the other givens of the course's quantities, where a question does not say.
WORDS = LABELS | {
    "specificity": "P(not E | not H)",
    "ratio": "the likelihood ratio",
    "ratio2": "the second likelihood ratio",
    "n": "the number of cases",
    "minutes": "the minutes for each alert",
    "alert_cost": "the cost of a false alert",
    "miss_cost": "the cost of a miss",
    "positives": "the number of positive results",
    "negatives": "the number of negative results",
    "cases": "the size of the group “H”",
    "controls": "the size of the group “not H”",
    "hits": "the count of “E” in the group “H”",
    "false_hits": "the count of “E” in the group “not H”",
    "act_above": "the probability at which to act",
    "successes": "the number of successes",
    "trials": "the number of trials",
}

_ADVICE = "Find the sentence about this group, and ask what share of the group it describes."
_OTHER_GROUP = Method(
    "A figure about another group",
    "This is one of the question's other probabilities. In P(A | B), keep only the group B, and "
    "find what share of it is A. With no bar, the group is all the cases.",
    chapter=1,
    section="Conditional probability",
)
_TURNED_ROUND = Method(
    "Condition turned round",
    "This is a share of the cases that show the evidence. Your group is named after the bar.",
    chapter=1,
    section="Conditional probability",
)
_JOINT = Method(
    "Share of all cases for a share of the group",
    "This is the chance that both things happen. A conditional probability counts only within "
    "the group named after the bar.",
    chapter=1,
    section="Conditional probability",
)


def given_rate(key: str, givens: Mapping[str, Any]) -> Quantity:
    """The quantity for one of `LABELS`, in a question with these givens."""
    right = givens[key]
    others = [givens[other] for other in LABELS if other in givens and givens[other] != right]
    wrong: list[tuple[Method | str, float]] = [(_OTHER_GROUP, value) for value in others]
    if key == "p":
        wrong.append(("odds_as_probability", right / (1 - right)))
        wrong += apart({"equal_priors": 0.5}, right, Form.PROBABILITY).items()
    if key in ("h", "f") and {"p", "h", "f"} <= givens.keys():
        group = givens["p"] if key == "h" else 1 - givens["p"]
        other_rate = givens["f" if key == "h" else "h"]
        wrong += [(_JOINT, group * right), (_TURNED_ROUND, bayes(right, group, other_rate))]
    return Quantity(LABELS[key], Form.PROBABILITY, lambda: wrong, _ADVICE)
