"""Chapter 4: pairs of results, Bayes tables and smoothing."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from bayeslab.answers import Form
from bayeslab.practice.kinds.odds import (
    negative_ratio,
    positive_ratio,
    posterior_odds,
    prior_odds,
    probability,
)
from bayeslab.practice.problem import Problem, Step
from bayeslab.practice.settings import Scene, draw_rate_percents
from bayeslab.practice.wording import number, percent
from bayeslab.quantities import Values, combining, odds


class Sources(NamedTuple):
    """A setting with three hypotheses about where something came from."""

    opening: str
    things: str
    names: tuple[str, str, str]
    sign: str


# fmt: off
SOURCES = (
    Sources("Trains reach a station from three cities.", "trains",
            ("Bristol", "York", "Derby"), "late"),
    Sources("A café buys its eggs from three farms.", "eggs",
            ("Hill Farm", "Mill Farm", "Brook Farm"), "cracked"),
    Sources("A phone maker buys batteries from three plants.", "batteries",
            ("Leeds", "Lyon", "Linz"), "faulty"),
    Sources("A website's requests are answered by three data centres.", "replies",
            ("Dublin", "Oslo", "Milan"), "slow"),
    Sources("A hospital is sent samples by three clinics.", "samples",
            ("Northside", "Central", "Harbour"), "mislabelled"),
)
# The two classes, what they are classes of, and a word that is commoner in the first.
TEXTS = (
    ("phishing", "genuine", "emails", "verify"),
    ("negative", "positive", "reviews", "refund"),
    ("hostile", "friendly", "comments", "nonsense"),
    ("fake", "real", "job adverts", "fee"),
    ("sports", "business", "headlines", "penalty"),
)
# fmt: on

_BOTH = "flagged by both"


def two_checks(random: Random) -> Problem:
    s = Scene.draw(random)
    h2, f2 = (rate / 100 for rate in draw_rate_percents(random))
    ratio, ratio2 = s.h / s.f, h2 / f2
    first = positive_ratio(s.h, s.f, s, "Ratio of the first check")
    second = positive_ratio(
        h2, f2, s, "Ratio of the second check", f"flagged by {s.setting.second_check}"
    )
    wrong = combining.independent_ratio(s.h, s.f, ratio2)
    return s.problem(
        f"{s.in_rates(random)} {second_check(s, h2, f2)} The two checks are independent, "
        f"both among {s.yes} {s.things} and among {s.no} ones.",
        ask_after_both(s),
        prior_odds(s),
        *_together(first, second, wrong),
        posterior_odds(s, ratio * ratio2, wrong),
        probability(s, ratio * ratio2, combining.after_two(s.p, s.h, s.f, h2, f2), _BOTH),
    )


def results_that_disagree(random: Random) -> Problem:
    s = Scene.draw(random)
    up, down = positive_ratio(s.h, s.f, s, f"Ratio of being {s.seen}"), negative_ratio(s)
    run = up.answer, s.miss_rate, s.specificity, 1, 1
    wrong = combining.mixed_ratio(*run)
    # Using only the positive is already there as ignoring the negative.
    wrong["one_piece_only"] = down.answer
    ratio = up.answer * down.answer
    wrong_posteriors = combining.after_mixed(s.p, *run) | odds.after_each(s.p, wrong, ratio)
    return s.problem(
        f"{s.in_rates(random)} The check can be repeated, and its errors are independent from "
        "one time to the next.",
        f"One {s.thing} is {s.seen} the first time and {s.unseen} the second. "
        f"What is the probability that it is {s.yes}?",
        prior_odds(s),
        *_together(up, down, wrong),
        posterior_odds(s, ratio, wrong),
        probability(s, ratio, wrong_posteriors, "these results"),
    )


def checks_that_share_errors(random: Random) -> Problem:
    s = Scene.draw(random)
    h2, f2 = (rate / 100 for rate in draw_rate_percents(random))
    # More overlap than independence would give, and no more than the smaller rate allows.
    h_both = round(min(s.h, h2) - random.uniform(0.1, 0.6) * (min(s.h, h2) - s.h * h2), 3)
    f_both = round(min(s.f, f2) * random.uniform(0.5, 0.9), 3)
    givens = s.h / s.f, h2 / f2, h_both, f_both
    ratio = h_both / f_both
    return s.problem(
        f"{s.in_rates(random)} {second_check(s, h2, f2)} Records show that both checks flag "
        f"{percent(h_both)} of {s.yes} {s.things} and {percent(f_both)} of {s.no} ones.",
        ask_after_both(s),
        prior_odds(s),
        ratio_of_both(h_both, f_both, combining.joint_ratio(*givens)),
        posterior_odds(s, ratio, combining.joint_ratio(*givens)),
        probability(s, ratio, combining.after_joint(s.p, *givens), _BOTH),
    )


def bayes_table(random: Random) -> Problem:
    opening, things, names, sign = random.choice(SOURCES)
    first, second = random.sample(range(10, 45, 5), 2)
    shares = random.sample([first, second, 100 - first - second], 3)
    priors = [share / 100 for share in shares]
    rates = [rate / 100 for rate in random.sample(range(1, 16), 3)]
    joints = [prior * rate for prior, rate in zip(priors, rates, strict=True)]
    row = random.randrange(3)
    # Half of the time the priors come as counts, to be turned into shares.
    each = random.choice((0, 0, 20, 40))
    rows = "; ".join(
        f"{name} {f'{share * each:,}' if each else f'{share}%'}, of which {percent(rate)} "
        f"are {sign}"
        for name, share, rate in zip(names, shares, rates, strict=True)
    )
    counts = [f"{share * each:,}" for share in shares]
    shares_from_counts = (
        f"In all: {' + '.join(counts)} = {100 * each:,}.",
        *(
            f"P({name}) = {count} / {100 * each:,} = {number(prior)}."
            for name, count, prior in zip(names, counts, priors, strict=True)
        ),
    )
    steps = (
        Step(
            f"P({names[row]} and {sign})",
            Form.PROBABILITY,
            joints[row],
            f"Make a table with a row for each source. For {names[row]}, multiply its share of "
            f"all the {things} by its likelihood.",
            f"{number(priors[row])} × {number(rates[row])}",
            {"base_rate_only": priors[row]},
            uses=shares_from_counts if each else (),
            name="joint",
        ),
        Step(
            f"P({sign})",
            Form.PROBABILITY,
            sum(joints),
            "Do the same in the other rows, and add up the three products.",
            " + ".join(f"{number(p)} × {number(r)}" for p, r in zip(priors, rates, strict=True)),
            combining.table_evidence(priors, rates),
            name="evidence",
            formula=lambda joint: sum(joints) - joints[row] + joint,
        ),
        Step(
            f"P({names[row]} | {sign})",
            Form.PROBABILITY,
            joints[row] / sum(joints),
            f"Divide the product for {names[row]} by the total.",
            f"{number(joints[row])} / {number(sum(joints))}",
            combining.table_posterior(priors, rates, row),
            formula=lambda joint, evidence: joint / evidence,
        ),
    )
    return Problem(
        f"{opening} This is where one month's {things} come from: {rows}.",
        f"One of the {things} is {sign}. What is the probability that it came from {names[row]}?",
        steps,
        names[row],
        sign,
    )


def smoothed_word(random: Random) -> Problem:
    yes, no, things, word = random.choice(TEXTS)
    # In larger groups, a slip in the smoothing would be lost in the rounding.
    cases, controls = random.randint(12, 24), random.randint(30, 50)
    hits, false_hits = random.randint(4, 10), random.randint(0, 3)
    rates = [
        Step(
            f"P(“{word}” | {state})",
            Form.PROBABILITY,
            (count + 1) / (size + 2),
            f"Imagine two more {state} {things}, one with the word and one without.",
            f"({count} + 1) / ({size} + 2)",
            combining.smoothed_h(count, size),
            name=name,
        )
        for name, state, count, size in (("h", yes, hits, cases), ("f", no, false_hits, controls))
    ]
    raw = {"unsmoothed": hits / cases * controls / false_hits} if false_hits else {}
    ratio = Step(
        "Likelihood ratio",
        Form.SIGNED,
        rates[0].answer / rates[1].answer,
        f"Divide P(“{word}” | {yes}) by P(“{word}” | {no}).",
        f"{number(rates[0].answer)} / {number(rates[1].answer)}",
        combining.smoothed_ratio(hits, cases, false_hits, controls) | raw,
        formula=lambda h, f: h / f,
    )
    return Problem(
        f"You are training a filter on {cases} {yes} {things} and {controls} {no} ones. "
        f"The word “{word}” is in {hits} of the first group and {false_hits or 'none'} "
        "of the second.",
        f"With add-one smoothing, what is the word's likelihood ratio in favour of “{yes}”?",
        (*rates, ratio),
        yes,
        f"“{word}”",
        (yes, no),
    )


def ratio_of_both(h_both: float, f_both: float, methods: Values) -> Step:
    return Step(
        "Ratio of the two together",
        Form.SIGNED,
        h_both / f_both,
        "The checks are not independent. Treat “flagged by both” as one piece of evidence.",
        f"{number(h_both)} / {number(f_both)}",
        methods,
        name="ratio",
    )


def second_check(s: Scene, h: float, f: float) -> str:
    return (
        f"There is also {s.setting.second_check}, which flags {percent(h)} of {s.yes} "
        f"{s.things} and {percent(f)} of {s.no} ones."
    )


def ask_after_both(s: Scene) -> str:
    return f"Both checks flag the same {s.thing}. What is the probability that it is {s.yes}?"


def _together(first: Step, second: Step, methods: Values) -> list[Step]:
    """The steps of two ratios, and then of their product."""
    product = Step(
        "Ratio of the two together",
        Form.SIGNED,
        first.answer * second.answer,
        "The results are conditionally independent, so multiply their ratios.",
        f"{number(first.answer)} × {number(second.answer)}",
        methods,
        name="ratio",
        formula=lambda first, second: first * second,
    )
    return [replace(first, name="first"), replace(second, name="second"), product]
