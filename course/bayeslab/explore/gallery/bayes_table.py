from collections.abc import Sequence

from bayeslab.explore import words
from bayeslab.explore.controls import PROBABILITIES, Control, Slider
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import share
from bayeslab.explore.stories import Preset, Story
from bayeslab.figures.canvas import LEFT, RIGHT, Canvas
from bayeslab.figures.palette import BLUE, INK, MUTED, ORANGE, RULE, WASH

MOST_HYPOTHESES = 5
WEIGHTS = [*range(10), *range(10, 101, 5)]
COLUMNS, BAR = (140, 286, 432, 578), 126
TOP, BOTTOM = 52, 242


def _controls() -> dict[str, Control]:
    controls: dict[str, Control] = {}
    for index in range(MOST_HYPOTHESES):
        name = f"{{rivals[{index}]}}"
        controls[f"weight_{index + 1}"] = Slider(f"{name}: prior weight", WEIGHTS, per_row=2)
        controls[f"likelihood_{index + 1}"] = Slider(
            f"{name}: likelihood", PROBABILITIES, words.rate, per_row=2
        )
    return controls


def _preset(things: str, sign: str, seen: str, rows: dict[str, tuple[float, float]]) -> Preset:
    values = {}
    for row, (weight, likelihood) in enumerate(rows.values(), start=1):
        values |= {f"weight_{row}": weight, f"likelihood_{row}": likelihood}
    return Preset(Story(things, sign=sign, seen=seen, rivals=tuple(rows)), **values)


@explorer(
    _controls(),
    {
        "Three machines": _preset(
            "parts",
            "faulty",
            "are faulty",
            {"Machine A": (50, 0.01), "Machine B": (30, 0.02), "Machine C": (20, 0.06)},
        ),
        "Monty Hall": _preset(
            "games",
            "host opens door 3",
            "see door 3 opened",
            {"Door 1": (1, 0.5), "Door 2": (1, 1), "Door 3": (1, 0)},
        ),
        "Five urns": _preset(
            "draws",
            "red",
            "are red",
            {f"Urn {name}": (1, index / 4) for index, name in enumerate("ABCDE")},
        ),
    },
    height=278,
)
def bayes_table(canvas: Canvas, story: Story, **values: float) -> str:
    """A Bayes table, with a row for each hypothesis and a bar in every cell. Prior times likelihood
    gives the joint probability, and dividing each joint by their total gives the posterior.
    """
    rows = range(1, len(story.rivals) + 1)
    weights = [values[f"weight_{row}"] for row in rows]
    likelihoods = [values[f"likelihood_{row}"] for row in rows]
    priors = _shares(weights)
    joints = [(prior or 0) * chance for prior, chance in zip(priors, likelihoods, strict=True)]
    posteriors = _shares(joints)
    evidence = sum(joints)

    titles = ("Prior", "× Likelihood", "= Joint", "Posterior")
    notes = ("weight ÷ total", story.sign, "both together", "joint ÷ total")
    canvas.heading(LEFT, 16, "Hypothesis")
    for x, title, note in zip(COLUMNS, titles, notes, strict=True):
        canvas.heading(x, 16, title)
        canvas.text(x, 35, note, MUTED, size=11)
    for y in TOP - 3, BOTTOM + 3:
        canvas.line([(LEFT, y), (RIGHT, y)], INK)
    pitch = (BOTTOM - TOP) / len(rows)
    for row, cells in enumerate(zip(priors, likelihoods, joints, posteriors, strict=True)):
        y = TOP + pitch * (row + 0.5)
        canvas.text(LEFT, y, story.rivals[row], size=13)
        for x, cell, colour in zip(COLUMNS, cells, (BLUE, MUTED, MUTED, ORANGE), strict=True):
            ink = INK if colour == MUTED else colour
            canvas.text(x, y - 6, words.percent(cell), ink, size=13, bold=colour == ORANGE)
            canvas.box(x, y + 5, BAR, 8, WASH)
            canvas.box(x, y + 5, BAR * (cell or 0), 8, colour)
        if row:
            canvas.line([(LEFT, y - pitch / 2), (COLUMNS[0] - 24, y - pitch / 2)], RULE, 0.5)
    canvas.text(LEFT, 262, "Total", MUTED)
    canvas.text(COLUMNS[0], 262, "100%" if any(weights) else "", MUTED)
    canvas.text(COLUMNS[2], 262, words.equals("P(E)", min(evidence, 1)), bold=True)
    canvas.text(COLUMNS[3], 262, "100%" if evidence else "", MUTED)

    if not any(weights):
        return "With every weight at 0 there is no prior, and the posteriors are undefined."
    if not evidence:
        return (
            f"No {story.things} {story.seen}: that is impossible, so the posteriors are undefined."
        )
    # A multiple of the weights' total keeps the counts whole.
    total = sum(weights) * 10
    while total < 100 or total * evidence < 10:
        total *= 10
    counts = [total * joint for joint in joints]
    parts = (f"{words.amount(n)} for {name}" for n, name in zip(counts, story.rivals, strict=True))
    seen = words.counted(sum(counts), story.seen)
    return f"Of {total:,.0f} {story.things}, {seen}: {', '.join(parts)}."


def _shares(parts: Sequence[float]) -> list[float | None]:
    return [share(part, sum(parts) - part) for part in parts]
