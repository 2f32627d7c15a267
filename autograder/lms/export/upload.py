"""Putting grades into a platform's own sheet."""

import re
from collections import defaultdict
from pathlib import Path

from autograder.common.words import counted, listed, one_line
from autograder.lms.export.final_grades import EXCUSED, FinalGrades, notes_on_held
from autograder.lms.export.grade_column import maximum_of, read_number
from autograder.lms.roster.records import Roster
from autograder.lms.roster.sheet import GradeColumn, Sheet
from autograder.lms.roster.table import SEPARATORS
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.standing import Standing

_EXCUSED = re.compile(r"ex|excused|exempt(ed)?|n/a", re.IGNORECASE)


def fill_in(
    course: Course,
    sheet: Sheet,
    column: GradeColumn,
    roster: Roster,
    standings: list[Standing],
    out_of: float,
) -> tuple[int, list[Note]]:
    """Make `sheet.table` the upload: who each student is, and their score if it is final.

    Gives how many grades were filled in, and notes.
    """
    maximum = maximum_of(column, sheet)
    time_is_on_sheet = sheet.platform.times == "on the sheet"
    grades = FinalGrades(course, roster, standings, out_of, maximum, time_is_on_sheet)
    ceiling = maximum if maximum and sheet.platform.drops_grades_above_maximum else float("inf")
    decimal_mark = _decimal_mark(sheet, column)
    rows = {row.key: row for row in roster.rows}
    replaced, capped = [], []
    left: dict[str, list[str]] = defaultdict(list)
    for line, listed_row in sheet.rows.items():
        row, before = rows[listed_row.key], sheet.values[line][column.index]
        if reason := EXCUSED if _EXCUSED.fullmatch(before) else grades.reason_to_hold(row):
            left[reason].append(row.student)
        else:
            grades.give([row])
            grade = min(grades.grade_of(row), round(ceiling, 2))
            if grade < grades.grade_of(row):
                capped.append(row.student)
            if (old := read_number(before)) != grade:
                sheet.table.put(line, column.index, f"{grade:.2f}".replace(".", decimal_mark))
                if old is not None:
                    replaced.append(f"{row.student} ({before} to {grade:g})")
    sheet.table.keep_columns(sorted({*sheet.upload_columns, column.index}), sheet.heading_line)

    done = f'{counted(len(grades.given), "grade")} filled in under "{one_line(column.heading)}"'
    notes = [Note(f"{done}, {grades.scaling}.", attention=not (grades.given and maximum))]
    about = {
        "Grades on the sheet that change": replaced,
        f"Held to the maximum, as {sheet.platform.name} ignores a grade above it": capped,
    }
    notes += [Note(f"{text}: {listed(who, 30)}.", True) for text, who in about.items() if who]
    return len(grades.given), notes + notes_on_held("Left as on the sheet", left) + grades.notes()


def upload_steps(sheet: Sheet, out: Path, feedback: Path) -> list[Note]:
    fields = {
        "sheet": out,
        "feedback": feedback,
        "encoding": sheet.table.encoding.upper().removesuffix("-SIG").replace("ASCII", "UTF-8"),
        "separator": SEPARATORS[sheet.table.separator],
    }
    return [
        Note(f"In {sheet.platform.name}, step {number}: {step.format(**fields)}")
        for number, step in enumerate(sheet.platform.upload_steps, 1)
    ]


def _decimal_mark(sheet: Sheet, column: GradeColumn) -> str:
    """A comma where the sheet has decimal commas, and the platform does not insist on a point."""
    cells = (sheet.values[line][each.index] for each in sheet.columns for line in sheet.rows)
    has_commas = any(re.fullmatch(r"\d+,\d\d?", cell) for cell in (column.maximum, *cells))
    return "," if has_commas and not sheet.platform.needs_decimal_point else "."
