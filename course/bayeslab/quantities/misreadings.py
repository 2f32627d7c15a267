"""The misreadings of a prior or a test that have names and sections in the course.

`bayeslab.steps` finds any misreading, but needs the right formulas. With these values, practice
and the self-check can name the commonest without them.
"""

from collections.abc import Callable

from bayeslab.answers import Form
from bayeslab.hints import TOO_CLOSE
from bayeslab.quantities.quantity import Values
from bayeslab.rounding import is_near, is_same, is_too_close, may_be_confused

_APART = " apart"  # ends the key of each value that `apart` has passed


def of_prior(formula: Callable[[float], float], p: float, form: Form) -> Values:
    misread = {"equal_priors": formula(0.5), "priors_swapped": formula(1 - p)}
    return apart(misread, formula(p), form)


def of_rates(
    formula: Callable[[float, float], float],
    h: float,
    f: float,
    form: Form,
    swapped: str = "ratio_upside_down",
) -> Values:
    """`h` and `f` may as well be the two chances of a negative result."""
    if h == f:  # such a result is no evidence
        return {}
    misread = {
        "specificity_as_f": (h, 1 - f),
        "miss_rate_as_h": (1 - h, f),
        swapped: (f, h),
        "sensitivity_for_specificity": (1 - f, 1 - h),
    }
    # A rate of 0 is no reading at all, and a ratio cannot be worked out from it.
    values = {key: formula(*rates) for key, rates in misread.items() if all(rates)}
    return apart(values, formula(h, f), form)


def of_tree(
    formula: Callable[[float, float, float], float], p: float, h: float, f: float, form: Form
) -> Values:
    """For a quantity that is counted from the branches of a tree, with no ratio in it."""
    return {
        **of_rates(lambda h, f: formula(p, h, f), h, f, form, swapped="rates_swapped"),
        **of_prior(lambda p: formula(p, h, f), p, form),
    }


def apart(values: Values, right: float, form: Form) -> Values:
    """Values that count only where no rounding can confuse them with `right`.

    They can only explain an answer that is wrong anyway. So adding one never refuses a
    question. It can change the own numbers that are drawn from `Figure`s, but no others.
    """
    return still_apart({key + _APART: value for key, value in values.items()}, right, form)


def still_apart(values: Values, right: float, form: Form) -> Values:
    """For values carried into a later step, which may bring them closer to `right`, or further."""
    kept = {}
    for marked, value in values.items():
        key = marked.removesuffix(TOO_CLOSE)
        is_close = (
            is_near((value + right) / 2, right, form)
            or is_too_close(value, right, form)
            or may_be_confused(right, value)
        )
        if not (key.endswith(_APART) and is_close):
            kept[key] = value
        elif not is_same(value, right):  # otherwise the slip makes no difference here
            kept[key + TOO_CLOSE] = value
    return kept
