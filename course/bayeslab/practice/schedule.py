"""Which kind of problem comes next. Kinds are mixed, so that the student chooses the method."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random

from bayeslab.practice import kinds
from bayeslab.practice.problem import Kind

BY_CHAPTER = (kinds.POSTERIORS, kinds.ODDS, kinds.ALERTS, kinds.COMBINING, kinds.LAB, kinds.PRIORS)


def mixed(
    chapter: int, own: Sequence[Kind], own_unknown: Sequence[Kind], random: Random
) -> Iterator[Kind]:
    """The easiest of `own`, and then rounds of five in a random order.

    A round has three of `own`, one from an earlier chapter, and one whose answer is "unknown".
    """
    earlier = [kind for mix in BY_CHAPTER[: chapter - 1] for kind in mix]
    earlier_unknown = [kind for before in range(1, chapter) for kind in kinds.UNKNOWN[before]]
    new, unknown = cycle(own), cycle([*own_unknown, *reversed(earlier_unknown)])
    yield next(new)
    while True:
        revision = random.choice(earlier) if earlier else next(new)
        yield from random.sample([*islice(new, 3), revision, next(unknown)], 5)


def review(random: Random) -> Iterator[Kind]:
    """Rounds of one kind from each chapter and one "unknown", in a random order."""
    # A tree would show its steps.
    mixes = [[kind for kind in mix if kind not in kinds.TREES] for mix in BY_CHAPTER]
    unknown = [kind for mix in kinds.UNKNOWN.values() for kind in mix]
    while True:
        chosen = [random.choice(mix) for mix in (*mixes, unknown)]
        yield from random.sample(chosen, len(chosen))
