"""Calling an explorer, and working its widgets."""

import base64
import math
import os
import subprocess
import sys
from fractions import Fraction

import pytest

from bayeslab import explore
from bayeslab.explore.panel import Panel
from bayeslab.figures import live
from tests.support.chapters import WIDGET
from tests.support.explorers import each_explorer, send, words_at


@pytest.fixture
def outputs(monkeypatch):
    shown = []
    monkeypatch.setattr(live, "display", lambda bundle, **_: shown.append(bundle))
    return shown


def panel(explorer):
    return Panel(explorer, next(iter(explorer.presets.values())))


@each_explorer
def test_it_leaves_a_still_picture_and_its_sentence_before_the_widget(explorer, outputs):
    explorer()
    still, widget = outputs
    assert '<img src="data:image/svg+xml' in still["text/html"]
    assert words_at(explorer)[0] in still["text/html"]
    assert WIDGET in widget


@each_explorer
def test_a_stored_chapter_gets_a_small_png_and_no_widget(explorer, outputs, monkeypatch):
    monkeypatch.setenv("BAYESLAB_STORING", "1")
    explorer()
    picture, caption = outputs
    assert len(base64.b64decode(picture["image/png"])) < 30_000
    assert len(picture["text/plain"].split()) > 15
    assert words_at(explorer)[0] in caption["text/html"]


@each_explorer
def test_a_preset_is_lit_only_while_the_controls_match_it(explorer):
    form = panel(explorer)
    slider = next(name for name, control in form.controls.items() if hasattr(control, "readout"))
    for name, preset in explorer.presets.items():
        reply = send(form, name)
        assert (reply["lit"], reply["sentence"]) == (name, words_at(explorer, name)[0])
        assert reply["fields"].keys() == preset.values.keys()
        home = reply["fields"][slider]["position"]
        assert send(form, name, **{slider: home + 1 if home < 3 else home - 1})["lit"] is None
        assert send(form, name, **{slider: home})["lit"] == name


@pytest.mark.parametrize(
    ("name", "control", "typed", "value"),
    [
        *(
            ("icon_array", "prior", typed, 0.025)
            for typed in ("2.5%", "2.5", "0.025", " 2,5 % ", "1 in 40", "1/40", "1 : 39", "1 to 39")
        ),
        ("icon_array", "prior", "1", 0.01),
        ("odds_update", "prior", "1 : 3", 0.25),
        ("odds_update", "prior", "3", 0.75),
        ("odds_update", "prior", "1 in 3", 1 / 3),
        ("odds_update", "prior", "1 : 7 (20%)", 0.125),
        ("odds_update", "ratio", "inf", math.inf),
        ("threshold", "threshold", "−1.25", -1.25),
        ("threshold", "miss_cost", "£1,234", 1234),
        ("population", "size", "1,234", 1234),
        ("bayes_table", "weight_1", "97", 97),
    ],
)
def test_a_typed_value_is_used_exactly(name, control, typed, value):
    explorer = getattr(explore, name)
    reply = send(panel(explorer), **{control: typed})
    assert reply["sentence"] == words_at(explorer, **{control: value})[0]
    assert reply["fields"][control]["text"] == explorer.controls[control].readout(value)


@each_explorer
def test_every_slider_takes_its_own_readouts_and_explains_bad_text(explorer):
    form = panel(explorer)
    for name in send(form)["fields"]:
        control = form.controls[name]
        if not hasattr(control, "readout"):
            continue
        assert [control.read(control.readout(stop)) for stop in control.stops] == [*control.stops]
        before = send(form, **{name: 1})["sentence"]
        for typed in "", "<b>", "-9", "1e99", "nan", "0 : 0":
            reply = send(form, **{name: typed})
            assert reply["sentence"] == before
            still = f"It is still {control.readout(control.stops[1])}."
            assert reply["fields"][name]["problem"].endswith(still)


@each_explorer
def test_a_slider_for_the_prior_reaches_rare_events_and_both_certainties(explorer):
    for name in {"prior", "prevalence", "likelihood_1"} & explorer.controls.keys():
        assert {0, 1 / 10_000, 1} <= set(explorer.controls[name].stops)


def test_a_preset_can_be_named_loosely_and_changed(outputs):
    explore.frequency_tree("DIAGNOSTIC-test", prior=Fraction(1, 40), hit_rate=0.8)
    assert "and about 200 of those are ill" in outputs[0]["text/html"]


@pytest.mark.parametrize(
    ("call", "error", "advice"),
    [
        (lambda: explore.icon_aray, AttributeError, "Try: .*icon_array"),
        (lambda: explore.icon_array("fraud"), ValueError, "one of .*Diagnostic test"),
        (lambda: explore.icon_array(prevalence=0.1), TypeError, "Try: prior, hit_rate"),
        (lambda: explore.icon_array(prior=5), ValueError, "prior must be 0, 1 or a number from"),
        (lambda: explore.icon_array(prior="1%"), ValueError, "a number from"),
        (lambda: explore.icon_array(prior=float("nan")), ValueError, "a number from"),
        (lambda: explore.population(size=12.5), ValueError, "size must be a whole number"),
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


def test_widgets_need_no_plotting_library_and_nothing_that_came_with_ipywidgets_8():
    script = """
import sys, ipywidgets
from bayeslab import concepts, explore, guess, practice, tumours
tumours.load()
sys.modules.update(matplotlib=None, PIL=None, sklearn=None)
del ipywidgets.Widget._repr_mimebundle_, ipywidgets.DOMWidget.focus
for name in dir(explore): getattr(explore, name)()
guess.ask("bank alert"); practice.frequency_trees(); concepts.ask(1)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).count(b"model_id") == 3 + len(
        dir(explore)
    )


def test_choosing_a_count_leaves_the_prior_that_was_given_in_code():
    start = explore.proportion.presets["2 of 3"].but(other_prior="Never above 50%")
    reply = send(Panel(explore.proportion, start), "200 of 300")
    assert reply["fields"]["other_prior"]["text"] == "Never above 50%"
    assert reply["lit"] == "200 of 300"
