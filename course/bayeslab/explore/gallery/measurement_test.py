import numpy as np
from numpy.typing import NDArray

from bayeslab import tumours
from bayeslab.explore import words
from bayeslab.explore.controls import Choice, Slider, probability_slider, steps
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import Outcomes
from bayeslab.explore.stories import TUMOURS, Preset, Story
from bayeslab.figures.axes import Scale, ruler
from bayeslab.figures.canvas import Canvas
from bayeslab.figures.palette import BLUE, BLUE_TINT, INK, MUTED, ORANGE, ORANGE_TINT

HALVES = ("training", "held-out")
STEP = 0.25
PITCH = 5.5
# Each half starts at its own share of malignant cases.
TRAINING = Preset(TUMOURS, threshold=15, prevalence=102 / 285, cases="training")


@explorer(
    {
        "threshold": Slider("Positive if mean radius is above", steps(6, 29, STEP), "{:g}".format),
        "prevalence": probability_slider("Prevalence, P(malignant)"),
        "cases": Choice("Cases", HALVES),
    },
    {
        "Training": TRAINING,
        "Held-out": TRAINING.but(cases="held-out", prevalence=110 / 284),
        "Screening": TRAINING.but(cases="held-out", prevalence=0.01),
    },
    height=316,
    narrow_height=384,
)
def measurement_test(
    canvas: Canvas, story: Story, threshold: float, prevalence: float, cases: str
) -> str:
    """Each tumour as a dot on an axis of mean radius, malignant ones above the benign. Those beyond
    the threshold test positive. A bar shows what a positive means at the chosen prevalence.
    """
    half = tumours.split()[HALVES.index(cases)]
    canvas.heading(canvas.left, 16, f"{len(half)} {cases} cases, a dot for each")
    scale = Scale(6, 29, canvas.left + 4, min(526, canvas.right - 4))
    # As large as the columns allow.
    dot = 0.44 * (scale(6 + STEP) - scale(6))
    ruler(canvas, scale, 202, {radius: str(radius) for radius in range(8, 29, 4)})
    canvas.text(scale(17.5), 234, "Mean radius", MUTED, align="centre")
    rates = []
    for group, floor, name, title, solid, tint in (
        (half.malignant, 96, story.h, "Hit rate", ORANGE, ORANGE_TINT),
        (~half.malignant, 197, story.not_h, "False-alarm rate", BLUE, BLUE_TINT),
    ):
        radii = np.sort(half["mean radius"][group])
        centres, positive = _stack(radii, scale, floor), radii > threshold
        canvas.dots(map(tuple, centres[~positive]), dot, tint, square=solid == ORANGE)
        canvas.dots(map(tuple, centres[positive]), dot, solid, square=solid == ORANGE)
        rates.append(float(positive.mean()))
        x, y = canvas.either(
            (556, floor - 26), (canvas.left + (len(rates) - 1) * canvas.width / 2, 272)
        )
        gap = canvas.either(22, 18)
        canvas.text(x, y - gap, title, MUTED)
        canvas.text(x, y, words.percent(rates[-1]), solid, size=17, bold=True)
        canvas.text(x, y + gap, f"{positive.sum()} of {len(radii)} {name}", solid)
    canvas.line([(scale(threshold), 34), (scale(threshold), 202)], INK, 1.5)

    outcomes = Outcomes.of(story, prevalence, *rates)
    outcomes.draw_positives(canvas, canvas.either(252, 306))
    return outcomes.sentence(f" at a prevalence of {words.rate(prevalence)}")


def _stack(radii: NDArray[np.float64], scale: Scale, floor: float) -> NDArray[np.float64]:
    """Pile sorted values into columns, whose edges are the slider's stops."""
    columns = np.ceil(radii / STEP)
    heights = np.arange(len(radii)) - np.searchsorted(columns, columns)
    x = [scale((column - 0.5) * STEP) for column in columns.tolist()]
    return np.column_stack([x, floor - PITCH * heights])
