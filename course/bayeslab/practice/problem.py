"""A practice problem: a story, and the steps that lead to its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import nan
from random import Random

from bayeslab.answers import Form
from bayeslab.diagnosis import Part, diagnose
from bayeslab.formulas import defaults
from bayeslab.hints import TOO_CLOSE, Words
from bayeslab.methods import METHODS, by_method
from bayeslab.practice.wording import number
from bayeslab.quantities import Values
from bayeslab.rounding import EVERY_FIGURE, FIGURES, is_near, is_same, is_shortened, round_to
from bayeslab.working import Working

_MOST_DRAWS = 1000


@dataclass(frozen=True)
class Step:
    label: str
    form: Form
    answer: float
    hint: str
    working: str  # the sum that gives the answer, without its result
    methods: Values = field(default_factory=dict)
    uses: tuple[str, ...] = ()  # where the sum's numbers come from, if not from earlier steps
    is_odds: bool = False
    evidence: str = ""  # what a hint's E means here, if not what it means in the whole problem
    name: str = ""  # by which a later step's formula refers to this one
    # The answer from earlier steps. A parameter has a default if a problem may lack that step.
    formula: Callable[..., float] | None = None
    why_unknown: str = ""  # if the story gives too little, so that the answer is "unknown"

    def unknown(self, why: str) -> "Step":
        """This step, in a story that leaves out a figure that it needs."""
        return replace(
            self, answer=nan, working="", methods={}, uses=(), formula=None, why_unknown=why
        )

    @property
    def key(self) -> str:
        return self.name or self.label

    @cached_property
    def part(self) -> Part:
        """The step as the grader would see it."""
        slips = METHODS["complement"], METHODS["percent"]
        return Part("", "", self.label, self.form, by_method(self.methods), slips=slips)

    @property
    def result(self) -> str:
        return f"{self.label}: {self.working} = {number(self.answer)}."

    @property
    def figures(self) -> int:
        """The fewest significant figures that an answer may be rounded to."""
        return EVERY_FIGURE if self.form is Form.COUNT else FIGURES

    @property
    def has_collision(self) -> bool:
        """Whether a wrong method's value, once rounded, has any other explanation.

        Two methods that give exactly the same value are let pass, since both are then named.
        """
        if self.why_unknown:
            return False
        if any(TOO_CLOSE in key for key in self.methods):
            return True
        wrong = self.part.wrong_values(self.answer)
        for method, value in wrong:
            twins = {other for other, same in wrong if is_same(same, value)}
            written = round_to(value, self.figures)
            finding = diagnose(self.part, written, self.answer)
            if not finding or set(finding.methods) != twins or finding.share != method.share:
                return True
            if is_near(written, self.answer, self.form) or is_shortened(written, self.answer, 2):
                return True
        return False


@dataclass(frozen=True)
class Problem:
    story: str
    question: str
    steps: Sequence[Step]  # the last one answers the question
    hypothesis: str = "H"
    evidence: str = "E"
    states: tuple[str, ...] = ()  # the words for the condition and for the lack of it, if any
    tree_root: str = ""  # if given, the steps are the boxes of a frequency tree below this

    def words(self, step: Step) -> Words:
        others = [state for state in self.states if state != self.hypothesis]
        return {
            "H": self.hypothesis,
            "E": step.evidence or self.evidence,
            **({"not H": others[0]} if others else {}),
            **dict(zip(("condition", "no condition"), self.states, strict=False)),
        }

    @cached_property
    def working(self) -> Working:
        formulas = {step.key: step.formula or _constant(step.answer) for step in self.steps}
        unasked = {
            name: value
            for formula in formulas.values()
            for name, value in defaults(formula).items()
            if name not in formulas
        }
        return Working(formulas, unasked)


def _constant(value: float) -> Callable[[], float]:
    return lambda: value


Kind = Callable[[Random], Problem]


def draw(kind: Kind, random: Random) -> Problem:
    """A problem of this kind in which rounding cannot make one answer look like another."""
    for _ in range(_MOST_DRAWS):
        problem = kind(random)
        if not any(step.has_collision for step in problem.steps):
            return problem
    raise RuntimeError(f"Two methods always give the same value in {kind.__name__}.")
