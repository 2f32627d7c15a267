from functools import cache

import numpy as np
from numpy.typing import NDArray

from bayeslab.explore import words
from bayeslab.explore.controls import TEST_SLIDERS
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import Outcomes
from bayeslab.explore.stories import FIRST_EXAMPLES, Story
from bayeslab.figures.canvas import LEFT, Canvas
from bayeslab.figures.palette import BLUE, BLUE_TINT, MUTED, ORANGE, ORANGE_TINT

# For each population: blocks to a row, pixels between icons, and pixels between blocks.
GRIDS = {1_000: (5, 10.0, 7.0), 10_000: (16, 3.0, 3.0)}
KEY = 572


@explorer(TEST_SLIDERS, FIRST_EXAMPLES, height=338)
def icon_array(
    canvas: Canvas, story: Story, prior: float, hit_rate: float, false_alarm_rate: float
) -> str:
    """A population as icons in blocks of a hundred: orange squares where the hypothesis is true,
    blue dots where it is not, and solid where the evidence is seen. A bar gathers the solid ones.
    """
    outcomes = Outcomes(story, 1_000, prior, hit_rate, false_alarm_rate)
    if any(0 < count < 3 for count in (1_000 * prior, 1_000 * (1 - prior), *outcomes.expected)):
        outcomes = Outcomes(story, 10_000, prior, hit_rate, false_alarm_rate)
    misses, hits, false_alarms, rejections = outcomes.counts
    centres, radius = _grid(outcomes.total), 0.38 * GRIDS[outcomes.total][1]

    canvas.heading(LEFT, 16, f"{outcomes.total:,} {story.things}, in blocks of 100")
    canvas.dots(centres, radius, BLUE_TINT)
    with_h = hits + misses
    canvas.dots(centres[with_h : with_h + false_alarms], radius * 1.08, BLUE)
    if 0 < with_h <= 2:
        # One or two in ten thousand are hard to find without a ring.
        turn = np.linspace(0, 2 * np.pi, 33)
        x, y = centres[0]
        canvas.line(zip(x + 8 * np.cos(turn), y + 8 * np.sin(turn), strict=True), ORANGE, 2)
    canvas.dots(centres[:misses], radius, ORANGE_TINT, square=True)
    canvas.dots(centres[misses:with_h], radius, ORANGE, square=True)

    key = [
        (hits, story.h, story.seen, ORANGE, ORANGE),
        (misses, story.h, story.unseen, ORANGE_TINT, ORANGE),
        (false_alarms, story.not_h, story.seen, BLUE, BLUE),
        (rejections, story.not_h, story.unseen, BLUE_TINT, BLUE),
    ]
    for row, (count, kind, result, fill, ink) in enumerate(key):
        y = 50 + 54 * row
        canvas.dots((KEY - 6, y), 5, fill, square=ink == ORANGE)
        canvas.text(KEY + 7, y, f"{count:,} {kind}", ink, bold=True)
        canvas.text(KEY + 7, y + 17, words.agreeing(str(count), result), MUTED)
    outcomes.draw_positives(canvas, 274)
    return outcomes.sentence()


@cache
def _grid(total: int) -> NDArray[np.float64]:
    blocks_across, pitch, gap = GRIDS[total]
    block, place = np.divmod(np.arange(total), 100)
    block_row, block_column = np.divmod(block, blocks_across)
    row, column = np.divmod(place, 10)
    x = LEFT + block_column * (10 * pitch + gap) + (column + 0.5) * pitch
    y = 34 + block_row * (10 * pitch + gap) + (row + 0.5) * pitch
    return np.column_stack([x, y])
