import math

from bayeslab.explore import words
from bayeslab.explore.controls import ODDS_SLIDERS
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import split_bar
from bayeslab.explore.stories import ODDS_EXAMPLES, Story
from bayeslab.explore.updating import conclusion, odds_text, probability
from bayeslab.figures.canvas import LEFT, RIGHT, Canvas
from bayeslab.figures.palette import BLUE, INK, MUTED, ORANGE, PAPER, WASH
from bayeslab.probability import to_odds

BARS, LENGTH = 236, 390
MOST_BLOCKS = 100


@explorer(ODDS_SLIDERS, ODDS_EXAMPLES, height=296)
def odds_update(canvas: Canvas, story: Story, prior: float, ratio: float) -> str:
    """Odds as two rows of blocks, orange for the hypothesis and blue against it. The likelihood
    ratio stretches the orange row and leaves the blue one alone, which gives the posterior odds.
    """
    before = words.odds_parts(to_odds(prior))
    # An infinite ratio cannot be drawn as a stretch. It means that the blue row vanishes.
    factors = (1, 0) if math.isinf(ratio) else (ratio, 1)
    after = (before[0] * factors[0], before[1] * factors[1])
    odds = to_odds(prior) * ratio
    unit = LENGTH / max(*before, *after, 8)

    for y in 82, 152, 230:
        canvas.line([(LEFT, y), (RIGHT, y)], WASH)
    for y, title, value, colour in (
        (30, "Prior odds", words.odds(to_odds(prior)), INK),
        (105, "× Likelihood ratio", words.number(ratio), INK),
        (178, "= Posterior odds", odds_text(odds), INK),
        (252, "As a probability", words.percent(probability(odds)), ORANGE),
    ):
        canvas.text(LEFT, y, title, MUTED)
        canvas.text(LEFT, y + 22, value, colour, size=16, bold=True)

    for row, (name, colour) in enumerate([(story.h, ORANGE), (story.not_h, BLUE)]):
        _blocks(canvas, 29 + 25 * row, name, before[row], unit, colour)
        canvas.text(BARS - 10, 105 + 23 * row, name, colour, align="right")
        canvas.text(BARS, 105 + 23 * row, f"× {words.number(factors[row])}", colour, bold=True)
        _blocks(canvas, 178 + 25 * row, name, after[row], unit, colour)
    split_bar(canvas, BARS, BARS + LENGTH, 244, probability(odds))
    working = f"{words.number(after[0])} ÷ ({words.number(after[0])} + {words.number(after[1])})"
    canvas.text(BARS, 275, working, MUTED)

    group = f"{story.things} that {story.seen}"
    change = f"turns odds of {odds_text(to_odds(prior))} into {odds_text(odds)}"
    if math.isnan(odds):
        change = f"contradicts odds of {odds_text(to_odds(prior))}"
    return f"A ratio of {words.number(ratio)} {change}, so {conclusion(story, group, odds)}."


def _blocks(canvas: Canvas, y: float, name: str, count: float, unit: float, colour: str) -> None:
    canvas.text(BARS - 10, y, name, colour, align="right")
    canvas.box(BARS, y - 9, count * unit, 18, colour)
    if unit >= LENGTH / MOST_BLOCKS:
        for block in range(1, math.ceil(count)):
            canvas.box(BARS + block * unit - 0.5, y - 9, min(2, unit / 4), 18, PAPER)
    canvas.text(BARS + count * unit + 8, y, words.number(count), colour, bold=True)
