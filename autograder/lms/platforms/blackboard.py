"""Blackboard: `HW1_aquill_attempt_2026-03-02-21-41-07_ps1.ipynb`, and the Grade Centre's sheet."""

import re

from autograder.common.archive import ArchiveError
from autograder.lms.platforms.description import DownloadedFile, Platform

# The word "attempt" is translated.
_ATTEMPT = r"(?P<sender>[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})"
_RECEIPT_NAME = re.compile(r"[^:\n]*:\s*(?P<name>.*) \((?P<username>[^()\n]+)\)\s*$", re.MULTILINE)
_RECEIPT_ZONE = re.compile(r"\d:\d\d:\d\d.* ([A-Z]{3,4})\s*$", re.MULTILINE)
_GRADE_COLUMN = (
    r"(?P<title>.*?) *\[[^\[\]:]*: *(?P<maximum>\d[\d.,]*)"
    # Out of 100, a percentage is the points.
    r"(?P<scale> (?:letter|text|complete|(?<!\D100 )percentage))?[^\[\]]*\] *\| *\d+"
)
_USERNAME = "user ?name"


def _with_usernames(files: list[DownloadedFile]) -> list[DownloadedFile]:
    """Split `<title>_<username>`. Both may hold underscores, so the receipts say where."""
    names, titles = {}, set()
    for file in files:
        if file.path == ".txt":
            file.path, file.is_receipt = "blackboard-receipt.txt", True
            text = _opening(file)
            file.zone = zone[1] if (zone := _RECEIPT_ZONE.search(text)) else ""
            receipt = _RECEIPT_NAME.match(text)
            if receipt and file.sender.endswith(f"_{receipt['username']}"):
                names[file.sender] = receipt["name"]
                titles.add(file.sender.removesuffix(receipt["username"]))
    titles = titles or {_shared_title({file.sender for file in files})}
    for file in files:
        title = max(filter(file.sender.startswith, titles), key=len, default="")
        file.name, file.sender = names.get(file.sender, ""), file.sender.removeprefix(title)
        file.time = "{}-{}-{}T{}:{}:{}".format(*file.time.split("-"))
    return files


def _opening(file: DownloadedFile) -> str:
    try:
        return file.entry.read()[:1000].decode(errors="replace")
    except ArchiveError:
        return ""


def _shared_title(stems: set[str]) -> str:
    first, last = min(stems), max(stems)
    ends = [match.end() for match in re.finditer("_(?=.)", first)]
    return max((first[:end] for end in ends if last.startswith(first[:end])), default="")


def _in_english(lines: list[list[str]]) -> list[list[str]]:
    """In every language the sheet begins with the last name, the first name and the username."""
    headings, *rest = lines
    if len(headings) < 4 or any(re.fullmatch(_USERNAME, each, re.I) for each in headings):
        return lines
    return [["Last Name", "First Name", "Username", *headings[3:]], *rest]


BLACKBOARD = Platform(
    name="Blackboard",
    sender_kind="login",
    sender_is_account=False,
    file_names=(_ATTEMPT + r"(?:_|(?=\.txt$))(?P<path>[^/]+)",),
    columns={
        "login": _USERNAME,
        "number": "student id",
        "first": "first name",
        "last": "last name",
    },
    signature=(_USERNAME, r".*\] *\| *\d+|last access"),
    grade_column=_GRADE_COLUMN,
    how_to_use_points="Set the column's Primary Display to Score, and download the sheet again",
    where_to_get_sheet="Grade Centre, Work Offline, Download",
    upload_steps=("Upload {sheet} with Grade Centre, Work Offline, Upload.",),
    refine_files=_with_usernames,
    refine_sheet=_in_english,
)
