from bayeslab.explore import words
from bayeslab.explore.controls import TEST_SLIDERS
from bayeslab.explore.explorer import explorer
from bayeslab.explore.outcomes import Outcomes
from bayeslab.explore.stories import FIRST_EXAMPLES, Story
from bayeslab.figures.canvas import Canvas, Point
from bayeslab.figures.palette import (
    BLUE,
    BLUE_TINT,
    INK,
    MUTED,
    ORANGE,
    ORANGE_TINT,
    PAPER,
    RULE,
    WASH,
)

ROOT, WITH_H, WITHOUT_H, POSITIVES = (360, 32), (184, 114), (536, 114), (360, 280)
MISSES, HITS, FALSE_ALARMS, REJECTIONS = ((x, 200) for x in (96, 272, 448, 624))
HALF_WIDTH, HALF_HEIGHT = 80, 22


@explorer(TEST_SLIDERS, FIRST_EXAMPLES, height=314)
def frequency_tree(
    canvas: Canvas, story: Story, prior: float, hit_rate: float, false_alarm_rate: float
) -> str:
    """A tree of counts. A population splits by whether the hypothesis is true, and then by whether
    the evidence is seen. The two branches that show the evidence join again at the bottom.
    """
    outcomes = Outcomes.of(story, prior, hit_rate, false_alarm_rate)
    misses, hits, false_alarms, rejections = outcomes.counts
    positives = hits + false_alarms

    _branch(canvas, ROOT, WITH_H, words.percent(prior))
    _branch(canvas, ROOT, WITHOUT_H, words.percent(1 - prior))
    _branch(canvas, WITH_H, MISSES, words.percent(1 - hit_rate))
    _branch(canvas, WITH_H, HITS, words.percent(hit_rate))
    _branch(canvas, WITHOUT_H, FALSE_ALARMS, words.percent(false_alarm_rate))
    _branch(canvas, WITHOUT_H, REJECTIONS, words.percent(1 - false_alarm_rate))
    _branch(canvas, HITS, POSITIVES, colour=ORANGE)
    _branch(canvas, FALSE_ALARMS, POSITIVES, colour=BLUE)

    _node(canvas, ROOT, outcomes.total, story.things, WASH)
    for centre, count, verb, fill, ink in [
        (WITH_H, hits + misses, f"are {story.h}", PAPER, ORANGE),
        (WITHOUT_H, false_alarms + rejections, f"are {story.not_h}", PAPER, BLUE),
        (MISSES, misses, story.unseen, ORANGE_TINT, INK),
        (HITS, hits, story.seen, ORANGE, PAPER),
        (FALSE_ALARMS, false_alarms, story.seen, BLUE, PAPER),
        (REJECTIONS, rejections, story.unseen, BLUE_TINT, INK),
        (POSITIVES, positives, story.seen, INK, PAPER),
    ]:
        _node(canvas, centre, count, words.agreeing(str(count), verb), fill, ink)

    x, y = POSITIVES[0] + HALF_WIDTH + 16, POSITIVES[1]
    canvas.heading(x, y - 8, words.equals(story.posterior, outcomes.posterior))
    about = "about " if outcomes.rounded else ""
    canvas.text(x, y + 10, f"{about}{hits:,} out of {positives:,}", MUTED)
    return outcomes.sentence()


def _branch(canvas: Canvas, start: Point, end: Point, label: str = "", colour: str = RULE) -> None:
    side = 1 if end[0] > start[0] else -1
    top, bottom = start[1] + HALF_HEIGHT, end[1] - HALF_HEIGHT
    canvas.line([(start[0] + 20 * side, top), (end[0] - 20 * side, bottom)], colour, 1.5)
    x = start[0] + 0.5 * (end[0] - start[0]) + side * (10 + abs(end[0] - start[0]) / 12)
    canvas.text(x, (top + bottom) / 2 - 3, label, MUTED, align="left" if side > 0 else "right")


def _node(canvas: Canvas, centre: Point, count: int, label: str, fill: str, ink: str = INK) -> None:
    x, y = centre
    left, top, width, height = x - HALF_WIDTH, y - HALF_HEIGHT, 2 * HALF_WIDTH, 2 * HALF_HEIGHT
    if fill == PAPER:
        canvas.box(left, top, width, height, ink)
        canvas.box(left + 1, top + 1, width - 2, height - 2, PAPER)
    else:
        canvas.box(left, top, width, height, fill)
    canvas.text(x, y - 8, f"{count:,}", ink, size=14, bold=True, align="centre")
    canvas.text(x, y + 10, label, ink, align="centre")
