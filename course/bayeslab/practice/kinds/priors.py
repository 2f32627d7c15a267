"""Chapter 6: choosing a prior, break-even priors, a match in court, and learning a rate."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from bayeslab.answers import Form
from bayeslab.practice.kinds.odds import positive_ratio, posterior_odds, prior_odds, probability
from bayeslab.practice.problem import Problem, Step
from bayeslab.practice.settings import Scene
from bayeslab.practice.wording import number, percent
from bayeslab.probability import probability_from_odds, to_odds, update
from bayeslab.quantities import odds, priors


class Source(NamedTuple):
    """Something that gives results at a rate of its own."""

    opening: str
    name: str
    things: str
    states: tuple[str, str]  # adjectives for a success and for a failure


SOURCES = (
    Source("Kilns differ in how many pots they crack.", "kiln", "pots", ("whole", "cracked")),
    Source("Some couriers are often late.", "courier", "deliveries", ("on time", "late")),
    Source("Orchards differ in the quality of their fruit.", "orchard", "pears", ("good", "bad")),
    Source("Students differ in how well they spell.", "student", "answers", ("right", "wrong")),
    Source("Some radio links drop many messages.", "link", "messages", ("received", "lost")),
)
TRACES = (
    ("A burglar left a shoe print.", "shoes that match it"),
    ("A thief left a thread from a coat.", "a coat that matches it"),
    ("A forger's printer left tiny marks on a page.", "a printer that makes the same marks"),
    ("A driver hit a gate, and left some paint on it.", "a car with the same paint"),
)


def prior_from_the_right_class(random: Random) -> Problem:
    s = Scene.draw(random)
    overall, ratio = s.p * random.choice((0.2, 0.25, 0.4, 0.5)), s.h / s.f
    rates = [
        f"Over all its records, {percent(overall)} of {s.things} are {s.yes}.",
        f"Among the many {s.things} in a group marked “high risk” before the check, "
        f"{percent(s.p)} are {s.yes}.",
    ]
    random.shuffle(rates)
    before = prior_odds(s)
    # Starting from the wrong odds moves the posterior as a wrong ratio would.
    too_wide = {"class_too_wide": ratio * to_odds(overall) / before.answer}
    return s.problem(
        f"{' '.join(rates)} In every group, {percent(s.h)} of the {s.yes} {s.things} are "
        f"{s.seen}, and so are {percent(s.f)} of the {s.no} ones.",
        f"One {s.thing} from the high-risk group is {s.seen}. "
        f"What is the probability that it is {s.yes}?",
        replace(
            before,
            hint=f"Which group is most like this {s.thing}? Turn that group's rate into odds.",
            methods=before.methods | {"class_too_wide": to_odds(overall)},
        ),
        positive_ratio(s.h, s.f, s),
        posterior_odds(s, ratio, odds.misread_ratio(s.h, s.f) | too_wide),
        probability(
            s,
            ratio,
            odds.probability(s.p, ratio, s.h, s.f) | odds.after_each(s.p, too_wide, ratio),
        ),
    )


def break_even_prior(random: Random) -> Problem:
    s, ratio = Scene.draw(random), random.randint(3, 20)
    act_above = random.choice((0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9))
    needed = to_odds(act_above)
    return s.problem(
        f"The chance of being {s.seen} is {ratio} times as high for {s.yes} {s.things} as for "
        f"{s.no} ones. Nobody knows what share of the {s.things} are {s.yes}. A closer look is "
        f"worth its cost when the chance of being {s.yes} is above {percent(act_above)}.",
        f"One {s.thing} is {s.seen}. Above what prior probability is a closer look worth its cost?",
        Step(
            "Posterior odds needed",
            Form.SIGNED,
            needed,
            "Start from the end. Turn the probability that is needed for a closer look into odds.",
            f"{number(act_above)} / (1 − {number(act_above)})",
            {
                key: value
                for key, value in odds.prior_odds(act_above).items()
                if not key.startswith("equal_priors")  # these odds are no prior
            },
            is_odds=True,
            name="needed",
        ),
        Step(
            "Break-even prior odds",
            Form.SIGNED,
            needed / ratio,
            "The evidence multiplies the odds by its ratio. To go backwards, divide by the ratio.",
            f"{number(needed)} / {ratio}",
            priors.break_even_odds(act_above, ratio),
            is_odds=True,
            name="before",
            formula=lambda needed: needed / ratio,
        ),
        Step(
            "Break-even prior",
            Form.PROBABILITY,
            probability_from_odds(needed / ratio),
            "Turn those odds back into a probability: odds / (1 + odds).",
            f"{number(needed / ratio)} / (1 + {number(needed / ratio)})",
            priors.break_even_prior(act_above, ratio),
            formula=lambda before: before / (1 + before),
        ),
    )


def match_in_court(random: Random) -> Problem:
    opening, match = random.choice(TRACES)
    one_in, matches = random.choice((40, 50, 80, 100, 150, 200, 250)), random.randint(2, 15)
    others = one_in * matches
    steps = (
        Step(
            "Innocent people expected to match",
            Form.SIGNED,
            matches,
            "Imagine checking all of the innocent people. How many would match by chance?",
            f"{others:,} / {one_in}",
            priors.innocent_matches(others, 1 / one_in),
            name="innocent",
        ),
        Step(
            "P(guilty | match)",
            Form.PROBABILITY,
            1 / (1 + matches),
            "The guilty person matches too. What share of all who match is that one person?",
            f"1 / (1 + {matches})",
            priors.source_given_match(others, 1 / one_in),
            formula=lambda innocent: 1 / (1 + innocent),
        ),
    )
    return Problem(
        f"{opening} The guilty person has {match}. So does 1 innocent person in {one_in}. "
        f"The first man whom the police check is a match. There are {others:,} other people who "
        "could have done it, and none has been checked. Before the match, each of them was as "
        "likely to be guilty as he was.",
        "With no other evidence, what is the probability that he is guilty?",
        steps,
        "guilty",
        "match",
    )


def next_from_a_flat_prior(random: Random) -> Problem:
    source, trials = random.choice(SOURCES), random.randint(4, 20)
    (yes, no), successes = source.states, random.randint(1, trials)
    failures = trials - successes
    step = Step(
        f"P(the next is {yes})",
        Form.PROBABILITY,
        (successes + 1) / (trials + 2),
        f"A flat prior predicts as if you had seen two more {source.things}: "
        f"one {yes} and one {no}.",
        f"({successes} + 1) / ({successes} + {failures} + 2)",
        priors.next_success(successes, trials),
    )
    return Problem(
        f"{source.opening} For a new {source.name}, the share of {source.things} that are {yes} "
        f"is equally likely to be anything from 0 to 1. You count the first {source.things}. "
        f"{yes.capitalize()}: {successes}. {no.capitalize()}: {failures}.",
        f"What is the probability that the next one is {yes}?",
        (step,),
    )


def next_from_two_rates(random: Random) -> Problem:
    record = Record.draw(random)
    source, (high, low) = record.source, record.rates
    return record.problem(
        f"For {percent(record.better)} of {source.name}s, {percent(high)} of {source.things} are "
        f"{source.states[0]}. For the other {percent(1 - record.better)}, only {percent(low)} are."
    )


class Record(NamedTuple):
    """The first results from a source that has one of two rates."""

    source: Source
    rates: tuple[float, float]
    better: float  # the prior of the first rate
    results: list[str]

    @classmethod
    def draw(cls, random: Random) -> "Record":
        source = random.choice(SOURCES)
        yes, no = source.states
        rates = random.choice((0.7, 0.75, 0.8, 0.9)), random.choice((0.2, 0.3, 0.4, 0.5))
        better = random.choice((0.2, 0.3, 0.4, 0.6, 0.7, 0.8))
        results = [yes] * random.randint(2, 3) + [no] * random.randint(1, 2)
        return cls(source, rates, better, random.sample(results, len(results)))

    @property
    def likelihoods(self) -> list[float]:
        successes, failures = map(self.results.count, self.source.states)
        return [rate**successes * (1 - rate) ** failures for rate in self.rates]

    def problem(self, two_kinds: str) -> Problem:
        source = self.source
        return Problem(
            f"{source.opening} Suppose that there are just two kinds. {two_kinds} You pick one "
            f"{source.name} at random. The first {source.things} are: {', '.join(self.results)}. "
            "Once the kind is known, the results are independent.",
            f"What is the probability that the next one is {source.states[0]}?",
            self._steps(),
            f"rate {percent(self.rates[0])}",
            "these results",
        )

    def _steps(self) -> list[Step]:
        source, rates, better, results = self
        yes, likelihoods, weights = source.states[0], self.likelihoods, (better, 1 - better)
        successes, trials = results.count(yes), len(results)
        posterior, high, low = update(weights, likelihoods)[0], *map(number, rates)
        steps = [
            Step(
                f"P(these results | rate {percent(rate)})",
                Form.PROBABILITY,
                likelihoods[row],
                f"Suppose that the rate is {percent(rate)}. Multiply the chances of the results.",
                " × ".join(number(rate) if r == yes else f"(1 − {number(rate)})" for r in results),
                priors.grid_likelihood(rates, row, successes, trials),
                name=("if_high", "if_low")[row],
            )
            for row, rate in enumerate(rates)
        ]
        first, second = (
            f"{number(w)} × {number(c)}" for w, c in zip(weights, likelihoods, strict=True)
        )
        wrong = priors.grid_posterior(weights, rates, 0, successes, trials)
        steps += [
            Step(
                f"P(rate {percent(rates[0])} | these results)",
                Form.PROBABILITY,
                posterior,
                "Multiply each likelihood by its prior. Divide this rate's product by the total.",
                f"{first} / ({first} + {second})",
                # With two rows, the other row is the complement, and leaving it out gives 1.
                {key: value for key, value in wrong.items() if "hypothesis" not in key},
                name="p_high",
                formula=lambda if_high, if_low: (
                    better * if_high / (better * if_high + (1 - better) * if_low)
                ),
            ),
            Step(
                f"P(the next is {yes})",
                Form.PROBABILITY,
                posterior * rates[0] + (1 - posterior) * rates[1],
                "Either rate may be the true one. Multiply each by its posterior, and add.",
                f"{number(posterior)} × {high} + (1 − {number(posterior)}) × {low}",
                priors.grid_next(weights, rates, successes, trials),
                formula=lambda p_high: p_high * rates[0] + (1 - p_high) * rates[1],
            ),
        ]
        return steps
