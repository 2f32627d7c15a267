"""Keeps `reports/index.html` and `reports/grades.csv` up to date.

Each assignment's summary is kept beside its class report, so that no other's results are read.
"""

import json
import re
import time
from hashlib import blake2b
from pathlib import Path

from filelock import FileLock

from autograder.common.files import write_whole
from autograder.model.course import Course
from autograder.model.settings import read_settings
from autograder.reports.freshness import after_first_line, first_line, opens_with
from autograder.reports.term.sets import SetSummary
lazy from autograder.reports.term.writing import term_csv, term_page


def keep_summary(course: Course, summary: SetSummary) -> None:
    text = f"{summary.until}\n{json.dumps(summary)}"
    write_whole(_path(course, summary.name), first_line() + text.encode())


def has_summary(course: Course, name: str) -> bool:
    """Whether there is one from this version of the package, that time has not overtaken."""
    return opens_with(_path(course, name), first_line()) and time.time() < _read(course, name)[0]


def update_term(course: Course, names: list[str]) -> None:
    """`names` are the sets, each of which has a summary."""
    page, sheet = course.term_reports / "index.html", course.term_reports / "grades.csv"
    with FileLock(course.term_reports / ".publishing.lock"):
        title, texts = read_settings(course).title, [_read(course, name)[1] for name in names]
        current = first_line(title, [blake2b(text).digest() for text in texts])
        if not (opens_with(page, current) and sheet.exists()):
            sets = _in_order([SetSummary.from_json(text) for text in texts])
            write_whole(sheet, term_csv(sets))
            write_whole(page, current + term_page(title, sets))


def _path(course: Course, name: str) -> Path:
    return course.reports(name) / ".summary"


def _read(course: Course, name: str) -> tuple[float, bytes]:
    until, _, summary = after_first_line(_path(course, name)).partition(b"\n")
    return float(until), summary


def _in_order(sets: list[SetSummary]) -> list[SetSummary]:
    """By due date if each has one, and otherwise by name, with ps2 before ps10."""
    by_name = sorted(sets, key=lambda each: re.sub(r"\d+", lambda n: n[0].zfill(12), each.name))
    return sorted(by_name, key=lambda x: x.due or 0) if all(x.due for x in sets) else by_name
