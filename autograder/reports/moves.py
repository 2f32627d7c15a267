"""Whose score moved between two versions of `grades.csv`, and why."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Mapping

from autograder.gradebook.standings import STANDS_FOR
from autograder.reports.grades import COLUMNS


def moves(before: bytes, after: bytes, causes: Mapping[str, str]) -> Iterator[str]:
    """`causes` says why each student who was graded again had to be."""
    earlier = _rows(before)
    for student, new in _rows(after).items():
        old = earlier.get(student)
        if (
            old is None
            or _score(old) == _score(new)
            or (new["status"] in ("missing", "not due") and not old.get("score"))
        ):
            continue
        cause = causes.get(student.removeprefix("'"), "marks or an earlier run") or "new work"
        changes = defaultdict(list)
        for name in dict.fromkeys((*new, *old)):
            was, now = old.get(name), new.get(name)
            if name and name not in COLUMNS and was != now:
                # A mark given in formgrader first shows here, whatever else has changed.
                is_mark = was == "" and float(now or 0) > 0 and old.get("score")
                changes["now scored" if is_mark else cause].append(_change(name, was, now))
        if _is_make_up(old) or _is_make_up(new):
            yield f"{student}: {_score(old)} → {_score(new)} (make-up)"
            continue
        has_scores = old.get("score") and new["score"]
        reasons = [
            f"{why}: {', '.join(what)}" if has_scores else why for why, what in changes.items()
        ]
        if old.get("late_penalty") != new["late_penalty"]:
            reasons.append(f"late penalty {old.get('late_penalty')} → {new['late_penalty']}")
        yield f"{student}: {_score(old)} → {_score(new)} ({'; '.join(reasons) or 'new work'})"


def _change(exercise: str, old: str | None, new: str | None) -> str:
    was, now = old or "unmarked", new or "unmarked"
    if old is None:
        return f"{exercise} added ({now})"
    return f"{exercise} removed (was {was})" if new is None else f"{exercise} {was} → {now}"


def _is_make_up(row: Mapping[str, str]) -> bool:
    return row.get("notes", "").startswith(STANDS_FOR)


def _score(row: Mapping[str, str]) -> str:
    return row.get("score") or row.get("status", "")


def _rows(sheet: bytes) -> dict[str, dict[str, str]]:
    rows = csv.DictReader(io.StringIO(sheet.decode("utf-8-sig", "replace")))
    return {row["student_id"]: row for row in rows if "student_id" in row}
