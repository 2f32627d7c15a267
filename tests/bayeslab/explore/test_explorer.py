"""Calling an explorer, and working its widgets."""

import base64
import os
import subprocess
import sys
from fractions import Fraction

import pytest

from bayeslab import explore
from bayeslab.explore.panel import Panel
from bayeslab.figures import live
from tests.support.chapters import WIDGET
from tests.support.explorers import each_explorer, words_at


@pytest.fixture
def outputs(monkeypatch):
    shown = []
    monkeypatch.setattr(live, "display", lambda bundle, **_: shown.append(bundle))
    return shown


@each_explorer
def test_it_leaves_a_small_picture_a_text_alternative_and_its_sentence(explorer, outputs):
    explorer()
    picture, caption, widget = outputs
    assert len(base64.b64decode(picture["image/png"])) < 30_000
    assert len(picture["text/plain"].split()) > 15
    assert words_at(explorer)[0] in caption["text/html"]
    assert WIDGET in widget


@each_explorer
def test_each_preset_restores_its_settings_in_one_frame(explorer):
    panel = Panel(explorer, *next(iter(explorer.presets.items())))
    frames = []
    panel.image.observe(frames.append, "value")
    for name, preset in reversed(explorer.presets.items()):
        slider = next(w for w in panel.controls.values() if hasattr(w, "readout"))
        slider.index = 2
        frames.clear()
        panel.buttons[name].click()
        visible = {key: w.value for key, w in panel.controls.items() if w.layout.display != "none"}
        assert visible == preset.values
        assert len(frames) == 1
        assert panel.sentence.value == words_at(explorer, name)[0]


@each_explorer
def test_a_slider_for_the_prior_reaches_rare_events_and_both_certainties(explorer):
    for name in {"prior", "prevalence", "likelihood_1"} & explorer.controls.keys():
        assert {0, 1 / 10_000, 1} <= set(explorer.controls[name].stops)


def test_a_preset_can_be_named_loosely_and_changed(outputs):
    explore.frequency_tree("DIAGNOSTIC-test", prior=Fraction(1, 40), hit_rate=0.8)
    assert "and about 200 of those are ill" in outputs[1]["text/html"]


@pytest.mark.parametrize(
    ("call", "error", "advice"),
    [
        (lambda: explore.icon_aray, AttributeError, "Try: .*icon_array"),
        (lambda: explore.icon_array("fraud"), ValueError, "one of .*Diagnostic test"),
        (lambda: explore.icon_array(prevalence=0.1), TypeError, "Try: prior, hit_rate"),
        (lambda: explore.icon_array(prior=5), ValueError, "prior must be 0, 1 or a number from"),
        (lambda: explore.icon_array(prior="1%"), ValueError, "a number from"),
        (lambda: explore.icon_array(prior=float("nan")), ValueError, "a number from"),
        (lambda: explore.population(size=1234), ValueError, "size must be one of"),
        (lambda: explore.spam_filter(message=3), ValueError, "text in quotes"),
    ],
)
def test_a_mistaken_call_says_what_would_work(call, error, advice):
    with pytest.raises(error, match=advice):
        call()


def test_under_a_grader_nothing_is_drawn_and_matplotlib_is_not_loaded():
    script = (
        "import sys; from bayeslab import explore\n"
        "for name in dir(explore): getattr(explore, name)()\n"
        "print({'matplotlib', 'sklearn'} & sys.modules.keys())"
    )
    environment = os.environ | {"NBGRADER_EXECUTION": "autograde"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"set()\n"
