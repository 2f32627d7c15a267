from bayeslab.explore import words
from bayeslab.explore.controls import TEST_SLIDERS, Slider, steps
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import share, split_bar
from bayeslab.explore.stories import DIAGNOSTIC_TEST, Story
from bayeslab.explore.updating import conclusion, ratio_of
from bayeslab.figures.axes import PERCENT_TICKS, Plot, Scale
from bayeslab.figures.canvas import LEFT, RIGHT, Canvas
from bayeslab.figures.palette import INK, MUTED, ORANGE

DEPENDENCES = [0, 0.01, 0.02, *steps(0.05, 1, 0.05)]
# Closest near 0, where the curve falls most steeply.
CURVE = [step**4 for step in steps(0, 1, 0.02)]
BARS = 392


@explorer(
    {
        "dependence": Slider("Chance that test 2 copies test 1", DEPENDENCES, words.percent),
        **TEST_SLIDERS,
    },
    {
        "Independent": DIAGNOSTIC_TEST.but(dependence=0),
        "Half copied": DIAGNOSTIC_TEST.but(dependence=0.5),
        "Exact copy": DIAGNOSTIC_TEST.but(dependence=1),
    },
    height=282,
)
def dependent_tests(
    canvas: Canvas,
    story: Story,
    dependence: float,
    prior: float,
    hit_rate: float,
    false_alarm_rate: float,
) -> str:
    """The posterior after two positive tests, against the chance that the second only copies the
    first. A dashed line runs from the answer for independent tests to that for one test alone.
    """

    def joints(copied: float) -> tuple[float, float]:
        return (
            prior * hit_rate * (copied + (1 - copied) * hit_rate),
            (1 - prior) * false_alarm_rate * (copied + (1 - copied) * false_alarm_rate),
        )

    plot = Plot(canvas, Scale(0, 1, 58, 340), Scale(0, 1, 236, 60))
    canvas.heading(LEFT, 16, f"P({story.h} | both tests positive)")
    canvas.text(LEFT, 35, "dashed: an even fall from independent to exact copy", MUTED, size=11)
    plot.y_axis(PERCENT_TICKS)
    plot.x_axis(PERCENT_TICKS, "Chance that test 2 copies test 1")
    independent, copy = share(*joints(0)), share(*joints(1))
    if independent is not None and copy is not None:
        plot.curve([0, 1], [independent, copy], MUTED, 1, dashed=True)
    if (posterior := share(*joints(dependence))) is not None:
        # Only as far as the slider, so that the shape can be guessed at first.
        drawn = [*(copied for copied in CURVE if copied < dependence), dependence]
        plot.curve(drawn, [share(*joints(copied)) or 0 for copied in drawn], ORANGE, 2.5)
        plot.point(dependence, posterior)

    canvas.heading(BARS, 16, "What the results are worth")
    bars = [
        (0, "Two positives, if independent", "what multiplying the ratios gives"),
        (dependence, "Two positives, in fact", f"a copy {words.percent(dependence)} of the time"),
        (1, "One positive", "all that an exact copy is worth"),
    ]
    for row, (copied, title, note) in enumerate(bars):
        y, actual = 50 + 74 * row, row == 1
        canvas.text(BARS, y, title, bold=actual)
        chance = share(*joints(copied))
        colour = ORANGE if actual else INK
        result = words.percent(chance) + ("" if chance is None else f" {story.h}")
        canvas.text(RIGHT, y, result, colour, bold=True, align="right")
        split_bar(canvas, BARS, RIGHT, y + 12, chance)
        canvas.text(BARS, y + 40, note, MUTED, size=11)

    group = f"{story.things} with two positives"
    return (
        f"If test 2 copies test 1 with a chance of {words.percent(dependence)}, "
        f"{conclusion(story, group, ratio_of(*joints(dependence)))}."
    )
