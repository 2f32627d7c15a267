"""The term as a page and as a sheet."""

import csv
import io
from collections import Counter
from statistics import median

from autograder.common.words import number
from autograder.reports.grades import as_text
from autograder.reports.rendering import render
from autograder.reports.term.mistakes import TREND_RULE, mistakes_across
from autograder.reports.term.sets import SetSummary
from autograder.reports.term.students import BEHIND_RULE, students_across, with_newest_sheet

_COLUMNS = (
    "student_id",
    "name",
    "falling_behind",
    "missing",
    "score",
    "out_of",
    "percent",
    "dropped",
)


def term_page(course_title: str | None, sets: list[SetSummary]) -> bytes:
    students = students_across(sets)

    def median_of(summary: SetSummary) -> float | None:
        percents = [x for x in map(summary.percent, summary.entries.values()) if x is not None]
        return median(percents) if percents else None

    return render(
        "term.html",
        course_title=course_title,
        sets=sets,
        states=[Counter(x.entries[place].state for x in students) for place in range(len(sets))],
        medians=[median_of(each) for each in sets],
        students=students,
        behind=[student for student in students if student.is_behind],
        dropped=sum(student.has_dropped for student in students),
        with_newest_sheet=with_newest_sheet(sets),
        behind_rule=BEHIND_RULE,
        mistakes=mistakes_across(sets),
        trend_rule=TREND_RULE,
    )


def term_csv(sets: list[SetSummary]) -> bytes:
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    headings = list(_COLUMNS)
    for name in (each.name for each in sets):
        score = f"{name}_score" if name in _COLUMNS else name
        headings += [score, f"{name}_status", f"{name}_max"]
    writer.writerow(map(as_text, headings))
    for student in students_across(sets):
        row = [
            as_text(student.id),
            as_text(student.name),
            "yes" if student.is_behind else "no",
            str(student.count("missing")),
            number(student.score, 4) if student.out_of or student.score else "",
            number(student.out_of, 4) if student.out_of or student.score else "",
            number(student.percent),
            "yes" if student.has_dropped else "no",
        ]
        for summary, entry in zip(sets, student.entries, strict=True):
            row += [number(entry.score, 4), entry.state, number(summary.max_score, 4)]
        writer.writerow(row)
    return sheet.getvalue().encode()
