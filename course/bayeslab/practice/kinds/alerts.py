"""Chapter 3: predictive values, workload and cost."""

from dataclasses import replace
from random import Random

from bayeslab.answers import Form
from bayeslab.practice.kinds.theorem import (
    false_positives,
    misses,
    positives,
    true_negatives,
    true_positives,
)
from bayeslab.practice.problem import Problem, Step
from bayeslab.practice.settings import Scene
from bayeslab.quantities import alerts, theorem


def false_per_true(random: Random) -> Problem:
    s = Scene.draw(random)
    return s.problem(
        _weekly(s, random),
        f"Among the {s.things} that are {s.seen}, how many are {s.no} for each one that is "
        f"{s.yes}?",
        true_positives(s),
        false_positives(s),
        Step(
            f"{s.no.capitalize()} for each {s.yes} one",
            Form.SIGNED,
            s.false_positives / s.true_positives,
            f"Of the {s.things} that are {s.seen}, divide the {s.no} ones by the {s.yes} ones.",
            f"{s.false_positives:,} / {s.true_positives:,}",
            theorem.false_per_true(s.p, s.h / s.f, s.h, s.f),
            formula=lambda true, false: false / true,
        ),
    )


def negative_predictive_value(random: Random) -> Problem:
    s = Scene.draw(random)
    right, missed = true_negatives(s), misses(s)
    problem = s.problem(
        _weekly(s, random),
        f"What is the negative predictive value: of the {s.things} that are {s.unseen}, "
        f"what share really are {s.no}?",
        right,
        missed,
        Step(
            f"P({s.no} | {s.unseen})",
            Form.PROBABILITY,
            right.answer / (right.answer + missed.answer),
            f"Keep only the {s.things} that are {s.unseen}. What share of them are {s.no}?",
            f"{right.answer:,} / ({right.answer:,} + {missed.answer:,})",
            alerts.negative_predictive_value(s.p, s.h / s.f, s.miss_rate, s.specificity),
            formula=lambda clear, missed: clear / (clear + missed),
        ),
    )
    # The roles are turned round, so that a diagnosis names the right events.
    return replace(problem, hypothesis=s.no, evidence=s.unseen)


def workload(random: Random) -> Problem:
    s, minutes = Scene.draw(random), random.choice((4, 5, 8, 10, 12, 15, 20, 25))
    total = positives(s)
    return s.problem(
        f"{_weekly(s, random)} Someone spends {minutes} minutes on each {s.thing} "
        f"that is {s.seen}.",
        "How many hours of work is that each week?",
        true_positives(s),
        false_positives(s),
        total,
        Step(
            "Hours a week",
            Form.SIGNED,
            total.answer * minutes / 60,
            f"Each {s.thing} that is {s.seen} takes the same time, whether {s.yes} or {s.no}. "
            "Multiply, then turn minutes into hours.",
            f"{total.answer:,} × {minutes} / 60",
            alerts.hours(s.n, s.p, s.h, s.f, minutes),
            formula=lambda total: total * minutes / 60,
        ),
    )


def cost_of_errors(random: Random) -> Problem:
    s = Scene.draw(random)
    alert_cost = random.randint(2, 9)
    miss_cost = alert_cost * random.choice((3, 4, 5, 10, 20))
    missed = misses(s)
    return s.problem(
        f"{_weekly(s, random)} Each {s.no} {s.thing} that is {s.seen} costs £{alert_cost:,}, "
        f"and each {s.yes} one that is {s.unseen} costs £{miss_cost:,}.",
        "What do the errors cost each week, in pounds?",
        false_positives(s),
        missed,
        Step(
            "Pounds a week",
            Form.SIGNED,
            s.false_positives * alert_cost + missed.answer * miss_cost,
            f"Multiply the {s.no} {s.things} that are {s.seen} by their cost. Do the same for "
            f"the {s.yes} ones that are {s.unseen}. Then add.",
            f"{s.false_positives:,} × {alert_cost:,} + {missed.answer:,} × {miss_cost:,}",
            alerts.cost(s.n, s.p, s.h, s.f, alert_cost, miss_cost),
            formula=lambda false, missed: false * alert_cost + missed * miss_cost,
        ),
    )


def _weekly(s: Scene, random: Random) -> str:
    return f"Each week, {s.n:,} {s.things} are checked. {s.in_rates(random)}"
