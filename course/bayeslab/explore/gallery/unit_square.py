import math
from functools import partial

from bayeslab.explore import words
from bayeslab.explore.controls import TEST_SLIDERS
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import Outcomes
from bayeslab.explore.stories import DIAGNOSTIC_TEST, SPAM, Story
from bayeslab.figures.canvas import Align, Canvas
from bayeslab.figures.palette import BLUE, BLUE_TINT, INK, MUTED, ORANGE, ORANGE_TINT

X, TOP, SIDE = 72, 32, 220
BOTTOM, WORKING = TOP + SIDE, 384
FIGURES = 5
decimal = partial(words.number, figures=FIGURES)


@explorer(TEST_SLIDERS, {"Spam": SPAM, "Diagnostic test": DIAGNOSTIC_TEST}, height=336)
def unit_square(
    canvas: Canvas, story: Story, prior: float, hit_rate: float, false_alarm_rate: float
) -> str:
    """A square of area 1, cut into a column for the hypothesis and one for its opposite. Each is
    solid up to the chance of the evidence. The posterior is orange's share of the solid area.
    """
    outcomes = Outcomes.of(story, prior, hit_rate, false_alarm_rate)
    canvas.box(X + SIDE, TOP, -SIDE * (1 - prior), SIDE, BLUE_TINT)
    canvas.box(X, TOP, SIDE * prior, SIDE, ORANGE_TINT)
    canvas.box(X + SIDE, BOTTOM, -SIDE * (1 - prior), -SIDE * false_alarm_rate, BLUE)
    canvas.box(X, BOTTOM, SIDE * prior, -SIDE * hit_rate, ORANGE)

    canvas.text(X, TOP - 14, f"{story.h} {decimal(prior)}", ORANGE)
    canvas.text(X + SIDE, TOP - 14, f"{story.not_h} {decimal(1 - prior)}", BLUE, align="right")
    for x, side, rate, colour in (X, -1, hit_rate, ORANGE), (X + SIDE, 1, false_alarm_rate, BLUE):
        top, near, far = BOTTOM - SIDE * rate, x + 3 * side, x + 7 * side
        canvas.line([(near, BOTTOM), (far, BOTTOM), (far, top), (near, top)], colour)
        align: Align = "right" if side < 0 else "left"
        canvas.text(far + 5 * side, (top + BOTTOM) / 2, decimal(rate), colour, align=align)

    with_h, without_h = prior * hit_rate, (1 - prior) * false_alarm_rate
    evidence, posterior = with_h + without_h, outcomes.posterior
    both, other = (f"P({side} and {story.sign})" for side in (story.h, story.not_h))
    working = [
        ("Solid orange", ORANGE, both, prior, "×", hit_rate, with_h),
        ("Solid blue", BLUE, other, 1 - prior, "×", false_alarm_rate, without_h),
        ("All the solid area", INK, f"P({story.sign})", with_h, "+", without_h, evidence),
        ("Orange’s share of it", INK, story.posterior, with_h, "÷", evidence, posterior),
    ]
    for row, (title, colour, name, first, sign, second, result) in enumerate(working):
        y = 18 + 63 * row
        canvas.text(WORKING, y, title, colour, bold=True)
        canvas.text(WORKING, y + 18, name, MUTED)
        canvas.text(
            WORKING, y + 36, f"= {decimal(first)} {sign} {decimal(second)}{_answer(result)}"
        )
    outcomes.draw_positives(canvas, 272)
    return outcomes.sentence()


def _answer(result: float | None) -> str:
    if result is None:
        return ", which is undefined"
    exact = math.isclose(result, float(f"{result:.{FIGURES}g}"), rel_tol=1e-12) and result >= 1e-6
    return f" {'=' if exact or result == 0 else '≈'} {decimal(result)}"
