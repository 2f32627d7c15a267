import math
from dataclasses import replace
from functools import lru_cache

from bayeslab.explore import words
from bayeslab.explore.controls import TEST_SLIDERS
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import Outcomes, share
from bayeslab.explore.stories import FIRST_EXAMPLES, Story
from bayeslab.figures.canvas import Canvas, Point
from bayeslab.figures.palette import BLUE, BLUE_TINT, MUTED, ORANGE, ORANGE_TINT

# The space between blocks, as a share of the distance between icons.
GAP = 0.8
TOP = 34


@explorer(TEST_SLIDERS, FIRST_EXAMPLES, height=338, narrow_height=386)
def icon_array(
    canvas: Canvas, story: Story, prior: float, hit_rate: float, false_alarm_rate: float
) -> str:
    """A population as icons in blocks of a hundred: orange squares where the hypothesis is true,
    blue dots where it is not, and solid where the evidence is seen. A bar gathers the solid ones.
    """
    outcomes = Outcomes(story, 1_000, prior, hit_rate, false_alarm_rate)
    if any(0 < count < 3 for count in (1_000 * prior, 1_000 * (1 - prior), *outcomes.expected)):
        outcomes = Outcomes(story, 10_000, prior, hit_rate, false_alarm_rate)
    # Where whole icons cannot show the result, the bar and the sentence count a larger population.
    too_few = _misleads(outcomes)
    icons = replace(outcomes, prior=0) if outcomes.total * prior < 1 else outcomes
    misses, hits, false_alarms, rejections = icons.counts
    width, height = canvas.either((524, 226), (canvas.right - canvas.left, 184))
    centres, pitch = _grid(outcomes.total, canvas.left, width, height)
    radius = 0.38 * pitch

    canvas.heading(canvas.left, 16, f"{outcomes.total:,} {story.things}, in blocks of 100")
    canvas.dots(centres, radius, BLUE_TINT)
    with_h = hits + misses
    canvas.dots(centres[with_h : with_h + false_alarms], radius * 1.08, BLUE)
    if 0 < with_h <= 2:
        # One or two in ten thousand are hard to find without a ring.
        turn = [math.tau * step / 32 for step in range(33)]
        (x, y), ring = centres[0], canvas.either(8, 4)
        canvas.line([(x + ring * math.cos(a), y + ring * math.sin(a)) for a in turn], ORANGE, 2)
    canvas.dots(centres[:misses], radius, ORANGE_TINT, square=True)
    canvas.dots(centres[misses:with_h], radius, ORANGE, square=True)

    key = [
        (hits, prior * hit_rate, story.h, story.seen, ORANGE, ORANGE),
        (misses, prior * (1 - hit_rate), story.h, story.unseen, ORANGE_TINT, ORANGE),
        (false_alarms, (1 - prior) * false_alarm_rate, story.not_h, story.seen, BLUE, BLUE),
        (
            rejections,
            (1 - prior) * (1 - false_alarm_rate),
            story.not_h,
            story.unseen,
            BLUE_TINT,
            BLUE,
        ),
    ]
    for row, (count, chance, kind, result, fill, ink) in enumerate(key):
        x, y = canvas.either(
            (562, 50 + 54 * row),
            (canvas.left + 6 + 0.46 * width * (row // 2), 236 + 38 * (row % 2)),
        )
        amount = f"{count:,}"
        if too_few and not words.is_whole(outcomes.total * chance):
            amount = f"≈ {amount}" if count else "< 1"
        canvas.dots([(x, y)], 5, fill, square=ink == ORANGE)
        canvas.text(x + 13, y, f"{amount} {kind}", ink, bold=True)
        canvas.text(x + 13, y + 17, words.agreeing(amount, result), MUTED)
    if too_few:
        outcomes = Outcomes.of(story, prior, hit_rate, false_alarm_rate)
    outcomes.draw_positives(canvas, canvas.either(274, 308))
    return outcomes.sentence()


def _misleads(outcomes: Outcomes) -> bool:
    """Whether the rounded counts give a share that is visibly not the posterior."""
    _, hits, false_alarms, _ = outcomes.counts
    if outcomes.posterior is None:
        return False
    counted = share(hits, false_alarms)
    return (
        counted is None
        or 0 < outcomes.total * outcomes.prior < 1
        or not math.isclose(counted, outcomes.posterior, rel_tol=0.05)
    )


@lru_cache(maxsize=8)
def _grid(total: int, left: int, width: int, height: int) -> tuple[tuple[Point, ...], float]:
    """The centre of each icon, and the distance between them: the most that the space allows."""
    blocks, span = total // 100, 10 + GAP
    pitch, across = max(
        (
            min(width / (span * across - GAP), height / (span * math.ceil(blocks / across) - GAP)),
            across,
        )
        for across in range(1, blocks + 1)
    )
    corners = [(span * (block % across), span * (block // across)) for block in range(blocks)]
    centres = tuple(
        (left + (x + column + 0.5) * pitch, TOP + (y + row + 0.5) * pitch)
        for x, y in corners
        for row in range(10)
        for column in range(10)
    )
    return centres, pitch
