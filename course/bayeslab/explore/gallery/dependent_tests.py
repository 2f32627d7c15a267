from bayeslab.answers import read_probability
from bayeslab.explore import words
from bayeslab.explore.controls import TEST_SLIDERS, Slider, steps
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import share, split_bar
from bayeslab.explore.stories import DIAGNOSTIC_TEST, Story
from bayeslab.explore.updating import conclusion, ratio_of
from bayeslab.figures.axes import PERCENT_TICKS, Plot, Scale
from bayeslab.figures.canvas import Canvas
from bayeslab.figures.palette import INK, MUTED, ORANGE

DEPENDENCES = [0, 0.01, 0.02, *steps(0.05, 1, 0.05)]
# Closest near 0, where the curve falls most steeply.
CURVE = [step**4 for step in steps(0, 1, 0.02)]


@explorer(
    {
        "dependence": Slider(
            "Chance that test 2 copies test 1", DEPENDENCES, words.percent, read_probability
        ),
        **TEST_SLIDERS,
    },
    {
        "Independent": DIAGNOSTIC_TEST.but(dependence=0),
        "Half copied": DIAGNOSTIC_TEST.but(dependence=0.5),
        "Exact copy": DIAGNOSTIC_TEST.but(dependence=1),
    },
    height=282,
    narrow_height=420,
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

    x = Scale(0, 1, *canvas.either((58, 340), (46, canvas.right - 14)))
    plot = Plot(canvas, x, Scale(0, 1, *canvas.either((236, 60), (176, 70))))
    canvas.heading(canvas.left, 16, f"P({story.h} | both tests positive)")
    canvas.note(canvas.left, 35, "dashed: an even fall from independent to exact copy")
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

    left, top = canvas.either((392, 16), (canvas.left, 236))
    canvas.heading(left, top, "What the results are worth")
    bars = [
        (0, "Two positives, if independent", "what multiplying the ratios gives"),
        (dependence, "Two positives, in fact", f"a copy {words.percent(dependence)} of the time"),
        (1, "One positive", "all that an exact copy is worth"),
    ]
    for row, (copied, title, note) in enumerate(bars):
        y, actual = top + canvas.either(34 + 74 * row, 22 + 56 * row), row == 1
        canvas.text(left, y, title, bold=actual)
        chance = share(*joints(copied))
        colour = ORANGE if actual else INK
        result = words.percent(chance) + ("" if chance is None else f" {story.h}")
        canvas.text(canvas.right, y, result, colour, bold=True, align="right")
        split_bar(canvas, left, canvas.right, y + 12, chance)
        canvas.note(left, y + 38, note)

    group = f"{story.things} with two positives"
    return (
        f"If test 2 copies test 1 with a chance of {words.percent(dependence)}, "
        f"{conclusion(story, group, ratio_of(*joints(dependence)))}."
    )
