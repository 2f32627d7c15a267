"""Chapter 2: odds, likelihood ratios, negative results and log-odds."""

from dataclasses import replace
from math import log10
from random import Random

from bayeslab.answers import Form
from bayeslab.practice.problem import Problem, Step
from bayeslab.practice.settings import Scene
from bayeslab.practice.wording import number
from bayeslab.probability import log_odds, probability_from_odds, to_odds
from bayeslab.quantities import Values, odds


def odds_from_a_ratio(random: Random) -> Problem:
    s, ratio = Scene.draw(random), random.randint(3, 30)
    question = f"One {s.thing} is {s.seen}. What are the odds that it is {s.yes}?"
    return s.problem(in_a_ratio(s, ratio), question, prior_odds(s), posterior_odds(s, ratio))


def probability_from_rates(random: Random) -> Problem:
    s = Scene.draw(random)
    ratio = s.h / s.f
    return s.problem(
        s.in_rates(random),
        f"{s.ask_posterior(s.seen)} Use odds.",
        prior_odds(s),
        positive_ratio(s.h, s.f, s),
        posterior_odds(s, ratio, odds.misread_ratio(s.h, s.f)),
        probability(s, ratio, odds.probability(s.p, ratio, s.h, s.f)),
    )


def ratio_from_counts(random: Random) -> Problem:
    s = Scene.draw(random)
    ratio = positive_ratio(s.h, s.f, s)
    counts_compared = {"counts_for_rates": s.true_positives / s.false_positives}
    return s.problem(
        s.in_counts(),
        f"One {s.thing} is {s.seen}. What is the likelihood ratio of that result, "
        f"in favour of “{s.yes}”?",
        *measured_rates(s, s.true_positives, s.with_h, s.false_positives, s.without_h),
        replace(
            ratio, methods=ratio.methods | counts_compared, uses=(), formula=lambda h, f: h / f
        ),
    )


def negative_result(random: Random) -> Problem:
    s = Scene.draw(random)
    ratio = negative_ratio(s)
    problem = s.problem(
        s.in_rates(random),
        s.ask_posterior(s.unseen),
        prior_odds(s),
        ratio,
        posterior_odds(s, ratio.answer, ratio.methods),
        probability(
            s, ratio.answer, odds.after_negative(s.p, s.h, s.f, s.miss_rate, s.specificity)
        ),
    )
    return replace(problem, evidence=s.unseen)


def weight_of_evidence(random: Random) -> Problem:
    s, ratio = Scene.draw(random), random.randint(3, 30)
    return s.problem(
        in_a_ratio(s, ratio),
        f"One {s.thing} is {s.seen}. What are the log-odds, in base 10, that it is {s.yes}?",
        Step(
            "Prior log-odds",
            Form.LOG,
            log_odds(s.p),
            f"Turn the share of {s.things} that are {s.yes} into odds, and take their logarithm.",
            f"log₁₀({number(s.p)} / {number(1 - s.p)})",
            odds.log_prior(s.p),
            uses=(s.priors,),
            name="before",
        ),
        Step(
            "Weight of evidence",
            Form.LOG,
            log10(ratio),
            f"The weight of being {s.seen} is the logarithm of its likelihood ratio.",
            f"log₁₀({ratio})",
            odds.log_ratio(ratio),
            name="weight",
        ),
        Step(
            "Posterior log-odds",
            Form.LOG,
            log_odds(s.p) + log10(ratio),
            "Add the weight to the prior log-odds.",
            f"log₁₀({number(s.p)} / {number(1 - s.p)}) + log₁₀({ratio})",
            odds.log_posterior(s.p, ratio),
            formula=lambda before, weight: before + weight,
        ),
    )


def prior_odds(s: Scene) -> Step:
    return Step(
        "Prior odds",
        Form.SIGNED,
        to_odds(s.p),
        f"Before any check, divide the share of {s.yes} {s.things} by the share of {s.no} ones.",
        f"{number(s.p)} / {number(1 - s.p)}",
        odds.prior_odds(s.p),
        uses=(s.priors,),
        is_odds=True,
        name="before",
    )


def positive_ratio(
    h: float, f: float, s: Scene, label: str = "Likelihood ratio", result: str = ""
) -> Step:
    return Step(
        label,
        Form.SIGNED,
        h / f,
        f"Divide P({result or s.seen} | {s.yes}) by P({result or s.seen} | {s.no}).",
        f"{number(h)} / {number(f)}",
        odds.likelihood_ratio(h, f),
        uses=(s.likelihoods(s.yes), s.likelihoods(s.no)) if (h, f) == (s.h, s.f) else (),
        evidence=result or s.seen,
        name="ratio",
    )


def negative_ratio(s: Scene) -> Step:
    return Step(
        f"Ratio of being {s.unseen}",
        Form.SIGNED,
        s.miss_rate / s.specificity,
        f"This result has a ratio of its own: P({s.unseen} | {s.yes}) / P({s.unseen} | {s.no}).",
        f"{number(s.miss_rate)} / {number(s.specificity)}",
        odds.negative_ratio(s.h, s.f, s.miss_rate, s.specificity),
        uses=(s.likelihoods(s.yes), s.likelihoods(s.no)),
        name="ratio",
    )


def posterior_odds(s: Scene, ratio: float, wrong_ratios: Values | None = None) -> Step:
    carried = {
        f"{key} carried": to_odds(s.p) * value for key, value in (wrong_ratios or {}).items()
    }
    return Step(
        "Posterior odds",
        Form.SIGNED,
        to_odds(s.p) * ratio,
        "Multiply the prior odds by the likelihood ratio.",
        f"{number(to_odds(s.p))} × {number(ratio)}",
        odds.posterior_odds(s.p, ratio) | carried,
        is_odds=True,
        name="after",
        formula=lambda before, ratio=ratio: before * ratio,
    )


def probability(s: Scene, ratio: float, methods: Values, evidence: str = "") -> Step:
    after = to_odds(s.p) * ratio
    return Step(
        f"Probability that it is {s.yes}",
        Form.PROBABILITY,
        probability_from_odds(after),
        "Turn the posterior odds back into a probability: odds / (1 + odds).",
        f"{number(after)} / (1 + {number(after)})",
        methods,
        evidence=evidence,
        formula=lambda after: after / (1 + after),
    )


def measured_rates(s: Scene, hits: int, cases: int, false_hits: int, controls: int) -> list[Step]:
    return [
        Step(
            f"P({s.seen} | {state})",
            Form.PROBABILITY,
            count / size,
            f"Keep only the {state} {s.things}. What share of them are {s.seen}?",
            f"{count:,} / {size:,}",
            {
                "wrong_total": count / (cases + controls),
                "wrong_total 2": count / (hits + false_hits),
            },
            name=name,
        )
        for name, state, count, size in (
            ("h", s.yes, hits, cases),
            ("f", s.no, false_hits, controls),
        )
    ]


def in_a_ratio(s: Scene, ratio: int) -> str:
    return (
        f"{s.base_rate()} The chance of being {s.seen} is {ratio} times as high "
        f"for {s.yes} {s.things} as for {s.no} ones."
    )
