import math
from collections import Counter

from bayeslab.explore import words
from bayeslab.explore.controls import TEST_SLIDERS, Choice, Slider
from bayeslab.explore.explorer import explorer
from bayeslab.explore.stories import DIAGNOSTIC_TEST, Preset, Story
from bayeslab.explore.updating import conclusion, odds_text, probability, ratio_of
from bayeslab.figures.canvas import LEFT, RIGHT, Canvas
from bayeslab.figures.palette import BLUE, INK, MUTED, ORANGE, RULE, WASH
from bayeslab.probability import to_odds

TESTS = range(1, 6)
RESULTS = {"+": "positive", "-": "negative"}
TOP, BOTTOM, HALF_BAR = 58, 198, 24
RESULT_ROW, RATIO_ROW, ODDS_ROW = 239, 263, 287


def _preset(results: str, taken: int) -> Preset:
    tests = {f"test_{test}": RESULTS[sign] for test, sign in zip(TESTS, results, strict=True)}
    return DIAGNOSTIC_TEST.but(taken=taken, **tests)


@explorer(
    {
        **{f"test_{test}": Choice(f"Test {test}", [*RESULTS.values()], 5) for test in TESTS},
        "taken": Slider("Tests taken so far", range(len(TESTS) + 1), only_stops=True),
        **TEST_SLIDERS,
    },
    {"Repeated test": _preset("+++++", 2), "Mixed results": _preset("+-+++", 3)},
    height=304,
)
def evidence_chain(
    canvas: Canvas,
    story: Story,
    taken: int,
    prior: float,
    hit_rate: float,
    false_alarm_rate: float,
    **results: str,
) -> str:
    """A bar for the probability of the hypothesis before any test, and after each in turn. Under
    each bar are the test's result, its likelihood ratio and the odds so far.
    """
    ratios = {
        result: ratio_of(_chance(result, hit_rate), _chance(result, false_alarm_rate))
        for result in RESULTS.values()
    }
    canvas.heading(LEFT, 16, f"P({story.h}) after each test: every posterior is the next prior")
    for y, title in (RESULT_ROW, "Result"), (RATIO_ROW, "Ratio"), (ODDS_ROW, "Odds"):
        canvas.line([(LEFT, y - 12), (RIGHT, y - 12)], WASH)
        canvas.text(LEFT, y, title, MUTED)
    for test in (0, *TESTS):
        canvas.box(_x(test) - HALF_BAR, TOP, 2 * HALF_BAR, BOTTOM - TOP, WASH)
        canvas.text(_x(test), 213, f"Test {test}" if test else "Before", align="centre")

    odds = to_odds(prior)
    _bar(canvas, 0, odds)
    for test in TESTS:
        result, done = results[f"test_{test}"], test <= taken
        canvas.text(_x(test), RESULT_ROW, result, INK if done else MUTED, bold=done, align="centre")
        if done:
            _carry_over(canvas, test, odds)
            ratio = ratios[result]
            odds *= ratio
            text = "impossible" if math.isnan(ratio) else f"× {words.number(ratio)}"
            colour = ORANGE if ratio > 1 else BLUE if ratio < 1 else INK
            canvas.text(_x(test), RATIO_ROW, text, colour, align="centre")
            _bar(canvas, test, odds)

    if taken == 0:
        return f"Before any test, {conclusion(story, story.things, odds)}."
    seen = Counter(results[f"test_{test}"] for test in TESTS[:taken])
    tally = " and ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in seen.items())
    group = f"{story.things} with {'these results' if taken > 1 else 'this result'}"
    return f"After {tally}, {conclusion(story, group, odds)}."


def _chance(result: str, rate: float) -> float:
    return rate if result == "positive" else 1 - rate


def _x(test: int) -> float:
    return 116 + 107 * test


def _bar(canvas: Canvas, test: int, odds: float) -> None:
    x, chance = _x(test), probability(odds)
    if chance is not None:
        canvas.box(x - HALF_BAR, TOP, 2 * HALF_BAR, (BOTTOM - TOP) * (1 - chance), BLUE)
    canvas.box(x - HALF_BAR, BOTTOM, 2 * HALF_BAR, (TOP - BOTTOM) * (chance or 0), ORANGE)
    canvas.text(x, TOP - 13, words.percent(chance), ORANGE, size=13, bold=True, align="centre")
    canvas.text(x, ODDS_ROW, odds_text(odds), size=11.5, align="centre")


def _carry_over(canvas: Canvas, test: int, odds: float) -> None:
    if (chance := probability(odds)) is not None:
        y = BOTTOM + (TOP - BOTTOM) * chance
        canvas.arrow(_x(test - 1) + HALF_BAR + 4, _x(test) - HALF_BAR - 4, y, RULE, 2)
