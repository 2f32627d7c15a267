"""Canvas: `quillada_LATE_4101_880011_ps1.ipynb`, and the gradebook export."""

import re

from autograder.common.archive import ArchiveError
from autograder.lms.platforms.description import DownloadedFile, Platform

# What Canvas adds to a file's name when the same name is uploaded again: `ps1-1.ipynb`.
COPY_NUMBER = re.compile(r"-\d(?=\.\w+$)")
NOTEBOOK_COPY_MARK = re.compile(r"-(\d|[0-9a-f-]{36})(?=\.ipynb$)")

_NAME = r"(?P<name>[^/]*?)_(?P<late>(?i:late)_)?"
_ANONYMOUS = r"(?P<late>LATE_)?(?P<anonymous>anon)_(?P<sender>[^_/]+)_"
_TEXT = r"(?P<path>(?:text|link)\.html)"
_IDENTITY = "student|(last|first)name|(sis user |sis login |integration )?id|root account|section"
_TEST_STUDENT = {"student, test", "test student"}


def _unless_lookalikes(files: list[DownloadedFile]) -> list[DownloadedFile]:
    """Canvas gives each upload a number of its own, and makes no folder for each student."""
    folders = {file.entry.name.rpartition("/")[0] for file in files}
    if len(folders) > 1 and len(folders) >= len({file.sender for file in files}):
        return []
    firsts: dict[str, DownloadedFile] = {}
    for file in files:
        first = firsts.setdefault(file.sequence, file)
        if file.sequence and first is not file and not _is_same_upload(first, file):
            return []
    return files


def _is_same_upload(one: DownloadedFile, other: DownloadedFile) -> bool:
    """A group's upload has one number, and may be in the download once for each member."""
    try:
        return one.path == other.path and (
            one.sender == other.sender or one.entry.read() == other.entry.read()
        )
    except ArchiveError:
        return True  # it is refused later, by name


def _regular_sheet(lines: list[list[str]]) -> list[list[str]]:
    """Move each maximum into its column's heading, and blank the lines that are not students."""
    headings, *rest = lines
    labels = [heading.casefold() for heading in headings]
    if "id" not in labels:
        return lines
    id_column = labels.index("id")
    name_columns = [labels.index(x) for x in ("student", "lastname", "firstname") if x in labels]
    for line in rest[:5]:
        if any(cell.casefold() == "points possible" for cell in line):
            headings = [
                f"{heading} [{points}]" if heading.endswith(")") else heading
                for heading, points in zip(headings, line, strict=True)
            ]

    def is_student(line: list[str]) -> bool:
        name = ", ".join(line[column] for column in name_columns).casefold()
        return line[id_column][:1].isdigit() and name not in _TEST_STUDENT

    return [headings, *(line if is_student(line) else [""] * len(line) for line in rest)]


CANVAS = Platform(
    name="Canvas",
    sender_kind="canvas",
    times="late flag only",
    group_has_a_members_id=True,
    file_names=(
        _ANONYMOUS + r"(?P<sequence>\d+)_(?P<path>[^/]+)",
        _ANONYMOUS + _TEXT,
        # Long numbers first, since a name may end in a short one: `team_3_4101_880011_`.
        _NAME + r"(?P<sender>[1-9]\d{2,})_(?P<sequence>[1-9]\d{2,})_(?P<path>[^/]+)",
        _NAME + r"(?P<sender>[1-9]\d*)_(?P<sequence>[1-9]\d*)_(?P<path>[^/]+)",
        _NAME + r"(?P<sender>\d+)_" + _TEXT,
    ),
    columns={
        "canvas": "id",
        "login": "sis login id",
        "number": "sis user id",
        "name": "student",
        "first": "firstname",
        "last": "lastname",
    },
    signature=("student|lastname", "id", r"section|sis .*|.* \(\d+\).*"),
    grade_column=r"(?P<title>.*) \(\d+\)(?: \[(?P<maximum>.*)\])?",
    how_to_use_points=(
        'Set the assignment\'s "Display Grade as" to Points, and export the gradebook again'
    ),
    where_to_get_sheet="Grades, Export",
    upload_columns=_IDENTITY,
    upload_steps=(
        "Upload {sheet} with Grades, Import.",
        "Upload {feedback} with the assignment's Re-Upload Submissions.",
    ),
    takes_feedback_zip=True,
    renames_feedback=True,
    refine_files=_unless_lookalikes,
    refine_sheet=_regular_sheet,
)
