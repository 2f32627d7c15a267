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
        return f"there are no {group}: the evidence is impossible, and the posterior is undefined"
    if posterior in (0, 1):
        return f"all the {group} are {story.h if posterior else story.not_h}"
    rarer = min(posterior, 1 - posterior)
    if rarer < 1e-6:
        kind = story.h if posterior < 0.5 else story.not_h
        return f"fewer than 1 of every 1,000,000 {group} is {kind}"
    size = 100
    while size * rarer < 0.999 or (size == 100 and not words.is_whole(size * rarer)):
        size *= 10
    count = words.amount(posterior * size)
    return f"{count} of every {size:,} {group} {words.agreeing(count, 'are')} {story.h}"
