"""Every classic slip, made in every exercise and kind of practice, must be named.

No value here comes from the library's tables of wrong methods. A student misreads a given and
works rightly from there, or reports some other chance in place of the posterior.
Run with `-s` to see the shares that are named.
"""

import re
from dataclasses import replace
from itertools import product
from math import isclose, prod
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from autograder.reference import FORMULAS
from bayeslab.checks.numbers import lines
from bayeslab.methods import METHODS
from bayeslab.practice.diagnosis import diagnose
from bayeslab.practice.problem import draw
from bayeslab.practice.settings import Scene
from bayeslab.working import Working
from tests.support.practice import KINDS
from tests.support.problem_sets import NUMERIC, question, score

# Each slip, as the names that are true of it.
NEGLECT = ("equal_priors",)
PRIOR_AS_ODDS = ("probability_as_odds", "probability_times_ratio", "log_of_probability")
WRONG_PRIOR = ("priors_swapped", "odds_against", "complement")
SPECIFICITY = ("specificity_as_f", "complement")
MISS_RATE = ("miss_rate_as_h", "complement")
SWAPPED = ("ratio_upside_down", "rates_swapped", "A figure about another group")


def misreadings(givens, uses_odds):
    p, h, f, ratio = map(givens.get, ("p", "h", "f", "ratio"))
    if p:
        yield NEGLECT, {"p": 0.5}
        yield WRONG_PRIOR, {"p": 1 - p}
    if p and uses_odds:
        yield PRIOR_AS_ODDS, {"p": p / (1 + p)}  # whose odds are p
    if h and f:
        yield SPECIFICITY, {"f": 1 - f}
        yield MISS_RATE, {"h": 1 - h}
        yield SWAPPED, {"h": f, "f": h}
    elif p and ratio:
        yield SWAPPED, {"ratio": 1 / ratio}


def other_chances(p, posterior, h):
    """What is reported for a posterior. `h` is the chance of all the evidence given H, if known."""
    yield ("base_rate_only",), p
    yield ("complement",), 1 - posterior
    yield ("percent",), 100 * posterior
    yield ("odds_as_probability",), posterior / (1 - posterior)
    if h:
        yield ("inverse_fallacy",), h
        yield ("joint_only",), p * h
        yield ("evidence_only",), p * h / posterior


def prior_and_likelihood(key, g):
    """For a quantity that is a posterior."""
    p, h = g.get("p"), g.get("h")
    return {
        "posterior": lambda: (p, h),
        "posterior_by_counts": lambda: (p, h),
        "posterior_by_odds": lambda: (p, h),
        "after_negative": lambda: (p, 1 - h),
        "negative_predictive_value": lambda: (1 - p, 1 - g["f"]),
        "after_two": lambda: (p, h * g["h2"]),
        "after_mixed": lambda: (p, h ** g["positives"] * (1 - h) ** g["negatives"]),
        "after_joint": lambda: (p, g["h_both"]),
        "after_density": lambda: (p, None),
        "moved_posterior": lambda: (p, g["hits"] / g["cases"]),
        "study_posterior": lambda: (
            g["cases"] / (g["cases"] + g["controls"]),
            g["hits"] / g["cases"],
        ),
        "source_given_match": lambda: (1 / (g["others"] + 1), None),
        "grid_posterior": lambda: (
            g["priors"][g["row"]],
            Working(FORMULAS, g).value("grid_likelihood"),
        ),
        "table_posterior": lambda: (g["priors"][g["row"]], g["likelihoods"][g["row"]]),
    }.get(key, lambda: None)()


def slips_in_exercise(asked):
    right = Working(FORMULAS, asked.givens)
    for part in (part for part in asked.parts if part.key in FORMULAS | asked.givens):
        answer = right.value(part.key)
        slips = [
            (slip, Working(FORMULAS, asked.givens | misread).value(part.key))
            for slip, misread in misreadings(
                asked.givens, "prior_odds" in [part.key, *right.steps_before(part.key)]
            )
        ]
        if found := prior_and_likelihood(part.key, asked.givens):
            slips += other_chances(found[0], answer, found[1])
        yield from ((part, slip, value) for slip, value in slips if not isclose(value, answer))


def drawn_with_scene(kind, seed):
    """A problem as a student gets it, its scene if it has one, and a way to misread that."""
    scenes, states, real = [], [], Scene.draw

    def watched_kind(random):
        states.append(random.getstate())
        return kind(random)

    def watched_scene(random):
        scenes.append(real(random))
        return scenes[-1]

    def misread(changes):
        random = Random()
        random.setstate(states[-1])
        with patch.object(Scene, "draw", lambda random: replace(real(random), **changes)):
            return kind(random)

    with patch.object(Scene, "draw", watched_scene):
        problem = draw(watched_kind, Random(seed))
    return problem, scenes[-1] if scenes else None, misread


def slips_in_practice(problem, scene, misread):
    labels = [step.label for step in problem.steps]
    uses_odds = any(re.match("Prior (log-)?odds", label) for label in labels)
    story = problem.story
    # Only a rate that the story states can be misread, and some stories draw more from the scene.
    is_stated = re.search("Of (all )?the|By mistake|In every", story) and "Records" not in story
    givens = {"p": scene.p} if re.search("Of all the|everyday use", story) else {}
    if is_stated and not story.count("Of every"):
        givens |= {"h": scene.h, "f": scene.f}
    for slip, changes in misreadings(givens, uses_odds):
        for step, worked in zip(problem.steps, misread(changes).steps, strict=True):
            if not isclose(worked.answer, step.answer):
                yield step, slip, worked.answer
    last = problem.steps[-1]
    if re.match(r"Probability that it is|P\(.* \| ", last.label):
        p, h = (
            (1 - scene.p, 1 - scene.f)
            if "negative predictive" in problem.question
            else (scene.p, scene.h)
        )
        if "In a trial" in story:
            h = problem.steps[0].answer
        if uses_odds:
            ratios = [s.working for s in problem.steps if "atio" in s.label and "/" in s.working]
            h = None if "bell" in story else prod(float(each.split("/")[0]) for each in ratios)
        yield from ((last, slip, value) for slip, value in other_chances(p, last.answer, h))


def slips_in_a_table(problem):
    """For a problem with no scene, whose working starts a posterior with prior × likelihood."""
    for first, step in product(problem.steps, repeat=2):
        is_row = step is problem.steps[-1] and first is problem.steps[0] and " and " in first.label
        found = re.match(r"([\d.]+) × ([\d.]+)", first.working)
        if found and re.match(r"P\((?!these).* \| ", step.label) and (is_row or first is step):
            p, h = float(found[1]), float(found[2])
            yield from ((step, slip, value) for slip, value in other_chances(p, step.answer, h))


class Result(NamedTuple):
    slip: tuple[str, ...]
    where: str
    message: str
    rivals: int  # how many other explanations give exactly the same value


def unnamed(what, results):
    """The slips that are missed, unless the two explanations that a student is told are as good."""
    missed = [
        result
        for result in results
        if not any(
            f"“{METHODS[k].name if k in METHODS else k}”" in result.message for k in result.slip
        )
    ]
    print(f"\n{what}: {len(results) - len(missed)} of {len(results)} slips are named.")
    assert len(missed) < 0.02 * len(results)
    return [each for each in missed if not (each.rivals and "Or it may be" in each.message)]


def rivals(part, slip, value):
    return len({m for m, other in part.wrong if m.key not in slip and isclose(other, value)})


def test_every_slip_is_named_in_every_exercise():
    graded, checked = [], []
    for key in NUMERIC:
        asked = question(key)
        for part, slip, value in slips_in_exercise(asked):
            # With no earlier step stated, the slip has to be seen from this value alone.
            step = score(key, **{part.name: value}).steps[asked.parts.index(part)]
            result = Result(slip, f"{key} {part.name}={value}", "", rivals(part, slip, value))
            graded.append(result._replace(message=step.message))
            checked.append(
                result._replace(message=lines(asked, {part.name: value})[part.name].text)
            )
    assert [unnamed("Feedback", graded), unnamed("Self-check", checked)] == [[], []]


def test_every_slip_is_named_in_every_kind_of_practice():
    results = []
    for kind, seed in product(KINDS, range(5)):
        problem, scene, misread = drawn_with_scene(kind, seed)
        slips = slips_in_practice(problem, scene, misread) if scene else slips_in_a_table(problem)
        for step, slip, value in slips:
            message = diagnose(problem, step, f"{value:.6g}").message
            results.append(Result(slip, f"{kind.__name__} {seed} {step.label}={value}", message, 0))
    assert unnamed("Practice", results) == []
