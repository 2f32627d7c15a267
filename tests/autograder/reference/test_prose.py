"""The numbers in the problem sets' text are right, and none is given away elsewhere."""

import json
import re
from numbers import Real

import numpy as np
import pytest

from bayeslab import bayes, explore, tumours
from bayeslab.rounding import is_rounded
from tests.support.explorers import words_at
from tests.support.problem_sets import (
    AS_SET,
    CHOICES,
    EXERCISES,
    NUMERIC,
    OWN,
    ROOT,
    SETS,
    cell_text,
    question,
    right_values,
    run,
    whole_score,
)

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?%?"


def intrusion():
    p, h, f = map(question("ps1/ids").givens.get, "phf")
    posterior, alerts = bayes(h, p, f), p * h + (1 - p) * f
    return {
        "prompt": "",
        "answer": f"1 {1 / posterior:.0f} {1 / posterior - 1:.0f} {f:.0%} {(1 - p) / p:,.0f} "
        f"{h:.0%} 1,000 {1000 * alerts:.0f} 1,000,000 {round(1e6 * alerts, -3):,.0f} "
        f"{(1 - p) / (p * h):,.0f}",
    }


def court(ratio=10_000, people=200_000, narrowed=100):
    others = people - 1
    guilt = 1 / (1 + others / ratio)
    return {
        "prompt": f"1 {ratio:,} {people:,}",
        "answer": f"1 {ratio:,} {people:,} {others / ratio:.0f} {guilt:.1%} {narrowed} "
        f"{ratio / (narrowed - 1):.0f}",
    }


def upgrade(n=20_000, p=0.005, h=0.8, f=0.1, h_a=0.95, f_b=0.02):
    ill, well = n * p, n * (1 - p)
    counts = [ill, well, ill * h, well * f, ill * h_a, well * f_b, well / ill]
    saved = [ill * (h_a - h), well * (f - f_b), well * (f - f_b) / (ill * (h_a - h))]
    return {
        "prompt": f"{n:,} {p:.1%} {h:.0%} {f:.0%} {h_a:.0%} {f_b:.0%}",
        "answer": " ".join(f"{count:,.0f}" for count in counts + saved)
        + f" {bayes(h, p, f):.1%} {bayes(h_a, p, f):.1%} {bayes(h, p, f_b):.1%}",
    }


def scanners(p=0.001, h=0.9, f=0.03):
    naive = f"{bayes(h**3, p, f**3):.0%}"
    return {
        "prompt": f"{1 / p:,.0f} {h:.0%} {f:.0%} {naive}",
        "answer": f"{h / f:.0f} 1 {1 / p - 1:.0f} {(h / f) ** 3:,.0f} {naive} {f**3 * 1e6:.0f} "
        f"1,000,000 {bayes(h, p, f):.1%}",
    }


def brochure(clinic=0.4, p=0.01, h=0.96, f=0.04, n=10_000):
    claim = f"30 {bayes(h, clinic, f):.0%} 99.9%"
    counts = [n, n * p * h, n * p, n * (1 - p) * f, n * (1 - p)]
    return {
        "prompt": f"{claim} {clinic:.0%} {h:.0%} {f:.0%} {p:.0%}",
        "answer": f"{claim} {bayes(h, p, f):.0%} 0 1 " + " ".join(f"{c:,.0f}" for c in counts),
    }


def flood(cars=1500, damaged=120, ratio=10, refuse_above=0.25):
    p, odds = damaged / cars, refuse_above / (1 - refuse_above)
    posteriors = [bayes(1, prior, 1 / ratio) for prior in (0.04, p, 0.15)]
    assert min(posteriors) > refuse_above
    shared = f"{cars:,} {damaged} 4 {ratio} {refuse_above:.0%}"
    return {
        "prompt": f"{shared} 40,000 400 0",
        "answer": f"{shared} {400 / 40_000:.0%} {p:.0%} {100 * p:.0f} {100 - 100 * p:.0f} "
        f"{100 * p * ratio:.0f} 4% 15% 1 {1 / odds:.0f} {odds / (odds + ratio):.1%} "
        + " ".join(f"{posterior:.0%}" for posterior in posteriors),
    }


@pytest.mark.parametrize(
    ("name", "grade_id", "figures"),
    [
        ("ps1", "ids_explain", intrusion),
        ("ps2", "court_explain", court),
        ("ps3", "upgrade_explain", upgrade),
        ("ps4", "scanners_explain", scanners),
        ("ps5", "brochure_explain", brochure),
        ("ps6", "flood_explain", flood),
    ],
)
def test_every_number_in_a_written_question_and_its_model_answer(name, grade_id, figures):
    prompt = cell_text(name, f"{grade_id}_prompt").replace("100 to 200 words (5 points)", "")
    answer, rubric = cell_text(name, grade_id).split("**Rubric**")
    assert set(re.findall(NUMBER, prompt)) == set(figures()["prompt"].split())
    assert set(re.findall(NUMBER, answer)) == set(figures()["answer"].split())
    assert 100 <= len(answer.split()) <= 200
    # Feedback shows the rubric, so it holds no figure but its points.
    assert re.findall(NUMBER, rubric) == ["1"] * 5


@pytest.mark.parametrize("key", EXERCISES)
def test_a_prompt_states_the_points_and_names_that_are_graded(key):
    name, grade_id = key.split("/")
    prompt = cell_text(name, f"{grade_id}_prompt")
    asked = question(key) if key in OWN else AS_SET[key].question
    if hasattr(asked, "name"):
        assert f"`{EXERCISES[key].question.name}`" in prompt
        assert f"({EXERCISES[key].points} points)" in prompt
        return
    names = asked.letters if key in CHOICES else [part.name for part in asked.parts]
    graded = [(n, f"{s.possible:g}") for n, s in zip(names, whole_score(key).steps, strict=True)]
    assert re.findall(r"`(\w+)` \((\d) point", prompt) == graded
    # The givens stand in the set-up cell alone, so that they are changed in one place.
    assert key in CHOICES or not re.search(r"\d[.,]\d|\d%", prompt)


@pytest.mark.parametrize("name", SETS)
def test_functions_come_last_so_that_no_later_answer_can_carry_a_hidden_input_out(name):
    is_function = [key not in NUMERIC + CHOICES for key in EXERCISES if key.startswith(name)]
    assert is_function == sorted(is_function)


def test_the_tumour_figures_are_the_published_data():
    givens, cases = run("ps5/texture"), tumours.load()
    for kind, members in [("malignant", cases.malignant), ("benign", ~cases.malignant)]:
        training, held_out = givens[f"training_{kind}"], givens[f"held_out_{kind}"]
        assert np.isin(training + held_out, cases["mean texture"][members]).all()
        assert not set(training) & set(held_out)
        perimeters = cases["mean perimeter"][members]
        assert (givens[f"{kind}_mean"], givens[f"{kind}_deviation"]) == (
            perimeters.mean().round(1),
            perimeters.std().round(1),
        )


def what_students_read():
    for path in (ROOT / "course").glob("*.ipynb"):
        for cell in json.loads(path.read_bytes())["cells"]:
            printed = (
                line for output in cell.get("outputs", ()) for line in output.get("text", ())
            )
            yield path.name, " ".join([*cell["source"], *printed])
    for path in (ROOT / "course" / "bayeslab").rglob("*.py"):
        yield path.name, path.read_text(encoding="utf-8")
    for name in SETS:
        for cell in json.loads((ROOT / f"release/{name}/{name}.ipynb").read_bytes())["cells"]:
            yield cell["id"], re.sub(r"[\w+/]{100,}", "", "".join(cell["source"]))  # less base64
    for name in dir(explore):
        for preset in getattr(explore, name).presets:
            sentence, labels = words_at(getattr(explore, name), preset)
            yield f"{name}: {preset}", " ".join([sentence, *labels])


def test_no_preset_has_the_givens_of_an_exercise():
    presets = [
        {float(value) for value in preset.values.values() if isinstance(value, Real)}
        for name in dir(explore)
        for preset in getattr(explore, name).presets.values()
    ]
    assert {0.01, 0.99, 0.05} in presets
    for key in NUMERIC:
        rates = {v for name, v in question(key).givens.items() if name in ("p", "h", "f", "ratio")}
        assert len(rates) < 2 or not any(rates <= preset for preset in presets)


def test_no_chapter_preset_prompt_or_line_of_bayeslab_gives_away_a_graded_number():
    graded = {
        name: abs(value)
        for key in set(NUMERIC) - set(OWN)
        for name, value in right_values(key).items()
        if value not in question(key).givens.values()  # to be found in the question's words
    }
    given_away = [
        (where, written, name)
        for where, text in what_students_read()
        for written in set(re.findall(NUMBER, text))
        for name, value in graded.items()
        if gives_away(written, value)
    ]
    assert not given_away


def gives_away(written, value):
    digits = len(re.sub(r"\D", "", written).strip("0"))
    # Short numbers meet by chance, above all whole ones; a small probability such as 0.082 less so.
    telling = digits >= (2 if value < 0.1 else 4 if written.isdigit() else 3)
    number = float(written.rstrip("%").replace(",", "")) / (100 if "%" in written else 1)
    return telling and is_rounded(number, value)
