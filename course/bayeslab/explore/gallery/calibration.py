from functools import cache

import numpy as np
from numpy.typing import NDArray

from bayeslab import tumours
from bayeslab.explore import words
from bayeslab.explore.controls import Choice, Slider, steps
from bayeslab.explore.explorer import explorer
from bayeslab.explore.stories import TUMOURS, Preset, Story
from bayeslab.figures.axes import PERCENT_TICKS, Plot, Scale
from bayeslab.figures.canvas import Canvas
from bayeslab.figures.palette import INK, MUTED, ORANGE, PAPER, RULE, WASH
from bayeslab.probability import log_odds

ALL = "all 30"
MEASUREMENTS = {
    "Radius": "radius",
    "Three alike": "radius, perimeter, area",
    "Three different": "radius, texture, smoothness",
    "All 30": ALL,
}
# Each band of confidence, by the greatest chance of error that it admits.
BANDS = {"50% to 90%": 0.5, "90% to 99%": 0.1, "99% to 99.9%": 0.01, "over 99.9%": 0.001}


@explorer(
    {
        "measurements": Choice("Measurements", [*MEASUREMENTS.values()]),
        "weight": Slider("Weight given to each log ratio", steps(0, 2, 0.05)),
    },
    {name: Preset(TUMOURS, measurements=used, weight=1) for name, used in MEASUREMENTS.items()},
    height=304,
    narrow_height=438,
)
def calibration(canvas: Canvas, story: Story, measurements: str, weight: float) -> str:
    """A calibration plot: for groups of held-out cases, the share that was malignant against the
    probability that naive Bayes gave. A table sets the errors it expected beside those it made.
    """
    prior, evidence, malignant = _classify(measurements)
    logs = prior + weight * evidence
    doubt = 1 / (1 + 10 ** np.minimum(abs(logs), 300))
    predicted = np.where(logs > 0, 1 - doubt, doubt)
    wrong = (logs > 0) != malignant

    # The scales run a little past 0 and 1, to leave room for large dots.
    across, up = canvas.either(((58, 312), (256, 50)), ((46, canvas.right - 6), (210, 50)))
    plot = Plot(canvas, Scale(-0.05, 1.05, *across), Scale(-0.05, 1.05, *up))
    left, top, pitch = canvas.either((356, 16, 38), (canvas.left, 270, 26))
    right = canvas.right
    columns = canvas.either((516, 612, right), (0.55 * right, 0.82 * right, right))
    rule = top + canvas.either(52, 34)
    canvas.heading(canvas.left, 16, f"Share that was {story.h}")
    canvas.text(canvas.left, 35, "larger dots hold more cases; dashed is ideal", MUTED, size=11)
    plot.y_axis(PERCENT_TICKS)
    plot.x_axis(PERCENT_TICKS, "Probability given")
    plot.curve([0, 1], [0, 1], MUTED, 1, dashed=True)
    canvas.heading(left, top, "Errors, by how sure the classifier was")
    canvas.text(left, rule - 13, "How sure", MUTED)
    for x, title in zip(columns, ("Cases", "Expected", "Made"), strict=True):
        canvas.text(x, rule - 13, title, MUTED, align="right")
    canvas.line([(left, rule), (right, rule)], INK)

    groups = np.minimum(predicted * 5, 4).astype(int)
    members = [groups == group for group in np.unique(groups)]
    points = [plot.at(predicted[group].mean(), malignant[group].mean()) for group in members]
    canvas.line(points, ORANGE, 1.5)
    for point, group in zip(points, members, strict=True):
        radius = 2.5 + 0.42 * float(np.sqrt(group.sum()))
        canvas.dots([point], radius + 1, PAPER)
        canvas.dots([point], radius, ORANGE)

    band = np.sum([doubt <= limit for limit in BANDS.values()], axis=0) - 1
    rows = {name: band == index for index, name in enumerate(BANDS)} | {"All": band >= 0}
    for row, (name, group) in enumerate(rows.items()):
        y = rule + pitch * (row + 0.5)
        expected, made = float(doubt[group].sum()), int(wrong[group].sum())
        canvas.line(
            [(left, y + pitch / 2), (right, y + pitch / 2)], WASH if row < len(BANDS) - 1 else RULE
        )
        canvas.text(left, y, name)
        canvas.text(columns[0], y, str(group.sum()), align="right")
        text = "< 0.01" if 0 < expected < 0.01 else words.number(expected, 2)
        canvas.text(columns[1], y, text, align="right")
        canvas.text(columns[2], y, str(made), ORANGE, size=13, bold=True, align="right")

    sure = doubt <= 0.01
    if not sure.any():
        return (
            f"The classifier is 99% sure of none of the {len(logs)} held-out cases; it expects to "
            f"get {words.amount(doubt.sum())} wrong, and gets {wrong.sum()} wrong."
        )
    return (
        f"The classifier is at least 99% sure of {sure.sum()} of the {len(logs)} held-out cases; "
        f"it expects to get {words.amount(doubt[sure].sum())} of those wrong, and gets "
        f"{wrong[sure].sum()} wrong."
    )


@cache
def _classify(measurements: str) -> tuple[float, NDArray[np.float64], NDArray[np.bool_]]:
    """The prior log-odds, and each held-out case's summed log ratios and true diagnosis."""
    training, held_out = tumours.split()
    means = [f"mean {name}" for name in measurements.split(", ")]
    model = tumours.NaiveBayes(training, training.names if measurements == ALL else means)
    prior = log_odds(model.prior)
    return prior, model.log_odds(held_out) - prior, held_out.malignant
