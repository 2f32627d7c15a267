import re
from xml.etree import ElementTree

import numpy as np
import pytest

from bayeslab.figures.canvas import Canvas, Dots
from bayeslab.figures.svg import to_svg
from tests.support.explorers import each_explorer, labels, settings


def dots_drawn(path):
    pitch = sum(map(float, path.get("stroke-dasharray").split()))
    strokes = np.array(re.findall(r"M(.+?),(.+?)h([\d.]+)", path.get("d")), dtype=float)
    return np.array([(x + at, y) for x, y, length in strokes for at in np.arange(0, length, pitch)])


@each_explorer
def test_a_frame_is_small_and_holds_every_label_and_every_dot(explorer):
    for index, setting in enumerate(settings(explorer, 6)):
        canvas, _ = explorer.picture(setting, (720, 300)[index % 2])
        svg = to_svg(canvas, "")
        assert len(svg) < 40_000
        root = ElementTree.fromstring(svg)
        assert [text.text for text in root.findall("{*}text")] == [x.text for x in labels(canvas)]
        dots = [mark for mark in canvas.marks if isinstance(mark, Dots)]
        for mark, path in zip(dots, root.findall("{*}path[@stroke-linecap]"), strict=True):
            assert dots_drawn(path) == pytest.approx(np.array(mark.centres), abs=0.1)


def test_text_stays_text():
    canvas = Canvas(20)
    canvas.text(0, 0, "<b>&")
    root = ElementTree.fromstring(to_svg(canvas, '"<'))
    assert (root.find("{*}text").text, root.get("aria-label")) == ("<b>&", '"<')
