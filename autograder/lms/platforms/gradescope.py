"""Gradescope: `submission_409194023/ps1.ipynb`, with `submission_metadata.yml` to say whose."""

import re
from collections import defaultdict
from typing import Any

lazy import yaml

from autograder.common.errors import CourseError
from autograder.common.times import utc_text
from autograder.lms.platforms.description import DownloadedFile, Platform

# Exports have been seen with these between two submissions, where YAML does not allow them.
_DOCUMENT_MARK = re.compile(rb"^(---|\.\.\.)[ \r]*$", re.MULTILINE)

_Submitter = dict[str, str]


def _with_submitters(files: list[DownloadedFile]) -> list[DownloadedFile]:
    """A folder that the metadata gives to nobody is left out, and so is reported."""
    submissions: dict[str, tuple[str, list[_Submitter]]] = {}
    for file in files:
        submissions |= {} if file.sender else _read_metadata(file)
    _drop_shared_numbers([each for _, group in submissions.values() for each in group])
    named = [file for file in files if file.sender in submissions]
    for file in named:
        file.instant, (first, *others) = submissions[file.sender]
        file.sender, file.name = first["email"], first["name"]
        file.ids = {"number": first["sid"]} if first["sid"] else {}
        file.partners = tuple(tuple(filter(None, each.values())) for each in others)
    return named


def _read_metadata(file: DownloadedFile) -> dict[str, tuple[str, list[_Submitter]]]:
    """Each folder's time and submitters."""

    # The base loader leaves every value as text, so a student number keeps its zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        metadata = yaml.load(_DOCUMENT_MARK.sub(b"", file.entry.read()), loader)
        return {
            folder: (utc_text(each[":created_at"]), submitters)
            for folder, each in metadata.items()
            if (submitters := _submitters(each))
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise CourseError(
            f"{file.entry.name} is damaged, so the work cannot be given to students. "
            "In Gradescope, choose Export Submissions again."
        ) from error


def _submitters(submission: dict[str, Any]) -> list[_Submitter]:
    people = (
        {key: each.get(f":{key}", "").strip() for key in ("email", "sid", "name")}
        for each in submission.get(":submitters") or ()
    )
    return sorted((each for each in people if each["email"]), key=lambda each: each["email"])


def _drop_shared_numbers(people: list[_Submitter]) -> None:
    """Students can type their own number, and one that two of them share would make them one."""
    holders = defaultdict(set)
    for each in people:
        holders[each["sid"].lstrip("0").casefold()].add(each["email"])
    for each in people:
        if len(holders[each["sid"].lstrip("0").casefold()]) > 1:
            each["sid"] = ""


GRADESCOPE = Platform(
    name="Gradescope",
    sender_kind="email",
    sender_is_account=False,
    names_partners=True,
    file_names=(
        r"(?P<sender>submission_\d+)/(?P<path>.+)",
        r"(?P<sender>)(?P<path>submission_metadata\.yml)",
    ),
    index_files=("submission_metadata.yml",),
    columns={
        "email": "email",
        "number": "sid",
        "name": "name",
        "first": "first name",
        "last": "last name",
    },
    signature=("sid", "email", "submission id"),
    grade_column="total score",
    where_to_get_sheet="Review Grades, Download Grades",
    refine_files=_with_submitters,
)
