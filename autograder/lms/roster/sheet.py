"""Reading a platform's grade sheet, or a plain class list: who is on it, and its grade columns."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

from autograder.common.archive import MB
from autograder.common.errors import CourseError
from autograder.common.files import decode
from autograder.common.times import read_times
from autograder.common.words import one_line
from autograder.lms.platforms import PLATFORMS, SHEET_IDS
from autograder.lms.platforms.description import Platform
from autograder.lms.roster.records import SheetRow
from autograder.lms.roster.table import SEPARATORS, Table, split
from autograder.lms.roster.workbook import as_csv, is_workbook
from autograder.model.results import Note

MAX_BYTES = 50 * MB
MAX_CELLS = 5_000_000
_TITLE_LINES = 20  # that may stand above the headings
_WHOLE_LINE = re.compile(r'"(?=(?:[^,]*+,){3})[^"]*+(?:""[^"]*+)++";*')
_DAY_OR_MONTH = re.compile(r"(?:(?:0?[1-9]|1[0-2])[/-]){2}\d\d")
_NOT_A_STUDENT = re.compile(r"\W*(totals?|sum|mean|average|median)?\W*", re.IGNORECASE)
# What a spreadsheet makes of an id that it takes for a large number or a formula.
_SPOILT = re.compile(r"\d([.,]\d+)?E\+\d+|#[A-Z/0]+[?!]|#?N/A|-", re.IGNORECASE)


@dataclass(frozen=True)
class GradeColumn:
    index: int
    heading: str
    title: str
    maximum: str  # as written; empty if the sheet gives none
    is_scale: bool  # the sheet says that it takes letters or the like, and not points


@dataclass(frozen=True)
class Sheet:
    path: Path
    platform: Platform
    table: Table
    values: list[list[str]]
    heading_line: int
    upload_columns: list[int]  # those that the platform needs beside the grades
    rows: dict[int, SheetRow]  # by line of the table
    columns: list[GradeColumn]
    notes: tuple[Note, ...]


def read_sheet(path: Path) -> Sheet:
    text, encoding = _text(path)
    platform, separator, top = _recognise(text, encoding, path)
    table = split(text, encoding, separator, MAX_CELLS)
    if table.endings[-1] or len(table.lines) * max(map(len, table.lines)) > MAX_CELLS:
        raise CourseError(f"{path} has more than the limit of {MAX_CELLS:,} cells. Export less.")
    values = table.values()
    headings, *body = platform.refine_sheet(values[top:])
    roles = _roles(platform, headings)
    cells = {
        number: {role: line[index] for role, index in roles.items()}
        for number, line in enumerate(body, top + 1)
        if line != values[top]
    }
    rows, notes = _rows(platform, cells, path)
    if not rows:
        raise CourseError(f"{path} lists no students. Download it again: {_source(platform)}.")
    maximum = mode(cells[number].get("maximum", "") for number in rows)
    columns = []
    for index, heading in enumerate(headings):
        if match := re.fullmatch(platform.grade_column, heading, re.IGNORECASE):
            parts = {"title": heading, "maximum": maximum} | match.groupdict("")
            is_scale = bool(parts.pop("scale", "")) or "scale" in roles
            columns.append(GradeColumn(index, values[top][index], is_scale=is_scale, **parts))
    # Brightspace can show one item both as points and as a symbol.
    in_points = {each.title for each in columns if not each.is_scale}
    columns = [each for each in columns if not (each.is_scale and each.title in in_points)]
    needed = re.compile(platform.upload_columns or "|".join(platform.columns.values()), re.I)
    kept = [index for index, heading in enumerate(headings) if needed.fullmatch(heading)]
    return Sheet(path, platform, table, values, top, kept, rows, columns, notes)


def _text(path: Path) -> tuple[str, str]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CourseError(
            f"The sheet {path} cannot be read ({error.strerror}). Check the path after --sheet."
        ) from error
    if len(content) > MAX_BYTES:
        raise CourseError(f"{path} is past the limit of {MAX_BYTES // MB} MB. Export less.")
    return decode(as_csv(content, path, MAX_CELLS) if is_workbook(content) else content, str(path))


def _recognise(text: str, encoding: str, path: Path) -> tuple[Platform, str, int]:
    """The platform, the separator and the line of the headings."""
    starts = {each: split(text, encoding, each, 20_000) for each in SEPARATORS}
    if any(len(line) == 1 and _WHOLE_LINE.fullmatch(line[0]) for line in starts[","].lines):
        raise CourseError(
            f"{path} was saved by a spreadsheet that had put each line into a single cell. "
            "Give the sheet as it was downloaded."
        )
    # The true separator makes the most cells, and so gets the first try at a plain list.
    likely = sorted(SEPARATORS, key=lambda each: -sum(map(len, starts[each].lines)))
    values = {each: starts[each].values()[: 5 * _TITLE_LINES] for each in likely}
    for platform in PLATFORMS.values():
        for separator, lines in values.items():
            for top in range(min(_TITLE_LINES, len(lines))):
                headings = platform.refine_sheet(lines[top:])[0]
                if _fits(platform, headings) and _has_headings(platform, lines[top]):
                    return platform, separator, top
    sources = "; ".join(map(_source, PLATFORMS.values()))
    raise CourseError(f"{path} has no headings that say who the students are. Give {sources}.")


def _fits(platform: Platform, headings: list[str]) -> bool:
    return all(_find(pattern, headings) is not None for pattern in platform.signature)


def _has_headings(platform: Platform, headings: list[str]) -> bool:
    """Headings known by their place alone must still be headings, not a title or an empty line."""
    return sum(map(bool, headings)) >= len(platform.signature)


def _source(platform: Platform) -> str:
    return f"a {platform.name} sheet ({platform.where_to_get_sheet})"


def _find(pattern: str, headings: list[str]) -> int | None:
    fits = re.compile(pattern, re.IGNORECASE).fullmatch
    return next((index for index, heading in enumerate(headings) if fits(heading)), None)


def _roles(platform: Platform, headings: list[str]) -> dict[str, int]:
    found = {role: _find(pattern, headings) for role, pattern in platform.columns.items()}
    return {role: index for role, index in found.items() if index is not None}


def _rows(
    platform: Platform, lines: dict[int, dict[str, str]], path: Path
) -> tuple[dict[int, SheetRow], tuple[Note, ...]]:
    times = read_times(cells.get("time", "") for cells in lines.values())
    rows, unread, spoilt = {}, [], []
    namesakes: Counter[str] = Counter()
    for number, cells in lines.items():
        written = {kind: cells[kind] for kind in SHEET_IDS if kind in cells}
        ids = {k: id for k, v in written.items() if (id := _id(v, platform))}
        spoilt += [(number, value) for value in written.values() if "E+" in value]
        name = one_line(_name(cells))
        if all(map(_NOT_A_STUDENT.fullmatch, (name, *ids.values()))):
            continue
        namesakes[name] += not ids
        key = "{} {}".format(*next(iter(ids.items()), ("row", f"{name} {namesakes[name]}")))
        time = cells.get("time", "")
        if time not in times and re.search(r"\d", time):
            unread.append((number, time))
        moment = times[time].isoformat() if time in times else ""
        rows[number] = SheetRow(key, platform.name, name, ids, moment, cells.get("group", ""))
    drop_shared_ids(list(rows.values()))
    ambiguous = [each for each in unread if _DAY_OR_MONTH.match(each[1])]
    unread = [each for each in unread if not _DAY_OR_MONTH.match(each[1])]
    advice = (
        (ambiguous, "does not show which number is the month, as a spreadsheet has rewritten it"),
        (unread, "is not a time that can be read for certain"),
        (spoilt, "is an id that a spreadsheet has rounded, which the platform may not accept"),
    )
    return rows, tuple(
        Note(
            f"In {path.name}, line {found[0][0] + 1} ({len(found):,} in all), "
            f'"{one_line(found[0][1])}" {problem}. Give the sheet as it was downloaded.',
            attention=True,
        )
        for found, problem in advice
        if found
    )


def _id(cell: str, platform: Platform) -> str:
    """Without the platform's prefix, or the `.0` of a program that took it for a number."""
    id = one_line(cell).strip().removeprefix(platform.id_prefix)
    return "" if _SPOILT.fullmatch(cell) else re.sub(r"(?<=\d)\.0$", "", id)


def _name(cells: dict[str, str]) -> str:
    if "name" not in cells:
        return f"{cells.get('first', '')} {cells.get('last', '')}".strip()
    return cells["name"]


def drop_shared_ids(rows: list[SheetRow]) -> None:
    """An address or number that two students share, such as a placeholder, is no id."""
    holders = defaultdict(set)
    for row in rows:
        for kind, value in row.ids.items():
            holders[kind, value.casefold()].add(row.key)
    for row in rows:
        row.ids = {k: v for k, v in row.ids.items() if len(holders[k, v.casefold()]) == 1}
