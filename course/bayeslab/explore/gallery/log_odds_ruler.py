import math

from bayeslab.explore import words
from bayeslab.explore.controls import ODDS_SLIDERS
from bayeslab.explore.explorer import explorer
from bayeslab.explore.stories import ODDS_EXAMPLES, Story
from bayeslab.explore.updating import conclusion, logarithm, probability
from bayeslab.figures.axes import PERCENT_TICKS, Scale, pin, ruler
from bayeslab.figures.canvas import LEFT, RIGHT, Canvas
from bayeslab.figures.palette import BLUE, INK, MUTED, ORANGE, RULE
from bayeslab.probability import to_odds

# The sliders reach 7 either way. Infinity is drawn beyond a gap, at 8.
LOG_ODDS = Scale(-8, 8, 104, 688)
FINITE = Scale(-7, 7, LOG_ODDS(-7), LOG_ODDS(7))
PROBABILITY = Scale(0, 1, 104, 688)
UPPER, LOWER = 96, 252


@explorer(ODDS_SLIDERS, ODDS_EXAMPLES, height=282)
def log_odds_ruler(canvas: Canvas, story: Story, prior: float, ratio: float) -> str:
    """A ruler of log-odds, with an arrow from the prior to the posterior. Below it is the same move
    on a ruler of probabilities.
    """
    _rulers(canvas)
    odds = to_odds(prior) * ratio
    start, step, end = logarithm(to_odds(prior)), logarithm(ratio), logarithm(odds)
    posterior = probability(odds)
    colour = ORANGE if ratio > 1 else BLUE if ratio < 1 else INK

    total = "is undefined" if posterior is None else f"= {words.signed(end)}"
    addend = f"{'−' if step < 0 else '+'} {words.signed(abs(step)).lstrip('+')}"
    canvas.heading(RIGHT, 16, f"{words.signed(start)} {addend} {total}", "right")
    canvas.heading(RIGHT, 190, f"{words.percent(prior)} → {words.percent(posterior)}", "right")
    for scale, y, before, after in (
        (LOG_ODDS, UPPER, start, end),
        (PROBABILITY, LOWER, prior, math.nan if posterior is None else posterior),
    ):
        canvas.line([(scale(before), y - 24), (scale(before), y)], RULE)
        if posterior is not None:
            canvas.line([(scale(after), y - 24), (scale(after), y)], RULE)
            canvas.arrow(scale(before), scale(after), y - 24, colour)
            pin(canvas, (scale(after), y))
        pin(canvas, (scale(before), y), hollow=True)
    if posterior is not None:
        middle = min((LOG_ODDS(start) + LOG_ODDS(end)) / 2, RIGHT - 24)
        canvas.text(
            middle, UPPER - 42, f"× {words.number(ratio)}", colour, bold=True, align="centre"
        )

    group = f"{story.things} that {story.seen}"
    return (
        f"A ratio of {words.number(ratio)} moves the log-odds by {words.signed(step)}, so "
        f"{conclusion(story, group, odds)}."
    )


def _rulers(canvas: Canvas) -> None:
    canvas.heading(LEFT, 16, "On a ruler of log-odds")
    ruler(canvas, FINITE, UPPER, dict.fromkeys(range(-7, 8), ""))
    for end in -1, 1:
        gap = [(LOG_ODDS(7 * end), UPPER), (LOG_ODDS(8 * end), UPPER)]
        canvas.line(gap, RULE, dashed=True)
    rows = {"Log-odds": UPPER + 17, "Odds": UPPER + 36, "Probability": UPPER + 55}
    for title, y in rows.items():
        canvas.text(LEFT, y, title, MUTED, size=11)
    for value in -math.inf, -6, -4, -2, 0, 2, 4, 6, math.inf:
        odds = 10.0**value
        labels = (
            words.number(value),
            words.odds(odds).replace("1,000,000", "10⁶"),
            words.percent(probability(odds)).lstrip("<> "),
        )
        for label, y in zip(labels, rows.values(), strict=True):
            canvas.text(LOG_ODDS(value), y, label, MUTED, size=11, align="centre")

    canvas.heading(LEFT, 190, "The same move on a ruler of probabilities")
    ruler(canvas, PROBABILITY, LOWER, PERCENT_TICKS)
    for y, name in (LOWER - 24, "prior"), (LOWER - 4, "posterior"):
        pin(canvas, (LEFT + 5, y), hollow=name == "prior")
        canvas.text(LEFT + 16, y, name, MUTED, size=11)
