from bayeslab.answers import read_probability
from bayeslab.explore import words
from bayeslab.explore.controls import PROBABILITIES, Slider
from bayeslab.explore.explorer import explorer
from bayeslab.explore.stories import Preset, Story
from bayeslab.figures.axes import PERCENT_TICKS, Plot, Scale, pin
from bayeslab.figures.canvas import Canvas
from bayeslab.figures.palette import INK, MUTED, ORANGE, ORANGE_TINT
from bayeslab.probability import probability_from_odds, to_odds

CHANCES = [chance for chance in PROBABILITIES if 0.00001 <= chance <= 0.99]
RATIOS = [0.1, 0.2, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 50, 100, 500, 1000, 5000]
CURVE = [10 ** (-step / 25) for step in range(125, -1, -1)]
TICKS = {1e-5: "0.001%", 1e-4: "0.01%", 1e-3: "0.1%", 0.01: "1%", 0.1: "10%", 1: "100%"}
NARROW_TICKS = TICKS | dict.fromkeys((1e-5, 1e-3, 0.1), "")

PIPE = Story("pipes", "leak", sign="alarm")
TRACE = Story("suspects", "guilty", sign="match")


def _chance(label: str) -> Slider:
    return Slider(label, CHANCES, words.rate, read_probability)


@explorer(
    {
        "ratio": Slider("Likelihood ratio", RATIOS),
        "one_end": _chance("Priors from"),
        "other_end": _chance("Priors to"),
        "act_above": _chance("Act if the posterior is above"),
    },
    {
        "Water pipe": Preset(PIPE, ratio=12, one_end=0.01, other_end=0.05, act_above=0.1),
        "A match in court": Preset(
            TRACE, ratio=5000, one_end=1 / 20_001, other_end=0.001, act_above=0.95
        ),
    },
    height=306,
    narrow_height=322,
)
def prior_range(
    canvas: Canvas, story: Story, ratio: float, one_end: float, other_end: float, act_above: float
) -> str:
    """The posterior plotted against the prior, with a band over the priors that you find
    reasonable. A dashed line is the level above which you act. The curve crosses it at the
    break-even prior.
    """

    def after(prior: float, ratio: float = ratio) -> float:
        return probability_from_odds(to_odds(prior) * ratio)

    low, high = sorted((one_end, other_end))
    break_even = after(act_above, 1 / ratio)
    # Rounded, so that floating point does not decide a tie.
    acts = [round(after(prior), 12) > act_above for prior in (low, high)]
    if all(acts):
        verdict, reason = "Act", "above"
    elif any(acts):
        verdict, reason = "The prior decides", "on both sides of"
    else:
        verdict, reason = "Do not act", "never above"

    x = Scale(1e-5, 1, canvas.either(58, 46), canvas.right - 16, log=True)
    plot = Plot(canvas, x, Scale(0, 1, *canvas.either((260, 66), (276, 106))))
    canvas.box(x(low), plot.y.end, x(high) - x(low), plot.y.start - plot.y.end, ORANGE_TINT)
    plot.y_axis(PERCENT_TICKS)
    plot.x_axis(canvas.either(TICKS, NARROW_TICKS), "Prior, in steps of ten times")
    plot.curve([x.low, x.high], [act_above, act_above], INK, 1, dashed=True)
    plot.curve(CURVE, map(after, CURVE), ORANGE, 2.5)
    for prior in low, high:
        pin(canvas, plot.at(prior, after(prior)), ORANGE)
    if break_even >= x.low:
        pin(canvas, plot.at(break_even, act_above), hollow=True)

    canvas.heading(canvas.left, 16, story.posterior)
    canvas.heading(canvas.right, 16, verdict, "right")
    keys = canvas.either([(16, 41), (190, 41), (390, 41)], [(4, 40), (4, 59), (4, 78)])
    (band_x, band_y), (line_x, line_y), (pin_x, pin_y) = keys
    canvas.box(band_x, band_y - 6, 24, 12, ORANGE_TINT)
    canvas.line([(line_x, line_y), (line_x + 24, line_y)], INK, dashed=True)
    pin(canvas, (pin_x + 12, pin_y), hollow=True)
    labels = (
        "your range of priors",
        f"act above {words.percent(act_above)}",
        f"break-even prior: {words.percent(break_even)}",
    )
    for (left, y), label in zip(keys, labels, strict=True):
        canvas.text(left + 31, y, label, MUTED)

    return (
        f"Priors from {words.percent(low)} to {words.percent(high)} give posteriors from "
        f"{words.percent(after(low))} to {words.percent(after(high))}, which are {reason} "
        f"{words.percent(act_above)}: {verdict.lower()}."
    )
