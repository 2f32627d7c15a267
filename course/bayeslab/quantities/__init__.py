"""The quantities that a question can ask for by name, with a module for each chapter.

Each module has functions that say what each wrong method gives, the commonest first, and then
its table of quantities. The right formulas are in `autograder/reference/formulas.py`, but
for the few in `public.py`.
Throughout, p = P(H), h = P(E | H) and f = P(E | not H), each strictly between 0 and 1.
A negative result's own rates are passed in, as `miss_rate` and `specificity`.
"""

from bayeslab.quantities import (
    alerts,
    combining,
    decisions,
    held_out,
    intervals,
    lab,
    odds,
    priors,
    theorem,
)
from bayeslab.quantities.quantity import Quantity, Values, slips

__all__ = ["QUANTITIES", "Quantity", "Values", "slips"]

QUANTITIES: dict[str, Quantity] = {
    key: quantity
    for chapter in (theorem, odds, alerts, decisions, combining, lab, held_out, priors, intervals)
    for key, quantity in chapter.QUANTITIES.items()
}
