"""Judging a question's steps together, so that one slip is charged once.

The grader and the self-check both ask here. Nothing here knows a subject.
"""

import math
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from bayeslab.answers import read_number
from bayeslab.diagnosis import Finding, Part, diagnose
from bayeslab.givens import Givens
from bayeslab.hints import MOST_REASONS, explain
from bayeslab.misreadings import MISCOPIED, OTHER_FIGURE, Misreading, miscopyings, misreadings
from bayeslab.rounding import is_near, is_same, is_short, is_shortened
from bayeslab.working import Formulas, Working, can_be_followed

Findings = dict[str, Finding | None]  # by variable; None for a value that nothing explains


def judge(
    parts: Sequence[Part],
    answers: Mapping[str, object],
    formulas: Formulas,
    givens: Givens,
    secret: Collection[str] = (),
) -> Findings:
    """What each part's answer earns. `formulas` need not cover the variables that are `secret`."""
    attempt = _Attempt(parts, answers, formulas, givens, secret)
    found: Findings = {}
    for part in parts:
        is_after_slip = not all(is_credited(found[name]) for name in found if name not in secret)
        found[part.name] = attempt.alone(part, is_after_slip)
    lost = [part for part in attempt.checkable if not is_credited(found[part.name])]
    for index, part in enumerate(lost):
        if amended := attempt.by_one_misreading(part, found[part.name], lost[index + 1 :]):
            return found | amended
    return found


def is_credited(finding: Finding | None) -> bool:
    return finding is not None and finding.share == 1


class _Fit(NamedTuple):
    """How well a misreading accounts for a student's steps."""

    misreading: Misreading
    value: float  # of the step at which it first shows
    explained: set[str]  # the variables that are right by it


class _Attempt:
    """One student's answers to one question."""

    def __init__(
        self,
        parts: Sequence[Part],
        answers: Mapping[str, object],
        formulas: Formulas,
        givens: Givens,
        secret: Collection[str],
    ) -> None:
        self._parts, self._answers, self._secret = parts, answers, secret
        self._formulas, self._givens = formulas, givens
        self._working = Working(formulas, givens.values())
        read = ((part, read_number(answers[part.name])) for part in parts)
        self._numbers = {p.key: n for p, n in read if n is not None and can_be_followed(n, p.form)}
        self.checkable = [
            part
            for part in parts
            if part.name not in secret and self._is_usable(part, read_number(answers[part.name]))
        ]

    def alone(self, part: Part, is_after_slip: bool) -> Finding | None:
        """By the right value, the student's own earlier steps, and the part's wrong methods."""
        answer = self._answers[part.name]
        if part.name in self._secret:
            return diagnose(part, answer, None)
        right = float(self._working.value(part.key))
        return diagnose(part, answer, right, self._followed(part, self._working), is_after_slip)

    def by_one_misreading(
        self, part: Part, alone: Finding | None, later: Sequence[Part]
    ) -> Findings:
        """New findings for `part` and for `later` lost steps, if a misread figure explains it."""
        named = alone if alone and alone.methods and not alone.is_guess else None
        with warnings.catch_warnings(action="ignore"):  # NumPy warns where Python would raise
            graph = Working({**self._formulas, **self._givens.derived}, self._givens.stated)
            needed = {part.key, *graph.steps_before(part.key)}
            fits = self._best(part, later, misreadings(self._givens, needed))
            if not fits and not named:
                found = miscopyings(
                    self._givens, needed, self._number(part), lambda used: self._value(part, used)
                )
                fits = self._best(part, later, found)
        if not fits:
            return {}
        saved = [step for step in later if step.name in fits[0].explained]
        credit = Finding(
            1, f"Rightly worked from the same reading as your {part.name}.", is_followed=True
        )
        if named and not saved and fits[0].misreading.kind is not OTHER_FIGURE:
            return {part.name: replace(named, is_misread=True)}  # it has the subject's own words
        if alone and alone.share and not saved:
            return {}
        return {part.name: self._told(part, fits, named), **{step.name: credit for step in saved}}

    def _best(self, part: Part, later: Sequence[Part], tried: Iterable[Misreading]) -> list[_Fit]:
        """The misreadings that give the answer to `part`, and explain most other steps too."""
        number = self._number(part)
        fits: dict[str, _Fit] = {}
        for misreading in tried:
            if not is_near(number, value := self._value(part, misreading.used), part.form):
                continue
            working = Working(self._formulas, self._givens.values(misreading.used))
            explained = {part.name} | self._explained(working)
            # Of so many misreadings, one may well be near by chance. So it takes a second step to
            # confirm it, or every digit; and more digits for a figure that was solved for.
            is_confirmed = any(step.name in explained for step in later)
            is_exact = is_shortened(number, value)
            if misreading.kind is MISCOPIED:
                (used,) = misreading.used.values()
                is_exact = not is_short(number, 3 if is_short(used) else 4)
            if is_confirmed or is_exact:
                fits.setdefault(self._inputs(working), _Fit(misreading, value, explained))
        ranks = [(len(fit.explained), is_same(number, fit.value)) for fit in fits.values()]
        return [fit for fit, rank in zip(fits.values(), ranks, strict=True) if rank == max(ranks)]

    def _told(self, part: Part, fits: Sequence[_Fit], named: Finding | None) -> Finding:
        number, explained = self._number(part), fits[0].explained
        is_sure = (
            is_shortened(number, fits[0].value)
            and len(explained) == len(self.checkable)
            and (len(explained) > 1 or not is_short(number, 3))
        )
        message = explain([fit.misreading.reason for fit in fits], is_guess=not is_sure)
        kinds = tuple(dict.fromkeys(fit.misreading.kind for fit in fits[:MOST_REASONS]))
        if not named:
            return Finding(0, message, kinds, is_misread=True)
        both = f"{named.message}\n{message}"
        return Finding(named.share, both, named.methods + kinds, is_misread=True)

    def _explained(self, working: Working) -> set[str]:
        """The variables that are right by a misread `working`."""
        right = [part for part in self.checkable if self._is_right(part, working)]
        if len(right) < len(self.checkable):  # then a given's value is likelier a copy than chance
            right = [part for part in right if not self._is_copy(part, self._working)]
        return {part.name for part in right}

    def _is_copy(self, part: Part, working: Working) -> bool:
        """Whether an answer that needs working is just a given, or another answer."""
        number = self._number(part)
        is_repeated = list(self._numbers.values()).count(number) > 1
        return part.key not in working.givens and (is_repeated or working.is_copied(number))

    def _is_right(self, part: Part, working: Working) -> bool:
        number = self._number(part)
        if self._is_copy(part, working):
            return False
        values = [_or_nan(working, part), *(value for _, value in self._followed(part, working))]
        return part.form.allows(number) and any(is_near(number, x, part.form) for x in values)

    def _followed(self, part: Part, working: Working) -> Iterator[tuple[str, float]]:
        """What `part` comes to from the student's earlier steps, with the names of those."""
        earlier = takewhile(lambda each: each.name != part.name, self._parts)
        names = {each.key: each.name for each in earlier}
        stated = {key: number for key, number in self._numbers.items() if key in names}
        number = read_number(self._answers[part.name])
        for used, value in working.following_from(part.key, stated, number):
            yield " and ".join(names[key] for key in used), value

    def _inputs(self, working: Working) -> str:
        """Equal for two misreadings that are one slip, seen in a figure and in a given from it."""
        keys = (key for p in self.checkable for key in (p.key, *working.steps_before(p.key)))
        values = (working.givens[key] for key in dict.fromkeys(keys) if key in working.givens)
        return repr([f"{x:.9g}" if isinstance(x, int | float) else x for x in values])

    def _value(self, part: Part, misread: dict[str, float]) -> float:
        try:
            return _or_nan(Working(self._formulas, self._givens.values(misread)), part)
        except Exception:  # from a given that is worked out from the misread one
            return math.nan

    def _number(self, part: Part) -> float:
        return read_number(self._answers[part.name]) or 0

    @staticmethod
    def _is_usable(part: Part, number: float | None) -> bool:
        return number is not None and can_be_followed(number, part.form)


def _or_nan(working: Working, part: Part) -> float:
    try:
        return float(working.value(part.key))
    except Exception:  # an instructor's formula may raise anything for a figure that it never meets
        return math.nan
