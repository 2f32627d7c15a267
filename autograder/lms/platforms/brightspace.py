"""Brightspace: `41877-260145 - Ada Quill - Mar 2, 2026 941 PM/ps1.ipynb`, and the grade export."""

import re

from autograder.lms.platforms.description import DownloadedFile, Platform

_PART = r"(?:(?! - )[^/])"  # a character that does not start the next part
_TIME = rf"(?P<time>{_PART}*\d{{4}}{_PART}*\d\d{_PART}{{0,6}})"


def _with_student_numbers(files: list[DownloadedFile]) -> list[DownloadedFile]:
    """Some sites put a student number before the name."""
    for file in files:
        if numbered := re.fullmatch(r"(\w*\d{3}\w*)[ -]+(\D+)", file.name):
            file.alias, file.name = numbered.groups()
    return files


BRIGHTSPACE = Platform(
    name="Brightspace",
    sender_kind="brightspace",
    file_names=(rf"(?P<sender>\d+)-\d+ - (?P<name>[^/]+?) ?- {_TIME}(?:/| - )(?P<path>.+)",),
    index_files=("index.html",),
    columns={
        "login": "username",
        "number": "org ?defined ?id",
        "email": "email",
        "first": "first name",
        "last": "last name",
    },
    signature=("username|org ?defined ?id", "end-of-line indicator|.* points grade.*"),
    grade_column=(
        r"(?P<title>.*) (?:points grade|(?P<scale>grade symbol|text grade))"
        r"(?: *<(?:.*max ?points: *(?P<maximum>[\d.,]+))?.*>)?"
    ),
    how_to_use_points="Make the grade item Numeric, and export again with Points grade ticked",
    where_to_get_sheet="Grades, Enter Grades, Export, with first and last names",
    id_prefix="#",
    upload_columns="username|org ?defined ?id|end-of-line indicator",
    upload_steps=(
        "Upload {sheet} with Grades, Enter Grades, Import.",
        "Upload {feedback} with the assignment's Add Feedback Files.",
    ),
    takes_feedback_zip=True,
    refine_files=_with_student_numbers,
)
