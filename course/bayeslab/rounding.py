"""The one rule for rounding, shared by the grader, the self-check and practice.

A number is right if it is within 1% of the exact value. `margin` says where 1% is too much or
too little.
"""

import math
from collections.abc import Sequence

from bayeslab.answers import Form, read_number, read_values

FIGURES = 3
EVERY_FIGURE = 15  # allows no rounding

_MARGIN = 0.01
_MARGIN_OF_COMPLEMENT = 0.03  # the tighter of the two above 0.75
_MARGIN_OF_LOG = 0.01  # the sum of two terms that each have two decimals
_SAME = 1e-6  # relative; a few operations in float32 stay inside it
_MOST_FIGURES = 6  # any more are within `_SAME`
_NEGLIGIBLE = 1e-12


def is_near(number: float, target: float, form: Form) -> bool:
    """Whether `number` counts as `target`."""
    return math.isfinite(target) and abs(number - target) <= margin(target, form)


def margin(target: float, form: Form) -> float:
    """How far a number may be from `target`. Three correct figures are always inside it."""
    allowed = _MARGIN * abs(target)
    if form is Form.PROBABILITY and 0.75 < target <= 1:
        cut = math.floor(target * 1000 + _SAME) / 1000
        three_figures = max(target - cut, round(target + _NEGLIGIBLE, FIGURES) - target)
        allowed = max(_MARGIN_OF_COMPLEMENT * (1 - target), three_figures)
    elif form is Form.COUNT and not is_same(target, round(target)):
        allowed = max(allowed, target % 1, -target % 1)  # 12.4 may be given as 12 or as 13
    elif form is Form.LOG:
        allowed = max(allowed, _MARGIN_OF_LOG)
    return allowed + max(_SAME * abs(target), _NEGLIGIBLE)


def is_too_close(value: float, right: float, form: Form) -> bool:
    """Whether a wrong method's `value` counts as `right`, or is the same to two figures."""
    return is_near(value, right, form) or round_to(value, 2) == round_to(right, 2)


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
    return float(f"{float(number):.{figures}g}")


def is_short(number: float, figures: int = FIGURES - 1) -> bool:
    """Whether `number` shows no more than this many significant figures."""
    return is_same(number, round_to(number, figures))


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
