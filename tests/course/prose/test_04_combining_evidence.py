"""The value of every number in chapter 4's prose, cell by cell and in order."""

from fractions import Fraction as F
from math import isclose, log10, prod

from bayeslab import bayes, guess, probability_from_odds, spam, to_odds, total_probability, update
from tests.support.chapters import disagreements, over, read_chapter


# fmt: off
def repeated_test():
    p, h, f, n = F("0.01"), F("0.99"), F("0.05"), 10_000
    once, true, false, ratio = bayes(h, p, f), n * p * h, n * (1 - p) * f, h / f
    twice = bayes(h, once, f)
    mixed = bayes(1 - h, twice, 1 - f)
    assert isclose(guess.QUESTIONS["three tests"].truth, 100 * mixed)

    def again(rate, copied):
        return copied + (1 - copied) * rate

    def after_two(copied):
        return bayes(again(h, copied), once, again(f, copied))

    return {
        "guess": [p, h, f, *over(once)],
        "in-turn": [
            n, true, false, true * h, false * f, true * h, true * h + false * f, twice, *over(once),
        ],
        "in-odds": [h, f, ratio, *over(to_odds(p)), ratio, ratio, to_odds(twice), twice, p],
        "after-chain": [
            bayes(1 - h, once, 1 - f), ratio, (1 - f) / (1 - h), to_odds(twice), mixed,
        ],
        "independence": [
            f, f, false, *over(after_two(1)),
            h, h, f, f,
            total_probability(h, once, f), total_probability(h, bayes(1 - h, p, 1 - f), f),
            once, twice,
        ],
        "unknown": [after_two(0), after_two(1)],
        "after-dependence": [
            after_two(0.5), again(f, 0.5), f, ratio, again(h, 0.5) / again(f, 0.5),
            1, 10, after_two(0.1),
        ],
    }


def engine():
    p, h, f, h2, f2 = map(F, ("0.1", "0.8", "0.2", "0.7", "0.1"))
    second = (1 - h2) / (1 - f2)
    after = to_odds(p) * h / f * second
    posterior = probability_from_odds(after)
    return {
        "half-worked": [
            p, h, f, h2, f2, *over(to_odds(p)), h, f, h / f,
            1 - h2, 1 - f2, *over(second), *over(after), *over(posterior), posterior,
        ],
    }


def tables():
    shares, rates = [F("0.5"), F("0.3"), F("0.2")], [F("0.01"), F("0.02"), F("0.06")]
    doors, opens = [F(1, 3)] * 3, [F(1, 2), 1, 0]

    def rows(priors, likelihoods):
        columns = zip(priors, likelihoods, update(priors, likelihoods), strict=True)
        return [(prior, like, prior * like, posterior) for prior, like, posterior in columns]

    machines = rows(shares, rates)
    faulty = sum(row[2] for row in machines)
    return {
        "table": [
            *shares, *rates, *(x for row in machines for x in (*row[:3], *over(row[3]))),
            sum(shares), faulty, 1, machines[2][3], 1_000, 1_000 * faulty, 1_000 * machines[2][2],
        ],
        "monty": [
            part for row in rows(doors, opens) for x in row for part in (over(x) if x % 1 else [x])
        ],
    }


def spam_filter():
    spams, others = spam.MESSAGES
    you, free, p = spam.WORDS["you"], spam.WORDS["free"], F("0.2")
    claim, prize = spam.WORDS["claim"].spam, spam.WORDS["prize"].spam
    both, if_independent = spam.PAIRS["claim", "prize"].spam, claim * prize / spams
    h_winner, f_winner = spam.likelihoods("winner")

    def score(message):
        ratios = map(spam.word_ratio, spam.known_words(message))
        return probability_from_odds(to_odds(p) * prod(ratios))

    return {
        "filter": [spams, others, 2011, len(spam.WORDS)],
        "word-ratios": [
            you.spam / spams, you.legitimate / others, free.spam, spams, free.legitimate, others,
            spam.word_ratio("free", smoothing=0), p, *over(to_odds(p)),
        ],
        "smoothing": [
            spam.WORDS["winner"].spam, spam.word_ratio("later", smoothing=0), 1, 2,
            *over(h_winner), *over(f_winner), spam.word_ratio("winner"),
        ],
        "after-filter": [
            spam.word_ratio("call"), *over(to_odds(p)),
            score("call"), score("sorry, call later"), score("are you free now? call me"),
        ],
        "naive": [
            claim, prize, spams, claim, spams, prize, spams,
            if_independent, both, both / if_independent,
        ],
        "logs": [200, 0.02, 0.01],
        "short-sum": [200 * log10(0.02 / 0.01)],
    }
# fmt: on


def test_every_number():
    frame = {"title": [4, 90], "reference": [1, 2, 1, 4]}
    assert not disagreements(
        read_chapter(4), frame | repeated_test() | engine() | tables() | spam_filter()
    )
