"""The situations that practice problems are set in, and the numbers drawn for them."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from bayeslab.practice.problem import Problem, Step
from bayeslab.practice.wording import number, percent


class Setting(NamedTuple):
    opening: str
    thing: str
    states: tuple[str, str]  # adjectives for H and for not H
    results: tuple[str, str]  # and for E and not E
    second_check: str
    prior_percents: range


# fmt: off
SETTINGS = (
    Setting("A brewery inspects its bottles with a camera.", "bottle",
            ("cracked", "undamaged"), ("rejected", "passed"), "a pressure test", range(1, 7)),
    Setting("A clinic runs a rapid test on blood samples.", "sample",
            ("infected", "uninfected"), ("positive", "negative"), "an antibody test", range(1, 16)),
    Setting("A college puts every essay through a plagiarism checker.", "essay",
            ("copied", "original"), ("flagged", "cleared"), "a style analyser", range(2, 11)),
    Setting("At a border, a dog checks parcels for undeclared food.", "parcel",
            ("illegal", "legal"), ("stopped", "let through"), "an X-ray", range(1, 9)),
    Setting("A shipyard scans its welds with ultrasound.", "weld",
            ("faulty", "good"), ("marked", "passed"), "a dye test", range(2, 13)),
    Setting("An insurer screens claims with a scoring model.", "claim",
            ("fraudulent", "honest"), ("referred", "approved"), "a records check", range(2, 11)),
    Setting("A travel site filters its hotel reviews.", "review",
            ("fake", "genuine"), ("hidden", "published"), "an account check", range(5, 31)),
    Setting("A forester surveys ash trees from a drone.", "tree",
            ("diseased", "healthy"), ("marked", "unmarked"), "a leaf test", range(10, 46)),
    Setting("An aid agency checks village wells with a test strip.", "well",
            ("contaminated", "clean"), ("positive", "negative"), "a culture test", range(5, 36)),
    Setting("A software team runs automatic tests on every commit.", "commit",
            ("buggy", "correct"), ("blocked", "accepted"), "a static analyser", range(5, 26)),
    Setting("A ticket machine checks each banknote under ultraviolet light.", "note",
            ("forged", "genuine"), ("refused", "accepted"), "a magnetic sensor", range(1, 4)),
    Setting("Software searches a telescope's signals for passing planets.", "signal",
            ("planetary", "false"), ("kept", "discarded"), "a colour test", range(3, 21)),
    Setting("A mail service watches for stolen passwords.", "login",
            ("hostile", "legitimate"), ("challenged", "let in"), "a device check", range(1, 9)),
    Setting("A packing house sorts avocados with an infrared sensor.", "avocado",
            ("ripe", "unripe"), ("selected", "left"), "a firmness probe", range(35, 76)),
)
# fmt: on

_POPULATIONS = (200, 400, 500, 1_000, 2_000, 2_500, 4_000, 5_000, 10_000)


@dataclass(frozen=True)
class Scene:
    """A setting with its numbers: of `n` cases, every branch of the tree is a whole number."""

    setting: Setting
    p: float
    h: float
    f: float
    n: int

    @classmethod
    def draw(cls, random: Random) -> "Scene":
        setting = random.choice(SETTINGS)
        p, h, f = random.choice(setting.prior_percents), *draw_rate_percents(random)
        whole = [n for n in _POPULATIONS if not any(n * x % 100**2 for x in _shares(p, h, f))]
        return cls(setting, p / 100, h / 100, f / 100, random.choice(whole))

    @property
    def thing(self) -> str:
        return self.setting.thing

    @property
    def things(self) -> str:
        return f"{self.thing}s"

    @property
    def yes(self) -> str:
        return self.setting.states[0]

    @property
    def no(self) -> str:
        return self.setting.states[1]

    @property
    def seen(self) -> str:
        return self.setting.results[0]

    @property
    def unseen(self) -> str:
        return self.setting.results[1]

    @property
    def miss_rate(self) -> float:
        return 1 - self.h

    @property
    def specificity(self) -> float:
        return 1 - self.f

    @property
    def with_h(self) -> int:
        return round(self.n * self.p)

    @property
    def without_h(self) -> int:
        return self.n - self.with_h

    @property
    def true_positives(self) -> int:
        return round(self.with_h * self.h)

    @property
    def false_positives(self) -> int:
        return round(self.without_h * self.f)

    @property
    def priors(self) -> str:
        return _pair(f"P({self.yes})", f"P({self.no})", self.p)

    def likelihoods(self, state: str) -> str:
        rate = self.h if state == self.yes else self.f
        return _pair(f"P({self.seen} | {state})", f"P({self.unseen} | {state})", rate)

    def base_rate(self) -> str:
        return f"Of all the {self.things}, {percent(self.p)} are {self.yes}."

    def in_rates(self, random: Random) -> str:
        return f"{self.base_rate()} {self.test_rates(random)}"

    def test_rates(self, random: Random) -> str:
        """The check's two rates, in one of the ways that people really state them."""
        h, f, yes, no, things = self.h, self.f, self.yes, self.no, self.things
        rule = f"Those that seem {yes} are {self.seen}."
        wordings = (
            f"Of the {yes} {things}, {percent(h)} are {self.seen}. "
            f"Of the {no} ones, {percent(f)} are {self.seen}.",
            f"{rule} The check is right for {percent(h)} of {yes} {things} "
            f"and for {percent(self.specificity)} of {no} ones.",
            f"By mistake, {percent(f)} of {no} {things} are {self.seen} "
            f"and {percent(self.miss_rate)} of {yes} ones are {self.unseen}.",
            f"The probability of being {self.seen} is {number(f)} for {no} {things} "
            f"and {number(h)} for {yes} ones.",
            f"{rule} The check has a sensitivity of {percent(h)} "
            f"and a specificity of {percent(self.specificity)}.",
        )
        return random.choice(wordings)

    def in_counts(self) -> str:
        return (
            f"Of every {self.n:,} {self.things}, {self.with_h:,} are {self.yes}, and "
            f"{self.true_positives:,} of those are {self.seen}. Of the {self.without_h:,} "
            f"{self.no} ones, {self.false_positives:,} are {self.seen} too."
        )

    def ask_posterior(self, result: str) -> str:
        return (
            f"One {self.thing}, picked at random, is {result}. "
            f"What is the probability that it is {self.yes}?"
        )

    def problem(self, givens: str, question: str, *steps: Step) -> Problem:
        story = f"{self.setting.opening} {givens}"
        return Problem(story, question, steps, self.yes, self.seen, self.setting.states)


def draw_rate_percents(random: Random) -> tuple[int, int]:
    """A detection rate and a false-positive rate."""
    if random.random() < 0.5:  # round rates allow smaller, friendlier trees
        return random.randrange(60, 100, 5), random.randrange(5, 30, 5)
    return random.randint(65, 98), random.randint(2, 20)


def _pair(event: str, opposite: str, chance: float) -> str:
    """True of every wording, whichever of the two it gives."""
    return f"{event} = {number(chance)} and {opposite} = {number(1 - chance)}, which add up to 1."


def _shares(p: int, h: int, f: int) -> tuple[int, int, int]:
    return p * 100, p * h, (100 - p) * f
