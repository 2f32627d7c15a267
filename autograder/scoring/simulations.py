"""Credit for a seeded simulation, by how its counts are distributed over many seeds.

Any generator and any order of drawing passes, since no particular result is expected.
"""

import io
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from statistics import fmean

from autograder.model.calls import call_each
from autograder.model.results import Score
from autograder.scoring.functions import Arguments
from autograder.scoring.steps import step_result
from bayeslab.answers import read_counts
from bayeslab.diagnosis import Finding
from bayeslab.hints import MOST_REASONS, Method, Reason, explain

_SEEDS = 40
# A right simulation falls outside these limits about once in a million times, for each count.
_STANDARD_ERRORS = 5
_VARIANCE_RATIOS = (0.25, 3)
_UNSEEDED = "The same seed gave different results. Make your generator from the seed."
_SEED_UNUSED = (
    "Every seed gives the same result, so the counts cannot be tested. Draw random numbers from "
    "a generator that is made from the seed argument, not from a fixed number."
)

Binomials = Sequence[tuple[int, float]]
Runs = list[tuple[int, ...]]  # the counts from each seed


@dataclass(frozen=True)
class SimulationTrial:
    """`binomials` takes a setting, and gives for each count its tries and the chance of each."""

    name: str
    settings: Sequence[Arguments]  # the function takes one of these, and then a seed
    binomials: Callable[..., Binomials]
    advice: str
    points: tuple[float, float] = (3, 1)  # for the counts, and for using the seed
    # Takes a setting, and gives what `binomials` would under each wrong method.
    mistakes: Callable[..., Mapping[Method, Binomials]] = lambda *setting: {}
    edges: Sequence[Arguments] = ()  # more settings, each left out if the function raises there

    def score(self, namespace: Mapping[str, object]) -> Score:
        function = namespace.get(self.name)
        if not callable(function):
            return self._nothing(f"{self.name} was not defined as a function.")
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            edges = (edge for edge in self.edges if not call_each(function, [(*edge, 0)])[0].error)
            settings = [*self.settings, *edges]
            inputs = [(*setting, seed) for setting in settings for seed in range(_SEEDS)]
            calls = call_each(function, [*inputs, *inputs[:5]])
        if any(call.error for call in calls):
            return self._nothing("The function is not written, or stops with an error.")
        runs = [read_counts(call.value) for call in calls]
        if {len(run) for run in runs} != {len(self.binomials(*self.settings[0]))}:
            return self._nothing("The function does not return the whole numbers asked for.")
        groups = [runs[start : start + _SEEDS] for start in range(0, len(inputs), _SEEDS)]
        if all(len(set(group)) == 1 for group in groups):
            return self._nothing(_SEED_UNUSED)
        is_repeated = runs[len(inputs) :] == runs[:5]
        seed = Finding(1) if is_repeated else Finding(0, _UNSEEDED)
        counts = self._counts(list(zip(settings, groups, strict=True)))
        known = self.mistakes(*self.settings[0])
        return Score(
            step_result("The counts", self.points[0], counts, recognisable=known),
            step_result("The seed", self.points[1], seed),
        )

    def _counts(self, groups: list[tuple[Arguments, Runs]]) -> Finding:
        faults = (_fault(self.binomials(*setting), runs) for setting, runs in groups)
        if not (fault := next(filter(None, faults), "")):
            return Finding(1)
        methods = [
            method
            for method in self.mistakes(*self.settings[0])
            if not any(_fault(self.mistakes(*setting)[method], runs) for setting, runs in groups)
        ][:MOST_REASONS]
        advice = explain([Reason.of(method, {}) for method in methods]) or self.advice
        share = min((method.share for method in methods), default=0)
        return Finding(share, f"{fault} {advice}", tuple(methods))

    def _nothing(self, message: str) -> Score:
        return Score(step_result(self.name, sum(self.points), Finding(0, message)))


def _fault(binomials: Binomials, runs: Runs) -> str:
    """The first way in which the counts differ from these distributions, or nothing."""
    for (n, p), counts in zip(binomials, zip(*runs, strict=True), strict=True):
        mean, variance = fmean(min(count, 2 * n) for count in counts), n * p * (1 - p)
        if abs(mean - n * p) > _STANDARD_ERRORS * math.sqrt(variance / _SEEDS):
            return "Over many seeds, a count has the wrong average."
        spread = sum((min(count, 2 * n) - mean) ** 2 for count in counts) / (_SEEDS - 1)
        if not _VARIANCE_RATIOS[0] * variance <= spread <= _VARIANCE_RATIOS[1] * variance:
            return "From seed to seed, a count varies too much or too little."
    return ""
