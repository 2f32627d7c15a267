"""No platform: a folder or a file for each student, and a class list made by hand."""

import re
from pathlib import PurePosixPath

from autograder.lms.platforms.description import File, Platform
from autograder.model.archive import Entry

_WRAPPERS = {"submissions", "submitted", "notebooks", "download", "downloads"}
_COLUMNS = {
    "login": "user ?name|login|user",
    "number": "(student[ _]?)?(id|number)",
    "email": "e-?mail.*",
    "name": "(full |student )?name|student",
    "first": "first[ _]?name|given name",
    "last": "last[ _]?name|surname|family name",
}
_IDENTITY = "|".join(_COLUMNS.values())


def is_work(path: str) -> bool:
    """Whether a file of this name can hold a notebook."""
    return path.lower().endswith((".ipynb", ".zip"))


def plain_files(entries: list[Entry], assignment: str, download: str) -> list[File]:
    """Give each file to the student whom its folder names, or else its own name."""
    paths = [entry.name.split("/") for entry in entries]
    while _is_wrapped(paths, assignment, _WRAPPERS | {assignment.casefold(), download.casefold()}):
        paths = [path[1:] for path in paths]
    files = []
    for entry, path in zip(entries, paths, strict=True):
        sender = _label(path, assignment) or _top(path)
        files.append(File(entry, sender, "/".join(path[1:] or path), alias=sender))
    # A loose file that is no notebook makes no student of its own.
    senders = {
        file.sender
        for file, path in zip(files, paths, strict=True)
        if len(path) > 1 or is_work(file.path)
    }
    return [file for file in files if file.sender in senders]


def _is_wrapped(paths: list[list[str]], assignment: str, wrappers: set[str]) -> bool:
    """Whether everything lies in one folder that is not itself a student's."""
    if len({path[0] for path in paths}) != 1 or min(map(len, paths)) < 2:
        return False
    labels = [_label(path[1:], assignment) for path in paths if is_work(path[-1])]
    named = {label for label in labels if any(map(str.isalpha, label)) or len(label) > 3}
    if paths[0][0].casefold() in wrappers:
        return bool(named) or len(labels) > 1
    return len(named) > 1


def _top(path: list[str]) -> str:
    return path[0] if len(path) > 1 else PurePosixPath(path[0]).stem


def _label(path: list[str], assignment: str) -> str:
    """`ps1_aquill.ipynb` and `aquill/ps1.ipynb` both give `aquill`; `ps1 (2).ipynb` nothing."""
    name = re.escape(assignment)
    pattern = rf"^{name}( ?\(\d+\)|-\d)?$|^{name}[ _.-]+|[ _.-]+{name}(?![^\W_])"
    return re.sub(pattern, "", _top(path), count=1, flags=re.IGNORECASE)


PLAIN = Platform(
    name="plain",
    sender_kind="file",
    file_names=(),
    columns=_COLUMNS,
    signature=(_IDENTITY,),
    grade_column=rf"(?!(?:{_IDENTITY})$)(?P<title>.+)",
    where_to_get_sheet="a column headed Username, Email, ID or Name",
)
