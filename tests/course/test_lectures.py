"""Each lecture has the parts of a class, and its figures are right."""

import re
from itertools import pairwise
from statistics import NormalDist

import nbformat
import pytest
from scipy.stats import beta

from bayeslab import bayes, explore, update
from bayeslab.concepts.bank import read_questions
from bayeslab.explore.gallery.threshold import cheapest
from tests.support.notebooks import ROOT

PATHS = sorted(ROOT.glob("lectures/*.ipynb"))
each_lecture = pytest.mark.parametrize("number", range(1, 7))


def cells(number):
    return nbformat.read(PATHS[number - 1], 4).cells


def polls(number):
    """Each poll's slide, the slide after it and the notes after that."""
    texts = [cell.source for cell in cells(number)]
    return [texts[n : n + 3] for n, text in enumerate(texts) if re.match(r"## Poll \d\n", text)]


def after(prior, ratio):
    return prior * ratio / (prior * ratio + 1 - prior)


def percents(*shares, places=0):
    return [f"{share:.{places}%}" for share in shares]


def test_there_is_one_for_each_chapter():
    assert [path.name for path in PATHS] == sorted(p.name for p in ROOT.glob("course/*.ipynb"))


@each_lecture
def test_the_notes_share_out_fifty_minutes_among_the_parts_of_a_class(number):
    text = "\n".join(cell.source for cell in cells(number))
    spans = [tuple(map(int, each)) for each in re.findall(r"\*\*(\d+)–(\d+) min", text)]
    assert (spans[0][0], spans[-1][1]) == (0, 50)
    assert all(one[1] == other[0] for one, other in pairwise(spans))
    assert text.lower().count("listen") >= len(spans) - 1
    assert re.search(r"(?s)## Guess.*## Predict.*explore\..*## In groups.*## Before you go", text)
    for cell in cells(number):
        assert cell.source.startswith("> ") == (cell.metadata.slideshow.slide_type == "notes")


@each_lecture
def test_each_poll_is_new_and_its_next_step_names_every_mistake(number):
    assert len(polls(number)) in (2, 3)
    for poll, answer, notes in polls(number):
        options = re.findall(r"- \*\*(\w)\*\*&ensp;(.+)", poll)
        rows = re.findall(r"\| ([A-D]) \| (.+) \| (.+) \|", answer.replace("**", ""))
        assert [row[:2] for row in rows] == options
        [right] = [letter for letter, _, shows in rows if shows.startswith("Right")]
        assert f"The answer is {right}." in notes
        assert len({shows for *_, shows in rows}) == len(rows)
        assert not any(question.text[:30] in poll for question in read_questions(number))


@pytest.mark.parametrize(
    ("number", "poll", "options"),
    [
        (1, 1, percents(30 / 200, 50 / 200, 30 / 50, 30 / 40)),
        (1, 2, percents(0.2 * 0.3, bayes(0.3, 0.2, 0.75), 0.2, 0.3)),
        (1, 3, percents(0.2 * 0.9, 0.18 + 0.8 * 0.4, 0.18 + 0.4, (0.9 + 0.4) / 2)),
        (2, 2, [f"{after(0.25, 1.5):.0%}", f"{0.25 * 1.5:.1%}", *percents(1.5 / 3, 1.5 / 2.5)]),
        (3, 1, [f"{n:,.0f}" for n in (4900 * 0.04, 5000 * 0.04, 4900 * 0.1, 4900 * 0.96)]),
        (4, 1, [f"{after(0.1, 3) ** 3:.1%}", *percents(*(after(0.1, r) for r in (3, 9, 27)))]),
        (4, 3, [f"{n:g}" for n in (4 / 1, 4 / 10 * 20, 4 / 8 * 18)] + ["Infinite"]),
        (5, 1, [f"1/{NormalDist(50, 5).pdf(50) / NormalDist(50, 10).pdf(50):g}", "1", "2"]),
        (6, 3, percents(0.6 / 4, after(0.6, 1 / 4), 0.6, after(0.6, 4))),
    ],
)
def test_each_option_is_what_its_method_gives(number, poll, options):
    assert re.findall("&ensp;(.+)", polls(number)[poll - 1][0]) == options


ANSWERS = {
    1: [
        *percents(bayes(0.9, 0.005, 0.04), bayes(1, 0.6, 1 / 4)),
        *percents(bayes(0.9, 0.0025, 0.04), bayes(0.9, 0.005, 0.08), places=1),
        f"{next(n for n in range(4, 99) if bayes(1, 0.6, 1 / n) >= 0.95)} options",
    ],
    2: [
        *percents(*(after(0.04, ratio) for ratio in (12, 24, 96))),
        *percents(bayes(0.4, 0.04, 0.95), 0.9 / 81, places=1),
        f"{next(ratio for ratio in range(99) if after(0.1, ratio) > 0.8999)}",
    ],
    3: [
        f"{1 / bayes(0.9, 1 / 500, 0.05):.0f} warnings",
        f"{(40 * 0.9 + 19_960 * 0.05) * 3 / 60:.0f} hours",
        f"{cheapest(3, 0.005, 2000):.1f}",
        *(f"£{9900 * f * 4 + 100 * (1 - h) * 200:,.0f}" for h, f in ((0.95, 0.1), (0.7, 0.01))),
        f"£{9900 * 0.09 * 4 / 25:.0f}",
    ],
    4: percents(
        after(0.02, 7 * 14),
        after(0.02, 7 * 14 / 4),
        after(0.0001, 9**5),
        update([0.5, 0.3, 0.2], [0.2, 0.2, 1])[2],
    ),
    5: percents(bayes(160 / 200, 0.01, 15 / 300), 1 - 24 / 400),
    6: [
        *percents(sum(r**3 for r in (1, 2, 3)) / 4 / sum(r**2 for r in (1, 2, 3))),
        *percents(beta(5, 1).mean(), beta(91, 11).mean(), beta(5, 1).ppf(0.025)),
        *percents(after(0.03, 20), after(0.1, 20)),
        f"{after(0.25, 1 / 20):.1%}",
    ],
}


@each_lecture
def test_the_answers_in_bold_are_right(number):
    text = "\n".join(cell.source for cell in cells(number))
    assert [answer for answer in ANSWERS[number] if f"**{answer}**" not in text] == []


def test_the_fifth_lectures_table_is_what_its_explorer_shows():
    table = next(cell.source for cell in cells(5) if "Weight kept" in cell.source)
    rows = re.findall(r"\| ([\d.]+) \| (\d+) \|", table.replace("**", ""))
    for weight, row in zip((1, 0.1), rows, strict=True):
        setting = explore.calibration.presets["All 30"].but(weight=weight)
        canvas, _ = explore.calibration.picture(setting)
        assert tuple(mark.text for mark in canvas.marks[-2:]) == row
