from bayeslab.explore import words
from bayeslab.explore.controls import COUNTS, Choice, Slider
from bayeslab.explore.explorer import explorer
from bayeslab.explore.stories import SEEDS, Preset, Story
from bayeslab.figures.axes import PERCENT_TICKS, Scale, ruler
from bayeslab.figures.canvas import Canvas
from bayeslab.figures.palette import INK, MUTED, ORANGE

GRIDS = {"5 rates": 5, "21 rates": 21, "101 rates": 101}


def _preset(successes: int, failures: int) -> Preset:
    return Preset(SEEDS, successes=successes, failures=failures, grid="21 rates")


@explorer(
    {
        "successes": Slider("How many {seen}", COUNTS, whole=True),
        "failures": Slider("How many {unseen}", COUNTS, whole=True),
        "grid": Choice("Possible rates", list(GRIDS)),
    },
    {
        "No seeds yet": _preset(0, 0),
        "2 of 2": _preset(2, 0),
        "2 of 3": _preset(2, 1),
        "20 of 30": _preset(20, 10),
    },
    height=262,
    narrow_height=262,
    kept=["grid"],
)
def possible_rates(canvas: Canvas, story: Story, successes: int, failures: int, grid: str) -> str:
    """A bar for each possible value of an unknown rate. Its height is the posterior probability of
    that rate. A dashed line marks the prior, which is the same for every rate.
    """
    size = GRIDS[grid]
    rates = [step / (size - 1) for step in range(size)]
    posteriors = _posteriors(size, successes, failures)
    prior, tallest = 1 / size, max(posteriors)
    results = f"{successes:,} of {successes + failures:,}"

    x = Scale(0, 1, canvas.left + 22, canvas.right - 22)
    # The bars of the first few results grow on one scale, and later ones are shrunk to fit.
    y = Scale(0, max(tallest, 3 * prior), 212, 72)
    width = min(0.8 * (x(rates[1]) - x(0)), 40)
    when = f"after {results}" if successes + failures else "before any results"
    canvas.heading(canvas.left, 16, f"Each rate, {when}")
    canvas.box(canvas.left, 35, 14, 12, ORANGE)
    canvas.text(canvas.left + 21, 41, "posterior", MUTED)
    canvas.line([(canvas.left + 104, 41), (canvas.left + 128, 41)], INK, dashed=True)
    canvas.text(canvas.left + 135, 41, f"prior: {words.number(prior, 2)}", MUTED)
    for rate, posterior in zip(rates, posteriors, strict=True):
        canvas.box(x(rate) - width / 2, y(posterior), width, y.start - y(posterior), ORANGE)
        if grid == "5 rates":
            # A label that the dashed line would cross goes above that line.
            top = y(prior if 0 < y(posterior) - y(prior) < 20 else posterior) - 10
            canvas.text(x(rate), top, f"{posterior:.2f}", align="centre")
    canvas.line([(x.start - width / 2, y(prior)), (x.end + width / 2, y(prior))], INK, dashed=True)
    ruler(canvas, x, y.start, PERCENT_TICKS)
    canvas.text(
        canvas.width / 2, 246, f"Share of {story.things} that {story.seen}", MUTED, align="centre"
    )

    if not successes + failures:
        return f"Before any results, each of the {grid} has probability {words.number(prior, 2)}."
    likeliest = [rate for rate, p in zip(rates, posteriors, strict=True) if p == tallest]
    return (
        f"After {results}, the tallest bar is at a rate of "
        f"{' or '.join(map(words.percent, likeliest))}, "
        f"and has a probability of {words.number(tallest, 2)}."
    )


def _posteriors(size: int, successes: int, failures: int) -> list[float]:
    """From equal priors. Whole numbers stand for the rates, so that no product underflows."""
    weights = [step**successes * (size - 1 - step) ** failures for step in range(size)]
    total = sum(weights)
    return [weight / total for weight in weights]
