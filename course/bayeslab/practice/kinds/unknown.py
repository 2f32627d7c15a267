"""Problems that leave out a figure, so that the answer is "unknown".

Each has the steps and hints of a kind that can be answered, so its form does not give it away.
Its last step shows two values of the missing figure that lead to different answers.
"""

from dataclasses import replace
from random import Random

from bayeslab.practice.kinds import combining, odds, priors, theorem
from bayeslab.practice.problem import Problem, Step
from bayeslab.practice.settings import Scene, draw_rate_percents
from bayeslab.practice.wording import number, percent
from bayeslab.probability import bayes, probability_from_odds, to_odds, update

_NEEDS_THE_LAST = "It needs a step above that is unknown."
_PRIORS = (0.01, 0.3)


def no_false_positive_rate(random: Random) -> Problem:
    s = Scene.draw(random)
    why = f"The problem does not say what share of the {s.no} {s.things} are {s.seen}."
    answers = {percent(f): bayes(s.h, s.p, f) for f in (0.01, 0.2)}
    return s.problem(
        f"{s.base_rate()} Of the {s.yes} {s.things}, {percent(s.h)} are {s.seen} and the other "
        f"{percent(s.miss_rate)} are {s.unseen}.",
        s.ask_posterior(s.seen),
        theorem.joint(s),
        theorem.evidence(s).unknown(why),
        theorem.posterior(s).unknown(_either(why, answers)),
    )


def negative_from_a_positive_ratio(random: Random) -> Problem:
    s, ratio = Scene.draw(random), random.randint(3, 30)
    why = (
        f"The problem gives the ratio of being {s.seen}. The ratio of being {s.unseen} "
        f"also depends on the share of {s.yes} {s.things} that are {s.seen}, which is not given."
    )
    answers = {percent(h): bayes(1 - h, s.p, 1 - h / ratio) for h in (0.3, 0.9)}
    problem = s.problem(
        odds.in_a_ratio(s, ratio),
        s.ask_posterior(s.unseen),
        odds.prior_odds(s),
        odds.negative_ratio(s).unknown(why),
        *_unknown_update(s, _either(why, answers)),
    )
    return replace(problem, evidence=s.unseen)


def ratio_without_a_prior(random: Random) -> Problem:
    s, ratio = Scene.draw(random), random.randint(3, 30)
    why = f"The problem does not say what share of the {s.things} are {s.yes}."
    answers = {percent(p): probability_from_odds(to_odds(p) * ratio) for p in _PRIORS}
    return s.problem(
        f"The chance of being {s.seen} is {ratio} times as high for {s.yes} {s.things} as for "
        f"{s.no} ones.",
        s.ask_posterior(s.seen),
        odds.prior_odds(s).unknown(why),
        *_unknown_update(s, _either(why, answers)),
    )


def no_base_rate(random: Random) -> Problem:
    s = Scene.draw(random)
    why = f"The problem does not say what share of the {s.things} are {s.yes}."
    answers = {percent(p): bayes(s.h, p, s.f) for p in _PRIORS}
    return s.problem(
        f"Each week, {s.n:,} {s.things} are checked. {s.test_rates(random)}",
        f"Of the {s.things} that are {s.seen}, what share are {s.yes}?",
        theorem.true_positives(s).unknown(why),
        theorem.false_positives(s).unknown(why),
        theorem.share_of_positives(s).unknown(_either(why, answers)),
    )


def checks_that_may_share_errors(random: Random) -> Problem:
    s = Scene.draw(random)
    h2, f2 = (rate / 100 for rate in draw_rate_percents(random))
    why = (
        "The checks are not independent, so their ratios cannot be multiplied. The problem does "
        f"not say what share of the {s.no} {s.things} are flagged by both."
    )
    most = min(s.f, f2)
    answers = {percent(f): bayes(s.h * h2, s.p, f) for f in (most * 0.5, most)}
    return s.problem(
        f"{s.in_rates(random)} {combining.second_check(s, h2, f2)} The two checks are often "
        f"wrong about the same {s.no} {s.things}.",
        combining.ask_after_both(s),
        odds.prior_odds(s),
        combining.ratio_of_both(s.h * h2, most, {}).unknown(why),
        *_unknown_update(s, _either(why, answers, "could")),
    )


def study_without_a_prevalence(random: Random) -> Problem:
    s = Scene.draw(random)
    cases, controls = random.randrange(60, 200, 10), random.randrange(100, 300, 10)
    hits, false_hits = round(cases * s.h), round(controls * s.f)
    why = (
        "The trial chose the sizes of its groups, so they give no prior. The problem does not say "
        f"what share of {s.things} are {s.yes} in everyday use."
    )
    answers = {percent(p): bayes(hits / cases, p, false_hits / controls) for p in _PRIORS}
    return s.problem(
        f"For a trial, {cases} {s.yes} and {controls} {s.no} {s.things} were collected. Of these, "
        f"{hits} of the first group and {false_hits} of the second were {s.seen}. The check is "
        "now in everyday use. Its two rates stay the same.",
        s.ask_posterior(s.seen),
        *odds.measured_rates(s, hits, cases, false_hits, controls),
        theorem.joint(s).unknown(why),
        theorem.evidence(s).unknown(_NEEDS_THE_LAST),
        theorem.posterior(s).unknown(_either(why, answers)),
    )


def match_among_how_many(random: Random) -> Problem:
    opening, match = random.choice(priors.TRACES)
    one_in = random.randrange(200, 5_001, 100)
    why = "The problem does not say how many other people could have done it."
    answers = {number(others): 1 / (1 + others / one_in) for others in (50, 50_000)}
    known = priors.match_in_court(random)
    matches, guilty = known.steps
    return replace(
        known,
        story=f"{opening} The guilty person has {match}. So does 1 innocent person in {one_in:,}. "
        "The first man whom the police check is a match.",
        steps=(matches.unknown(why), guilty.unknown(_either(why, answers))),
    )


def two_rates_without_a_prior(random: Random) -> Problem:
    record = priors.Record.draw(random)
    source, (high, low) = record.source, record.rates
    yes = source.states[0]
    why = f"The problem does not say what share of {source.name}s are of the first kind."
    answers = {}
    for share in 0.1, 0.9:
        p_high, p_low = update((share, 1 - share), record.likelihoods)
        answers[percent(share)] = p_high * high + p_low * low
    known = record.problem(
        f"For one kind of {source.name}, {percent(high)} of {source.things} are {yes}. "
        f"For the other kind, only {percent(low)} are."
    )
    *likelihoods, posterior, coming = known.steps
    steps = (*likelihoods, posterior.unknown(why), coming.unknown(_either(why, answers)))
    return replace(known, steps=steps)


def _unknown_update(s: Scene, why: str) -> tuple[Step, Step]:
    return odds.posterior_odds(s, 1).unknown(_NEEDS_THE_LAST), odds.probability(s, 1, {}).unknown(
        why
    )


def _either(why: str, answers: dict[str, float], verb: str = "would") -> str:
    """The reason, and the answer for each of two values of the missing figure."""
    (first, if_first), (second, if_second) = answers.items()
    return (
        f"{why} If that were {first}, the answer {verb} be {if_first:#.2g}. "
        f"If it were {second}, the answer {verb} be {if_second:#.2g}."
    )
