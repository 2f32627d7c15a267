from bayeslab.explore import words
from bayeslab.explore.controls import TEST_SLIDERS
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import Outcomes, share
from bayeslab.explore.stories import FIRST_EXAMPLES, Story
from bayeslab.figures.axes import PERCENT_TICKS, Plot, Scale
from bayeslab.figures.canvas import Canvas
from bayeslab.figures.palette import MUTED, ORANGE

# Closest at both ends, where the curve turns most sharply.
PRIORS = [1 / (1 + 10 ** (-eighths / 8)) for eighths in range(-56, 57)]
RARE_TICKS = {1e-5: "1 in 100,000", 1e-4: "", 1e-3: "1 in 1,000", 0.01: "", 0.1: "1 in 10", 1: "1"}


@explorer(TEST_SLIDERS, FIRST_EXAMPLES, height=302, narrow_height=396)
def posterior_curve(
    canvas: Canvas, story: Story, prior: float, hit_rate: float, false_alarm_rate: float
) -> str:
    """The posterior plotted against the prior, on an ordinary axis and on one that spreads out
    rare priors. A dot marks the present prior. A dashed line shows a test that tells nothing.
    """
    if canvas.narrow:
        end = canvas.right - 14
        ordinary = Plot(canvas, Scale(0, 1, 46, end), Scale(0, 1, 192, 92))
        rare = Plot(canvas, Scale(1e-5, 1, 46, end, log=True), Scale(0, 1, 350, 250))
    else:
        ordinary = Plot(canvas, Scale(0, 1, 58, 330), Scale(0, 1, 256, 66))
        rare = Plot(canvas, Scale(1e-5, 1, 424, 696, log=True), ordinary.y)
    for plot, ticks, title in (
        (ordinary, PERCENT_TICKS, f"Prior, P({story.h})"),
        (
            rare,
            RARE_TICKS,
            canvas.either(
                "The same prior, in steps of ten times", "The same, in steps of ten times"
            ),
        ),
    ):
        plot.y_axis(PERCENT_TICKS)
        plot.x_axis(ticks, title)
        plot.curve(PRIORS, PRIORS, MUTED, 1, dashed=True)
    x, y = canvas.left, canvas.either(39, 54)
    canvas.line([(x, y), (x + 24, y)], ORANGE, 2.5)
    canvas.text(x + 31, y, story.posterior, ORANGE)
    x, y = canvas.either((190, 39), (x, 71))
    canvas.line([(x, y), (x + 24, y)], MUTED, dashed=True)
    canvas.text(x + 31, y, "if the evidence told you nothing", MUTED)

    outcomes = Outcomes.of(story, prior, hit_rate, false_alarm_rate)
    curve = [share(p * hit_rate, (1 - p) * false_alarm_rate) for p in PRIORS]
    for plot in ordinary, rare:
        if hit_rate or false_alarm_rate:
            plot.curve(PRIORS, [value or 0 for value in curve], ORANGE, 2.5)
    for plot in ordinary, rare:
        if outcomes.posterior is not None and prior >= plot.x.low:
            plot.point(prior, outcomes.posterior)
    result, where = (
        words.equals(story.posterior, outcomes.posterior),
        f"at a prior of {words.rate(prior)}",
    )
    if canvas.narrow:
        canvas.heading(canvas.left, 16, result)
        canvas.text(canvas.left, 34, where, MUTED)
    else:
        canvas.heading(canvas.left, 16, "The posterior at every prior")
        canvas.heading(canvas.right, 16, result, "right")
        canvas.text(canvas.right, 39, where, MUTED, align="right")
    return outcomes.sentence()
