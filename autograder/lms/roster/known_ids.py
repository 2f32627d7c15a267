"""Whether an id that a student typed, to draw their own numbers, fits what is known of them."""

import re
from collections import defaultdict
from functools import cached_property

from autograder.common.words import unaccented
from autograder.lms.roster.membership import membership
from autograder.lms.roster.people import handles
from autograder.lms.roster.records import load_roster, other_rosters
from autograder.model.course import Course


class KnownIds:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment

    def fits(self, typed: str, work: str) -> bool:
        """Whether `typed` is an id or a name of anyone whose work this is."""
        return _fits(typed, work) or any(_fits(typed, known) for known in self._known[work])

    @cached_property
    def _known(self) -> dict[str, set[str]]:
        course, name = self._course, self._assignment
        known: dict[str, set[str]] = defaultdict(set)
        for roster in (load_roster(course, name), *other_rosters(course, name)):
            for record in roster.records:
                known[record.student] |= {*handles(record), *record.names}
        for member, work in membership(course, name).work.items():
            known[work] |= {member, *known[member]}
        return known


def _fits(typed: str, known: str) -> bool:
    """`Ada`, `A. Quill`, `quillada` and `Ada Mary Quill` all fit `Quill, Ada`."""
    ours, theirs = _words(typed), _words(known)
    if not (ours and theirs):
        return False
    run_together = {"".join(theirs[start:] + theirs[:start]) for start in range(len(theirs))}
    initials = {word[0] for word in theirs if word.isalpha()}
    is_part = set(ours) <= {*theirs, *initials} and any(x in theirs and x.isalpha() for x in ours)
    return "".join(ours) in run_together or is_part or set(theirs) <= set(ours)


def _words(text: str) -> list[str]:
    """Spreadsheets drop the zeros in front of a number."""
    return [
        word.lstrip("0") or word for word in re.findall(r"[^\W_]+", unaccented(text).casefold())
    ]
