"""What `build` tells an instructor whose figures hide a wrong method."""

import pytest

from autograder.reference import score_steps
from autograder.scoring import Cases, Trial
from autograder.workflows.build import build
from autograder.workflows.init import init
from bayeslab.checks import Figure, FunctionQuestion, Method, OwnQuestion, Question


@pytest.fixture(autouse=True)
def building(monkeypatch):
    monkeypatch.setenv("BAYESLAB_BUILD_CHECK", "1")


def caution(asked, **answers):
    (step,) = score_steps(asked, answers).steps
    assert step.earned == step.possible
    return step.message


def test_a_wrong_method_within_two_figures_is_reported():
    def said(p):
        asked = Question("H", "E", n=40_000, p=p, f=0.06).asks(x="false_alerts")
        return caution(asked, x=40_000 * (1 - p) * 0.06)

    assert said(0.015) == "“Rate applied to everyone” gives x to within 1% or two figures."
    assert said(0.15) == ""


def test_own_numbers_that_describe_a_figure_pass_over_such_draws():
    def said(rates):
        own = OwnQuestion("H", "E", p=rates).asks(x="prior_odds")
        (p,) = own.numbers_for("ada")
        return caution(own, my_id="ada", x=p / (1 - p))

    assert "of 200 draws" in said([0.015, 0.2])
    assert said(Figure([0.015, 0.2], "the base rate")) == ""


def test_an_example_that_a_wrong_function_passes_is_reported():
    def square(x):
        return x * x

    doubled = Method("Doubled", "Multiply it by itself.")
    cases = [Cases("Any", 1, lambda r: [(r.random(),) for _ in range(5)], "")]
    trial = Trial("square", square, cases, lambda x: {doubled: 2 * x})

    def said(**more):
        asked = FunctionQuestion("square", (2.0,), 4.0, **more)
        return trial.score({"square": square, "asked": asked}).steps[0].message

    assert "cannot tell a right square from “Doubled”" in said()
    assert said(more=[((3.0,), 9.0)]) == ""


def test_build_names_close_figures_of_the_instructors_but_not_the_shipped_ones(
    tmp_path, monkeypatch
):
    monkeypatch.delenv("BAYESLAB_BUILD_CHECK")
    course = init(tmp_path)
    source = tmp_path / "source/ps1/ps1.ipynb"
    source.write_bytes(source.read_bytes().replace(b"p_fraud = 0.001", b"p_fraud = 0.002"))
    (said,) = [note.text for note in build(course, ["ps1"]).notes if "within 1%" in note.text]
    assert "test_fraud: “P(not H) left out” gives p_flagged" in said
