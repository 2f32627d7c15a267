"""The self-check of numeric answers. It passes right and unexplained values alike."""

from collections.abc import Mapping
from typing import Protocol

from bayeslab.answers import Form, comma_readings, read_number, says_unknown
from bayeslab.checks import messages
from bayeslab.checks.messages import Line, Mark
from bayeslab.diagnosis import Finding, Part
from bayeslab.givens import Givens
from bayeslab.quantities import public
from bayeslab.rounding import is_short
from bayeslab.steps import is_credited, judge

_NOTHING_FOUND = Line(Mark.NOTHING_FOUND, "Matches no common mistake.")
_SAID_UNKNOWN = "You say that this cannot be found. The check does not tell whether that is so."


class Asked(Protocol):
    """What the self-check needs of a `Question`."""

    @property
    def parts(self) -> tuple[Part, ...]: ...

    @property
    def described(self) -> Givens: ...


def check(question: Asked, namespace: Mapping[str, object]) -> None:
    unchecked = "whether a value that passes is right"
    if short := [part.name for part in question.parts if _may_be_short(part, namespace)]:
        unchecked += f". If you rounded {' or '.join(short)}, keep three significant figures"
    checked = "the form of each answer, and common wrong methods"
    messages.show(lines(question, namespace), checked, unchecked)


def lines(question: Asked, namespace: Mapping[str, object]) -> dict[str, Line]:
    """What to say of each part: what the grader will, or that it cannot be told here.

    Only the public formulas are at hand. So after a slip, any other step is left undecided.
    """
    parts = question.parts
    answered = [p for p in parts if p.name in namespace and not says_unknown(namespace[p.name])]
    secret = [part.name for part in answered if part.public_value is None]
    findings = judge(answered, namespace, public.FORMULAS, question.described, secret)
    said: dict[str, Line] = {}
    flagged = wrong = ""  # the first number that is shown to be wrong, and that is known to be
    is_after_secret = False
    for part in parts:
        if part.name not in findings:
            is_defined = part.name in namespace
            missing = Line(Mark.WRONG, messages.NOT_DEFINED)
            said[part.name] = Line(Mark.NOTHING_FOUND, _SAID_UNKNOWN) if is_defined else missing
            continue
        answer, finding = namespace[part.name], findings[part.name]
        if (number := read_number(answer)) is None:
            mark = Mark.UNDECIDED if comma_readings(answer) else Mark.WRONG
            said[part.name] = Line(mark, finding.message if finding else "")
            continue
        is_secret = part.name in secret
        slip = flagged or (wrong if finding else "")
        if flagged and number == read_number(namespace[flagged]) == 0:
            text = f"Your {flagged} is 0, and no later step can earn points from that."
            said[part.name] = Line(Mark.UNDECIDED, f"{text} Correct it first.")
        elif is_secret and slip and part.form.allows(number):
            text = f"Look at your {slip} first. If this step has no slip of its own"
            said[part.name] = Line(Mark.UNDECIDED, f"{text}, it earns its points.")
        else:
            # The grader may find the slip in an earlier step, whose value is secret here.
            is_unsure = is_after_secret and part.form.allows(number)
            said[part.name] = _line(finding, bool(flagged), is_unsure, is_secret)
        if not is_credited(finding):
            flagged = flagged or (part.name if finding else "")
            wrong = wrong or ("" if is_secret else part.name)
        is_after_secret |= is_secret
    return said


def _line(finding: Finding | None, is_after_slip: bool, is_unsure: bool, is_secret: bool) -> Line:
    if finding is None:
        return _NOTHING_FOUND
    if finding.doubt:
        return Line(Mark.UNDECIDED, finding.message)
    if is_credited(finding):
        is_told = finding.is_followed and is_after_slip
        return Line(Mark.NOTHING_FOUND, finding.message) if is_told else _NOTHING_FOUND
    if is_unsure and (is_secret or finding.is_misread):
        unless = "If the slip is in an earlier step, only that one loses its points."
        return Line(Mark.UNDECIDED, f"{finding.message}\n{unless}")
    return Line(Mark.WRONG, finding.message)


def _may_be_short(part: Part, namespace: Mapping[str, object]) -> bool:
    if part.public_value is not None or part.form is Form.COUNT:
        return False
    number = read_number(namespace.get(part.name))
    return number is not None and number != 0 and is_short(number)
