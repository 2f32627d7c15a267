"""Chapter 6: the two ends of a credible interval for a rate, from a flat prior."""

from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate

from bayeslab.answers import Form
from bayeslab.hints import Method
from bayeslab.quantities.quantity import Quantity

_ROWS = 2000
_USUAL_LEVEL = 0.95


def _method(name: str, hint: str) -> Method:
    return Method(name, hint, chapter=6, section="A credible interval")


_OTHER_END = _method("The other end", "This is the other end of the interval.")
_CUT_TWICE = _method(
    "Too much cut off",
    "This cuts off too much. Cut half of the share outside the interval from each end.",
)
_OTHER_LEVEL = _method(
    "Another level",
    "This is an end of the 95% interval. Check how much of the posterior the question asks for.",
)


@lru_cache(maxsize=256)
def rate_at(share: float, successes: float, failures: float) -> float:
    """The rate that has this share of the posterior below it."""
    if not 0 < share < 1 or min(successes, failures) < 0:
        raise ValueError("Give a share between 0 and 1, and counts that are not negative.")
    mean = (successes + 1) / (successes + failures + 2)
    # Each likelihood is taken relative to one near the peak, so that none is too small to hold.
    weights: list[float] = [
        (rate / mean) ** successes * ((1 - rate) / (1 - mean)) ** failures
        for rate in ((row + 0.5) / _ROWS for row in range(_ROWS))
    ]
    so_far = list(accumulate(weights))
    wanted = share * so_far[-1]
    row = bisect_left(so_far, wanted)
    return (row + 1 - (so_far[row] - wanted) / weights[row]) / _ROWS


def _end(side: int, successes: int, trials: int, level: float) -> dict[Method | str, float]:
    """`side` is -1 for the lower end, and 1 for the upper."""
    failures, share = trials - successes, (1 + side * level) / 2
    wrong: dict[Method | str, float] = {
        _CUT_TWICE: rate_at(0.5 + side * (level - 0.5), successes, failures),
        _OTHER_END: rate_at(1 - share, successes, failures),
    }
    if level != _USUAL_LEVEL:
        wrong[_OTHER_LEVEL] = rate_at((1 + side * _USUAL_LEVEL) / 2, successes, failures)
    if failures:
        wrong["failures_left_out"] = rate_at(share, successes, 0)
    if failures != successes:
        wrong["results_swapped"] = rate_at(share, failures, successes)
    return wrong


_ADVICE = "Add up the posterior from the lowest rate upwards, and cut the same share from each end."

QUANTITIES = {
    "credible_low": Quantity(
        "Lower end of the interval",
        Form.PROBABILITY,
        lambda successes, trials, level: _end(-1, successes, trials, level),
        _ADVICE,
    ),
    "credible_high": Quantity(
        "Upper end of the interval",
        Form.PROBABILITY,
        lambda successes, trials, level: _end(1, successes, trials, level),
        _ADVICE,
    ),
}
