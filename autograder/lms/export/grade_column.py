"""Finding an assignment's column on a sheet, and what it is out of."""

import re

from autograder.common.errors import CourseError
from autograder.common.words import listed, one_line
from autograder.lms.roster.sheet import GradeColumn, Sheet
from autograder.model.assignment import Assignment

_LETTER = re.compile(r"[A-F][-+*\N{MINUS SIGN}]?|(in)?complete|pass|fail", re.IGNORECASE)


def find_column(sheet: Sheet, assignment: Assignment, wanted: str | None) -> GradeColumn:
    """The one column that fits. If there is none, or several, the error lists the candidates."""
    if not sheet.columns:
        raise CourseError(
            f"{sheet.path} has no column for grades. Add one headed {assignment.name}. If the "
            "sheet is a platform's, add the column there and download the sheet again."
        )
    if wanted is None:
        found = _named(sheet.columns, _names(assignment)) or _only(sheet, assignment)
    else:
        found = [each for each in sheet.columns if each.heading == wanted.strip()]
        found = found or _named(sheet.columns, [wanted])
    if len(found) == 1:
        _check_holds_points(found[0], sheet)
        return found[0]
    candidates = [f'"{one_line(column.heading)}"' for column in found or sheet.columns]
    raise CourseError(
        f"{'More than one' if found else 'No'} column of {sheet.path} is plainly "
        f"{wanted or assignment.name}. Choose with --column, from: {listed(candidates, 60)}."
    )


def _check_holds_points(column: GradeColumn, sheet: Sheet) -> None:
    cells = (sheet.values[line][column.index] for line in sheet.rows)
    if column.is_scale or any(map(_LETTER.fullmatch, cells)):
        raise CourseError(
            f'In {sheet.path}, "{one_line(column.heading)}" does not hold points, but letters or '
            f"another scale, so no grade was written. {sheet.platform.how_to_use_points}."
        )


def maximum_of(column: GradeColumn, sheet: Sheet) -> float | None:
    maximum = read_number(column.maximum)
    may_be_thousands = re.fullmatch(r"\d{1,3}[.,]\d{3}", column.maximum)
    if column.maximum and (maximum is None or maximum < 0 or may_be_thousands):
        raise CourseError(
            f'In {sheet.path}, the maximum "{one_line(column.maximum)}" cannot be read for '
            "certain. Write it like 1000 or 12.5, and export again."
        )
    return maximum or None


def read_number(text: str) -> float | None:
    """The last point or comma is the decimal mark."""
    if not (match := re.fullmatch(r"(-?\d[\d.,' ]*?)(?:[.,](\d+))?([Ee][+-]?\d\d?)?", text)):
        return None
    whole, decimals, exponent = match.groups("")
    return float(f"{re.sub(r'[^0-9-]', '', whole)}.{decimals}{exponent}")


def _names(assignment: Assignment) -> list[str]:
    """`ps1`, `Problem set 1: Bayes' theorem` and `Problem set 1`."""
    return [assignment.name, assignment.title, assignment.title.partition(":")[0]]


def _words(text: str) -> str:
    """`PS 01` and `ps1` are alike, and `ps1` is no part of `ps10`."""
    words = re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?[^\W\d_]?", text.casefold())
    return " ".join(word.lstrip("0") or word for word in words)


def _named(columns: list[GradeColumn], names: list[str]) -> list[GradeColumn]:
    wanted = set(filter(None, map(_words, names)))
    return [each for each in columns if _words(each.title) in wanted] or [
        each
        for each in columns
        if any(f" {name} " in f" {_words(each.heading)} " for name in wanted)
    ]


def _only(sheet: Sheet, assignment: Assignment) -> list[GradeColumn]:
    """A sheet's only column, unless its number or the grades in it say that it is another's."""
    if len(sheet.columns) > 1:
        return []
    column = sheet.columns[0]
    ours, theirs = ({*map(int, re.findall(r"\d+", s))} for s in (assignment.name, column.title))
    if ours and theirs:
        return [column] if ours & theirs else []
    in_use = any(read_number(sheet.values[line][column.index]) is not None for line in sheet.rows)
    return [] if in_use and not sheet.platform.sheet_is_for_one_assignment else [column]
