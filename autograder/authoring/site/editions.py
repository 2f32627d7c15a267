"""What a problem set's page needs to know of each edition that a student may have begun.

The grader's own rule says which questions differ. The page only looks up a copy's stamp.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from autograder.model.assignment import Assignment, Edition
from autograder.model.stamp import DATA, MODULES
from autograder.submission.editions import changed_exercises, fits


def known_stamps(assignment: Assignment, present: Edition) -> list[dict[str, Any]]:
    """Each stamp that a copy of this notebook can carry, and how that copy differs from today's.

    The site is public, so this holds checksums and ids, and no text of an earlier edition.
    """
    earlier = [each for each in assignment.earlier if each.notebook.name == present.notebook.name]
    known: list[dict[str, Any]] = []
    for stamp in (stamp for each in (present, *earlier) for stamp in _stamps(each)):
        if any(stamp == each["stamp"] for each in known):
            continue
        editions = [each for each in earlier if fits(each, stamp) and stamp != present.stamp]
        marks = _marks(editions, present)
        is_refused = assignment.present_figures and "changed" in marks.values()
        known.append(
            {
                "stamp": stamp,
                "isPresent": not marks and stamp in _stamps(present),
                "marks": marks,
                "hasOtherFiles": any(e.files.items() - present.files.items() for e in editions),
                "mayHandIn": not is_refused and "new" not in marks.values(),
            }
        )
    return known


def _stamps(edition: Edition) -> Iterator[dict[str, str]]:
    """Its own, and those of the releases of bayes-course that stamped fewer kinds of file."""
    for lacking in ((), (MODULES,), (MODULES, DATA)):
        yield {key: value for key, value in edition.stamp.items() if key not in lacking}


def _marks(editions: Sequence[Edition], present: Edition) -> dict[str, str]:
    """Why an answer is to be checked again, "changed" or "new", by its id in nbgrader."""
    marks: dict[str, str] = {}
    for old in editions:
        changed, had = changed_exercises(old, present), {each.id for each in old.exercises}
        for exercise in present.exercises:
            if exercise.id in changed or exercise.id not in had:
                reason = "changed" if exercise.id in had else "new"
                marks |= dict.fromkeys(exercise.answer_ids or [exercise.id], reason)
    return marks
