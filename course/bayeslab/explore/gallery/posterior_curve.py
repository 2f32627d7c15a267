import numpy as np

from bayeslab.explore import words
from bayeslab.explore.controls import TEST_SLIDERS
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import Outcomes, share
from bayeslab.explore.stories import FIRST_EXAMPLES, Story
from bayeslab.figures.axes import PERCENT_TICKS, Plot, Scale
from bayeslab.figures.canvas import LEFT, RIGHT, Canvas
from bayeslab.figures.palette import MUTED, ORANGE

POSTERIOR = Scale(0, 1, 256, 66)
# Closest at both ends, where the curve turns most sharply.
PRIORS = (1 / (1 + np.logspace(7, -7, 113))).tolist()
RARE_TICKS = {1e-5: "1 in 100,000", 1e-4: "", 1e-3: "1 in 1,000", 0.01: "", 0.1: "1 in 10", 1: "1"}


@explorer(TEST_SLIDERS, FIRST_EXAMPLES, height=302)
def posterior_curve(
    canvas: Canvas, story: Story, prior: float, hit_rate: float, false_alarm_rate: float
) -> str:
    """The posterior plotted against the prior, on an ordinary axis and on one that spreads out
    rare priors. A dot marks the present prior. A dashed line shows a test that tells nothing.
    """
    ordinary = Plot(canvas, Scale(0, 1, 58, 330), POSTERIOR)
    rare = Plot(canvas, Scale(1e-5, 1, 424, 696, log=True), POSTERIOR)
    for plot, ticks, title in (
        (ordinary, PERCENT_TICKS, f"Prior, P({story.h})"),
        (rare, RARE_TICKS, "The same prior, in steps of ten times"),
    ):
        plot.y_axis(PERCENT_TICKS)
        plot.x_axis(ticks, title)
        plot.curve(PRIORS, PRIORS, MUTED, 1, dashed=True)
    canvas.heading(LEFT, 16, "The posterior at every prior")
    canvas.line([(LEFT, 39), (LEFT + 24, 39)], ORANGE, 2.5)
    canvas.text(LEFT + 31, 39, story.posterior, ORANGE)
    canvas.line([(190, 39), (214, 39)], MUTED, dashed=True)
    canvas.text(221, 39, "if the evidence told you nothing", MUTED)

    outcomes = Outcomes.of(story, prior, hit_rate, false_alarm_rate)
    curve = [share(p * hit_rate, (1 - p) * false_alarm_rate) for p in PRIORS]
    for plot in ordinary, rare:
        if hit_rate or false_alarm_rate:
            plot.curve(PRIORS, [value or 0 for value in curve], ORANGE, 2.5)
    for plot in ordinary, rare:
        if outcomes.posterior is not None and prior >= plot.x.low:
            plot.point(prior, outcomes.posterior)
    canvas.heading(RIGHT, 16, words.equals(story.posterior, outcomes.posterior), "right")
    canvas.text(RIGHT, 39, f"at a prior of {words.rate(prior)}", MUTED, align="right")
    return outcomes.sentence()
