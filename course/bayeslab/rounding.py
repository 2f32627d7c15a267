"""The one rule for rounding, shared by the grader, the self-check and practice.

A number is right if it is the exact value rounded or cut to three or more significant figures,
or if it is within 1% of that value and nearer to it than to what any wrong method gives.
"""

import math
from collections.abc import Iterable, Sequence

from bayeslab.answers import Form, read_number, read_values

FIGURES = 3
EVERY_FIGURE = 15  # allows no rounding

_MARGIN = 0.01
_MARGIN_OF_COMPLEMENT = 0.03  # the tighter of the two above 0.75
_SAME = 1e-6  # relative; a few operations in float32 stay inside it
_MOST_FIGURES = 6  # any more are within `_SAME`
_NEGLIGIBLE = 1e-12


def is_right(number: float, right: float, form: Form, wrong: Iterable[float] = ()) -> bool:
    """Whether `number` counts as `right`, given the values of the wrong methods."""
    others = [value for value in wrong if not is_same(value, right)]
    # Python drops zeros at the end, so 0.01 may be a copied figure rather than 0.01009 cut short.
    may_be_copied = is_short(number) and any(is_same(number, value) for value in others)
    if is_rounded(number, right) or (is_shortened(number, right) and not may_be_copied):
        return True
    if form is Form.COUNT and _is_to_whole_cases(number, right):
        return True
    if _is_nearest(number, right, form, others):
        return True
    # Where one correct figure is close enough, a second must not cost anything.
    return is_shortened(number, right, 2) and _is_nearest(round_to(right, 1), right, form, others)


def is_near(number: float, target: float, form: Form) -> bool:
    """Within 1%, and for a probability also within 3% of its distance from 1."""
    margin = _MARGIN * abs(target)
    if form is Form.PROBABILITY and target <= 1:
        margin = min(margin, _MARGIN_OF_COMPLEMENT * (1 - target))
    return abs(number - target) <= max(margin, _NEGLIGIBLE) < math.inf


def is_same(number: float, target: float) -> bool:
    return math.isclose(number, target, rel_tol=_SAME)


def is_rounded(number: float, target: float, figures: int = FIGURES) -> bool:
    """Whether `number` is `target`, or `target` rounded to at least this many figures."""
    return is_same(number, target) or any(
        abs(written - target) <= unit * 0.500001  # a tie may be rounded either way
        for written, unit in _readings(number, target, figures)
    )


def is_shortened(number: float, target: float, figures: int = FIGURES) -> bool:
    """Whether `number` is `target`, or `target` rounded or cut to at least this many figures."""
    return is_same(number, target) or any(
        -0.500001 * unit <= abs(target) - abs(written) < (1 - 1e-9) * unit
        for written, unit in _readings(number, target, figures)
    )


def may_be_confused(right: float, value: float) -> bool:
    """Whether `right`, once rounded, could be taken for `value`."""
    # Twice the distance, since both of them may be rounded.
    if not math.isclose(right, value, rel_tol=2 * _furthest(FIGURES)):
        return False
    # A tie may be rounded up or down.
    written = [right, *(round_to(right * nudge, FIGURES) for nudge in (1 - 1e-9, 1 + 1e-9))]
    return any(is_rounded(each, value) for each in written)


def gives(returned: object, expected: float | Sequence[float], exact: bool = False) -> bool:
    """Whether a function returned the expected number or numbers.

    It may round to three or more significant figures or decimal places, unless `exact` is set
    or an int is expected. There is no margin of 1%, since a function need not round on the way.
    """
    if isinstance(expected, Sequence):
        values = read_values(returned)
        if values is None or len(values) != len(expected):
            return False
        return all(gives(one, other, exact) for one, other in zip(values, expected, strict=True))
    number = read_number(returned)
    if number is None or type(expected) is int:
        return number == expected
    if is_same(number, expected) or (not expected and abs(number) < _NEGLIGIBLE):
        return True
    return not exact and (is_shortened(number, expected) or _is_to_places(number, expected))


def round_to(number: float, figures: int) -> float:
    return float(f"{number:.{figures}g}")


def is_short(number: float, figures: int = FIGURES - 1) -> bool:
    """Whether `number` shows no more than this many significant figures."""
    return is_same(number, round_to(number, figures))


def _is_nearest(number: float, right: float, form: Form, others: list[float]) -> bool:
    error = abs(number - right) * (1 - _SAME)  # a tie goes to the student
    return is_near(number, right, form) and all(error <= abs(number - each) for each in others)


def _is_to_whole_cases(number: float, count: float) -> bool:
    """An expected count such as 12.4 may be given as either whole number, or more exactly."""
    is_close = abs(number - count) < 1 - _SAME
    return is_close and (number.is_integer() or is_shortened(number, count, 1))


def _readings(number: float, target: float, figures: int) -> list[tuple[float, float]]:
    """`number` as written to each length that shows all its digits, with its last digit's unit."""
    if not math.isclose(number, target, rel_tol=_furthest(figures)):
        return []
    leading = max(math.floor(math.log10(abs(target))), -300)
    units = (10.0 ** (leading - kept + 1) for kept in range(figures, _MOST_FIGURES + 1))
    written = ((round(number / unit) * unit, unit) for unit in units)
    return [pair for pair in written if math.isclose(number, pair[0], rel_tol=_SAME / 4)]


def _furthest(figures: int) -> float:
    """How far cutting to this many figures can move a number, as a share of it."""
    return min(10.1 * 10.0**-figures, 0.51)


def _is_to_places(number: float, target: float) -> bool:
    return any(
        math.isclose(number, round(number, places), rel_tol=_NEGLIGIBLE)  # as after `/ 100`
        and abs(number - target) <= 0.500001 * 10.0**-places
        for places in range(FIGURES, EVERY_FIGURE + 1)
    )
