"""Chapter 5: rates from a study, bell curves and calibration."""

from dataclasses import replace
from random import Random
from statistics import NormalDist

from bayeslab.answers import Form
from bayeslab.practice.kinds.odds import measured_rates, posterior_odds, prior_odds, probability
from bayeslab.practice.kinds.theorem import evidence, joint, posterior
from bayeslab.practice.problem import Problem, Step
from bayeslab.practice.settings import SETTINGS, Scene
from bayeslab.practice.wording import number, percent
from bayeslab.quantities import lab, odds


def study_to_the_field(random: Random) -> Problem:
    rough = Scene.draw(random)
    cases, controls = random.randrange(60, 200, 10), random.randrange(100, 300, 10)
    hits, false_hits = round(cases * rough.h), round(controls * rough.f)
    study = hits, cases, false_hits, controls
    s = replace(rough, h=hits / cases, f=false_hits / controls)
    return s.problem(
        f"In a trial on {cases} {s.yes} and {controls} {s.no} {s.things}, {hits} of the first "
        f"group and {false_hits} of the second were {s.seen}. The check is now in everyday use, "
        f"where {percent(s.p)} of {s.things} are {s.yes}. Its two rates stay the same.",
        s.ask_posterior(s.seen),
        *measured_rates(s, *study),
        replace(joint(s), uses=(s.priors,), formula=lambda h: h * s.p),
        replace(evidence(s), uses=(), formula=lambda joint, f: joint + f * (1 - s.p)),
        replace(posterior(s), methods=lab.moved_posterior(s.p, *study)),
    )


def reading_on_two_bells(random: Random) -> Problem:
    s = Scene.draw(random)
    low = random.randint(20, 50), random.randint(4, 7)
    high = low[0] + random.randint(10, 20), random.randint(8, 12)
    reading = random.randint(low[0] + 3, low[0] + 3 * low[1])
    heights = [NormalDist(*curve).pdf(reading) for curve in (high, low)]
    ratio = heights[0] / heights[1]
    wrong = lab.density_ratio(reading, high, low)
    misjudged = {key: wrong[key] for key in wrong if key.startswith(("spread", "area"))}
    return s.problem(
        f"{s.base_rate()} The check gives each {s.thing} a score. For {s.yes} {s.things}, scores "
        f"follow a bell curve with mean {high[0]} and standard deviation {high[1]}. For {s.no} "
        f"ones, the mean is {low[0]} and the standard deviation is {low[1]}.",
        f"One {s.thing} scores {reading}. What is the probability that it is {s.yes}?",
        prior_odds(s),
        Step(
            "Likelihood ratio",
            Form.SIGNED,
            ratio,
            f"Find the height of each curve at {reading}. Divide the height for “{s.yes}” by the "
            f"height for “{s.no}”. In Python a height is "
            "statistics.NormalDist(mean, sd).pdf(score).",
            f"{number(heights[0])} / {number(heights[1])}",
            wrong,
            uses=tuple(
                f"NormalDist({mean}, {sd}).pdf({reading}) = {number(height)}."
                for (mean, sd), height in zip((high, low), heights, strict=True)
            ),
            evidence=f"score {reading}",
            name="ratio",
        ),
        posterior_odds(s, ratio, misjudged),
        probability(
            s,
            ratio,
            odds.probability(s.p, ratio) | odds.after_each(s.p, misjudged, ratio),
            f"score {reading}",
        ),
    )


def claims_against_outcomes(random: Random) -> Problem:
    setting = random.choice(SETTINGS)
    things, (yes, no) = f"{setting.thing}s", setting.states
    n, claimed = random.randrange(200, 900, 50), random.choice((0.9, 0.95, 0.96, 0.98, 0.99))
    expected = n * (1 - claimed)
    errors = round(expected * random.uniform(0.8, 4))
    steps = (
        Step(
            "Errors expected",
            Form.SIGNED,
            expected,
            f"If the claim were true, what share of those {things} would be {no}? "
            "Turn that into a number of cases.",
            f"{n} × (1 − {claimed})",
            lab.claimed_errors(n, claimed),
            name="expected",
        ),
        Step(
            "Errors made ÷ errors expected",
            Form.SIGNED,
            errors / expected,
            "Count the errors that it really made, and divide by the number expected.",
            f"({n} − {n - errors}) / {number(expected)}",
            {"claimed_for_observed": claimed, "other_branch": (n - errors) / (n * claimed)},
            formula=lambda expected: errors / expected,
        ),
    )
    return Problem(
        f"{setting.opening} On held-out data, a classifier picks out {n} {things}. It says that "
        f"each is {percent(claimed)} likely to be {yes}. In fact {n - errors} of them are {yes}.",
        "How many times as many errors did it make as it expected to make?",
        steps,
    )
