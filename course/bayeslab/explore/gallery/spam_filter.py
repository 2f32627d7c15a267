import math
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from bayeslab import spam
from bayeslab.explore import words
from bayeslab.explore.controls import PRIOR, Slider, TextBox
from bayeslab.explore.explorer import explorer
from bayeslab.explore.stories import Preset, Story
from bayeslab.explore.updating import conclusion, logarithm, probability
from bayeslab.figures.axes import Scale, pin, ruler
from bayeslab.figures.canvas import LEFT, RIGHT, Canvas
from bayeslab.figures.palette import BLUE, INK, MUTED, ORANGE, RULE, WASH
from bayeslab.probability import to_odds

TEXTS = Story("messages", "spam", "legitimate")
MOST_ROWS = 6
TOP, BOTTOM = 52, 244
IN_SPAM, IN_LEGITIMATE, RATIO = 168, 268, 364


class Row(NamedTuple):
    name: str
    ratio: float
    counts: spam.Counts | None = None


def _preset(message: str) -> Preset:
    return Preset(TEXTS, message=message, prior=0.2, smoothing=1)


@explorer(
    {
        "message": TextBox("Type a message"),
        "prior": PRIOR,
        "smoothing": Slider("Smoothing, added to each count", [0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20]),
    },
    {
        "Prize": _preset("Urgent! Call now to claim your prize"),
        "Lunch": _preset("Sorry, call you later about lunch"),
        "Winner": _preset("Free lunch for the winner"),
    },
    height=322,
)
def spam_filter(canvas: Canvas, story: Story, message: str, prior: float, smoothing: float) -> str:
    """A row for each word of the message that the filter knows, with its counts and its likelihood
    ratio. Arrows add up the words' log-odds, from the prior to the verdict.
    """
    known = spam.known_words(message)
    rows = _rows([Row(word, spam.word_ratio(word, smoothing), spam.WORDS[word]) for word in known])
    odds = list(accumulate((row.ratio for row in rows), mul, initial=to_odds(prior)))
    places = [logarithm(value) for value in odds]
    reach = 4 * (max((abs(place) for place in places if math.isfinite(place)), default=0) // 4 + 1)
    # Infinity is drawn just beyond the last tick.
    scale = Scale(-1.25 * reach, 1.25 * reach, 396, RIGHT - 10)

    canvas.heading(LEFT, 16, "Word")
    for x, title, note in (
        (IN_SPAM, "Spam", f"of {spam.MESSAGES.spam:,}"),
        (IN_LEGITIMATE, "Legitimate", f"of {spam.MESSAGES.legitimate:,}"),
        (RATIO, "Ratio", "smoothed" if smoothing else "raw"),
    ):
        canvas.heading(x, 16, title, "right")
        canvas.text(x, 34, note, MUTED, size=11, align="right")
    canvas.heading(scale(0), 16, "Log-odds of spam", "centre")
    canvas.text(scale(0) - 8, 34, "← legitimate", BLUE, size=11, align="right")
    canvas.text(scale(0) + 8, 34, "spam →", ORANGE, size=11)
    canvas.line([(LEFT, TOP - 4), (RIGHT, TOP - 4)], INK)
    canvas.line([(scale(0), TOP - 4), (scale(0), BOTTOM)], RULE)
    ticks = (-math.inf, -reach, -reach / 2, 0, reach / 2, reach, math.inf)
    ruler(canvas, scale, BOTTOM, {tick: words.number(tick) for tick in ticks})
    canvas.text(LEFT, 288, "The filter knows these words:", MUTED, size=11)
    canvas.text(LEFT, 305, " ".join(sorted(spam.WORDS)), MUTED, size=11)

    pitch = (BOTTOM - TOP) / (max(len(rows), 4) + 2)
    y = TOP + pitch / 2
    canvas.text(LEFT, y, "Prior, P(spam)", MUTED)
    canvas.text(RATIO, y, words.percent(prior), MUTED, align="right")
    for row, start, end in zip(rows, places, places[1:], strict=False):
        y += pitch
        colour = ORANGE if row.ratio > 1 else BLUE if row.ratio < 1 else INK
        canvas.line([(LEFT, y - pitch / 2), (RATIO, y - pitch / 2)], WASH)
        canvas.text(LEFT, y, row.name)
        for x, count in zip((IN_SPAM, IN_LEGITIMATE), row.counts or (), strict=False):
            canvas.text(x, y, f"{count:,}", align="right")
        ratio = "undefined" if math.isnan(row.ratio) else f"× {words.number(row.ratio)}"
        canvas.text(RATIO, y, ratio, colour, align="right")
        if not math.isnan(end):
            canvas.line([(scale(start), y - pitch), (scale(start), y)], RULE)
            canvas.arrow(scale(start), scale(end), y, colour)
    last = BOTTOM - pitch / 2
    canvas.line([(LEFT, last - pitch / 2), (RATIO, last - pitch / 2)], RULE)
    canvas.heading(LEFT, last, "P(spam | these words)")
    canvas.heading(RATIO, last, words.percent(probability(odds[-1])), "right")
    if not math.isnan(places[-1]):
        canvas.line([(scale(places[-1]), y), (scale(places[-1]), last)], RULE)
        pin(canvas, (scale(places[-1]), last))
    pin(canvas, (scale(places[0]), TOP + pitch / 2), hollow=True)

    if not known:
        verdict = conclusion(story, "messages", odds[-1])
        return f"The filter knows none of these words, so the prior stands: {verdict}."
    group = f"messages with {'this word' if len(known) == 1 else f'these {len(known)} words'}"
    return f"By the filter’s reckoning, {conclusion(story, group, odds[-1])}."


def _rows(found: list[Row]) -> list[Row]:
    """The words in order. If there are too many, the weakest share the last row."""
    if len(found) <= MOST_ROWS:
        return found
    weakest = sorted(found, key=lambda row: -abs(logarithm(row.ratio)))[MOST_ROWS - 1 :]
    rest = Row(f"{len(weakest)} other words", math.prod(row.ratio for row in weakest))
    return [*(row for row in found if row not in weakest), rest]
