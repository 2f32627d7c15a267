from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayeslab.explore import words
from bayeslab.explore.controls import COUNTS, Choice, Slider
from bayeslab.explore.explorer import explorer
from bayeslab.explore.stories import SEEDS, Preset, Story
from bayeslab.figures.axes import PERCENT_TICKS, Scale, ruler
from bayeslab.figures.canvas import Canvas, Point
from bayeslab.figures.palette import INK, MUTED, ORANGE, ORANGE_TINT

Column = NDArray[np.float64]  # an entry for each of RATES

# The steps are narrowest near 0 and 1, where a posterior can be sharpest. Each rate is the middle
# of its step, so that every logarithm is finite.
STEPS, DRAWN_POINTS = 1000, 64
EDGES = np.sin(np.linspace(0, np.pi / 2, STEPS + 1)) ** 2
RATES, WIDTHS = (EDGES[:-1] + EDGES[1:]) / 2, np.diff(EDGES)
# The logarithm of each rate's density.
FLAT = np.zeros(STEPS)
PRIORS = {
    "Probably near 20%": -(((RATES - 0.2) / 0.1) ** 2) / 2,
    "Probably near 50%": -(((RATES - 0.5) / 0.1) ** 2) / 2,
    "Probably near 80%": -(((RATES - 0.8) / 0.1) ** 2) / 2,
    "Never above 50%": np.where(RATES < 0.5, 0, -np.inf),
}

BENIGN = Story("benign cases", seen="test positive", unseen="test negative")


class Belief(NamedTuple):
    chances: Column

    @classmethod
    def from_logs(cls, log_densities: Column) -> "Belief":
        weights = np.exp(log_densities - log_densities.max()) * WIDTHS
        return cls(weights / weights.sum())

    @property
    def mean(self) -> float:
        return float(RATES @ self.chances)

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.interp([0.025, 0.975], np.append(0, self.chances.cumsum()), EDGES)
        return float(low), float(high)


def _preset(story: Story, successes: int, failures: int) -> Preset:
    return Preset(story, successes=successes, failures=failures, other_prior=next(iter(PRIORS)))


@explorer(
    {
        "successes": Slider("How many {seen}", COUNTS, whole=True),
        "failures": Slider("How many {unseen}", COUNTS, whole=True),
        "other_prior": Choice("The other prior", list(PRIORS)),
    },
    {
        "2 of 3": _preset(SEEDS, 2, 1),
        "10 of 15": _preset(SEEDS, 10, 5),
        "200 of 300": _preset(SEEDS, 200, 100),
        "7 of 174": _preset(BENIGN, 7, 167),
    },
    height=392,
    narrow_height=392,
    kept=["other_prior"],
)
def proportion(
    canvas: Canvas, story: Story, successes: int, failures: int, other_prior: str
) -> str:
    """Two priors for an unknown rate, one of them flat, and the two posteriors that the same
    results give. Under them, a bar shows each posterior's 95% credible interval, with a mark at its
    mean.
    """
    log_likelihoods = successes * np.log(RATES) + failures * np.log(1 - RATES)
    priors = [FLAT, PRIORS[other_prior]]
    flat, other = (Belief.from_logs(prior + log_likelihoods) for prior in priors)
    results = f"{successes:,} of {successes + failures:,}"

    x = Scale(0, 1, canvas.left + 12, canvas.right - 16)
    canvas.heading(canvas.left, 16, "Two priors")
    for left, name, colour in (
        (canvas.right - 136, "flat", ORANGE),
        (canvas.right - 66, "other", INK),
    ):
        canvas.line([(left, 16), (left + 20, 16)], colour, 2)
        canvas.text(left + 26, 16, name, colour)
    _draw_pair(canvas, x, 30, 84, *map(Belief.from_logs, priors))
    canvas.heading(canvas.left, 108, f"Their posteriors, after {results}")
    _draw_pair(canvas, x, 122, 226, flat, other)
    ruler(canvas, x, 226, PERCENT_TICKS)
    title = f"Share of all such {story.things} that {story.seen}"
    canvas.text(
        canvas.width / 2, 259, canvas.either(title, "The unknown rate"), MUTED, align="centre"
    )

    canvas.heading(canvas.left, 288, "95% credible intervals")
    for y, name, belief, colour in (310, "flat", flat, ORANGE), (354, "other", other, INK):
        low, high = belief.interval
        interval = f"{words.percent(low)} to {words.percent(high)}"
        canvas.text(canvas.left, y, f"From the {name} prior: {interval}", colour)
        canvas.line([(x.start, y + 19), (x.end, y + 19)], MUTED, 0.5)
        canvas.box(x(low), y + 16, x(high) - x(low), 6, colour)
        canvas.box(x(belief.mean) - 1, y + 12, 2, 14, colour)

    return (
        f"After {results}, the chance that the next one will {story.seen} is "
        f"{words.percent(flat.mean)} from the flat prior, and {words.percent(other.mean)} from "
        f"“{other_prior.lower()}”."
    )


def _draw_pair(
    canvas: Canvas, x: Scale, top: float, bottom: float, flat: Belief, other: Belief
) -> None:
    """Both on one scale, so that they have the same area."""
    densities = [belief.chances / WIDTHS for belief in (flat, other)]
    y = Scale(0, float(np.max(densities)), bottom, top)
    filled, outlined = (_outline(x, y, density) for density in densities)
    canvas.area([(x.start, bottom), *filled, (x.end, bottom)], ORANGE_TINT)
    canvas.line([(x.start, bottom), (x.end, bottom)], MUTED)
    canvas.line(filled, ORANGE, 2)
    canvas.line(outlined, INK, 1.5)


def _outline(x: Scale, y: Scale, density: Column) -> list[Point]:
    """A few points, all on the part of the curve that is visibly above the axis."""
    first, last = np.flatnonzero(density > density.max() / 1000)[[0, -1]]
    steps = np.linspace(max(first - 1, 0), min(last + 1, STEPS - 1), DRAWN_POINTS).astype(int)
    if last < STEPS - 1:  # a prior may cut the curve off sharply
        steps[-2] = last
    return list(zip(map(x, RATES[steps].tolist()), map(y, density[steps].tolist()), strict=True))
