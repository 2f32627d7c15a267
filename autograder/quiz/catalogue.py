"""Every question that a paper can ask: practice problems, and the written ones in `bank/`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, Literal

from bayeslab.practice.kinds import alerts, combining, lab, odds, priors, theorem
from bayeslab.practice.problem import Kind

Style = Literal["fill", "calculation", "concept", "interpretation"]
STYLES: tuple[Style, ...] = ("fill", "calculation", "concept", "interpretation")  # a paper's order

# Rows of cells. A number is the box of that step, "" is room to work, and None is left blank.
Table = tuple[tuple[str | int | None, ...], ...]


@dataclass(frozen=True, eq=False)
class Item:
    name: str  # by which `quiz.json` refers to it
    chapter: int
    style: Style
    minutes: int
    kind: Kind | None = None
    table: Table = ()  # one to fill in that has no table is a tree
    written: Any = None  # its entry in the bank


_BAYES = ("", "Prior", "Likelihood", "Prior × likelihood", "Posterior")
_TO_FILL: dict[int, tuple[Kind, Table]] = {
    1: (theorem.frequency_tree, ()),
    2: (
        odds.probability_from_rates,
        (("Prior odds", "Likelihood ratio", "Posterior odds", "P({H} | {E})"), (0, 1, 2, 3)),
    ),
    3: (
        theorem.frequency_tree,
        (("", "{E}", "not {E}", "Total"), ("{H}", 2, 3, 0), ("{not H}", 4, 5, 1)),
    ),
    4: (
        combining.bayes_table,
        (
            _BAYES,
            ("{H}", "", "", 0, 2),
            ("A second source", "", "", "", ""),
            ("The third", "", "", "", ""),
            ("Total", None, None, 1, None),
        ),
    ),
    5: (
        lab.study_to_the_field,
        (_BAYES, ("{H}", "", 0, 2, 4), ("{not H}", "", 1, "", ""), ("Total", None, None, 3, None)),
    ),
    6: (
        priors.next_from_two_rates,
        (
            ("", "Prior", "Likelihood of the results, in that order", *_BAYES[3:]),
            ("{H}", "", 0, "", 2),
            ("The other rate", "", 1, "", ""),
        ),
    ),
}
# None needs a logarithm or a bell curve's height, which a pocket calculator may not give.
_CALCULATIONS: dict[int, tuple[Kind, ...]] = {
    1: (theorem.share_from_counts, theorem.posterior_from_rates, theorem.chance_of_the_evidence),
    2: (odds.odds_from_a_ratio, odds.ratio_from_counts, odds.negative_result),
    3: (
        alerts.workload,
        alerts.false_per_true,
        alerts.negative_predictive_value,
        alerts.cost_of_errors,
    ),
    4: (
        combining.two_checks,
        combining.results_that_disagree,
        combining.checks_that_share_errors,
        combining.smoothed_word,
    ),
    5: (lab.claims_against_outcomes,),
    6: (
        priors.match_in_court,
        priors.next_from_a_flat_prior,
        priors.prior_from_the_right_class,
        priors.break_even_prior,
    ),
}
CHAPTERS = tuple(_CALCULATIONS)


@cache
def catalogue() -> dict[str, Item]:
    return {item.name: item for chapter in CHAPTERS for item in _items(chapter)}


def _items(chapter: int) -> list[Item]:
    items = [Item(f"fill-{chapter}", chapter, "fill", 4, *_TO_FILL[chapter])]
    for kind in _CALCULATIONS[chapter]:
        minutes = 1 + len(kind(Random(0)).steps)  # one to read it, and one for each step
        items.append(Item(kind.__name__, chapter, "calculation", minutes, kind))
    bank = files(__package__).joinpath("bank", f"chapter_{chapter}.toml")
    for name, entry in tomllib.loads(bank.read_text("utf-8")).items():
        if "wrong" in entry:
            items.append(Item(name, chapter, "concept", 1, written=entry))
        else:
            items.append(Item(name, chapter, "interpretation", 2, written=entry))
    return items
