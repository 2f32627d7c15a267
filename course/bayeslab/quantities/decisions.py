"""Chapter 3: whether to act on one case, if acting costs `action_cost` and saves `miss_cost`."""

from bayeslab.answers import Form
from bayeslab.hints import Method
from bayeslab.probability import bayes
from bayeslab.quantities.misreadings import of_tree
from bayeslab.quantities.quantity import Quantity


def _method(name: str, hint: str) -> Method:
    return Method(name, hint, chapter=3, section="The cost of a threshold")


_NOT_WEIGHTED = _method(
    "Cost not weighted", "This is the cost if “H” is certain. Multiply it by P(H | E)."
)
_BY_PRIOR = _method(
    "Cost weighted by the prior",
    "This is the expected cost before the evidence. Use the posterior, P(H | E).",
)
_BY_LIKELIHOOD = _method(
    "Cost weighted by the likelihood", "This uses P(E | H), but the cost depends on P(H | E)."
)
_ONLY_WHEN_WASTED = _method(
    "Action paid for only when it is not needed",
    "The action has the same cost with “H” and without it. Find the probability at which the "
    "expected cost of doing nothing equals that cost.",
)


def cost_of_waiting(p: float, h: float, f: float, miss_cost: float) -> dict[Method | str, float]:
    misread = of_tree(lambda p, h, f: bayes(h, p, f) * miss_cost, p, h, f, Form.AMOUNT)
    weights = [(_BY_PRIOR, p), (_BY_LIKELIHOOD, h), (_NOT_WEIGHTED, 1)]
    return dict([*((method, weight * miss_cost) for method, weight in weights), *misread.items()])


QUANTITIES = {
    "cost_of_waiting": Quantity(
        "Expected cost of doing nothing",
        Form.AMOUNT,
        cost_of_waiting,
        "Multiply the cost of “H” by P(H | E).",
    ),
    "worth_acting_above": Quantity(
        "Probability above which to act",
        Form.PROBABILITY,
        lambda action_cost, miss_cost: {_ONLY_WHEN_WASTED: action_cost / (action_cost + miss_cost)},
        "Find the probability at which acting and doing nothing have the same expected cost.",
    ),
}
