"""Moodle: `Ada Quill_70311_assignsubmission_file/ps1.ipynb`, and the grading worksheet."""

import re

from autograder.lms.platforms.description import DownloadedFile, Platform

_PARTICIPANT = re.compile(r"(\D+?)\s*(\d+)")
_COLUMNS = {
    "moodle": "identifier",
    "email": "e-?mail.*",
    "login": "username",
    "number": "id number",
    "name": "full name",
    "group": "group|gruppe|grupo|groupe",
    "time": r"last modified \(submission\)",
    "maximum": "maximum grade",
    "scale": "scale|skala|escala|barème",  # it stands where the maximum would
}


def _without_blind_names(files: list[DownloadedFile]) -> list[DownloadedFile]:
    """Blind marking calls everyone "Participant", in the site's language."""
    names = {file.name for file in files}
    one_word_for_all = len(names) == 1 and len({file.sender for file in files}) > 1
    for file in files:
        if file.name == "Participant" or (one_word_for_all and " " not in file.name):
            file.name = ""
    return files


def _regular_sheet(lines: list[list[str]]) -> list[list[str]]:
    """Put the headings into English, and cut each identifier down to its number."""
    headings, *rest = lines
    labels = [heading.casefold() for heading in headings]
    first = labels.index("identifier") if "identifier" in labels else _first_filled(headings)
    participants = [_PARTICIPANT.fullmatch(line[first]) for line in rest]
    students = [line for line, match in zip(rest, participants, strict=True) if match]
    if not students:
        return lines
    if not {"identifier", "grade"} <= set(labels):
        known = _headings_by_content(labels, list(zip(*students, strict=True)), first)
        headings = [known.get(column, heading) for column, heading in enumerate(headings)]
    return [
        headings,
        *(
            [*line[:first], match[2], *line[first + 1 :]] if match else [""] * len(line)
            for line, match in zip(rest, participants, strict=True)
        ),
    ]


def _first_filled(cells: list[str]) -> int:
    return next((column for column, cell in enumerate(cells) if cell), 0)


def _headings_by_content(
    labels: list[str], columns: list[tuple[str, ...]], first: int
) -> dict[int, str]:
    """Every language has the same order: identifier, name, ..., grade, maximum, ..., two times."""

    def where(pattern: str) -> list[int]:
        fits = re.compile(pattern).fullmatch
        return [index for index, cells in enumerate(columns) if all(map(fits, cells))]

    times = where(r"-|.{4,50}\d[:h.]\d\d.{,12}")
    numbers = where(r"\d+([.,]\d+)?([Ee][+-]?\d+)?")
    constants = [index for index in numbers if len(set(columns[index])) == 1]
    scales = [index for index, label in enumerate(labels) if re.fullmatch(_COLUMNS["scale"], label)]
    maxima = [index for index in scales or constants if sum(time > index for time in times) >= 2]
    if not maxima or maxima[-1] < first + 3:
        return {}
    maximum = maxima[-1]
    known = {
        first: "Identifier",
        maximum - 1: "Grade",
        maximum: "Scale" if scales else "Maximum Grade",
    }
    handed_in, graded, *_ = (time for time in times if time > maximum)
    known[handed_in] = "Last modified (submission)"
    known |= dict.fromkeys(range(graded + 1, len(columns)), "Feedback comments")
    # Under blind marking the status comes straight after the identifier.
    if maximum > first + 3 and 2 * len(set(columns[first + 1])) >= len(columns[first + 1]):
        known[first + 1] = "Full name"
    emails = [index for index in where(r"([^@ ]+@\S+)?") if index < maximum and any(columns[index])]
    # In a group assignment the group comes before the grade. Anything else there names no work.
    return {maximum - 2: "Group"} | known | dict.fromkeys(emails[:1], "Email address")


MOODLE = Platform(
    name="Moodle",
    sender_kind="moodle",
    times="on the sheet",
    file_names=(r"(?P<name>[^/]*?)_(?P<sender>\d+)_assignsubmission_[a-z]+(?:_?/|_)(?P<path>.+)",),
    columns=_COLUMNS,
    signature=("identifier", "grade", r"maximum grade|scale|status|last modified.*"),
    grade_column="grade",
    how_to_use_points=(
        "In the assignment's settings, under Grade, set Type to Point, and download the worksheet "
        "again"
    ),
    where_to_get_sheet="the assignment's Download grading worksheet",
    sheet_is_for_one_assignment=True,
    # An old or blank comment would replace the one in Moodle. Its other columns change nothing.
    upload_columns="(?!feedback).*",
    upload_steps=(
        "Upload {sheet} with Upload grading worksheet, as {encoding} with the separator "
        '{separator}. Tick "Allow updating records that have been modified more recently in Moodle '
        'than in the spreadsheet": without it, Moodle skips everyone who has had a grade or '
        "feedback since the worksheet was downloaded.",
        "Check the list of changes, and confirm it.",
        "Only then upload {feedback} with Upload multiple feedback files in a zip.",
    ),
    takes_feedback_zip=True,
    needs_decimal_point=True,
    drops_grades_above_maximum=True,
    refine_files=_without_blind_names,
    refine_sheet=_regular_sheet,
)
