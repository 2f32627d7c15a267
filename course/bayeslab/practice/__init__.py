"""Practice without end. Each function shows a widget that keeps drawing fresh problems.

Give a `seed` to get the same problems as someone else.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from random import Random

from bayeslab.figures.live import is_unattended, show_live
from bayeslab.practice import kinds, schedule, text
from bayeslab.practice.problem import Kind, draw
from bayeslab.practice.widget import Practice, Support


def frequency_trees(seed: int | None = None) -> None:
    """Chapter 1: fill in a frequency tree."""
    _show(lambda _: cycle(kinds.TREES), kinds.TREES[0], seed)


def posteriors(seed: int | None = None) -> None:
    """Chapter 1: Bayes' theorem and total probability."""
    _show_mixed(1, kinds.POSTERIORS, kinds.UNKNOWN[1], seed)


def odds(seed: int | None = None) -> None:
    """Chapter 2: odds, likelihood ratios, negative results and log-odds."""
    _show_mixed(2, kinds.ODDS, kinds.UNKNOWN[2], seed)


def alerts(seed: int | None = None) -> None:
    """Chapter 3: predictive values, workload and cost."""
    _show_mixed(3, kinds.ALERTS, kinds.UNKNOWN[3], seed)


def combining(seed: int | None = None) -> None:
    """Chapter 4: pairs of results, Bayes tables and smoothing."""
    _show_mixed(4, kinds.COMBINING, kinds.UNKNOWN[4], seed)


def lab(seed: int | None = None) -> None:
    """Chapter 5: rates from a study, bell curves and calibration."""
    _show_mixed(5, kinds.LAB, kinds.UNKNOWN[5], seed)


def priors(seed: int | None = None) -> None:
    """Chapter 6, both parts."""
    _show_mixed(6, kinds.PRIORS, kinds.UNKNOWN[6], seed)


def choosing_priors(seed: int | None = None) -> None:
    """Chapter 6, part 1: reference classes, break-even priors and matches in court."""
    _show_mixed(6, kinds.CHOOSING_PRIORS, [kinds.unknown.match_among_how_many], seed)


def proportions(seed: int | None = None) -> None:
    """Chapter 6, part 2: learning a rate from results."""
    _show_mixed(6, kinds.PROPORTIONS, [kinds.unknown.two_rates_without_a_prior], seed)


def review(seed: int | None = None) -> None:
    """The whole course, with no steps shown at first."""
    _show(schedule.review, kinds.combining.bayes_table, seed, Support.NONE)


def _show_mixed(
    chapter: int, own: Sequence[Kind], unknown: Sequence[Kind], seed: int | None
) -> None:
    _show(partial(schedule.mixed, chapter, own, unknown), own[0], seed)


def _show(
    order: Callable[[Random], Iterator[Kind]],
    sample: Kind,
    seed: int | None,
    support: Support = Support.HINTS,
) -> None:
    if is_unattended():
        return
    # The saved notebook always holds the same sample, so running it again changes nothing.
    # Each has a story of its own, or one sample would answer the next.
    on_paper = text.on_paper(draw(sample, Random(sample.__name__ if seed is None else seed)))
    random = Random(seed)
    show_live(Practice((draw(kind, random) for kind in order(random)), support), on_paper)
