"""Multiplying odds by likelihood ratios, where 0 and infinity may meet."""

import math

from bayeslab.explore import words
from bayeslab.explore.outcomes import share
from bayeslab.explore.stories import Story


def ratio_of(with_h: float, without_h: float) -> float:
    """A quotient that may be infinite. Like any 0 × ∞ that follows, 0 ÷ 0 is nan: impossible."""
    return with_h / without_h if without_h else math.inf * with_h


def probability(odds: float) -> float | None:
    if math.isnan(odds):
        return None
    return share(1, 0) if math.isinf(odds) else share(odds, 1)


def logarithm(odds: float) -> float:
    return math.log10(odds) if odds else -math.inf


def odds_text(odds: float) -> str:
    return "undefined" if math.isnan(odds) else words.odds(odds)


def conclusion(story: Story, group: str, odds: float) -> str:
    """The end of a sentence: what posterior odds mean for `group`, in counts."""
    posterior = probability(odds)
    if posterior is None:
        return f"there are no {group}, so the evidence is impossible and the posterior undefined"
    return words.out_of(posterior, group, story.h)
