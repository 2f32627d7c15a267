"""The graded simulation of ps6."""

from collections.abc import Iterable
from dataclasses import replace
from math import comb

from autograder.scoring import SimulationTrial
from autograder.scoring.simulations import Binomials
from bayeslab.hints import Method

_NOT_EXACT = Method(
    "Coins with more heads kept too",
    "This keeps a coin that has at least that many heads. Compare with ==, not >=.",
)
_FEWER_KEPT = Method(
    "Coins with fewer heads kept too",
    "This keeps a coin that has at most that many heads. Compare with ==, not <=.",
)
_FAIR_COINS = Method(
    "Every coin fair",
    "This acts as if every coin were fair. Draw one chance for each coin, before its tosses, "
    "and use that chance for all of them.",
)
_FAIR_LAST_TOSS = Method(
    "Extra toss made with another coin",
    "The right coins are kept. Make the extra toss with the kept coin's own chance of heads.",
)
_LOOP_HINT = "Check the loop over the coins. range(coins) runs once for each coin."
_MISCOUNTED = {
    Method("One coin too few", _LOOP_HINT, share=2 / 3): -1,
    Method("One coin too many", _LOOP_HINT, share=2 / 3): 1,
}


def _keeping(counts: Iterable[int], tosses: int, coins: int) -> Binomials:
    """The two counts, if a coin is kept for any of these numbers of heads."""
    each = 1 / (tosses + 1)  # from a flat prior, every number of heads is equally likely
    heads_next = [(heads + 1) / (tosses + 2) for heads in counts]
    return [(coins, each * len(heads_next)), (coins, each * sum(heads_next))]


def _mistakes(heads: int, tosses: int, coins: int) -> dict[Method, Binomials]:
    fair, kept = comb(tosses, heads) / 2**tosses, 1 / (tosses + 1)
    return {
        _NOT_EXACT: _keeping(range(heads, tosses + 1), tosses, coins),
        _FEWER_KEPT: _keeping(range(heads + 1), tosses, coins),
        _FAIR_COINS: [(coins, fair), (coins, fair / 2)],
        _FAIR_LAST_TOSS: [(coins, kept), (coins, kept / 2)],
    }


SIMULATE_COINS = SimulationTrial(
    "simulate_coins",
    [(2, 2, 100), (1, 4, 120)],
    lambda heads, tosses, coins: _keeping([heads], tosses, coins),
    "Check each step: one new chance for each coin, the number of tosses, which coins you keep, "
    "the extra toss, and the order of the two counts.",
    mistakes=_mistakes,
)


def _with_miscounts(heads: int, tosses: int, coins: int) -> dict[Method, Binomials]:
    miscounts = {m: _keeping([heads], tosses, coins + extra) for m, extra in _MISCOUNTED.items()}
    return _mistakes(heads, tosses, coins) | miscounts


# For a prompt that allows 0 tosses. Every coin is then kept, so chance cannot hide a miscount.
SIMULATE_EVERY_COIN = replace(SIMULATE_COINS, edges=[(0, 0, 50)], mistakes=_with_miscounts)
