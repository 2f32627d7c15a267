import numpy as np
from numpy.typing import NDArray

from bayeslab import tumours
from bayeslab.explore import words
from bayeslab.explore.controls import PROBABILITIES, Choice, Slider, steps
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import Outcomes
from bayeslab.explore.stories import TUMOURS, Preset, Story
from bayeslab.figures.axes import Scale, ruler
from bayeslab.figures.canvas import LEFT, Canvas
from bayeslab.figures.palette import BLUE, BLUE_TINT, INK, MUTED, ORANGE, ORANGE_TINT

HALVES = ("training", "held-out")
STEP = 0.25
RADIUS = Scale(6, 29, LEFT + 4, LEFT + 4 + 23 * 22)
PITCH, RATES = 5.5, 556
# Each half starts at its own share of malignant cases.
TRAINING = Preset(TUMOURS, threshold=15, prevalence=102 / 285, cases="training")


@explorer(
    {
        "threshold": Slider("Positive if mean radius is above", steps(6, 29, STEP), "{:g}".format),
        "prevalence": Slider("Prevalence, P(malignant)", PROBABILITIES, words.rate),
        "cases": Choice("Cases", HALVES),
    },
    {
        "Training": TRAINING,
        "Held-out": TRAINING.but(cases="held-out", prevalence=110 / 284),
        "Screening": TRAINING.but(cases="held-out", prevalence=0.01),
    },
    height=316,
)
def measurement_test(
    canvas: Canvas, story: Story, threshold: float, prevalence: float, cases: str
) -> str:
    """Each tumour as a dot on an axis of mean radius, malignant ones above the benign. Those beyond
    the threshold test positive. A bar shows what a positive means at the chosen prevalence.
    """
    half = tumours.split()[HALVES.index(cases)]
    canvas.heading(LEFT, 16, f"{len(half)} {cases} cases, a dot for each")
    ruler(canvas, RADIUS, 202, {radius: str(radius) for radius in range(8, 29, 4)})
    canvas.text(RADIUS(17.5), 234, "Mean radius", MUTED, align="centre")
    rates = []
    for group, floor, name, title, solid, tint in (
        (half.malignant, 96, story.h, "Hit rate", ORANGE, ORANGE_TINT),
        (~half.malignant, 197, story.not_h, "False-alarm rate", BLUE, BLUE_TINT),
    ):
        radii = np.sort(half["mean radius"][group])
        centres, positive = _stack(radii, floor), radii > threshold
        canvas.dots(centres[~positive], 2.4, tint, square=solid == ORANGE)
        canvas.dots(centres[positive], 2.4, solid, square=solid == ORANGE)
        rates.append(float(positive.mean()))
        canvas.text(RATES, floor - 48, title, MUTED)
        canvas.text(RATES, floor - 26, words.percent(rates[-1]), solid, size=17, bold=True)
        canvas.text(RATES, floor - 4, f"{positive.sum()} of {len(radii)} {name}", solid)
    canvas.line([(RADIUS(threshold), 34), (RADIUS(threshold), 202)], INK, 1.5)

    outcomes = Outcomes.of(story, prevalence, *rates)
    outcomes.draw_positives(canvas, 252)
    return outcomes.sentence(f" at a prevalence of {words.rate(prevalence)}")


def _stack(radii: NDArray[np.float64], floor: float) -> NDArray[np.float64]:
    """Pile sorted values into columns, whose edges are the slider's stops."""
    columns = np.ceil(radii / STEP)
    heights = np.arange(len(radii)) - np.searchsorted(columns, columns)
    x = [RADIUS((column - 0.5) * STEP) for column in columns.tolist()]
    return np.column_stack([x, floor - PITCH * heights])
